sheave_test(instance sheave_instance sheave_syntax)
sheave_pytests(instance)
