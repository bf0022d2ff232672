if(SHEAVE_SANITIZE)
  add_executable(sheave_fuzz fuzz.cpp)
  target_link_libraries(sheave_fuzz PRIVATE sheave_driver)
  target_link_options(sheave_fuzz PRIVATE -fsanitize=fuzzer -no-pie)
else()
  # Only so that it goes on compiling.
  add_library(sheave_fuzz OBJECT fuzz.cpp)
  target_link_libraries(sheave_fuzz PRIVATE sheave_options fmt::fmt)
endif()
