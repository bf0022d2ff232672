sheave_pytests(cli)
