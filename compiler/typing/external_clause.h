// The `external` clause of a function (specification 12.9).
#pragma once

#include "compiler/typing/functions.h"

namespace sheave::typing {

/// Completes the function of the context.
void type_external_clause(const Context& cx, const syntax::External& clause);
/// The value of a function that is `external "builtin"`. The context's frame has its inputs, which are `arguments`.
Value call_external_builtin(const Context& cx, const Callee& callee, ir::Exprs arguments);

}  // namespace sheave::typing
