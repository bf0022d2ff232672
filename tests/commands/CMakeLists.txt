sheave_pytests(commands)
