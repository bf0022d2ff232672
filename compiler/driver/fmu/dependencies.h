#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/tables/system.h"
#include "runtime/fmi/variables.h"

namespace sheave::driver {

using Dependencies = std::unordered_map<runtime::fmi::Reference, std::vector<runtime::fmi::Reference>>;

/// For each of Variables::unknowns, which of the time, the states and the inputs it depends on directly, in ascending
/// order. One also counts where the derivative by it is zero, as in a relation: a host orders its FMUs by this.
/// So that the lists do not grow as the square of the model, an unknown with a very long one has no entry, which means
/// all. An output never gains an input by that.
Dependencies find_dependencies(const tables::System& system, const runtime::fmi::Variables& variables);

}  // namespace sheave::driver
