// The combinators that every array operator is written with. In a model, where sizes are known, they call their
// callbacks for each element and write the result out. Elsewhere they call them once, with Locals.
#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

/// The limit on the scalars of a model, on the elements of an array that is written out, and on unrolled turns.
inline constexpr int kMostElements = 20'000'000;

using Unary = FunctionRef<Value(Value)>;
using Binary = FunctionRef<Value(Value, Value)>;
using Nary = FunctionRef<Value(ir::Exprs)>;

/// An array of these sizes, whose element at some indices (from 1) is `element(indices)`.
Value generate(const Context& cx, ir::Exprs sizes, Nary element);
/// Combines `term(i)` for each i from 1 to `size`. Terms may be arrays, or operator records in a sum.
Value reduce(const Context& cx, ir::Reduction reduction, Value size, Unary term);
/// `body(value)`, where the value is computed once however often the body uses it.
Value bind(const Context& cx, Value value, Unary body);
Value bind(const Context& cx, Value a, Value b, Binary body);
Value bind_all(const Context& cx, ir::Exprs values, Nary body);

/// Subscripts the first dimensions with indices that are in range.
Value at(const Context& cx, Value array, ir::Exprs indices);
inline Value at(const Context& cx, Value array, std::initializer_list<Value> indices) {
  return at(cx, array, ir::Exprs(indices.begin(), indices.size()));
}
/// The scalar of a written-out array at a position, from 0 by rows. A scalar is itself at every position.
Value scalar_at(Value array, std::int64_t position);

/// In a model it is a literal whenever it can be known at compile time. `dimension` counts from 0.
Value size_of(const Context& cx, Value array, std::size_t dimension);
Values sizes_of(const Context& cx, Value array);
/// A size that two arrays must share: checked now if possible, or else when it is used. `mismatch` makes the error.
Value same_size(const Context& cx, Value a, Value b, FunctionRef<Error()> mismatch);
/// In a model, the literal value of a size or a subscript, if it has one at compile time. Otherwise itself.
Value settled(const Context& cx, Value value);

/// Applies a function of scalars to each element.
Value map(const Context& cx, Value value, Unary function);
/// The same for several operands: those that are arrays must have equal sizes. `name` is the operator's.
Value elementwise(const Context& cx, std::string_view name, ir::Exprs operands, Nary function);
Value elementwise(const Context& cx, std::string_view name, Value a, Value b, Binary function);

/// `{a, b, ...}`, from at least one element.
Value make_array(const Context& cx, ir::Exprs elements);
/// `cat(dimension + 1, ...)`, of at least one array.
Value concatenate(const Context& cx, std::size_t dimension, ir::Exprs arrays);
/// Adds dimensions of size 1 on the right, up to this rank.
Value promote(const Context& cx, Value array, std::size_t rank);
/// `start:step:stop`, of Integers, Reals, Booleans or an enumeration.
Value make_range(const Context& cx, Value start, Value step, Value stop);
/// The Integer identity matrix.
Value identity(const Context& cx, Value size);
/// All the values of Boolean or an enumeration.
Value all_values(const Context& cx, const ir::Type* type);

/// The number of values of Boolean or an enumeration.
std::int64_t value_count(const ir::Type* type);
/// An Integer, Boolean or enumeration value as an index from 1, and back.
Value to_index(const Context& cx, Value value);
Value from_index(const Context& cx, Value index, const ir::Type* type);

}  // namespace sheave::typing
