// Differential equations that are solved from tick to tick (specification 16.8).
#pragma once

#include "compiler/clocks/blocks.h"
#include "compiler/structure/state_space.h"

namespace sheave::clocks {

/// Returns the equations that give the states at each tick, from their derivatives and their values at the last one,
/// and those of the states' choices.
/// What else those read is added to the model: the solution of the initial conditions for the first tick, and the
/// stages of the method. `step` is the time since the last tick.
std::vector<lower::Equation> integrate(const structure::StateSpace& system, Method method, const Expr* step,
                                       Ticks& ticks, ir::Model& model, ir::Builder& builder);

}  // namespace sheave::clocks
