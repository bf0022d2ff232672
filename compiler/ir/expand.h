#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/builder.h"

namespace sheave::ir {

using Substitution = std::unordered_map<const Local*, const Expr*>;

/// Substitutes for Locals, then writes out every Let, and every Generate and Reduce whose sizes have become literals.
const Expr* expand(Builder& builder, const Expr* expr, const Substitution& values = {});

/// Appends the simple parts of a value whose sizes are all known: elements by rows, a record's fields in order.
void append_scalars(Builder& builder, const Expr* value, std::vector<const Expr*>& scalars);

/// The reverse: a value of this type, from the front of `scalars`, which it advances.
const Expr* assemble(Builder& builder, const Type* type, Exprs& scalars);

/// Calls `visit` on a node, and on its operands if that returns true. A shared node is visited each time it occurs.
template <class Visit>
void walk(const Expr* expr, const Visit& visit) {
  if (!visit(expr)) return;
  for (const Expr* operand : expr->operands()) walk(operand, visit);
}

/// Whether `test` holds for any node.
template <class Test>
bool any_node(const Expr* expr, const Test& test) {
  if (test(expr)) return true;
  for (const Expr* operand : expr->operands()) {
    if (any_node(operand, test)) return true;
  }
  return false;
}

}  // namespace sheave::ir
