#include "compiler/clocks/state_machines.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_set>
#include <utility>

#include "compiler/clocks/blocks.h"
#include "compiler/clocks/machines.h"
#include "compiler/clocks/state_events.h"
#include "compiler/ir/expand.h"
#include "compiler/symbolic/differentiate.h"
#include "compiler/symbolic/forms.h"

namespace sheave::clocks {
namespace {

using Substitution = std::unordered_map<const Expr*, const Expr*>;

class Replacer {
 public:
  Replacer(ir::Model& model, ir::Builder& builder)
      : model_(model),
        build_(builder),
        written_(*model.synchronous),
        machines_(model, builder),
        sections_(written_.states.size()),
        pass_on_(builder, [this](const Expr* expr, Rewriter& inner) {
          const auto found = passed_.find(expr);
          return found == passed_.end() ? nullptr : inner(found->second);
        }) {}

  void run() {
    for (const ir::PassedOutput& output : written_.passed_outputs) passed_[node(output.inner)] = node(output.outer);
    rewrite(model_.equations, pass_on_);
    merge_connected_outputs();
    distribute();
    replace_continuous_operators();
    for (const Machines::Machine& machine : machines_.all()) replace(machine);
    Rewriter outside = machines_.reader(kNone);
    rewrite(model_.equations, outside);
    append(model_.equations.equations, machines_.equations(pass_on_));
    append(model_.equations.equations, std::move(done_.equations));
    append(model_.equations.clauses, std::move(done_.clauses));
    append(model_.equations.algorithms, std::move(done_.algorithms));
    for (const ir::PassedOutput& output : written_.passed_outputs) {
      const Expr* inner = node(output.inner);
      if (const auto found = passed_.find(inner); found != passed_.end())
        model_.equations.equations.push_back(
            {inner, passed_.extract(found).mapped(), {model_.variables[output.inner].place}});
    }
  }

 private:
  /// The values that states give to variables outside them, by variable.
  using Shared = std::map<VariableId, std::vector<std::pair<Index, const Expr*>>>;

  const Expr* node(VariableId id) const { return model_.variables[id].node; }
  const Expr* previous(const Expr* variable) { return build_.special(Op::Previous, {variable}); }
  ir::Section& section_of(Index state) { return state == kNone ? model_.equations : sections_[state]; }

  template <class Item>
  static void append(std::vector<Item>& all, std::vector<Item> more) {
    std::ranges::move(more, std::back_inserter(all));
  }

  /// Specification 17.3.5 and 17.3.6: that of the active state, or else the last.
  void add_choice(const Expr* variable, std::span<const std::pair<Index, const Expr*>> values, ir::Origin origin) {
    const Expr* value = previous(variable);
    for (const auto& [state, own] : values) value = build_.if_else(machines_.active(state), own, value);
    section_of(machines_.machine_of(values[0].first).parent).equations.push_back({variable, value, origin});
  }

  /// In the connections outside its state, each of the outputs that are connected gives way to one new variable.
  void merge_connected_outputs() {
    if (written_.merged_outputs.empty()) return;
    std::unordered_map<const Expr*, const Expr*> links;
    const auto root = [&](const Expr* variable) {
      while (links.contains(variable)) variable = links[variable];
      return variable;
    };
    for (const ir::MergedOutputs& pair : written_.merged_outputs) links[root(node(pair.other))] = root(node(pair.one));
    Shared groups;
    std::unordered_map<VariableId, ir::Origin> origins;
    Substitution signals;
    for (const ir::MergedOutputs& pair : written_.merged_outputs) {
      const Expr* first = root(node(pair.one));
      origins.emplace(first->variable, pair.origin);
      if (&machine_around(pair.one) != &machine_around(pair.other)) throw not_exclusive(pair);
      for (const VariableId id : {pair.one, pair.other}) {
        if (!signals.emplace(node(id), first).second) continue;
        auto& group = groups[first->variable];
        if (std::ranges::count(group | std::views::keys, state_around(id)) > 0) throw not_exclusive(pair);
        group.emplace_back(state_around(id), node(id));
      }
    }
    for (const auto& [first, group] : groups) {
      const Index state = machine_around(first).initial;
      const auto initial = std::ranges::find(group, state, &std::pair<Index, const Expr*>::first);
      const Expr* signal = twin(initial == group.end() ? node(first) : initial->second);
      for (const auto& [own, output] : group) signals[output] = signal;
      if (const Index around = machine_around(first).parent; around != kNone)
        added_unknowns_[around].push_back(signal->variable);
      add_choice(signal, group, origins[first]);
    }
    links.clear();
    std::erase_if(model_.equations.equations, [&](ir::Equation& equation) {
      if (std::ranges::count(model_.connections, equation.origin.place) == 0) return false;
      for (const Expr** side : {&equation.left, &equation.right}) {
        if (signals.contains(*side) &&
            machines_.state_around(equation.origin.instance) != state_around((*side)->variable))
          *side = signals[*side];
      }
      if (!is_unknown(equation.left) || !is_unknown(equation.right)) return false;
      const Expr *left = root(equation.left), *right = root(equation.right);
      if (left != right) links[left] = right;
      return left == right;
    });
  }

  /// A variable itself, or for a derivative the variable that it is of.
  VariableId named(VariableId id) const { return integrals_.contains(id) ? integrals_.at(id) : id; }
  Index state_around(VariableId id) const { return machines_.state_around(model_.variables[named(id)].path); }
  const Machines::Machine& machine_around(VariableId variable) const {
    return machines_.machine_of(state_around(variable));
  }

  Error not_exclusive(const ir::MergedOutputs& pair) const {
    return {
        Code::Connection, pair.origin.place,
        "this connects {} with {}; outputs may be connected only if they are of different states of one state machine",
        quoted_name(model_, pair.one), quoted_name(model_, pair.other)};
  }

  const Expr* twin(const Expr* variable) {
    const ir::Variable& original = model_.variables[variable->variable];
    const ir::Builder::At at(build_, original.place);
    ir::Variable& made = build_.new_variable(model_, original.type(), ir::Variability::Continuous);
    made.start = start_of(build_, original);
    return made.node;
  }

  /// Gives each state the equations that are written in it. Those between clocks hold whether it is active or not.
  void distribute() {
    ir::Section all = std::exchange(model_.equations, {});
    std::unordered_set<const Expr*> unbound;
    for (const ir::State& state : written_.states) {
      for (const VariableId input : state.bound_inputs) unbound.insert(node(input));
    }
    for (const ir::Equation& equation : all.equations) {
      Index state = machines_.state_around(equation.origin.instance);
      // Bindings come before all other equations.
      if (unbound.erase(equation.left) > 0) state = machines_.machine_of(state).parent;
      section_of(equation.left->type->is(ir::TypeKind::Clock) ? kNone : state).equations.push_back(equation);
    }
    for (ir::Clause& clause : all.clauses)
      section_of(machines_.state_around(clause.instance)).clauses.push_back(std::move(clause));
    for (ir::Algorithm& algorithm : all.algorithms)
      section_of(machines_.state_around(algorithm.origin.instance)).algorithms.push_back(std::move(algorithm));
  }

  void replace(const Machines::Machine& machine) {
    Shared shared;
    for (const Index state : machine.states) {
      for (const auto& [variable, own] : replace_state(state)) shared[variable->variable].emplace_back(state, own);
    }
    for (const auto& [variable, values] : shared) {
      const auto [other, is_first] = choosers_.emplace(std::pair(machine.parent, variable), machine.origin.place);
      if (!is_first) {
        throw Error(Code::StateMachine, machine.origin.place,
                    "this state machine and another, which runs beside it, both determine {}",
                    quoted_name(model_, named(variable)))
            .note(other->second, "here is the other");
      }
      add_choice(node(variable), values, machine.origin);
    }
  }

  /// What a state's equations may determine, apart from what the compiler adds.
  std::vector<VariableId> own_unknowns(Index state) {
    std::vector<VariableId> unknowns;
    for (const VariableId written : written_.states[state].unknowns) {
      const VariableId id = pass_on_(node(written))->variable;
      if (state_around(id) == state || !machines_.is_within(state_around(id), state)) unknowns.push_back(id);
    }
    return unknowns;
  }

  /// A state determines the derivative of what it integrates, as one more variable, and leaves the steps to the clock.
  void replace_continuous_operators() {
    std::map<VariableId, const Expr*> running;
    bool has_when = false;
    for (Index state = 0; state < sections_.size(); ++state) {
      const std::size_t variables = model_.variables.size();
      append(added_unknowns_[state], replace_whens(sections_[state], machines_.reset(state), model_, build_));
      has_when |= model_.variables.size() > variables;
      for (const VariableId id : find_integrated(state)) {
        const Expr*& active = running[id];
        active = active ? build_.logical_or(active, machines_.active(state)) : machines_.active(state);
      }
    }
    for (const auto& [id, active] : running) add_rate(id, active);
    Rewriter rates(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
      const auto found = expr->op == Op::Der ? rates_.find(expr->operand(0)) : rates_.end();
      return found == rates_.end() ? nullptr : found->second;
    });
    for (ir::Section& section : sections_) rewrite(section, rates);
    rewrite(model_.initial, rates);
    take_initial_values();
    for (Index state = 0; state < sections_.size() && (has_when || !running.empty()); ++state)
      model_.synchronous->switches.push_back(machines_.active(state));
  }

  /// It also writes the derivative of an expression in those of its variables.
  std::set<VariableId> find_integrated(Index state) {
    const std::vector<VariableId> listed = own_unknowns(state);
    const std::unordered_set<VariableId> own(listed.begin(), listed.end());
    std::set<VariableId> found;
    const auto rate = [&](const Expr* leaf) {
      if (leaf->op == Op::Der) {
        throw Error(Code::Unsupported, leaf->place,
                    "a second derivative in a state of a state machine is not supported; give the first a variable");
      }
      if (leaf->op == Op::Variable && own.contains(leaf->variable)) found.insert(leaf->variable);
      return build_.special(Op::Der, {leaf});
    };
    Rewriter finder(build_, [&](const Expr* expr, Rewriter&) -> const Expr* {
      if (expr->op != Op::Der) return expr->op == Op::ClockedSample ? expr : nullptr;
      const ir::Builder::At at(build_, expr->place);
      return differentiator_.total(expr->operand(0), rate);
    });
    rewrite(sections_[state], finder);
    return found;
  }

  void add_rate(VariableId id, const Expr* active) {
    const ir::Variable& variable = model_.variables[id];
    const ir::Origin origin{variable.place, variable.path->parent};
    const ir::Builder::At at(build_, origin.place);
    const Expr* rate = build_.new_variable(model_, variable.type(), ir::Variability::Continuous).node;
    rates_[variable.node] = rate;
    integrals_[rate->variable] = id;
    determined_.insert(variable.node);
    done_.equations.push_back({build_.special(Op::Der, {variable.node}), rate, origin});
    const Index home = state_around(id);
    model_.synchronous->suspended.push_back({variable.node, define(build_, model_, done_, active, origin),
                                             home == kNone ? nullptr : machines_.reset(home)});
  }

  /// A reset needs the value that an initial equation gives a discrete variable.
  void take_initial_values() {
    for (const ir::Equation& equation : model_.initial.equations) {
      const Expr* target = equation.left->op == Op::Pre ? equation.left->operand(0) : equation.left;
      if (!is_unknown(target) || equation.right->variability > ir::Variability::Parameter) continue;
      ir::Variable& variable = model_.variables[target->variable];
      if (variable.variability == ir::Variability::Discrete && state_around(target->variable) != kNone)
        variable.start = equation.right;
    }
  }

  void refuse_constraint(const Expr* variable, Place place) const {
    if (!rates_.contains(variable)) return;
    throw Error(Code::Unsupported, place,
                "a state gives the derivative of {}, and a state that also constrains its value is not supported; "
                "write an equation for der() of it, or use reinit()",
                quoted_name(model_, variable->variable));
  }

  /// What a state determines in place of a variable: its derivative if it is integrated, and otherwise itself.
  VariableId integrand(VariableId id) const { return rates_.contains(node(id)) ? rates_.at(node(id))->variable : id; }

  /// The variable that each of a state's equations determines, in their order.
  std::vector<const Expr*> match(Index state) {
    const ir::Section& section = sections_[state];
    std::vector<VariableId> unknowns = added_unknowns_[state];
    for (const VariableId id : own_unknowns(state)) unknowns.push_back(integrand(id));
    for (const ir::Algorithm& algorithm : section.algorithms) {
      for (const VariableId output : algorithm.outputs) std::erase(unknowns, output);
    }
    // It determines the inputs of the states inside it.
    for (const ir::Equation& equation : section.equations) {
      for (const Expr* side : {equation.left, equation.right}) {
        if (is_unknown(side) && !determined_.contains(side) && state_around(side->variable) != state &&
            machines_.is_within(state_around(side->variable), state))
          unknowns.push_back(side->variable);
      }
    }
    std::ranges::sort(unknowns);
    unknowns.erase(std::unique(unknowns.begin(), unknowns.end()), unknowns.end());
    Matcher matcher(build_, model_, unknowns);
    for (const ir::Equation& equation : section.equations) {
      const lower::Equation plain{equation.left, equation.right, equation.origin};
      if (matcher.add({&plain, 1})) continue;
      for (const Expr* side : {equation.left, equation.right})
        for_each_read(side, [&](const Expr* read) { refuse_constraint(read, equation.origin.place); });
      throw Error(Code::StateMachine, equation.origin.place,
                  "this equation of the state '{}' has no variable to determine; one from outside the state must be "
                  "declared 'outer output'",
                  ir::to_string(written_.states[state].instance));
    }
    return matcher.variables();
  }

  /// Returns the state's own copy of each variable outside it that it determines.
  std::vector<std::pair<const Expr*, const Expr*>> replace_state(Index state) {
    ir::Section& section = sections_[state];
    for (ir::Algorithm& algorithm : section.algorithms) start_from_previous(algorithm);
    const std::vector<const Expr*> solved = match(state);
    std::vector<const Expr*> outputs = solved;
    for (const ir::Algorithm& algorithm : section.algorithms) {
      for (const VariableId output : algorithm.outputs) outputs.push_back(node(output));
    }
    std::vector<std::pair<const Expr*, const Expr*>> copies;
    for (const Expr* variable : outputs) {
      determined_.insert(variable);
      if (model_.variables[named(variable->variable)].path &&
          !machines_.is_within(state_around(variable->variable), state))
        copies.emplace_back(variable, twin(variable));
    }
    const Substitution own(copies.begin(), copies.end());
    Rewriter localise(build_, [&](const Expr* expr, Rewriter&) {
      return expr->op == Op::Previous || expr->op == Op::Pre ? expr : own.contains(expr) ? own.at(expr) : nullptr;
    });
    Rewriter reader = machines_.reader(state);
    rewrite(section, localise);
    rewrite(section, reader);

    const Expr* active = machines_.active(state);
    for (std::size_t i = 0; i < solved.size(); ++i) {
      const ir::Equation& equation = section.equations[i];
      const Matched matched{{equation.left, equation.right, equation.origin}, localise(solved[i])};
      // The equation may be part of a loop, in which a coefficient can be zero.
      const bool alone = equation.left == matched.variable || equation.right == matched.variable;
      const Expr* value =
          alone || !matched.variable->type->is(ir::TypeKind::Real) ? solution(build_, matched) : nullptr;
      if (!value) require_previous(build_, model_, matched);
      done_.equations.push_back(switched(build_, matched, value, active, previous(matched.variable)));
      done_.equations.back().clock = equation.clock;
    }
    const auto guarded = [&](ir::Statements body) {
      return ir::Statement{ir::StatementKind::If, body[0].place, {}, {}, {{active, std::move(body)}}};
    };
    for (const ir::Clause& clause : section.clauses)
      done_.clauses.push_back({guarded({clause.statement}), clause.instance, clause.clock});
    for (ir::Algorithm& algorithm : section.algorithms) {
      for (VariableId& output : algorithm.outputs) output = localise(node(output))->variable;
      done_.algorithms.push_back({{guarded(std::move(algorithm.body))}, algorithm.outputs, algorithm.origin});
    }
    return copies;
  }

  /// It does so anyway, but only what is written out can be reset, or shared with other states.
  void start_from_previous(ir::Algorithm& algorithm) {
    ir::Statements first;
    for (VariableId& output : algorithm.outputs) {
      output = pass_on_(node(output))->variable;
      refuse_constraint(node(output), algorithm.origin.place);
      first.push_back(symbolic::assignment(algorithm.origin.place, node(output), previous(node(output))));
    }
    algorithm.body.insert(algorithm.body.begin(), first.begin(), first.end());
  }

  ir::Model& model_;
  ir::Builder& build_;
  const ir::Synchronous& written_;
  Machines machines_;
  std::vector<ir::Section> sections_;  ///< Of each state, without those of the states inside it.
  ir::Section done_;
  Substitution passed_;  ///< For the inner part of an `inner outer output`, the outer.
  Rewriter pass_on_;
  /// Of each state: the variables for the outputs that it connects, and for the conditions of its when-equations.
  std::unordered_map<Index, std::vector<VariableId>> added_unknowns_;
  symbolic::Differentiator differentiator_{build_};
  Substitution rates_;                                    ///< For each variable that states integrate, its derivative.
  std::unordered_map<VariableId, VariableId> integrals_;  ///< The reverse.
  std::unordered_set<const Expr*> determined_;
  std::map<std::pair<Index, VariableId>, Place> choosers_;  ///< The machine in a state that determines a variable.
};

}  // namespace

ir::Model replace_state_machines(ir::Model model, ir::Builder& builder) {
  if (model.synchronous) Replacer(model, builder).run();
  return model;
}

}  // namespace sheave::clocks
