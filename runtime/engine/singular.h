// What is wrong with a loop whose matrix is singular. Both functions leave the slots and the factors as they were.
#pragma once

#include <span>
#include <string>

#include "runtime/engine/loop.h"

namespace sheave::runtime {

/// Whether the matrix stays singular when the switches and variables that it depends on take other values.
bool always_singular(LoopSystem& system, std::span<const double> x);

/// `lead`, and the variables that the null vector moves; notes give their components and the loop's equations.
Message explain_singular(LoopSystem& system, std::span<const double> x, const std::string& lead);

}  // namespace sheave::runtime
