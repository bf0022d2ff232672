sheave_library(driver sheave_syntax sheave_flatten sheave_units)

# The build tree has the layout of an installation, so that both find the library in one way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/sheave)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/stdlib ${PROJECT_BINARY_DIR}/share/sheave/stdlib SYMBOLIC)
