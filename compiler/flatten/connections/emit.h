// The equations of connections (specification 9.2, 9.4.2 and 15.2).
#pragma once

#include "compiler/flatten/connections/streams.h"

namespace sheave::flatten {

/// Appends them to the flat model, with the assertions that connected parameters are equal.
void emit_connection_equations(typing::Typer& typer, Sets& sets, const Graph& graph, Streams& streams);

/// Lists the open connectors and the open inputs in the flat model.
void list_open_ends(typing::Typer& typer, const Sets& sets, instance::Instance& model);

}  // namespace sheave::flatten
