// The annotations `mustBeConnected` and `mayOnlyConnectOnce` (specification 18.5).
#pragma once

#include "compiler/flatten/connections/sets.h"

namespace sheave::flatten {

/// Warns of each component with a connector that is not connected as its annotation demands. It is no error, since the
/// equations may still have a solution. The model's own connectors are exempt: nothing is outside it.
void check_connection_demands(typing::Typer& typer, const Sets& sets, instance::Instance& model);

}  // namespace sheave::flatten
