// What a flat model with clocks or state machines has besides its equations (specification 16 and 17).
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/model.h"

namespace sheave::ir {

/// A breach of the rules of variability (specification 3.8), unless the variable turns out to be clocked.
struct UnlessClocked {
  VariableId variable;
  Place place;
  std::string message;
};

/// A component that `transition` or `initialState` names.
struct State {
  const Path* instance = nullptr;
  Place place;    ///< Where it is first named.
  Place initial;  ///< Of the `initialState` that names it, if one does.
  /// What its equations may determine: its variables other than its inputs, and its `outer output`s.
  std::vector<VariableId> unknowns;
  std::vector<VariableId> bound_inputs;  ///< Those with a value from outside, which holds whether it is active or not.
};

struct Transition {
  std::size_t from = 0, to = 0;  ///< In Synchronous::states.
  const Expr* condition = nullptr;
  bool immediate = true, reset = true, synchronize = false;
  std::int64_t priority = 1;
  Origin origin;
};

/// The two variables that an `inner outer output` of a state declares. They have one value.
struct PassedOutput {
  VariableId inner, outer;
};

/// Two outputs of states that a connection joins (specification 17.3.6).
struct MergedOutputs {
  VariableId one, other;
  Origin origin;
};

/// A variable whose derivative states give. It takes a step only at the ticks at which `active` holds.
struct Suspended {
  const Expr *variable, *active;  ///< Variables.
  const Expr* reset;              ///< A Variable: whether it starts again at this tick. Null outside all states.
};

struct Synchronous {
  std::vector<UnlessClocked> unless_clocked;
  std::vector<State> states;
  std::vector<Transition> transitions;
  std::vector<PassedOutput> passed_outputs;
  std::vector<MergedOutputs> merged_outputs;
  /// Once the machines have become equations: the variables that say which state is active.
  std::vector<VariableId> active_states;
  /// If a state has der() or a when-clause, the equations alone do not say all. Then these are the Variables that tell
  /// whether a state is active, and the variables that states integrate.
  std::vector<const Expr*> switches;
  std::vector<Suspended> suspended;
};

}  // namespace sheave::ir
