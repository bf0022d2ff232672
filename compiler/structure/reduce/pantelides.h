#pragma once

#include "compiler/structure/workspace.h"

namespace sheave::structure {

/// Adds derivatives of the running equations until they determine the highest derivatives of the variables
/// (Pantelides 1988). Throws Singular, or an Error for what cannot be differentiated.
void reduce_index(Workspace& work);

}  // namespace sheave::structure
