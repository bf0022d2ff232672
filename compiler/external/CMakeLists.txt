# The position-independent archive, where there is one, keeps a shared library out of every start.
find_library(SHEAVE_FFI NAMES libffi_pic.a ffi REQUIRED)
sheave_library(external sheave_ir sheave_runtime ${SHEAVE_FFI} ${CMAKE_DL_LIBS})
