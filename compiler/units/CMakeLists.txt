sheave_library(units sheave_symbolic)
