# Static archives: a program starts several times faster with them than with the shared library.
llvm_map_components_to_libnames(llvm_archives orcjit passes x86codegen x86desc x86info)

sheave_library(codegen sheave_tables sheave_external)
target_include_directories(sheave_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
find_package(Threads REQUIRED)
target_link_libraries(sheave_codegen PRIVATE ${llvm_archives} Threads::Threads)
