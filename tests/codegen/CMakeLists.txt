sheave_test(codegen sheave_codegen sheave_driver GTest::gmock)
target_include_directories(codegen_test SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(codegen_test PRIVATE SHEAVE_SUBSTANCE="${CMAKE_CURRENT_SOURCE_DIR}/Substance.mo"
  SHEAVE_SIGNALS="${CMAKE_CURRENT_SOURCE_DIR}/Signals.mo")
