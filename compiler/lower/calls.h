#pragma once

#include <unordered_set>

#include "compiler/symbolic/differentiate.h"
#include "compiler/symbolic/inline.h"

namespace sheave::lower {

/// Prepares the calls in a model's expressions.
class Calls {
 public:
  Calls(ir::Builder& builder, symbolic::Differentiator& differentiator)
      : differentiator_(differentiator), inliner_(builder) {}

  /// Gives a body to each `der(g, x)` function that the expression can reach. Returns whether it has any call.
  bool define(const ir::Expr* expr);
  /// The expression with its functions defined and its calls inlined. Null stays null.
  const ir::Expr* lower(const ir::Expr* expr) { return expr && define(expr) ? inliner_.rewrite(expr) : expr; }
  symbolic::Inliner& inliner() { return inliner_; }

 private:
  void define(const ir::Function& function);

  symbolic::Differentiator& differentiator_;
  symbolic::Inliner inliner_;
  std::unordered_set<const ir::Expr*> seen_calls_;
  std::unordered_set<const ir::Function*> seen_functions_;
};

}  // namespace sheave::lower
