#pragma once

#include "compiler/lower/calls.h"
#include "compiler/lower/lower.h"

namespace sheave::lower {

enum class Phase : std::uint8_t { Initial, Running };

// These add equations, actions and variables to the DAE.
void lower_clause(const ir::Clause& clause, Phase phase, ir::Builder& builder, Calls& calls, Dae& dae);
void lower_algorithm(const ir::Algorithm& algorithm, Phase phase, ir::Builder& builder, Calls& calls, Dae& dae);

}  // namespace sheave::lower
