// It is an error to return an output that was not assigned (specification 12.4.4).
#pragma once

#include "compiler/typing/functions.h"

namespace sheave::typing {

/// Makes a function stop if it would return one of its first `count` outputs unassigned. Libraries leave outputs
/// unassigned where no caller asks for them, so the later ones are left alone until a call takes them. A record
/// counts as assigned once any part of it is, and so does an array, unless it has an element that nothing assigns.
void guard_outputs(ir::Builder& build, Callee& callee, std::size_t count);

/// For a call in a model. Libraries return records with fields that nothing assigns or uses, so that is no error.
void warn_of_unassigned_fields(const Context& cx, const Callee& callee, std::size_t output);

}  // namespace sheave::typing
