sheave_library(driver sheave_syntax sheave_flatten sheave_units sheave_clocks sheave_codegen)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
target_link_libraries(sheave_driver PRIVATE Eigen3::Eigen Threads::Threads)

# For Base64, which is all in a header.
set_source_files_properties(diagram/images.cpp PROPERTIES COMPILE_OPTIONS "-isystem${LLVM_INCLUDE_DIR}")

# For FMUs. libzip is not linked but loaded, by its SONAME, when it is needed.
find_path(SHEAVE_ZIP_INCLUDE zip.h REQUIRED)
find_library(SHEAVE_PUGIXML NAMES libpugixml.a pugixml REQUIRED)
find_library(SHEAVE_ZIP zip REQUIRED)
file(REAL_PATH ${SHEAVE_ZIP} zip_file)
string(REGEX MATCH "libzip\\.so\\.[0-9]+" zip_soname ${zip_file})
target_link_libraries(sheave_driver PRIVATE sheave_fmi ${SHEAVE_PUGIXML} ${CMAKE_DL_LIBS})
set_source_files_properties(fmu/archive.cpp PROPERTIES COMPILE_DEFINITIONS SHEAVE_LIBZIP="${zip_soname}")
set_source_files_properties(fmu/model_description.cpp PROPERTIES COMPILE_DEFINITIONS SHEAVE_VERSION="${PROJECT_VERSION}")

# For `optimize`. NLopt is loaded in the same way.
find_path(SHEAVE_NLOPT_INCLUDE nlopt.h REQUIRED)
find_library(SHEAVE_NLOPT nlopt REQUIRED)
file(REAL_PATH ${SHEAVE_NLOPT} nlopt_file)
string(REGEX MATCH "libnlopt\\.so\\.[0-9]+" nlopt_soname ${nlopt_file})
set_source_files_properties(fit/cobyla.cpp PROPERTIES COMPILE_DEFINITIONS SHEAVE_NLOPT="${nlopt_soname}")

# The build tree has the layout of an installation, so that both find the library in one way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sheave)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/stdlib ${PROJECT_BINARY_DIR}/share/sheave/stdlib SYMBOLIC)
