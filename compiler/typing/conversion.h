// Implicit conversions (specification 6.7 and 10.6.13).
#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

/// The value with elements of the type `element`, which they must fit.
Value convert(const Context& cx, Value value, const ir::Type* element);
/// The same, after checking type and sizes. `subject`, such as "the value of 'x'", is for the error.
Value convert_checked(const Context& cx, Value value, const ir::Type* type, FunctionRef<std::string()> subject);
/// The value as an Array with these sizes, which it fits. One of its own that is unknown is checked at run time.
Value written_out(const Context& cx, Value value, ir::Dims dims);
/// The value, with an event whenever an Integer, Boolean or enumeration in it changes along with continuous arguments.
/// Specification 3.8.4 forbids those, but libraries return them beside Reals, as the phase of a fluid or a table's row.
Value with_events(const Context& cx, Value value);
/// `if condition then a else b`, for values that fit each other. In a model it is taken element by element.
Value select_value(const Context& cx, Value condition, Value a, Value b);

}  // namespace sheave::typing
