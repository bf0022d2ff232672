sheave_test(runtime sheave_runtime)
