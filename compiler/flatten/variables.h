#pragma once

#include "compiler/typing/typer.h"

namespace sheave::flatten {

/// Gives every leaf of the model its variables, with their attributes. Bindings of parameters stay with them; those of
/// other variables become equations.
void declare_variables(typing::Typer& typer, instance::Instance& model);

}  // namespace sheave::flatten
