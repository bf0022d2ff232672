// It is an error to use a function's variable, or a part of one, that was not assigned (specification 12.4.4).
#pragma once

#include <optional>
#include <string>

#include "compiler/typing/functions.h"

namespace sheave::typing {

/// Makes a function stop before each statement that is sure to read what no statement can have assigned by then.
/// Libraries have such statements in branches that are never taken, so the function is not refused.
void guard_reads(ir::Builder& build, Callee& callee);

/// The name of a part of an output that no statement assigns, such as `y[3]` or `r.b`.
std::optional<std::string> never_assigned_part(const Callee& callee, const ir::Local* output);

}  // namespace sheave::typing
