sheave_test(results sheave_runtime)
