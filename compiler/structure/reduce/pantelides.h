#pragma once

#include "compiler/structure/workspace.h"

namespace sheave::structure {

/// Adds derivatives of the running equations until they determine the highest derivatives of the variables
/// (Pantelides 1988). Throws Singular, or an Error for what cannot be differentiated.
/// Variables whose `stateSelect` is `offered` or stronger are differentiated too, so that they can be states.
void reduce_index(Workspace& work, ir::StateSelect offered);

}  // namespace sheave::structure
