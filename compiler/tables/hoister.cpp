#include "compiler/tables/hoister.h"

#include <algorithm>

namespace sheave::tables {

Step Hoister::operator()(Step step) {
  site_ = step.site;
  if (step.kind == Step::Kind::Assign) step.value = rewrite(step.value, build_.boolean(true));
  return step;
}

bool Hoister::is_moved(const Expr* expr) {
  if (expr->op == Op::Variable) return std::ranges::binary_search(loop_.variables, expr->variable);
  if (expr->closed || expr->count == 0) return false;
  if (const auto found = moved_.find(expr); found != moved_.end()) return found->second;
  const bool moved = std::ranges::any_of(expr->operands(), [this](const Expr* operand) { return is_moved(operand); });
  return moved_[expr] = moved;
}

const Expr* Hoister::rewrite(const Expr* expr, const Expr* guard) {
  if (expr->closed || (expr->count == 0 && expr->op != Op::Call) || is_moved(guard)) return expr;
  const ir::Builder::At at(build_, expr->place);
  const bool fits = expr->type->is(ir::TypeKind::Real) || expr->type->is(ir::TypeKind::Boolean);
  if (!fits && expr->variability <= ir::Variability::Parameter) return expr;
  if (!fits || expr->op == Op::Negate || is_moved(expr)) return rewrite_operands(expr, guard);
  const Expr* value = build_.if_else(guard, expr, build_.zero(expr->type));
  const Expr*& held = temporaries_[value];
  if (!held) {
    held = slots_.temporary(expr->type, std::max(expr->variability, ir::Variability::Discrete));
    steps_.push_back({.target = held->variable, .site = site_, .value = value});
  }
  return held;
}

const Expr* Hoister::rewrite_operands(const Expr* expr, const Expr* guard) {
  if (expr->op == Op::Generate || expr->op == Op::Reduce || expr->op == Op::Let) return expr;
  const auto inner = [this](const Expr* part, const Expr* condition) { return rewrite(part, condition); };
  if (const Expr* choice = structure::rewrite_guarded(build_, expr, guard, inner)) return choice;
  const auto mapped = [&] {
    return build_.map(expr, [&](const Expr* operand) {
      return expr->op == Op::Output ? rewrite_operands(operand, guard) : rewrite(operand, guard);
    });
  };
  if (expr->op != Op::Call) return mapped();
  const Expr*& call = calls_[{expr, guard}];
  if (!call) call = mapped();
  return call;
}

}  // namespace sheave::tables
