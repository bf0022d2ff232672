// Unary and binary operators on scalars, arrays and operator records (specification 3.4, 3.5, 10.6 and 14).
#pragma once

#include "compiler/typing/calls.h"

namespace sheave::typing {

/// Whether it, or each of its elements, is a number, a Boolean, a String or of an enumeration.
bool is_comparable(const ir::Type* type);

Value apply_unary(const Context& cx, syntax::Operator op, Value operand);
Value apply_binary(const Context& cx, syntax::Operator op, Value a, Value b);

/// The call of the one function of an operator record's operator `name`, such as `'String'`, that accepts the
/// arguments. Null if there is none.
Value call_overload(const Context& cx, instance::Class& record, std::string_view name, Arguments arguments);
/// The same for a binary operator, which either operand may define, constructing the other if need be.
Value call_binary_overload(const Context& cx, syntax::Operator op, Value a, Value b);
/// The value of an operator record's `'0'`.
Value overloaded_zero(const Context& cx, const ir::Type* type);

}  // namespace sheave::typing
