#include "compiler/structure/equations/variables.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/builtins.h"
#include "compiler/ir/expand.h"
#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/forms.h"

namespace sheave::structure {

using ir::TypeKind;
using ir::Variability;

namespace {

Facts facts_of(const ir::Variable& variable) {
  const ir::Attributes& attributes = *variable.attributes;
  Facts facts{.binding = variable.binding,
              .start = variable.start,
              .nominal = attributes.nominal,
              .min = attributes.min,
              .max = attributes.max,
              .select = attributes.state_select,
              .start_depth = variable.start_depth,
              .fixed = variable.fixed};
  if (variable.is_parameter()) {
    facts.source = variable.fixed && variable.binding ? Source::Binding : Source::Initialization;
  } else if (variable.type()->kind != TypeKind::Real) {
    facts.source = Source::Event;
  }
  return facts;
}

Variability variability_of(Source source) {
  switch (source) {
    case Source::Binding:
    case Source::Initialization:
      return Variability::Parameter;
    case Source::Previous:
    case Source::Event:
      return Variability::Discrete;
    default:
      return Variability::Continuous;
  }
}

/// The speed times the slope of the contents. That slope is the rate of an input over the speed, as both were when it
/// flowed in. They are carried apart, since each stays smooth where the flow stops.
const Expr* rate_of_transport(Variables& variables, const Expr* call) {
  constexpr std::size_t kFirstPoint = 4;
  ir::Builder& build = variables.build;
  const ir::Builder::At at(build, call->place);
  const Expr *position = call->operand(2), *inward = call->operand(3), *zero = build.real(0), *one = build.real(1);
  const auto quotient = [&](const Expr* a, const Expr* b) {
    return build.if_else(build.relation(Op::Equal, b, zero), zero, build.divide(a, b));
  };
  const Expr* speed = variables.time_derivative(position);
  std::vector<const Expr*> rises{variables.time_derivative(call->operand(0)),
                                 variables.time_derivative(call->operand(1)), position, inward};
  // The initial profile is linear between its points, and flat beyond them. The first value is that at the start.
  const ir::Exprs profile = call->operands().subspan(kFirstPoint);
  std::vector<const Expr*> slopes{zero};
  for (std::size_t i = 2; i < profile.size(); i += 2)
    slopes.push_back(
        quotient(build.subtract(profile[i - 1], profile[i + 1]), build.subtract(profile[i], profile[i - 2])));
  slopes.push_back(zero);
  for (std::size_t i = 0; i < profile.size(); i += 2)
    rises.insert(rises.end(), {profile[i], slopes[i / 2], profile[i], slopes[i / 2 + 1]});
  rises[kFirstPoint + 1] = build.if_else(build.relation(Op::Equal, profile[0], zero), slopes[1], zero);
  const Expr* speed_then = build.special(Op::Transport, {speed, speed, position, inward, zero, one});
  return build.multiply(speed, quotient(build.special(Op::Transport, rises), speed_then));
}

}  // namespace

Variables::Variables(ir::Model model, ir::Builder& builder, symbolic::Differentiator& rules)
    : build(builder),
      differentiator(rules),
      model_(std::move(model)),
      resolver_(builder,
                [this](const Expr* expr, Rewriter&) { return expr->op == Op::Variable ? of(expr).value : nullptr; }),
      rate_resolver_(builder, [this](const Expr* expr, Rewriter& inner) {
        if (expr->op == Op::Der) return time_derivative(inner(expr->operand(0)));
        return expr->op == Op::Variable ? of(expr).value : nullptr;
      }) {
  for (const ir::Variable& variable : model_.variables) facts_.push_back(facts_of(variable));
  time = add(build.type(TypeKind::Real), Source::Runtime);
  is_initial = add(build.type(TypeKind::Boolean), Source::Runtime);
  is_terminal = add(build.type(TypeKind::Boolean), Source::Runtime);
  homotopy = add_real(Source::Runtime);
  of(time).varies = true;
}

bool Variables::is_input(VariableId id) const {
  return facts_[id].source == Source::Runtime && (id < declared() || facts_[id].integral != kNone);
}

ir::Origin Variables::origin(VariableId id) const {
  const ir::Variable& variable = declaration(id);
  return {variable.place, variable.path ? variable.path->parent : nullptr};
}

std::string Variables::name(VariableId id) const {
  if (model_.variables[id].path) return ir::to_string(model_.variables[id].path);
  const auto within = [&](const char* operation, VariableId inner) {
    const std::string text = name(inner);
    return text.empty() ? text : fmt::format("{}({})", operation, text);
  };
  if (facts_[id].integral != kNone) return within("der", facts_[id].integral);
  if (facts_[id].source != Source::Previous) return {};
  const auto before = [](const Previous& each, VariableId wanted) { return each.previous < wanted; };
  return within("pre", std::lower_bound(previous.begin(), previous.end(), id, before)->variable);
}

const Expr* Variables::start_of(VariableId id) const {
  const Facts& own = facts_[id];
  return resolve(own.start ? own.start : symbolic::fallback_value(build, node(id)->type, own.min, own.max));
}

const Expr* Variables::add(const ir::Type* type, Source source) {
  facts_.push_back({.source = source});
  return build.new_variable(model_, type, variability_of(source)).node;
}

const Expr* Variables::add_parameter(const Expr* binding) {
  const ir::Builder::At at(build, binding->place);
  const Expr* parameter = add(binding->type, Source::Binding);
  of(parameter).binding = binding;
  parameters.push_back(parameter->variable);
  return parameter;
}

const Expr* Variables::add_previous(const Expr* variable) {
  const ir::Builder::At at(build, declaration(variable->variable).place);
  const Expr* added = add(variable->type, Source::Previous);
  of(added).start = of(variable).start;
  of(added).min = of(variable).min;
  of(added).max = of(variable).max;
  previous.push_back({variable, variable->variable, added->variable});
  return added;
}

VariableId Variables::derivative_of(VariableId id) {
  if (facts_[id].derivative == kNone) {
    const ir::Builder::At at(build, model_.variables[id].place);
    const Expr* derivative = add_real(facts_[id].source);
    of(derivative).varies = is_input(id);
    of(derivative).integral = id;
    facts_[id].derivative = derivative->variable;
  }
  return facts_[id].derivative;
}

const Expr* Variables::time_derivative(const Expr* expr) {
  return differentiator.total(expr, [this](const Expr* leaf) { return rate_of(leaf); });
}

/// Null for zero.
const Expr* Variables::rate_of(const Expr* leaf) {
  if (leaf == time) return build.real(1);
  if (leaf->op == Op::Delay) return rate_of_delay(leaf);
  if (leaf->op == Op::Transport) return rate_of_transport(*this, leaf);
  const VariableId id = leaf->variable;
  if (facts_[id].source == Source::Equation || is_input(id)) return node(derivative_of(id));
  if (facts_[id].source != Source::Delay && facts_[id].source != Source::Transport) return nullptr;
  const ir::Builder::At at(build, declaration(id).place);
  undefined_rates.push_back({id, add_real(Source::Delay)->variable});
  return node(undefined_rates.back().rate);
}

/// By the chain rule. Before the start the input counts as constant (specification 3.7.4.1), so its rate is zero there.
const Expr* Variables::rate_of_delay(const Expr* delay) {
  const ir::Builder::At at(build, delay->place);
  const Expr* rate = time_derivative(delay->operand(0));
  if (rate->equals(0) || delay->operand(1)->equals(0)) return rate;
  const Expr* recorded = build.if_else(is_initial, build.real(0), rate);
  const Expr* delayed = build.special(Op::Delay, {recorded, delay->operand(1), delay->operand(2)});
  return build.multiply(build.subtract(build.real(1), time_derivative(delay->operand(1))), delayed);
}

void Variables::scan_node(const Expr* expr, bool only_real) const {
  const TypeKind kind = expr->type->kind;
  if (only_real && kind != TypeKind::Real && kind != TypeKind::Record && kind != TypeKind::Function &&
      expr->op != Op::Call) {
    return;
  }
  if (expr->op == Op::Variable) {
    if (expr->variable >= scan_.last_seen.size()) scan_.last_seen.resize(expr->variable + 1);
    if (std::exchange(scan_.last_seen[expr->variable], scan_.number) != scan_.number)
      scan_.found.push_back(expr->variable);
    return;
  }
  if (expr->op == Op::Call && !scan_.calls.insert(expr).second) return;
  scan_.has_calls |= expr->op == Op::Call;
  if (!only_real && expr->is_impure_call()) scan_node(time, false);
  if (!only_real && expr->op == Op::Homotopy) scan_node(homotopy, false);
  for (const Expr* operand : expr->operands()) scan_node(operand, only_real);
}

Row Variables::scan(std::initializer_list<const Expr*> exprs, bool only_real) const {
  ++scan_.number;
  scan_.found.clear();
  if (!scan_.calls.empty()) scan_.calls = {};
  for (const Expr* expr : exprs) {
    if (expr) scan_node(expr, only_real);
  }
  return scan_.found;
}

Row Variables::reals_in(std::initializer_list<const Expr*> exprs, Row all) const {
  const Row reals = scan(exprs, true);
  return reals.size() == all.size() ? all : keep(reals);
}

bool Variables::reads_from(const Expr* expr, Source source) const {
  return std::ranges::any_of(scan({expr}, false), [&](VariableId id) { return facts_[id].source == source; });
}

bool Variables::any_varies(Row ids) const {
  return std::ranges::any_of(ids, [&](VariableId id) { return facts_[id].varies; });
}

bool may_fault(const Expr* expr) {
  return ir::any_node(expr, [](const Expr* node) {
    switch (node->op) {
      case Op::Builtin:
        return ir::info(node->builtin).domain != ir::BuiltinInfo::Domain::Any || node->builtin == ir::Builtin::Exp;
      case Op::Divide:
        return !node->operand(1)->is_literal() || node->operand(1)->equals(0);
      case Op::Power:
        return !node->operand(1)->equals(2) && !node->operand(1)->equals(3);
      default:
        return node->op == Op::Call || node->op == Op::Invoke || node->op == Op::Index;
    }
  });
}

}  // namespace sheave::structure
