sheave_library(ir sheave_support)
