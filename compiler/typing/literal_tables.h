// Large tables of numbers. A variable for each of their elements would cost several times what the numbers do.
#pragma once

#include "compiler/instance/tree.h"
#include "compiler/typing/context.h"

namespace sheave::typing {

/// If the leaf is such a parameter or constant: its value, which stands wherever it is used. It then has no variables,
/// as a package's constant has none. Otherwise null.
Value literal_table(Typer& typer, instance::Instance& leaf);

}  // namespace sheave::typing
