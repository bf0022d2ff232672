// The states at the first tick of their clock, which takes the place of initialisation.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/clocks/selection.h"
#include "compiler/clocks/tick_integrator.h"

namespace sheave::clocks {

using ir::TypeKind;

/// The equations that give all else at the first tick: the initial conditions, and where those are too few, the start
/// values.
std::vector<Block> TickIntegrator::initial_blocks() {
  std::vector<VariableId> unknowns = system_.unknowns;
  unknowns.insert(unknowns.end(), system_.initial_unknowns.begin(), system_.initial_unknowns.end());
  std::vector<structure::StateSpace::State> open = system_.states;
  for (const Choice& choice : system_.choices) {
    for (const Expr* entry : choice.selection) std::erase(unknowns, entry->variable);
    for (const lower::Equation& equation : choice.equations) std::erase(unknowns, equation.left->variable);
    std::erase_if(open, [&](const auto& state) { return std::ranges::count(choice.states, state.variable) > 0; });
    open.insert(open.end(), choice.candidates.begin(), choice.candidates.end());
  }
  Matcher matcher(build_, model_, unknowns);
  matcher.add(system_.equations);
  for (const lower::Equation& condition : system_.initial) {
    if (!matcher.add({&condition, 1})) check_at_first_tick(condition, "this initial condition conflicts with others");
  }
  for (const structure::StateSpace::State& state : open) {
    const lower::Equation start{state.variable, state.start, origin_of(state.variable)};
    if (!matcher.is_complete()) matcher.add({&start, 1});
  }
  // The variables of initial algorithms exist only in this copy.
  for (const VariableId id : system_.initial_unknowns) {
    const Expr* variable = model_.variables[id].node;
    ticks_.assign(variable, last(variable), origin_of(variable));
  }
  return matcher.blocks();
}

/// The states at the first tick, or at a reset of the state of a state machine that they are in. Adds the equations
/// of the choices.
Values TickIntegrator::first_values(std::vector<lower::Equation>& equations) {
  const std::vector<Block> blocks = initial_blocks();
  if (switches_.empty()) check_roots(blocks);  // Those of a suspended state hold only later.
  Values first(states_.size());
  for (const Choice& choice : system_.choices) choose_first(choice, blocks, first, equations);
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i]) continue;
    Values wanted;
    for (std::size_t other = i; other < first.size(); ++other) {
      if (!first[other] && resets_[other] == resets_[i]) wanted.push_back(states_[other]);
    }
    const Values found = evaluate_initial(blocks, wanted, resets_[i]);
    for (std::size_t k = 0; k < wanted.size(); ++k) first[position(wanted[k])] = found[k];
  }
  return first;
}

/// The states that do not start with this `reset`, which is null for the first tick, keep their present values.
Values TickIntegrator::evaluate_initial(const std::vector<Block>& blocks, const Values& wanted, const Expr* reset) {
  Substitution known{{build_.time(), ticks_.now()}};
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (resets_[i] != reset) known[states_[i]] = states_[i];
  }
  return evaluate(blocks, wanted, std::move(known), reset ? reset : ticks_.first());
}

void TickIntegrator::choose_first(const Choice& choice, const std::vector<Block>& blocks, Values& first,
                                  std::vector<lower::Equation>& equations) {
  Values wanted = choice.matrix;
  for (const structure::StateSpace::State& candidate : choice.candidates) wanted.push_back(candidate.variable);
  Values matrix = evaluate_initial(blocks, wanted, nullptr);
  const Values values(matrix.begin() + std::ssize(choice.matrix), matrix.end());
  matrix.resize(choice.matrix.size());
  const Values selection = choose_states(matrix, values.size(), choice.origin, ticks_, build_);
  for (std::size_t i = 0; i < selection.size(); ++i) {
    const Expr* entry = choice.selection[i];
    equations.push_back(
        {entry, build_.if_else(ticks_.first(), selection[i], last(next_selection_.at(entry))), choice.origin});
  }
  equations.insert(equations.end(), choice.equations.begin(), choice.equations.end());
  for (std::size_t row = 0; row < choice.states.size(); ++row)
    first[position(choice.states[row])] = selected(selection, row, values);
  for (std::size_t i = 0; i < values.size(); ++i) check_root(choice.candidates[i].variable, values[i]);
}

/// The first tick finds all else again from the states, and an iteration may then come to another root.
void TickIntegrator::check_root(const Expr* variable, const Expr* initial) {
  check_at_first_tick({variable, initial, origin_of(variable)},
                      "this variable needs a start value that is near its initial value");
}

/// Of the variables that initial conditions name.
void TickIntegrator::check_roots(const std::vector<Block>& blocks) {
  std::unordered_set<const Expr*> named;
  for (const lower::Equation& condition : system_.initial) {
    for (const Expr* side : {condition.left, condition.right})
      for_each_read(side, [&](const Expr* read) { named.insert(read); });
  }
  Values iterated;
  for (const Block& block : blocks_) {
    for (const Matched& each : block) {
      if (!named.contains(each.variable) || !each.variable->type->is(TypeKind::Real) ||
          !model_.variables[each.variable->variable].path)
        continue;
      if (block.size() > 1 || !solution(build_, each)) iterated.push_back(each.variable);
    }
  }
  if (iterated.empty()) return;
  const Values initial = evaluate_initial(blocks, iterated, nullptr);
  for (std::size_t i = 0; i < initial.size(); ++i) check_root(iterated[i], initial[i]);
}

void TickIntegrator::check_at_first_tick(const lower::Equation& condition, std::string_view fault) {
  constexpr double kRelative = 1e-6, kAbsolute = 1e-9;
  const auto size = [&](const Expr* value) { return build_.builtin(ir::Builtin::Abs, value); };
  const Expr* holds = build_.relation(Op::Equal, condition.left, condition.right);
  if (condition.left->type->is(TypeKind::Real)) {
    const Expr* slack = build_.multiply(build_.real(kRelative), size(condition.right));
    holds = build_.relation(Op::LessEqual, size(build_.subtract(condition.left, condition.right)),
                            build_.add(slack, build_.real(kAbsolute)));
  }
  const Expr* message = build_.string(fmt::format("at the first tick of its clock, {}", fault));
  ticks_.act({ir::StatementKind::Assert,
              condition.origin.place,
              {},
              {build_.logical_or(build_.logical_not(ticks_.first()), holds), message, build_.boolean(false)}},
             condition.origin.instance);
}

}  // namespace sheave::clocks
