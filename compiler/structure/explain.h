#pragma once

#include <string>

#include "compiler/structure/sort/initialization.h"
#include "compiler/structure/system.h"

namespace sheave::structure {

/// What `sheave explain` prints. What the instances of a class have in common is said once.
std::string explain_structure(const Workspace& work, const Scheduler& scheduler, const Sorted& running,
                              const InitialSystem& initial, const System& system, const Sources& sources);

}  // namespace sheave::structure
