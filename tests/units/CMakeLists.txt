sheave_test(units sheave_units)
