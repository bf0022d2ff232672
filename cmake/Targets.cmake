# How every library and test of the project is built.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The runtime goes into FMUs and the compiler into a Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(sheave_options INTERFACE)
target_include_directories(sheave_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(sheave_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  $<$<BOOL:${SHEAVE_WERROR}>:-Werror>)

if(SHEAVE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")
  # The checks of types' identity are left out: LLVM's archives and generated code carry nothing to check against.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  add_compile_options(-Wno-pass-failed)  # Checked loops cannot be vectorised.
  add_link_options(-fsanitize=address,undefined)
endif()

# sheave_library(NAME DEPENDENCY...): the sources under the current folder, as the target sheave_NAME.
function(sheave_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(sheave_${name} STATIC ${sources})
  target_link_libraries(sheave_${name} PUBLIC sheave_options ${ARGN})
  if(SHEAVE_SANITIZE)
    target_compile_options(sheave_${name} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endif()
endfunction()

# sheave_test(NAME DEPENDENCY...): the sources in the current folder, as the GoogleTest program NAME_test.
function(sheave_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE sheave_options GTest::gtest_main ${ARGN})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name}_test TEST_PREFIX ${name}. WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
