sheave_library(symbolic sheave_ir)
