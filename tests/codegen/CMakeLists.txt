sheave_test(codegen sheave_codegen sheave_driver)
target_compile_definitions(codegen_test PRIVATE SHEAVE_SUBSTANCE="${CMAKE_CURRENT_SOURCE_DIR}/Substance.mo")
