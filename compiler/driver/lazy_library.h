// A shared library that the program is not linked with. As a static variable of a function, it is loaded on first use.
#pragma once

#include <string>

namespace sheave::driver {

class LazyLibrary {
 public:
  /// Loads it for good. `purpose` and Debian's `package` are for the message, as in "optimising" and "libnlopt0".
  LazyLibrary(const char* soname, const std::string& purpose, const std::string& package);

  /// Throws an Error that says what to install, if the library or the function is missing.
  void* find(const char* name) const;

 private:
  void* handle_;
  std::string advice_;
};

}  // namespace sheave::driver

/// The function that the library's header declares as `name`, with its type.
#define SHEAVE_FUNCTION_OF(library, name) reinterpret_cast<decltype(&(name))>((library).find(#name))
