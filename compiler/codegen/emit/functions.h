#pragma once

#include "compiler/codegen/emit/unit.h"

namespace sheave::codegen {

/// Gives `code`, which Unit::function has declared, its body.
void write_function(Unit& unit, const ir::Function& function, Register code, bool checked);

}  // namespace sheave::codegen
