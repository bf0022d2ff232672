#pragma once

#include "compiler/structure/reduce/parameters.h"

namespace sheave::structure {

/// Eliminates aliases, and variables that equal a parameter expression, and goes on with what that uncovers. The
/// equations that `pruned` marks lose what the parameters' values rule out. Then resolves all equations and actions.
void simplify(Workspace& work, ParameterValues& values, const std::vector<bool>& pruned);

}  // namespace sheave::structure
