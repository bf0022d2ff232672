#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/structure/system.h"
#include "runtime/fmi/variables.h"

namespace sheave::driver {

using Dependencies = std::unordered_map<runtime::fmi::Reference, std::vector<runtime::fmi::Reference>>;

/// For each of Variables::unknowns, the states and inputs that it depends on directly, in ascending order. An input
/// also counts where it only switches a relation, since a host orders its FMUs by this.
Dependencies find_dependencies(const structure::System& system, const runtime::fmi::Variables& variables);

}  // namespace sheave::driver
