sheave_test(runtime sheave_runtime)
sheave_pytests(runtime)
