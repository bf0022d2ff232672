add_subdirectory(messages)

# Static archives only, so that simulators and FMUs need nothing but libc and libm.
function(sheave_find_archives variable)
  foreach(name ${ARGN})
    find_library(SHEAVE_ARCHIVE_${name} lib${name}.a REQUIRED)
    list(APPEND archives ${SHEAVE_ARCHIVE_${name}})
  endforeach()
  set(${variable} ${archives} CACHE INTERNAL "")
endfunction()
sheave_find_archives(SHEAVE_IDA_ARCHIVES sundials_ida)
sheave_find_archives(SHEAVE_KLU_ARCHIVES klu amd colamd btf suitesparseconfig)
find_path(SHEAVE_KLU_INCLUDE klu.h PATH_SUFFIXES suitesparse REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp algebra/*.cpp engine/*.cpp solver/*.cpp results/*.cpp run/*.cpp)
add_library(sheave_core STATIC ${sources})
target_link_libraries(sheave_core PUBLIC sheave_options sheave_messages PRIVATE ${SHEAVE_IDA_ARCHIVES})
target_compile_options(sheave_core PRIVATE -fopenmp-simd)

# What is chosen when a program is linked: a simulator's main, and either KLU, which is LGPL, or no sparse solver.
foreach(part main klu no_klu)
  add_library(sheave_${part} STATIC link/${part}.cpp)
  target_link_libraries(sheave_${part} PRIVATE sheave_options)
endforeach()
target_include_directories(sheave_klu SYSTEM PRIVATE ${SHEAVE_KLU_INCLUDE})
target_link_libraries(sheave_klu PRIVATE ${SHEAVE_KLU_ARCHIVES})
add_dependencies(sheave_core sheave_main sheave_no_klu)
target_link_libraries(sheave_core INTERFACE sheave_klu)  # After it, for linkers that read each archive once.

# The runtime as the compiler uses it.
add_library(sheave_runtime INTERFACE)
target_link_libraries(sheave_runtime INTERFACE sheave_core)
target_link_options(sheave_runtime INTERFACE "LINKER:--export-dynamic-symbol=Modelica*")

include(link/Prelink.cmake)
sheave_prelinked_runtime(simulator sheave_main)
add_subdirectory(fmi)
