// State machines (specification 17), written as clocked equations.
#pragma once

#include "compiler/ir/builder.h"

namespace sheave::clocks {

/// Hands on a model that has no states, transitions or their operators, and computes the same. Throws an Error.
///
/// Each equation of a state is solved for its variable, which keeps its previous() value while the state is not active.
/// A variable that several states determine gets one equation that chooses among them.
/// If Synchronous::switches is not empty afterwards, only `replace_clocks` can read the result, and it has no text.
ir::Model replace_state_machines(ir::Model model, ir::Builder& builder);

}  // namespace sheave::clocks
