#include "compiler/clocks/integration.h"

#include <algorithm>
#include <ranges>

#include "compiler/clocks/selection.h"
#include "compiler/clocks/tick_integrator.h"
#include "compiler/ir/expand.h"
#include "compiler/ir/synchronous.h"

namespace sheave::clocks {

using ir::TypeKind;

TickIntegrator::TickIntegrator(const structure::StateSpace& system, const Expr* step, Ticks& ticks, ir::Model& model,
                               ir::Builder& builder)
    : system_(system), step_(step), ticks_(ticks), model_(model), build_(builder) {
  std::unordered_set<VariableId> given;
  for (const structure::StateSpace::State& state : system.states) {
    states_.push_back(state.variable);
    rates_.push_back(state.rate);
    given.insert(state.variable->variable);
  }
  for (const Choice& choice : system.choices) {
    for (const Expr* entry : choice.selection) given.insert(entry->variable);
  }
  std::vector<VariableId> unknowns = system.unknowns;
  std::erase_if(unknowns, [&](VariableId id) { return given.contains(id); });
  Matcher matcher(builder, model, unknowns);
  matcher.add(system.equations);
  for (const Choice& choice : system.choices) matcher.add(choice.equations);
  blocks_ = matcher.blocks();
  kept_ = states_;
  starts_ = last(states_);
  slopes_ = last(rates_);
  note_state_machines();
  for (const Choice& choice : system.choices) choose_next(choice);
  for (const lower::Action& action : system.actions) {
    if (action.kind == lower::Action::Kind::Reinit) note_reinit(action);
  }
}

std::vector<lower::Equation> TickIntegrator::run(Method method) {
  std::vector<lower::Equation> equations;
  const Values first = first_values(equations);
  const Values later = states_.empty() ? Values() : later_values(method);
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Expr* idle = build_.if_else(ticks_.first(), last(states_[i]), starts_[i]);
    const Expr* value =
        build_.if_else(resets_[i] ? resets_[i] : ticks_.first(), first[i], build_.if_else(active_[i], later[i], idle));
    equations.push_back({states_[i], value, origin_of(states_[i])});
  }
  return equations;
}

const Expr* TickIntegrator::last(const Expr* variable) { return build_.special(Op::Pre, {variable}); }

ir::Origin TickIntegrator::origin_of(const Expr* variable) const {
  const ir::Variable& declared = model_.variables[variable->variable];
  return {declared.place, declared.path ? declared.path->parent : nullptr};
}

Values TickIntegrator::last(Values variables) {
  for (const Expr*& variable : variables) variable = last(variable);
  return variables;
}

/// The number of a state, or else the number of states.
std::size_t TickIntegrator::position(const Expr* state) const {
  return static_cast<std::size_t>(std::ranges::find(states_, state) - states_.begin());
}

/// What stands for a Variable in the equations, but for its sign. That is another if it is an alias.
const Expr* TickIntegrator::stand_in(const Expr* variable) const {
  for (const lower::Equation& equation : system_.equations) {
    const Expr* other = equation.right->op == Op::Negate ? equation.right->operand(0) : equation.right;
    if (equation.left == variable && other->op == Op::Variable) return other;
  }
  return variable;
}

void TickIntegrator::note_state_machines() {
  active_.assign(states_.size(), build_.boolean(true));
  resets_.assign(states_.size(), nullptr);
  const std::unordered_set<VariableId> own(system_.unknowns.begin(), system_.unknowns.end());
  for (const Expr* each : model_.synchronous->switches) {
    if (own.contains(each->variable)) switches_.insert({each, stand_in(each)});
  }
  for (const auto& [variable, active, reset] : model_.synchronous->suspended) {
    if (!own.contains(variable->variable)) continue;
    const std::size_t i = std::min(position(variable), position(stand_in(variable)));
    if (i == states_.size()) {
      throw Error(Code::Unsupported, origin_of(variable).place,
                  "a state gives the derivative of {}, and equations that also constrain its value are not supported",
                  quoted_name(model_, variable->variable));
    }
    active_[i] = active;
    resets_[i] = reset;
  }
}

/// Whether it is a difference equation. That a state's variable keeps its value while suspended does not count.
bool TickIntegrator::has_memory(const Matched& matched) {
  Rewriter while_active(build_, [&](const Expr* expr, Rewriter&) {
    return expr->op == Op::Pre ? expr : switches_.contains(expr) ? build_.boolean(true) : nullptr;
  });
  const auto is_past = [](const Expr* node) { return node->op == Op::Pre; };
  return ir::any_node(while_active(matched.equation.left), is_past) ||
         ir::any_node(while_active(matched.equation.right), is_past);
}

/// One row of a selection times a value for each candidate.
const Expr* TickIntegrator::selected(const Values& selection, std::size_t row, const Values& values) {
  Values terms;
  for (std::size_t i = 0; i < values.size(); ++i)
    terms.push_back(build_.multiply(selection[row * values.size() + i], values[i]));
  return build_.sum(terms);
}

/// Each tick chooses the states of the next step, which starts from the chosen candidates.
void TickIntegrator::choose_next(const Choice& choice) {
  const Values next = choose_states(choice.matrix, choice.candidates.size(), choice.origin, ticks_, build_);
  for (std::size_t i = 0; i < next.size(); ++i) next_selection_[choice.selection[i]] = next[i];
  Values values, rates;
  for (const structure::StateSpace::State& candidate : choice.candidates) {
    values.push_back(candidate.variable);
    rates.push_back(candidate.rate);
  }
  for (std::size_t row = 0; row < choice.states.size(); ++row) {
    const std::size_t i = position(choice.states[row]);
    kept_[i] = ticks_.remember(selected(next, row, values), choice.origin);
    starts_[i] = last(kept_[i]);
    slopes_[i] = last(ticks_.remember(selected(next, row, rates), choice.origin));
  }
}

/// The values at the tick of the event are those before it, and the next step starts from the new one.
void TickIntegrator::note_reinit(const lower::Action& action) {
  const bool negated = action.operands[0]->op == Op::Negate;
  const Expr* target = negated ? action.operands[0]->operand(0) : action.operands[0];
  const std::size_t i = position(target);
  if (i == states_.size()) {
    throw Error(Code::StateSelection, action.origin.place,
                "'reinit' needs a state, and this clock's equations have others; use StateSelect.always");
  }
  const Expr* fired = ticks_.remember(action.guard, action.origin);
  const Expr* value = negated ? build_.negate(action.operands[1]) : action.operands[1];
  kept_[i] = ticks_.remember(build_.if_else(fired, value, kept_[i]), action.origin);
  starts_[i] = last(kept_[i]);
  restarted_ = restarted_ ? build_.logical_or(restarted_, last(fired)) : last(fired);
}

/// The derivatives from which the step starts.
Values TickIntegrator::first_slopes() {
  Values slopes = slopes_;
  if (!restarted_) return slopes;
  const Values anew = stage(starts_, Instant::Last, restarted_);
  for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] = build_.if_else(restarted_, anew[i], slopes[i]);
  return slopes;
}

/// The states at the last tick, plus this share of the step times the slopes.
Values TickIntegrator::advanced(double share, const Values& slopes) {
  Values values = starts_;
  const Expr* length = build_.multiply(build_.real(share), step_);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = build_.add(values[i], build_.multiply(length, slopes[i]));
  return values;
}

Values TickIntegrator::sum(Values a, double factor, const Values& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = build_.add(a[i], build_.multiply(build_.real(factor), b[i]));
  return a;
}

/// The table of specification 16.8.2.
Values TickIntegrator::later_values(Method method) {
  const Values before = method == Method::External ? Values() : first_slopes();
  switch (method) {
    case Method::ExplicitEuler:
      return advanced(1, before);
    case Method::ImplicitEuler:
      return advanced(1, rates_);
    case Method::ImplicitTrapezoid:
      return advanced(0.5, sum(before, 1, rates_));
    case Method::ExplicitMidPoint2:
      return advanced(1, stage(advanced(0.5, before), Instant::Halfway));
    case Method::ExplicitRungeKutta4: {
      const Values second = stage(advanced(0.5, before), Instant::Halfway);
      const Values third = stage(advanced(0.5, second), Instant::Halfway);
      const Values fourth = stage(advanced(1, third), Instant::This);
      return advanced(1.0 / 6, sum(sum(sum(before, 2, second), 2, third), 1, fourth));
    }
    default:
      return integrated_by_solver();
  }
}

/// Copies of the blocks that the wanted variables need, with new variables. Those that `known` has are not computed;
/// it gets the new ones.
std::vector<Block> TickIntegrator::copy(const std::vector<Block>& blocks, const Values& wanted, Substitution& known) {
  std::unordered_set<const Expr*> needed(wanted.begin(), wanted.end());
  std::vector<Block> copies;
  for (Block block : std::views::reverse(blocks)) {
    std::erase_if(block, [&](const Matched& each) { return known.contains(each.variable); });
    if (std::ranges::none_of(block, [&](const Matched& each) { return needed.contains(each.variable); })) continue;
    for (const Matched& each : block) {
      for (const Expr* side : {each.equation.left, each.equation.right})
        for_each_read(side, [&](const Expr* read) { needed.insert(read); });
      known[each.variable] = twin(each.variable);
    }
    copies.push_back(std::move(block));
  }
  Rewriter substitute(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
    const auto found = known.find(expr);
    return expr->op == Op::Pre ? expr : found == known.end() ? nullptr : found->second;
  });
  for (Matched& each : copies | std::views::join) {
    for (const Expr** part : {&each.equation.left, &each.equation.right, &each.variable}) *part = substitute(*part);
  }
  return copies;
}

const Expr* TickIntegrator::twin(const Expr* variable) {
  const ir::Variable& original = model_.variables[variable->variable];
  const Expr* made = ticks_.new_variable(variable->type, original.start);
  auto* attributes = build_.arena().make<ir::Attributes>(*original.attributes);
  attributes->state_select = ir::StateSelect::Default;
  model_.variables[made->variable].attributes = attributes;
  model_.variables[made->variable].place = original.place;
  return made;
}

/// The wanted variables as a copy of the blocks gives them, at the ticks at which `condition` holds.
Values TickIntegrator::evaluate(const std::vector<Block>& blocks, Values wanted, Substitution known,
                                const Expr* condition) {
  for (const Block& block : copy(blocks, wanted, known)) solve_at_ticks(build_, model_, ticks_, block, condition);
  for (const Expr*& variable : wanted) variable = known.at(variable);
  return wanted;
}

/// The derivatives at these states and that instant of the step, computed at the ticks at which `condition` holds,
/// or else at all but the first. A difference equation takes no step in between.
Values TickIntegrator::stage(const Values& states, Instant instant, const Expr* condition) {
  const auto then = [&](const Expr* variable) {
    if (instant == Instant::This) return variable;
    if (instant == Instant::Last || !variable->type->is(TypeKind::Real)) return last(variable);
    return build_.multiply(build_.real(0.5), build_.add(last(variable), variable));
  };
  Substitution known{{build_.time(), then(ticks_.now())}};
  for (const Matched& each : blocks_ | std::views::join) {
    if (has_memory(each)) known[each.variable] = last(each.variable);
  }
  for (const Expr* each : switches_) known[each] = instant == Instant::Last ? last(each) : each;
  for (const Expr* input : system_.inputs) known[input] = then(input);
  for (std::size_t i = 0; i < states.size(); ++i) known[states_[i]] = states[i];
  return evaluate(blocks_, rates_, std::move(known), condition ? condition : build_.logical_not(ticks_.first()));
}

/// A continuous-time copy follows the states between ticks, with the inputs of the last tick.
Values TickIntegrator::integrated_by_solver() {
  Substitution known = next_selection_;
  for (const Expr* each : switches_) known[each] = each;
  for (const Matched& each : blocks_ | std::views::join) {
    if (has_memory(each)) known[each.variable] = each.variable;
  }
  for (const Expr* state : states_) known[state] = twin(state);
  const Expr* running = build_.logical_not(ticks_.first());
  for (const Block& block : copy(blocks_, rates_, known)) {
    for (const Matched& each : block) {
      const bool closed_form = block.size() == 1 || !each.variable->type->is(TypeKind::Real);
      const Expr* idle = start_of(build_, model_.variables[each.variable->variable]);
      model_.equations.equations.push_back(
          switched(build_, each, closed_form ? solution(build_, each) : nullptr, running, idle));
    }
  }
  Values values;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Expr* state = known.at(states_[i]);
    const ir::Origin origin = origin_of(states_[i]);
    model_.variables[state->variable].fixed = true;
    model_.equations.equations.push_back(
        {build_.special(Op::Der, {state}),
         build_.if_else(build_.logical_and(running, active_[i]), known.at(rates_[i]), build_.real(0)), origin});
    ticks_.act({ir::StatementKind::Reinit, origin.place, {state}, {kept_[i]}}, origin.instance);
    values.push_back(last(state));
  }
  return values;
}

std::vector<lower::Equation> integrate(const structure::StateSpace& system, Method method, const Expr* step,
                                       Ticks& ticks, ir::Model& model, ir::Builder& builder) {
  return TickIntegrator(system, step, ticks, model, builder).run(method);
}

}  // namespace sheave::clocks
