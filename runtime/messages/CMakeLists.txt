sheave_library(messages)
