sheave_library(flatten sheave_typing)
