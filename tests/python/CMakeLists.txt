if(SHEAVE_PYTHON_PACKAGE)
  sheave_pytests(python)
endif()
