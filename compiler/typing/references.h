// Names in expressions, with their subscripts (specification 5.3 and 10.5).
#pragma once

#include "compiler/instance/lookup.h"
#include "compiler/typing/context.h"

namespace sheave::typing {

struct Dimension {
  Value size = nullptr;
  const ir::Type* index = nullptr;  ///< Integer, Boolean or an enumeration.
};

Value type_reference(const Context& cx, const syntax::Reference& reference);
/// `(value)[subscripts]`
Value type_subscripts(const Context& cx, Value value, syntax::Exprs subscripts);
/// `(value).name`, also of an array of records.
Value type_field(const Context& cx, Value value, Symbol name);

/// What a name leads to when it is one whole class or component, or one scalar of a leaf. Otherwise it is empty.
struct Location : instance::Found {
  std::int64_t element = -1;  ///< The scalar, from 0 by rows.
  bool conditional = false;   ///< It is a conditional component, or inside one.
};
Location locate(const Context& cx, const syntax::Reference& reference);

/// The class that an expression names, or null if it is not a class's name.
instance::Class* named_class(const Context& cx, const syntax::Expr& expr);
/// A dimension of part number `part` of a name, whatever the subscripts before it. Its size is null if there is none.
Dimension dimension_of(const Context& cx, const syntax::Reference& reference, std::size_t part, std::size_t index);
/// The indices, from 1, that a subscript selects in dimension `index` of a component of the model. Throws unless they
/// are known at compile time and in range. `is_scalar` is false for a slice.
std::vector<std::int64_t> selected_indices(const Context& cx, const syntax::Expr& subscript,
                                           instance::Instance& component, std::size_t index, bool& is_scalar);

}  // namespace sheave::typing
