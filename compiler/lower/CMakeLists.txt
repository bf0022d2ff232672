sheave_library(lower sheave_symbolic)
