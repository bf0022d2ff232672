#include "compiler/clocks/discretiser.h"

#include <algorithm>

#include "compiler/ir/synchronous.h"

namespace sheave::clocks {

Discretiser::Discretiser(Partition& partition, Ticks& ticks, ir::Model& model, ir::Builder& builder)
    : partition_(partition), ticks_(ticks), model_(model), build_(builder) {
  Rewriter finder(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
    if (expr->op == Op::Der) integrated_.insert(expr->operand(0));
    return nullptr;
  });
  rewrite(partition.equations, finder);
}

const Expr* Discretiser::sample(const Expr* call, Input input) {
  constexpr double kRounding = 1e-9;  // Of the interval.
  const auto instants_until = [&](const Expr* time, double margin) {
    const Expr* intervals = build_.divide(build_.subtract(time, call->operand(0)), call->operand(1));
    const Expr* last = build_.builtin(ir::Builtin::Floor, build_.add(intervals, build_.real(margin)));
    return build_.builtin(ir::Builtin::Max, last, build_.real(-1));
  };
  const Expr* now = ticks_.now();
  const Expr* before = build_.if_else(ticks_.first(), instants_until(now, -kRounding),
                                      instants_until(build_.special(Op::Pre, {now}), kRounding));
  return *samples_.insert(input(build_.relation(Op::Greater, instants_until(now, kRounding), before))).first;
}

/// From the second tick on: what `value` was at the first.
const Expr* Discretiser::at_first_tick(const Expr* value) {
  const Expr* variable = ticks_.new_variable(value->type);
  const Expr* kept = build_.special(Op::Pre, {variable});
  ticks_.assign(variable, build_.if_else(ticks_.first(), value, kept), {build_.place});
  return kept;
}

const Expr* Discretiser::named(const Expr* value) {
  return value->variability <= ir::Variability::Parameter ? value
                                                          : define(build_, model_, added_, value, {build_.place});
}

const Expr* Discretiser::transport(const Expr* call, Input input) {
  std::vector<const Expr*> operands;
  for (const Expr* operand : call->operands()) operands.push_back(named(operand));
  // The contents must not move from the position that a variable has before the first tick.
  const Expr* moved = build_.subtract(operands[2], at_first_tick(operands[2]));
  operands[2] = named(build_.if_else(ticks_.first(), build_.real(0), moved));
  return input(build_.special(Op::Transport, operands));
}

const Expr* Discretiser::delay(const Expr* call, Input input) {
  const Expr *value = named(call->operand(0)), *time = named(call->operand(1));
  const Expr* elapsed = build_.subtract(ticks_.now(), at_first_tick(ticks_.now()));
  const Expr* past = build_.if_else(build_.relation(Op::LessEqual, elapsed, time), at_first_tick(value),
                                    build_.special(Op::Delay, {value, time, call->operand(2)}));
  return build_.if_else(ticks_.first(), value, input(past));
}

void Discretiser::add_equations(structure::StateSpace& system) {
  for (const ir::Equation& equation : added_.equations) {
    partition_.equations.equations.push_back(equation);
    system.unknowns.push_back(equation.left->variable);
  }
}

std::unordered_set<const Expr*> Discretiser::pulses(const structure::StateSpace& system) {
  std::unordered_set<const Expr*> found = samples_;
  for (std::size_t known = 0; known < found.size();) {
    known = found.size();
    Rewriter between(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
      if (std::ranges::count(model_.synchronous->switches, expr) > 0) return build_.boolean(true);
      return expr->op == Op::Pre || expr->op == Op::Edge ? expr
             : found.contains(expr)                      ? build_.boolean(false)
                                                         : nullptr;
    });
    for (const lower::Equation& equation : system.equations) {
      if (!equation.left->type->is(ir::TypeKind::Boolean)) continue;
      for (const auto& [one, other] :
           {std::pair(equation.left, equation.right), std::pair(equation.right, equation.left)}) {
        if (is_unknown(one) && !other->is_literal() && between(other)->equals(0)) found.insert(one);
      }
    }
  }
  return found;
}

}  // namespace sheave::clocks
