#pragma once

#include "compiler/structure/reduce/parameters.h"

namespace sheave::structure {

/// Chooses the states, by dummy derivatives (Mattsson and Söderlind 1993), and fills Workspace::states, rates and
/// state_sets. Where no one choice is regular for all values, the runtime chooses. Throws Singular, or an Error if
/// `stateSelect` or reinit() cannot be honoured.
void select_states(Workspace& work, ParameterValues& values);

}  // namespace sheave::structure
