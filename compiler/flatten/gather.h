#pragma once

#include "compiler/flatten/connections/connections.h"

namespace sheave::flatten {

/// Hands the connect-equations of a model and of all inside it to `connections`, and reports any that is misplaced.
void gather_connections(typing::Typer& typer, instance::Instance& model, Connections& connections);

}  // namespace sheave::flatten
