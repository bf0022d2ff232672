// Whether each model and block has as many equations as unknowns of its own (specification 4.7).
#pragma once

#include "compiler/flatten/connections/connections.h"
#include "compiler/flatten/connections/sets.h"

namespace sheave::flatten {

/// Warns of each class of a component that does not. It is no error, since libraries hold classes that are balanced
/// only together; a model that is unbalanced as a whole is refused when its equations are matched. The flat model gets
/// a list of the components that lack equations.
///
/// Classes with expandable or overdetermined connectors, or connections to `outer` elements, are not counted.
void check_local_balance(typing::Typer& typer, std::span<const EquationCount> counts, std::span<const Link> links,
                         Sets& sets, const Graph& graph);

}  // namespace sheave::flatten
