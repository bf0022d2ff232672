#include "compiler/clocks/machines.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "compiler/support/diagnostics.h"

namespace sheave::clocks {
namespace {

using ir::TypeKind;

int depth_of(const ir::Path* path) { return path ? 1 + depth_of(path->parent) : 0; }

}  // namespace

Machines::Machines(ir::Model& model, ir::Builder& builder)
    : model_(model),
      build_(builder),
      written_(*model.synchronous),
      machine_of_(written_.states.size()),
      active_(written_.states.size()),
      reset_(written_.states.size()) {
  for (Index i = 0; i < written_.states.size(); ++i) states_[written_.states[i].instance] = i;
  group_states();
  for (Machine& machine : machines_) check(machine);
  std::ranges::sort(machines_, std::greater(), [&](const Machine& machine) {
    return std::pair(machine.parent == kNone ? 0 : depth_of(written_.states[machine.parent].instance),
                     kNone - machine.initial);
  });
  for (Index i = 0; i < machines_.size(); ++i) {
    for (const Index state : machines_[i].states) machine_of_[state] = i;
    declare(machines_[i]);
  }
}

void Machines::group_states() {
  std::vector<std::vector<Index>> neighbours(written_.states.size());
  for (const ir::Transition& transition : written_.transitions) {
    neighbours[transition.from].push_back(static_cast<Index>(transition.to));
    neighbours[transition.to].push_back(static_cast<Index>(transition.from));
  }
  std::vector<Index> itself(neighbours.size());
  std::iota(itself.begin(), itself.end(), 0);
  const structure::Lists groups = structure::strong_components({neighbours.begin(), neighbours.end()}, itself);
  for (Index i = 0; i < groups.size(); ++i) {
    Machine& machine = machines_.emplace_back();
    machine.states.assign(groups[i].begin(), groups[i].end());
    std::ranges::sort(machine.states);
    for (const Index state : machine.states) machine_of_[state] = i;
  }
  for (const ir::Transition& transition : written_.transitions)
    machines_[machine_of_[transition.from]].transitions.push_back(&transition);
}

void Machines::check(Machine& machine) {
  const auto name = [&](std::size_t state) { return ir::to_string(written_.states[state].instance); };
  const ir::State& first = written_.states[machine.states[0]];
  machine.parent = state_around(first.instance->parent);
  for (const Index number : machine.states) {
    const ir::State& state = written_.states[number];
    if (state_around(state.instance->parent) != machine.parent) {
      throw Error(Code::StateMachine, state.place,
                  "'{}' and '{}' are in one state machine, but not inside the same state", name(machine.states[0]),
                  name(number));
    }
    if (!state.initial) continue;
    if (machine.initial != kNone) {
      throw Error(Code::StateMachine, state.initial, "this state machine has two initial states, '{}' and '{}'",
                  name(machine.initial), name(number))
          .note(machine.origin.place, "here is the other");
    }
    machine.initial = number;
    machine.origin = {state.initial, state.instance->parent};
  }
  if (machine.initial == kNone) {
    throw Error(Code::StateMachine, first.place,
                "this state machine has no initial state; add one, as in initialState({})", first.instance->name.str());
  }
  std::ranges::sort(machine.transitions, std::greater(),
                    [](const ir::Transition* each) { return std::tuple(each->priority, each->from, each); });
  const auto twin = std::ranges::adjacent_find(machine.transitions, [](const auto* a, const auto* b) {
    return a->priority == b->priority && a->from == b->from;
  });
  if (twin == machine.transitions.end()) return;
  throw Error(Code::StateMachine, twin[1]->origin.place,
              "two transitions from '{}' have the priority {}; give one another", name(twin[0]->from),
              twin[0]->priority)
      .note(twin[0]->origin.place, "here is the other");
}

void Machines::declare(Machine& machine) {
  const ir::Builder::At at(build_, machine.origin.place);
  const auto variable = [&](TypeKind kind) {
    return build_.new_variable(model_, build_.type(kind), ir::Variability::Continuous).node;
  };
  machine.state = variable(TypeKind::Integer);
  model_.variables.back().start = build_.integer(machine.initial);
  model_.synchronous->active_states.push_back(machine.state->variable);
  machine.entered = variable(TypeKind::Boolean);
  machine.ticks = variable(TypeKind::Integer);
  machine.entry_time = variable(TypeKind::Real);
  for (const Index state : machine.states) {
    active_[state] = variable(TypeKind::Boolean);
    reset_[state] = variable(TypeKind::Boolean);
  }
}

Index Machines::state_around(const ir::Path* path) const {
  for (; path; path = path->parent) {
    if (const auto found = states_.find(path); found != states_.end()) return found->second;
  }
  return kNone;
}

bool Machines::is_within(Index state, Index outer) const {
  while (state != kNone && state != outer) state = machine_of(state).parent;
  return state != kNone;
}

const Expr* Machines::is(const Expr* variable, Index number) {
  return build_.relation(Op::Equal, variable, build_.integer(number));
}

const Expr* Machines::now() {
  return build_.special(Op::ClockedSample, {build_.time(), build_.special(Op::InferredClock)});
}

Rewriter Machines::reader(Index state, const ir::Transition* transition) {
  return {build_, [this, state, transition](const Expr* expr, Rewriter&) -> const Expr* {
            const ir::Builder::At at(build_, expr->place);
            if (expr->op == Op::ActiveState) return active_[static_cast<std::size_t>(expr->operand(0)->integer)];
            if (expr->op == Op::Previous || expr->op == Op::Pre) {
              const ir::Variable& variable = model_.variables[expr->operand(0)->variable];
              const Index home = state_around(variable.path);
              return is_within(state, home) ? build_.if_else(reset_[home], start_of(build_, variable), expr) : expr;
            }
            if (ir::traits(expr->op).family != ir::OpFamily::StateMachine) return nullptr;
            if (!transition && state == kNone) {
              throw Error(Code::StateMachine, expr->place, "'{}' can be used only in a state or in a transition",
                          ir::traits(expr->op).spelling);
            }
            const Machine& machine = machine_of(transition ? static_cast<Index>(transition->from) : state);
            // An immediate transition asks what they would be if the state stayed active.
            const bool ahead = transition && transition->immediate;
            if (expr->op == Op::TicksInState)
              return ahead ? build_.add(previous(machine.ticks), build_.integer(1)) : machine.ticks;
            return build_.subtract(now(), ahead ? previous(machine.entry_time) : machine.entry_time);
          }};
}

const Expr* Machines::condition_of(const ir::Transition& transition, Rewriter& prepare) {
  const auto from = static_cast<Index>(transition.from);
  const Machine& own = machine_of(from);
  const auto state_of = [&](const Machine& machine) {
    return transition.immediate ? previous(machine.state) : machine.state;
  };
  const Expr* ready = is(state_of(own), from);
  for (const Machine& inner : machines_) {
    if (!transition.synchronize || inner.parent != from) continue;
    // A final state is one that no transition leaves.
    for (const ir::Transition* each : inner.transitions)
      ready = build_.logical_and(ready, build_.logical_not(is(state_of(inner), static_cast<Index>(each->from))));
  }
  return build_.logical_and(ready, reader(own.parent, &transition)(prepare(transition.condition)));
}

/// The model StateMachineSemantics of 17.3.4, whose `activeState` and `nextState` are one variable here.
void Machines::define(const Machine& machine, Rewriter& prepare, ir::Section& section) {
  const ir::Builder::At at(build_, machine.origin.place);
  const auto named = [&](const Expr* value) { return clocks::define(build_, model_, section, value, machine.origin); };
  const auto equate = [&](const Expr* variable, const Expr* value) {
    section.equations.push_back({variable, value, machine.origin});
  };
  const bool nested = machine.parent != kNone;
  const Expr* running = nested ? active_[machine.parent] : build_.boolean(true);
  // The operand keeps all of the machine's variables on one clock, even if it has no transition.
  const Expr* restarts = nested ? reset_[machine.parent] : build_.special(Op::FirstTick, {machine.state});
  const auto update = [&](const Expr* variable, const Expr* value) {
    equate(variable, build_.if_else(running, value, previous(variable)));
  };

  // Transitions count from 1, and 0 is none.
  const Expr *immediate = build_.integer(0), *delayed = immediate;
  for (Index i = 0; i < machine.transitions.size(); ++i) {
    const Expr*& chosen = machine.transitions[i]->immediate ? immediate : delayed;
    chosen = build_.if_else(condition_of(*machine.transitions[i], prepare), build_.integer(i + 1), chosen);
  }
  const Expr* fired =
      named(build_.if_else(build_.logical_and(running, build_.logical_not(restarts)),
                           build_.builtin(ir::Builtin::Max, previous(named(delayed)), immediate), build_.integer(0)));
  const Expr *next = previous(machine.state), *resets = restarts;
  for (Index i = 0; i < machine.transitions.size(); ++i) {
    next = build_.if_else(is(fired, i + 1), build_.integer(static_cast<Index>(machine.transitions[i]->to)), next);
    if (machine.transitions[i]->reset) resets = build_.logical_or(resets, is(fired, i + 1));
  }
  resets = named(resets);
  equate(machine.state, build_.if_else(restarts, build_.integer(machine.initial), next));
  equate(machine.entered,
         build_.logical_or(build_.logical_not(is(fired, 0)), nested ? machine_of(machine.parent).entered : restarts));
  update(machine.ticks,
         build_.if_else(machine.entered, build_.integer(1), build_.add(previous(machine.ticks), build_.integer(1))));
  update(machine.entry_time, build_.if_else(machine.entered, now(), previous(machine.entry_time)));
  for (const Index state : machine.states) {
    // When the machine restarts, each state is to be reset as it is next active.
    const Expr* pending = build_.new_variable(model_, resets->type, ir::Variability::Discrete).node;
    const Expr* due = build_.logical_or(restarts, previous(pending));
    equate(active_[state], build_.logical_and(running, is(machine.state, state)));
    equate(reset_[state], build_.logical_and(active_[state], build_.logical_or(resets, due)));
    equate(pending, build_.logical_and(build_.logical_not(active_[state]), due));
  }
}

std::vector<ir::Equation> Machines::equations(Rewriter& prepare) {
  ir::Section section;
  for (const Machine& machine : machines_) define(machine, prepare, section);
  return std::move(section.equations);
}

}  // namespace sheave::clocks
