#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/ir/builder.h"

namespace sheave::symbolic {

/// Finds the values that do not depend on an expression's variables, by following its literals through the bodies of
/// the functions that it calls. Zero times or over anything is zero, and assertions are taken to hold.
class ConstantFinder {
 public:
  explicit ConstantFinder(ir::Builder& builder) : builder_(builder) {}

  /// The literal that a simple expression always equals, or null if none is found.
  const ir::Expr* find(const ir::Expr* expr);

 private:
  class Body;

  /// The expression with each simple part that is not a literal replaced by the one unknown of its type.
  const ir::Expr* reduce(const ir::Expr* expr);
  const ir::Expr* reduce_operands(const ir::Expr* expr);
  ir::Exprs outputs(const ir::Expr* call);

  ir::Builder& builder_;
  std::unordered_map<const ir::Type*, const ir::Expr*> unknowns_;
  std::unordered_map<const ir::Expr*, std::vector<const ir::Expr*>, ir::ExprHash, ir::ExprSame> outputs_;
  std::unordered_set<const ir::Function*> running_;
  std::size_t calls_ = 0;
};

}  // namespace sheave::symbolic
