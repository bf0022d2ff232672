// Functions as arguments, and partial application (specification 12.4.2).
#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

Value function_value(const Context& cx, instance::Class& function);
/// `function f(a = 1)`
Value type_partial_call(const Context& cx, const syntax::PartialCall& call);
/// A function value as one of `type`: its inputs beyond that type's are bound to their defaults. Throws if it does
/// not fit.
Value convert_function(const Context& cx, Value function, const ir::Type* type);

}  // namespace sheave::typing
