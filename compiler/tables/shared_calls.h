#pragma once

#include "compiler/tables/slots.h"

namespace sheave::tables {

/// Gives a step of its own to each call that a routine's assignments would make more than once, as the equations for
/// the parts of one result do. A call in a branch is still made only when that branch is taken. `with_builtins` does
/// the same for sin, exp, powers and the like, once they are needed outside any branch.
void share_calls(ir::Builder& builder, Slots& slots, std::vector<Step>& steps, bool with_builtins);

}  // namespace sheave::tables
