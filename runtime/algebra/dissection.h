// Nested dissection: an order of elimination for a mesh, in which the nodes that cut it in two come last.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/algebra/lu.h"

namespace sheave::runtime {

/// The nodes of a symmetric pattern, in that order. Those of a small piece stay in the order of their numbers.
std::vector<std::uint32_t> dissect(const Pattern& graph);

}  // namespace sheave::runtime
