#pragma once

#include "compiler/codegen/emit/unit.h"

namespace sheave::codegen {

Register define_function(Unit& unit, const std::string& symbol, const ir::Function& function, Module::Linkage linkage);
/// Gives `code`, which define_function has made, its body.
void write_function(Unit& unit, const Piece& piece, Register code);

}  // namespace sheave::codegen
