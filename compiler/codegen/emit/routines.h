#pragma once

#include "compiler/codegen/emit/units.h"
#include "compiler/codegen/plan/kernels.h"

namespace sheave::codegen {

/// The function that runs any routine: its `data` is the routine's start in the plan's stream.
inline constexpr const char* kRunSymbol = "sheave_run";

/// Writes that function, every kernel, the functions that they call, and the constants. If the code is not going to be
/// upgraded as it runs, the functions that are called often are optimised now.
void write_routines(const Plan& plan, const Shapes& shapes, Units& units);

/// Defines a piece's code under this symbol.
void write_piece(Unit& unit, const std::string& symbol, const Piece& piece, const Shapes& shapes);

}  // namespace sheave::codegen
