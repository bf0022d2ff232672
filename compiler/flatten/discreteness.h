#pragma once

#include "compiler/typing/typer.h"

namespace sheave::flatten {

/// Checks the rules that depend on which Real variables are assigned in when-clauses (specification 3.8.4 and 4.5).
void check_discreteness(typing::Typer& typer);

}  // namespace sheave::flatten
