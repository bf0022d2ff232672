// A compiled model's parameters, by name: --set and --list-parameters.
#pragma once

#include <string>

#include "runtime/engine/instance.h"
#include "runtime/run/options.h"

namespace sheave::runtime {

/// Before Instance::prepare. The values are literals, arrays of them and enumeration names. Throws a usage Failure.
void assign_parameters(Instance& instance, const RunOptions& options);

/// After Instance::prepare: a table of the public parameters' names, values, units and descriptions.
std::string list_parameters(Instance& instance);

}  // namespace sheave::runtime
