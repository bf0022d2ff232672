// The annotations that say how a function may be transformed (specification 12.7, 12.8 and 18.3).
#pragma once

#include "compiler/typing/function_variables.h"

namespace sheave::typing {

/// The value of a Boolean entry of an annotation, which may be null; nothing if it is not there.
std::optional<bool> annotation_flag(const Context& cx, const syntax::Modification* annotation, std::string_view name);

void read_inlining(const FunctionVariables& variables, Callee& callee);
void read_derivatives_and_inverses(const FunctionVariables& variables, Callee& callee);

}  // namespace sheave::typing
