#include "compiler/driver/lazy_library.h"

#include <dlfcn.h>

#include "compiler/support/diagnostics.h"

namespace sheave::driver {

LazyLibrary::LazyLibrary(const char* soname, const std::string& purpose, const std::string& package)
    : handle_(dlopen(soname, RTLD_NOW | RTLD_LOCAL)),
      advice_(purpose + " needs " + soname + "; on Debian, install the package " + package) {}

void* LazyLibrary::find(const char* name) const {
  void* function = handle_ != nullptr ? dlsym(handle_, name) : nullptr;
  if (function == nullptr) throw Error(Code::File, {}, "{}", advice_);
  return function;
}

}  // namespace sheave::driver
