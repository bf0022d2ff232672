#pragma once

#include "compiler/structure/reduce/parameters.h"

namespace sheave::structure {

/// Removes the running equations that say only a = b, a = -b or a = literal, and with each of them one variable. The
/// others still have the variables that are gone.
void eliminate_aliases(Workspace& work, ParameterValues& values);

}  // namespace sheave::structure
