// The iterators of loops, comprehensions and reductions (specification 10.3.4.1, 10.4.1 and 11.2.2).
#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

/// The vector that an iterator runs through. Without a range of its own, it is deduced from the body's subscripts.
Value type_iteration_range(const Context& cx, const syntax::ForIndex& index, syntax::Clauses body);

/// The iterator at one position of its range. Throws if the loops so far have too many turns to write out.
Iterator iterator_at(const Context& cx, const syntax::ForIndex& index, Value range, Value position);
/// `{element for indices}`
Value type_comprehension(const Context& cx, const syntax::Expr& element, syntax::List<syntax::ForIndex> indices);
/// `sum(term for indices)` and the like. `check` is called for each typed term.
Value type_reduction(const Context& cx, ir::Reduction reduction, const syntax::Expr& term,
                     syntax::List<syntax::ForIndex> indices, FunctionRef<void(Value)> check);

}  // namespace sheave::typing
