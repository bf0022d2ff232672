// The `experiment` annotation, specification 18.4.
#pragma once

#include "compiler/typing/typer.h"

namespace sheave::flatten {

/// Fills the flat model's experiment. A model's own entries come before those that it inherits.
void read_experiment(typing::Typer& typer, instance::Instance& model);

}  // namespace sheave::flatten
