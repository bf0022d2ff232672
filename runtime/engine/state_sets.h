// The choice of states while running, where no one choice serves everywhere.
#pragma once

#include "runtime/engine/machine.h"

namespace sheave::runtime {

/// Needs every variable's value. Where a set's constraints are solved much better with other states, selects those and
/// gives them their values. `first` makes the best choice whatever is selected. Returns whether a choice was made.
bool choose_states(Machine& machine, bool first);

}  // namespace sheave::runtime
