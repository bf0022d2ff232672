#pragma once

#include <functional>
#include <unordered_map>
#include <utility>

#include "compiler/ir/builder.h"

namespace sheave::structure {

/// Rewrites expressions from the top down. A call that equations share stays shared.
class Rewriter {
 public:
  /// A node's replacement, or null to rewrite its operands. It is not asked about closed expressions.
  using Rule = std::function<const ir::Expr*(const ir::Expr*, Rewriter&)>;

  Rewriter(ir::Builder& builder, Rule rule) : builder_(builder), rule_(std::move(rule)) {}

  const ir::Expr* operator()(const ir::Expr* expr) {
    if (!expr || expr->closed) return expr;
    if (const ir::Expr* replacement = rule_(expr, *this)) return replacement;
    if (expr->op != ir::Op::Call) return operands(expr);
    if (const auto found = calls_.find(expr); found != calls_.end()) return found->second;
    const ir::Expr* call = operands(expr);
    return calls_[expr] = call;
  }

  const ir::Expr* operands(const ir::Expr* expr) {
    return expr->count == 0 ? expr : builder_.map(expr, [this](const ir::Expr* operand) { return (*this)(operand); });
  }

 private:
  ir::Builder& builder_;
  Rule rule_;
  std::unordered_map<const ir::Expr*, const ir::Expr*> calls_;
};

/// Rewrites the operands of an If, And or Or, telling `rewrite` under which condition each is evaluated. Null for any
/// other node.
template <class Rewrite>
const ir::Expr* rewrite_guarded(ir::Builder& builder, const ir::Expr* expr, const ir::Expr* guard,
                                const Rewrite& rewrite) {
  if (expr->op != ir::Op::If && expr->op != ir::Op::And && expr->op != ir::Op::Or) return nullptr;
  const ir::Expr* operands[3] = {rewrite(expr->operand(0), guard)};
  bool changed = operands[0] != expr->operand(0);
  for (std::size_t i = 1; i < expr->count; ++i) {
    operands[i] = expr->operand(i);
    if (operands[i]->count == 0 && operands[i]->op != ir::Op::Call) continue;
    const bool if_true = i == 1 && expr->op != ir::Op::Or;
    operands[i] =
        rewrite(operands[i], builder.logical_and(guard, if_true ? operands[0] : builder.logical_not(operands[0])));
    changed |= operands[i] != expr->operand(i);
  }
  return changed ? builder.rebuild(expr, {operands, expr->count}) : expr;
}

}  // namespace sheave::structure
