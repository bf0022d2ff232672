sheave_test(ir sheave_ir)
