sheave_test(codegen sheave_codegen)
