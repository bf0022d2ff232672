#pragma once

#include "compiler/structure/system.h"
#include "compiler/structure/workspace.h"

namespace sheave::structure {

/// Gives a step of its own to each call that a routine's assignments would make more than once, as the equations for
/// the parts of one result do. A call in a branch is still made only when that branch is taken.
void share_calls(Workspace& work, std::vector<Step>& steps);

}  // namespace sheave::structure
