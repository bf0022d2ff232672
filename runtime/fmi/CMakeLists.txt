sheave_library(fmi sheave_core)
sheave_prelinked_runtime(fmu sheave_fmi)
