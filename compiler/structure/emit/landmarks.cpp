#include "compiler/structure/emit/landmarks.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compiler/ir/expand.h"

namespace sheave::structure {
namespace {

using ir::Builtin;

/// Whether it cannot simply be computed once more, elsewhere.
bool is_bound(const Expr* node) { return node->op > Op::Builtin || node->op == Op::Local; }

/// A ramp is a Real value whose rate changes only at events.
class LandmarkWriter {
 public:
  explicit LandmarkWriter(Writer& writer) : writer_(writer), work_(writer.work), build_(writer.work.build) {
    rates_.resize(work_.size());
    rates_[work_.time->variable] = build_.real(1);
    for (std::size_t i = 0; i < work_.states.size(); ++i) {
      if (!work_.facts[work_.rates[i]].varies) rates_[work_.states[i]] = work_.node(work_.rates[i]);
    }
  }

  void read(const Task& task, bool feeds_derivatives) {
    const bool has_ramp = std::ranges::any_of(task.reads, [&](VariableId id) { return rates_[id] != nullptr; });
    if (!has_ramp && !feeds_derivatives) return;
    if (task.kind == Task::Kind::Loop) {
      const Loop& loop = writer_.scheduler.loops[task.index];
      for (const TaskId id : loop.inner) read(writer_.scheduler.tasks[id], feeds_derivatives);
      for (const TaskId id : loop.residuals) read(writer_.scheduler.tasks[id], feeds_derivatives);
    } else if (work_.equations[task.equation].kind == Equation::Kind::Real) {
      origin_ = work_.equations[task.equation].origin;
      const ir::Builder::At at(build_, origin_.place);
      if (!has_ramp && !ir::any_node(task.value, [&](const Expr* node) { return phase_of(node) != nullptr; })) return;
      calls_.clear();
      wants_phases_ = feeds_derivatives;
      search(task.value, build_.boolean(true));
      if (const Expr* rate = has_ramp ? rate_of(task.value) : nullptr) rates_[task.target()] = held(rate);
    }
  }

  /// Writes only the steps that some landmark needs.
  runtime::Landmarks finish() {
    std::vector<Step> steps;
    for (auto i = pending_.size(); i-- > 0;) {
      const Pending& pending = pending_[i];
      if (!needed_.contains(pending.variable)) continue;
      for (const VariableId id : work_.variables_in({pending.value})) needed_.insert(id);
      steps.push_back(writer_.assignment(pending.variable, pending.value, pending.origin));
    }
    std::ranges::reverse(steps);
    found_.routine = writer_.routine(std::move(steps), Routine::Use::AtEvents, false);
    found_.compute_phases = writer_.routine(std::move(phase_steps_), Routine::Use::EachStep, false);
    return std::move(found_);
  }

 private:
  /// Whether it changes only at events, and can be computed once more without a fault or an effect.
  bool is_steady(const Expr* expr) const {
    return !ir::any_node(expr, [&](const Expr* node) {
      if (node->op == Op::Variable) return work_.facts[node->variable].varies;
      return is_bound(node);
    });
  }

  /// Null unless it is a ramp or steady.
  const Expr* rate_of(const Expr* expr) {
    if (!expr->type->is(ir::TypeKind::Real)) return nullptr;
    if (expr->op == Op::Variable && work_.of(expr).varies) return rates_[expr->variable];
    if (is_steady(expr)) return build_.real(0);
    std::size_t first = 0, end = expr->count;  // The operands that it is linear in.
    switch (expr->op) {
      case Op::Negate:
      case Op::Add:
        break;
      case Op::Multiply:
      case Op::Divide:
        if (is_steady(expr->operand(1))) {
          end = 1;
          break;
        }
        if (expr->op == Op::Divide) return nullptr;
        [[fallthrough]];
      case Op::If:
        if (!is_steady(expr->operand(0))) return nullptr;
        first = 1;
        break;
      default:
        return nullptr;
    }
    std::vector<const Expr*> operands(expr->operands().begin(), expr->operands().end());
    for (std::size_t i = first; i < end; ++i) {
      operands[i] = rate_of(operands[i]);
      if (!operands[i]) return nullptr;
    }
    return build_.rebuild(expr, operands);
  }

  void search(const Expr* expr, const Expr* guard) {
    if (expr->count == 0 || expr->variability <= ir::Variability::Discrete) return;
    if (expr->op == Op::Call && !calls_.insert(expr).second) return;
    if (expr->op == Op::If && is_steady(expr->operand(0))) {
      search(expr->operand(1), held(build_.logical_and(guard, expr->operand(0))));
      return search(expr->operand(2), held(build_.logical_and(guard, build_.logical_not(expr->operand(0)))));
    }
    for (const Expr* operand : expr->operands()) search(operand, guard);
    const Expr* argument = expr->operand(0);
    if (!argument->type->is(ir::TypeKind::Real)) return;
    const auto is = [&](auto... functions) { return expr->op == Op::Builtin && ((expr->builtin == functions) || ...); };
    const auto is_square = [&] {
      return (expr->op == Op::Multiply && ir::same(argument, expr->operand(1))) ||
             (expr->op == Op::Power && expr->operand(1)->is_literal() && std::fmod(expr->operand(1)->number(), 2) == 0);
    };
    if (const Expr* phase = phase_of(expr)) {
      keep_wave(phase, guard);
    } else if (is(Builtin::Min, Builtin::Max) || expr->is_relation()) {
      keep_zero(build_.subtract(argument, expr->operand(1)), guard);
    } else if (is(Builtin::Abs, Builtin::Sign, Builtin::Tanh, Builtin::Atan, Builtin::Cosh) || is_square()) {
      keep_zero(argument, guard);
    }
  }

  /// In radians, if `expr` is a wave; otherwise null. Each unit of a value that is rounded is one period.
  const Expr* phase_of(const Expr* expr) {
    if (expr->op != Op::Builtin || expr->count == 0 || !expr->operand(0)->type->is(ir::TypeKind::Real)) return nullptr;
    const auto turns = [&](const Expr* value) { return build_.multiply(build_.real(2 * std::numbers::pi), value); };
    switch (expr->builtin) {
      case Builtin::Sin:
      case Builtin::Cos:
      case Builtin::Tan:
        return expr->operand(0);
      case Builtin::Floor:
      case Builtin::Ceil:
      case Builtin::Integer:
        return turns(expr->operand(0));
      case Builtin::Div:
      case Builtin::Mod:
      case Builtin::Rem:
        return turns(build_.divide(expr->operand(0), expr->operand(1)));
      default:
        return nullptr;
    }
  }

  void keep_wave(const Expr* phase, const Expr* guard) {
    if (const Expr* rate = rate_of(phase)) return keep(found_.rates, rate, guard);
    if (!wants_phases_ || ir::any_node(phase, is_bound)) return;
    phase = build_.if_else(guard, phase, build_.real(0));
    if (!phases_.insert(phase).second) return;
    if (guard->op == Op::Variable) needed_.insert(guard->variable);
    if (phase->op != Op::Variable) {
      const Expr* variable = work_.new_real(Source::Runtime);
      phase_steps_.push_back(writer_.assignment(variable->variable, phase, origin_));
      phase = variable;
    }
    found_.phases.push_back(writer_.tables.slot(phase));
  }

  void keep_zero(const Expr* value, const Expr* guard) {
    const Expr* rate = rate_of(value);
    if (rate && !rate->equals(0)) keep(found_.instants, build_.subtract(work_.time, build_.divide(value, rate)), guard);
  }

  /// Where it does not apply, a rate is zero and an instant is the present.
  void keep(std::vector<runtime::Slot>& slots, const Expr* value, const Expr* guard) {
    value = build_.if_else(guard, value, &slots == &found_.rates ? build_.real(0) : work_.time);
    if (value->equals(0) || !kept_.insert(value).second) return;
    const Expr* variable = compute(value);
    needed_.insert(variable->variable);
    slots.push_back(writer_.tables.slot(variable));
  }

  const Expr* compute(const Expr* value) {
    const Expr*& variable = computed_[value];
    if (variable) return variable;
    variable = work_.new_variable(value->type, Source::Runtime);
    pending_.push_back({variable->variable, value, origin_});
    return variable;
  }

  /// So that a chain of equations or of conditions does not make ever longer expressions.
  const Expr* held(const Expr* value) { return value->count == 0 ? value : compute(value); }

  struct Pending {
    VariableId variable;
    const Expr* value;
    ir::Origin origin;
  };

  Writer& writer_;
  Workspace& work_;
  ir::Builder& build_;
  ir::Origin origin_;
  bool wants_phases_ = false;       ///< Of the task that is being read.
  std::vector<const Expr*> rates_;  ///< Of each variable that is a ramp.
  std::unordered_set<const Expr*> calls_;
  std::unordered_set<const Expr*, ir::ExprHash, ir::ExprSame> kept_, phases_;
  std::vector<Step> phase_steps_;
  std::unordered_map<const Expr*, const Expr*, ir::ExprHash, ir::ExprSame> computed_;
  std::vector<Pending> pending_;
  std::unordered_set<VariableId> needed_;
  runtime::Landmarks found_;
};

}  // namespace

runtime::Landmarks write_landmarks(Writer& writer, std::span<const TaskId> derivatives,
                                   std::span<const TaskId> others) {
  LandmarkWriter landmarks(writer);
  for (const TaskId id : derivatives) landmarks.read(writer.scheduler.tasks[id], true);
  for (const TaskId id : others) landmarks.read(writer.scheduler.tasks[id], false);
  return landmarks.finish();
}

}  // namespace sheave::structure
