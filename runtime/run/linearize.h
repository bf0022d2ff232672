#pragma once

#include "runtime/engine/instance.h"
#include "runtime/run/run.h"

namespace sheave::runtime {

/// At the instance's present values. Throws a Failure.
Linearization linearize(Instance& instance);

}  // namespace sheave::runtime
