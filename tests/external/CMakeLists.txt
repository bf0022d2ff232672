sheave_test(external sheave_external)
