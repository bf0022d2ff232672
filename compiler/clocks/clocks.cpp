#include "compiler/clocks/clocks.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/clocks/discretiser.h"
#include "compiler/clocks/integration.h"
#include "compiler/clocks/operands.h"
#include "compiler/ir/expand.h"
#include "compiler/ir/synchronous.h"
#include "compiler/lower/statements.h"
#include "compiler/lower/when_rules.h"

namespace sheave::clocks {
namespace {

using lower::Action;
using structure::StateSpace;

/// The model's own inputs among a partition's variables, except those that have a binding. As in a model without
/// clocks, those are the left sides of the first equations, as far as the count has any to spare.
std::vector<VariableId> free_inputs(const Partition& partition, const ir::Model& model) {
  std::vector<VariableId> inputs = partition.variables;
  std::erase_if(inputs, [&](VariableId id) { return model.variables[id].causality != ir::Causality::Input; });
  std::unordered_set<VariableId> assigned;
  for (const ir::Algorithm& algorithm : partition.equations.algorithms)
    assigned.insert(algorithm.outputs.begin(), algorithm.outputs.end());
  for (const ir::Clause& clause : partition.equations.clauses)
    lower::for_each_assigned({&clause.statement, 1}, [&](const Expr* cell, Place) { assigned.insert(cell->variable); });
  const std::size_t equations = partition.equations.equations.size() + assigned.size();
  for (const ir::Equation& equation : partition.equations.equations) {
    if (equations + inputs.size() <= partition.variables.size()) break;
    if (equation.left->op == Op::Variable) std::erase(inputs, equation.left->variable);
  }
  return inputs;
}

ir::Statement statement_of(const Action& action) {
  const ir::StatementKind kind = action.kind == Action::Kind::Assert ? ir::StatementKind::Assert
                                 : action.kind == Action::Kind::Call ? ir::StatementKind::Call
                                                                     : ir::StatementKind::Terminate;
  const ir::Statement done{kind, action.origin.place, {}, action.operands};
  return {ir::StatementKind::If, action.origin.place, {}, {}, {{action.guard, {done}}}};
}

class Replacer {
 public:
  Replacer(ir::Model model, ir::Builder& builder, symbolic::Differentiator& differentiator, Diagnostics& diagnostics)
      : dae_{std::move(model)},
        model_(dae_.model),
        build_(builder),
        differentiator_(differentiator),
        diagnostics_(diagnostics),
        calls_(builder, differentiator) {}

  ir::Model run() {
    lower::apply_when_rules(model_, diagnostics_);
    name_operands(model_, build_);
    partitions_ = take_partitions(model_);
    const Timing timing = infer_timing(partitions_, model_, diagnostics_);
    const std::vector<Method> methods = infer_methods(partitions_, diagnostics_);
    Schedule schedule(model_, build_, timing);
    std::vector<std::optional<Ticks>> ticks(methods.size());
    for (Index i = 0; i < methods.size(); ++i) {
      Partition& partition = partitions_.all[i];
      if (!partition.is_empty()) sample_inputs(partition, ticks[i].emplace(schedule.ticks(partition, timing.rates[i])));
    }
    for (Index i = 0; i < methods.size(); ++i) {
      if (!ticks[i]) continue;
      const auto interval = [&] { return schedule.interval(partitions_.all[i], timing.rates[i], *ticks[i]); };
      diagnostics_.attempt([&] { replace(i, methods[i], *ticks[i], interval); });
    }
    diagnostics_.stop_if_failed();
    refuse_loops_between_clocks();
    replace_holds();
    for (std::optional<Ticks>& each : ticks) {
      if (each && !model_.synchronous->switches.empty()) write_loops_as_modelica(*each);
    }
    retire_clocks();
    model_.synchronous = nullptr;
    return std::move(model_);
  }

 private:
  using Interval = FunctionRef<const Expr*()>;

  /// An input may change at any time, so the partition reads a copy.
  void sample_inputs(Partition& partition, Ticks& ticks) {
    for (const VariableId id : free_inputs(partition, model_)) {
      const ir::Variable& input = model_.variables[id];
      const Expr* copy = ticks.new_variable(input.type(), input.start);
      ticks.assign(copy, input.node, {input.place});
      copies_[input.node] = held_[input.node] = copy;
      std::erase(partition.variables, id);
    }
  }

  /// Writes an operator of clocked equations without clocks. `input` gets each value that comes from outside.
  const Expr* translate(const Expr* expr, Rewriter& inner, Ticks& ticks, Interval interval, Discretiser& discretiser,
                        FunctionRef<const Expr*(const Expr*)> input) {
    const ir::Builder::At at(build_, expr->place);
    switch (expr->op) {
      case Op::Variable:
        return copies_.contains(expr) ? input(copies_[expr]) : expr;
      case Op::Pre:
        if (discretiser.is_integrated(expr->operand(0))) return expr->operand(0);
        [[fallthrough]];
      case Op::Previous:
        return build_.special(Op::Pre, {stand_in(copies_, expr->operand(0))});
      case Op::ClockedSample: {
        const Expr* value = expr->operand(0);
        if (value->variability <= ir::Variability::Parameter) return value;
        // At a tick, pre() is the limit from the left.
        return input(value->op == Op::Time ? ticks.now() : build_.special(Op::Pre, {value}));
      }
      case Op::Interval:
        return interval();
      case Op::FirstTick:
        return ticks.first();
      case Op::Homotopy:
        return inner(expr->operand(0));
      case Op::Sample:
        return discretiser.sample(expr, input);
      case Op::Delay:
        return discretiser.delay(build_.map(expr, [&](const Expr* operand) { return inner(operand); }), input);
      case Op::Transport:
        return discretiser.transport(build_.map(expr, [&](const Expr* operand) { return inner(operand); }), input);
      case Op::Terminal:
        diagnostics_.warning(Error(Code::Clock, expr->place,
                                   "this equation is clocked, and at a tick 'terminal()' is "
                                   "never true; use it in a continuous-time equation, with hold()"));
        return build_.boolean(false);
      default:
        if (ir::traits(expr->op).family != ir::OpFamily::SubClock) return nullptr;
        return input(stand_in(copies_, expr->operand(0)));
    }
  }

  using StandIns = std::unordered_map<const Expr*, const Expr*>;
  static const Expr* stand_in(const StandIns& all, const Expr* variable) {
    const auto found = all.find(variable);
    return found == all.end() ? variable : found->second;
  }

  /// The partition's equations, without clocked operators, algorithms and when-clauses.
  StateSpace plain_equations(Partition& partition, bool discretised, Ticks& ticks, Interval interval) {
    StateSpace system{partition.variables};
    // A solver method also needs an input's value at the last tick.
    const auto input = [&](const Expr* value) {
      if (!discretised) return value;
      const Expr* variable = system.inputs.emplace_back(ticks.remember(value, {build_.place}));
      solved_.push_back({{{variable, value, {build_.place}}, variable}, &partition});
      return variable;
    };
    Discretiser discretiser(partition, ticks, model_, build_);
    Rewriter translator(build_, [&](const Expr* expr, Rewriter& inner) {
      return translate(expr, inner, ticks, interval, discretiser, input);
    });
    rewrite(partition.equations, translator);
    rewrite(partition.initial, translator);
    discretiser.add_equations(system);
    for (const VariableId id : partition.variables) {
      // So an algorithm starts from their values at the last tick (specification 11.1.2).
      if (!discretised) model_.variables[id].variability = ir::Variability::Discrete;
    }
    const auto first_added = static_cast<VariableId>(model_.variables.size());
    lower::lower_section(partition.equations, discretised ? lower::Phase::Running : lower::Phase::Tick, build_, calls_,
                         dae_, diagnostics_);
    for (VariableId id = first_added; id < model_.variables.size(); ++id) system.unknowns.push_back(id);
    lower::lower_section(partition.initial, lower::Phase::Initial, build_, calls_, dae_, diagnostics_);
    system.equations = std::exchange(dae_.equations, {});
    system.actions = std::exchange(dae_.actions, {});
    system.initial = std::exchange(dae_.initial_equations, {});
    system.initial_unknowns = std::exchange(dae_.initial_variables, {});
    for (Action& action : std::exchange(dae_.initial_actions, {})) {
      action.guard = build_.logical_and(ticks.first(), action.guard);
      system.actions.push_back(std::move(action));
    }
    diagnostics_.stop_if_failed();
    if (discretised) start_at_first_tick(system, ticks, discretiser.pulses(system));
    return system;
  }

  static void rewrite_equations(std::vector<lower::Equation>& equations, Rewriter& rewriter) {
    for (lower::Equation& equation : equations) {
      equation.left = rewriter(equation.left);
      equation.right = rewriter(equation.right);
    }
  }

  /// The first tick takes the place of initialisation. A discrete variable starts from its start value there, so a
  /// condition on it, or on its pre(), becomes that.
  void start_at_first_tick(StateSpace& system, Ticks& ticks, const std::unordered_set<const Expr*>& pulses) {
    Rewriter phases(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
      if (expr->op != Op::Edge) return expr->op == Op::Initial ? ticks.first() : nullptr;
      if (pulses.contains(expr->operand(0))) return expr->operand(0);
      const Expr* was_off = build_.logical_not(build_.special(Op::Pre, {expr->operand(0)}));
      const Expr* starts = expr->count > 1 ? expr->operand(1) : ticks.first();  // See state_events.h.
      return build_.logical_and(build_.logical_not(starts), build_.logical_and(expr->operand(0), was_off));
    });
    rewrite_equations(system.equations, phases);
    rewrite_equations(system.initial, phases);
    for (Action& action : system.actions) {
      action.guard = phases(action.guard);
      for (const Expr*& operand : action.operands) operand = phases(operand);
    }
    std::erase_if(system.initial, [&](const lower::Equation& equation) {
      const bool of_pre = equation.left->op == Op::Pre;
      const Expr* target = of_pre ? equation.left->operand(0) : equation.left;
      if (!is_unknown(target) || equation.right->variability > ir::Variability::Parameter) return false;
      ir::Variable& variable = model_.variables[target->variable];
      if (of_pre || variable.variability == ir::Variability::Discrete) variable.start = equation.right;
      return of_pre;
    });
  }

  void replace(Index number, Method method, Ticks& ticks, Interval interval) {
    Partition& partition = partitions_.all[number];
    StateSpace system = plain_equations(partition, method != Method::None, ticks, interval);
    const auto reduce = [&] {
      try {
        return structure::to_state_space(system, model_, build_, differentiator_, diagnostics_.sources());
      } catch (Error& error) {
        error.notes.push_back({partition.place, "the equations of this clock are solved on their own"});
        throw;
      }
    };
    if (method != Method::None) {
      system = reduce();
      std::ranges::copy(integrate(system, method, interval(), ticks, model_, build_),
                        std::back_inserter(system.equations));
    }
    Rewriter at_tick(build_, [&](const Expr* expr, Rewriter&) { return expr->op == Op::Time ? ticks.now() : nullptr; });
    rewrite_equations(system.equations, at_tick);
    Matcher matcher(build_, model_, system.unknowns);
    if (!matcher.add(system.equations) || !matcher.is_complete()) {
      if (method == Method::None) reduce();  // It explains the fault as for any model.
      throw Error(Code::Unsolvable, partition.place, "the equations of this clock cannot be solved for its variables");
    }
    for (const Block& block : matcher.blocks()) {
      refuse_loop_through_state(block);
      const bool assigned = solve_at_ticks(build_, model_, ticks, block, build_.boolean(true));
      for (const Matched& matched : block) {
        solved_.push_back({matched, &partition});
        if (!assigned) in_loops_[matched.variable] = &ticks;
      }
    }
    for (const Action& action : system.actions) {
      if (action.kind != Action::Kind::Reinit) ticks.act(statement_of(action), action.origin.instance);
    }
  }

  void refuse_loop_through_state(const Block& block) const {
    if (block.size() == 1) return;
    const auto has_name = [&](const Matched& each) {
      return model_.variables[each.variable->variable].path != nullptr;
    };
    const auto named = std::ranges::find_if(block, has_name);
    for (const auto& [equation, variable] : block) {
      if (std::ranges::count(model_.synchronous->active_states, variable->variable) == 0) continue;
      throw Error(Code::StateMachine, equation.origin.place,
                  "an immediate transition of this state machine depends on {}, which depends on the state that is "
                  "active; give it 'immediate = false', or use previous()",
                  named == block.end() ? "a value" : quoted_name(model_, named->variable->variable));
    }
  }

  /// Specification 16.7.4.
  void refuse_loops_between_clocks() {
    std::vector<std::vector<Index>> reads(solved_.size());
    std::vector<Index> writer(model_.variables.size(), kNone);
    for (Index row = 0; row < solved_.size(); ++row) {
      const auto& [equation, variable] = solved_[row].matched;
      writer[variable->variable] = row;
      for (const Expr* side : {equation.left, equation.right})
        for_each_read(side, [&](const Expr* read) { reads[row].push_back(read->variable); });
    }
    const structure::Lists loops = structure::strong_components({reads.begin(), reads.end()}, writer);
    for (Index i = 0; i < loops.size(); ++i) {
      const Solved& one = solved_[loops[i][0]];
      for (const Index row : loops[i]) {
        const Solved& other = solved_[row];
        if (other.partition == one.partition) continue;
        throw Error(Code::Clock, one.matched.equation.origin.place,
                    "{} and {} depend on each other at one instant, but are on different sub-clocks; break the loop "
                    "with previous()",
                    quoted_name(model_, one.matched.variable->variable),
                    quoted_name(model_, other.matched.variable->variable))
            .note(other.matched.equation.origin.place, "here is the other");
      }
    }
  }

  /// What a when-clause assigns is known to have no derivative, so a variable of a loop is held in such a copy.
  void replace_holds() {
    std::vector<std::pair<const Expr*, const Expr*>> copies;
    Rewriter holder(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
      if (expr->op != Op::Hold) return nullptr;
      const Expr* variable = expr->operand(0);
      if (in_loops_.contains(variable) && !held_.contains(variable)) {
        const Expr* start = start_of(build_, model_.variables[variable->variable]);
        copies.emplace_back(held_[variable] = in_loops_[variable]->new_variable(variable->type, start), variable);
      }
      return stand_in(held_, variable);
    });
    rewrite(model_.equations, holder);
    rewrite(model_.initial, holder);
    for (const auto& [copy, variable] : copies)
      in_loops_[variable]->assign(copy, variable, {model_.variables[variable->variable].place});
  }

  /// For a model whose flat text is the result of this stage. In Modelica only a when-clause may determine a discrete
  /// Real, so a variable of a loop becomes continuous, and a copy has its pre().
  void write_loops_as_modelica(Ticks& ticks) {
    StandIns copies;
    for (const Expr* variable : ticks.adopted()) {
      ir::Variable& own = model_.variables[variable->variable];
      own.variability = ir::Variability::Continuous;
      own.fixed = false;
      ticks.assign(copies[variable] = ticks.new_variable(variable->type, start_of(build_, own)), variable, {own.place});
    }
    Rewriter before(build_, [&](const Expr* expr, Rewriter&) {
      return expr->op == Op::Pre ? build_.special(Op::Pre, {stand_in(copies, expr->operand(0))}) : nullptr;
    });
    rewrite(model_.equations, before);
  }

  /// Variables keep their numbers, so the clocks among them stay, without a name or a use.
  void retire_clocks() {
    for (ir::Variable& variable : model_.variables) {
      if (!variable.type()->is(ir::TypeKind::Clock)) continue;
      build_.retype(variable, build_.type(ir::TypeKind::Boolean));
      variable.path = nullptr;
      variable.causality = ir::Causality::Internal;
      model_.equations.equations.push_back({variable.node, build_.boolean(false), {variable.place}});
    }
    std::erase_if(model_.open_inputs,
                  [&](const ir::OpenInput& input) { return !model_.variables[input.variable].path; });
  }

  struct Solved {
    Matched matched;
    const Partition* partition;
  };

  lower::Dae dae_;  ///< It has the model, and the equations of the partition that is being lowered.
  ir::Model& model_;
  ir::Builder& build_;
  symbolic::Differentiator& differentiator_;
  Diagnostics& diagnostics_;
  lower::Calls calls_;
  Partitions partitions_;
  StandIns copies_;  ///< Of the model's inputs.
  StandIns held_;    ///< What hold() reads in place of a variable.
  std::unordered_map<const Expr*, Ticks*> in_loops_;
  std::vector<Solved> solved_;
};

}  // namespace

ir::Model replace_clocks(ir::Model model, ir::Builder& builder, symbolic::Differentiator& differentiator,
                         Diagnostics& diagnostics) {
  if (!model.synchronous) return model;
  return Replacer(std::move(model), builder, differentiator, diagnostics).run();
}

}  // namespace sheave::clocks
