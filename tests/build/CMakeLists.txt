sheave_script_test(build -m unittest simulators)
