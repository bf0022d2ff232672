#include "compiler/tables/triggers.h"

#include <algorithm>

namespace sheave::tables {

bool Triggers::is_parameter(VariableId id) const {
  return id < variables_.size() &&
         (variables_[id].source == Source::Binding || variables_[id].source == Source::Initialization);
}

std::optional<std::vector<VariableId>> Triggers::of(const Step& step) {
  found_.clear();
  always_ = false;
  switch (step.kind) {
    case Step::Kind::Assign:
      add_assignment(step);
      break;
    case Step::Kind::Call:
      if (add_if_momentary(step.detail->guard)) break;
      always_ = step.detail->writes.empty();
      add(step.detail->guard);
      add(step.value);
      break;
    case Step::Kind::Assert:
      if (add_if_momentary(step.detail->guard, false)) break;
      add(step.detail->guard);
      add(step.detail->warning);
      break;
    case Step::Kind::Terminate:
      if (!add_if_momentary(step.detail->guard)) add(step.detail->guard);
      break;
    case Step::Kind::Service:
    case Step::Kind::Destroy:
      return std::nullopt;
  }
  if (always_ || std::ranges::any_of(found_, [this](VariableId id) { return varies(id); })) return std::nullopt;
  return found_;
}

void Triggers::add_assignment(const Step& step) {
  const Expr* value = step.value;
  // This is the form of a reinit(), which does nothing while its condition is false.
  const bool keeps =
      value->op == Op::If && value->operand(2)->op == Op::Variable && value->operand(2)->variable == step.target;
  if (keeps && add_if_momentary(value->operand(0))) return;
  always_ = varies(step.target);
  if (add_if_momentary(value)) {
    momentary_[step.target] = found_;
  } else {
    add(value);
  }
}

void Triggers::add(const Expr* expr) {
  if (expr == nullptr || (expr->closed && !expr->has_impure)) return;
  // An external object may have changed inside.
  always_ |= expr->op == Op::Time || expr->is_impure_call() || expr->type->kind == ir::TypeKind::Object;
  if (expr->op == Op::Variable && !is_parameter(expr->variable)) found_.push_back(expr->variable);
  if (expr->op == Op::If && add_if_momentary(expr->operand(0))) return add(expr->operand(2));
  for (const Expr* operand : expr->operands()) add(operand);
}

/// If the condition has this truth only in an iteration in which certain variables have changed, adds those.
bool Triggers::add_if_momentary(const Expr* condition, bool truth) {
  if (condition == nullptr || condition->has_impure) return false;
  if (condition->op == Op::Not) return add_if_momentary(condition->operand(0), !truth);
  if (condition->op == Op::Variable) {
    // Initialisation runs the whole routines.
    if (condition == variables_.is_initial) return truth;
    const auto known = momentary_.find(condition->variable);
    if (!truth || known == momentary_.end()) return false;
    found_.insert(found_.end(), known->second.begin(), known->second.end());
    return true;
  }
  if (condition->op != Op::And && condition->op != Op::Or) return false;
  if (truth && is_edge(condition)) {
    add(condition);
    return true;
  }
  const auto is_momentary = [&](const Expr* operand) { return add_if_momentary(operand, truth); };
  const bool needs_each = (condition->op == Op::And) == truth;
  if (needs_each) return std::ranges::any_of(condition->operands(), is_momentary);
  const std::size_t before = found_.size();
  if (std::ranges::all_of(condition->operands(), is_momentary)) return true;
  found_.resize(before);
  return false;
}

bool Triggers::is_edge(const Expr* condition) const {
  if (condition->op != Op::And || condition->operand(1)->op != Op::Not) return false;
  const Expr* earlier = condition->operand(1)->operand(0);
  if (earlier->op != Op::Variable) return false;
  const auto found =
      std::ranges::lower_bound(variables_.previous, earlier->variable, {}, &structure::Previous::previous);
  return found != variables_.previous.end() && found->previous == earlier->variable &&
         ir::same(variables_.resolve(variables_.node(found->variable)), condition->operand(0));
}

}  // namespace sheave::tables
