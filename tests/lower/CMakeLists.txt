sheave_test(lower sheave_lower sheave_flatten)
