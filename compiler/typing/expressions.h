// Expressions (specification 3).
#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

Value type_expression(const Context& cx, const syntax::Expr& expr);
/// A scalar of a predefined type; an Integer is converted to Real. `subject` is such as "the condition of 'if'".
Value type_scalar(const Context& cx, const syntax::Expr& expr, ir::TypeKind kind, std::string_view subject);

/// Whether the error may come from values of parameters for which a branch is not meant, such as `x[1]` when `x` is
/// empty. It does not count in a branch that is never taken.
bool depends_on_parameters(const Error& error);

/// A variable or an operator that makes the value as variable as it is, for messages.
std::string most_variable_part(const Context& cx, Value value);
/// Throws unless the value is a parameter expression.
void require_parameter(const Context& cx, Value value, std::string_view subject);
/// Notes that the value must be a discrete-time expression (specification 3.8.4).
void require_discrete(const Context& cx, Value value, FunctionRef<std::string()> subject);

}  // namespace sheave::typing
