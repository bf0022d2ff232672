#pragma once

#include "compiler/codegen/emit/expressions.h"

namespace sheave::codegen {

/// Writes the call of a function's `external` clause, by specification 12.9. The function's variables have been bound.
void call_external(Frame& frame, Expressions& expressions, const ir::Function& function);

}  // namespace sheave::codegen
