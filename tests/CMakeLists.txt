find_package(GTest REQUIRED)
include(GoogleTest)

# sheave_script_test(NAME ARGUMENT...): runs Python in the current folder, with SHEAVE naming the program.
function(sheave_script_test name)
  add_test(NAME ${name} COMMAND ${Python3_EXECUTABLE} -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "SHEAVE=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sheave;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endfunction()

# sheave_pytests(NAME): one test for each test_*.py in the current folder.
function(sheave_pytests name)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file ${files})
    cmake_path(GET file STEM stem)
    sheave_script_test(${name}.${stem} -m pytest -q -p no:cacheprovider ${file})
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
