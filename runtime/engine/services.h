#pragma once

#include <span>

namespace sheave::runtime {

struct Service {
  const char* name;
  void* address;
};

/// The functions of model.h and of ModelicaUtilities.h, for a JIT to resolve. Those of libc and libm are not here.
std::span<const Service> services();

}  // namespace sheave::runtime
