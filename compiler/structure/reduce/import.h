#pragma once

#include "compiler/structure/reduce/parameters.h"

namespace sheave::structure {

/// Says what gives each variable its value, where the equations tell: the model's inputs, what when-clauses assign,
/// and external objects, whose equations become bindings.
void classify_variables(Workspace& work, const lower::Dae& dae);

/// Gives the workspace the Dae's equations and actions, and the initial equations that bindings and `fixed` stand for.
/// Time, pre(), initial() and terminal() become variables. The equations that `pruned` marks, and the initial ones,
/// lose what the parameters' values rule out.
void import_equations(Workspace& work, const lower::Dae& dae, ParameterValues& values, const std::vector<bool>& pruned);

}  // namespace sheave::structure
