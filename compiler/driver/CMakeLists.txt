sheave_library(driver sheave_syntax sheave_flatten sheave_units)

find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
target_link_libraries(sheave_driver PRIVATE Eigen3::Eigen Threads::Threads)

# The build tree has the layout of an installation, so that both find the library in one way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sheave)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/stdlib ${PROJECT_BINARY_DIR}/share/sheave/stdlib SYMBOLIC)
