sheave_library(support sheave_messages fmt::fmt)
