#include "compiler/codegen/plan/watches.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "compiler/ir/expand.h"

namespace sheave::codegen {
namespace {

using ir::Builtin;
using ir::Expr;
using ir::Op;
using Locals = std::unordered_set<const ir::Local*>;

std::optional<Watch> builtin_watch(Builtin function) {
  switch (function) {
    case Builtin::Abs:
    case Builtin::Sign:
    case Builtin::Atan2:  // It jumps where its first argument changes sign.
      return Watch{SheaveCorner, 0};
    case Builtin::Min:
    case Builtin::Max:
      return Watch{SheaveCorner, 0, 1};
    case Builtin::Floor:
    case Builtin::Ceil:
    case Builtin::Integer:
      return Watch{SheaveWhole, 0};
    case Builtin::Div:
    case Builtin::Mod:
    case Builtin::Rem:
      return Watch{SheaveWhole, 0, 1};
    case Builtin::Sin:
    case Builtin::Cos:
    case Builtin::Tan:
      return Watch{SheaveWave, 0};
    case Builtin::Exp:
      return Watch{SheaveGrowth, 0};
    case Builtin::Tanh:
    case Builtin::Atan:
    case Builtin::Sinh:
    case Builtin::Cosh:
      return Watch{SheaveKnee, 0};
    default:
      return std::nullopt;
  }
}

std::optional<Watch> power_watch(const Expr* base, const Expr* exponent) {
  if (exponent->is_literal() && exponent->number() >= 0 && exponent->number() < SHEAVE_HIGH_POWER) return std::nullopt;
  const bool is_fixed = base->is_literal() || (base->variability < ir::Variability::Continuous && !base->has_locals);
  return is_fixed ? Watch{SheaveGrowth, 1} : Watch{SheavePowerOf, 0, 1};
}

bool reads(const Expr* expr, const Locals& locals) {
  return ir::any_node(expr, [&](const Expr* node) { return node->op == Op::Local && locals.contains(node->local); });
}

struct Assignment {
  const Expr *target, *value;

  const ir::Local* variable() const {
    const Expr* whole = target;
    while (whole->op != Op::Local) whole = whole->operand(0);
    return whole->local;
  }
};

void gather(const ir::Statement& statement, std::vector<Assignment>& assignments,
            std::vector<const Expr*>& conditions) {
  if (statement.kind == ir::StatementKind::Assign || statement.kind == ir::StatementKind::Call) {
    for (const Expr* target : statement.targets) {
      const bool has_reals =
          target && (target->type->kind == ir::TypeKind::Real || !target->type->element->is_simple());
      if (has_reals) assignments.push_back({target, statement.operands[0]});
    }
  }
  conditions.insert(conditions.end(), statement.operands.begin(), statement.operands.end());
  for (const ir::Statement::Branch& branch : statement.branches) {
    if (branch.condition) conditions.push_back(branch.condition);
    for (const ir::Statement& inner : branch.body) gather(inner, assignments, conditions);
  }
}

/// Adds the variables that are computed from those in `locals`.
void spread(Locals& locals, const std::vector<Assignment>& assignments) {
  for (bool grown = true; grown;) {
    grown = false;
    for (const Assignment& each : assignments)
      grown |= reads(each.value, locals) && locals.insert(each.variable()).second;
  }
}

/// Whether the new value is computed from the old one, other than by adding to it as a running sum does.
bool feeds_back(const Assignment& assignment, const std::vector<Assignment>& all) {
  Locals fed{assignment.variable()};
  spread(fed, all);
  const Expr* value = assignment.value;
  const ir::Exprs terms = value->op == Op::Add ? value->operands() : ir::Exprs(&value, 1);
  const auto is_own = [&](const Expr* term) {
    return (term->op == Op::Local || term->op == Op::Index) && ir::any_node(term, [&](const Expr* node) {
             return node->op == Op::Local && node->local == assignment.variable();
           });
  };
  return std::ranges::any_of(terms, [&](const Expr* term) { return !is_own(term) && reads(term, fed); });
}

}  // namespace

std::optional<Watch> watch_of(const Expr* expr, bool in_function) {
  std::optional<Watch> watch;
  if (expr->op == Op::Builtin) watch = builtin_watch(expr->builtin);
  if (expr->op == Op::Divide) watch = Watch{SheaveDivisor, 1};
  if (expr->op == Op::Power) watch = power_watch(expr->operand(0), expr->operand(1));
  if (expr->is_relation() && expr->op != Op::Equal && expr->op != Op::NotEqual) watch = Watch{SheaveCorner, 0, 1};
  const auto changes = [&](int index) {
    const Expr* operand = index < 0 ? nullptr : expr->operand(static_cast<std::size_t>(index));
    if (!operand || !operand->type->is(ir::TypeKind::Real) || operand->is_literal()) return false;
    return in_function || may_vary(operand);
  };
  return watch && (changes(watch->first) || changes(watch->second)) ? watch : std::nullopt;
}

bool is_iteration(const ir::Statement& loop) {
  std::vector<Assignment> assignments;
  std::vector<const Expr*> conditions;
  gather(loop, assignments, conditions);
  const auto tests = [&](const Locals& locals) {
    return std::ranges::any_of(conditions, [&](const Expr* condition) {
      return ir::any_node(condition, [&](const Expr* node) {
        return node->is_relation() && node->operand(0)->type->is(ir::TypeKind::Real) && reads(node, locals);
      });
    });
  };
  Locals refined;
  for (const Assignment& assignment : assignments) refined.insert(assignment.variable());
  if (!tests(refined)) return false;
  refined.clear();
  for (const Assignment& assignment : assignments) {
    if (feeds_back(assignment, assignments)) refined.insert(assignment.variable());
  }
  spread(refined, assignments);
  return tests(refined);
}

}  // namespace sheave::codegen
