// The choice of states at a tick, where no one choice is regular for all values.
#pragma once

#include "compiler/clocks/ticks.h"

namespace sheave::clocks {

/// `matrix` has the constraints' slopes by the candidates, by rows. Returns a row for each state, with a 1 for its
/// candidate and otherwise 0: the states are the columns that an elimination leaves without a pivot.
std::vector<const Expr*> choose_states(std::vector<const Expr*> matrix, std::size_t candidates, ir::Origin origin,
                                       Ticks& ticks, ir::Builder& build);

}  // namespace sheave::clocks
