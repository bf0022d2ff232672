#pragma once

#include "compiler/codegen/llvm/module.h"

namespace sheave::codegen {

/// Has each call of sheave_power whose exponent has become a constant call a function for that exponent instead, which
/// is to be inlined. The results are the same to the bit.
void specialize_powers(Module& module);

}  // namespace sheave::codegen
