sheave_pytests(fmi)
