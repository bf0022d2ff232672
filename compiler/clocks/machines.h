// Which states make up each state machine, and the equations that choose the active one (specification 17.3).
#pragma once

#include <unordered_map>

#include "compiler/clocks/sections.h"
#include "compiler/ir/synchronous.h"

namespace sheave::clocks {

class Machines {
 public:
  struct Machine {
    std::vector<Index> states;
    std::vector<const ir::Transition*> transitions;  ///< The most urgent last.
    Index initial = kNone;
    Index parent = kNone;  ///< The state that it is inside.
    ir::Origin origin;
    /// Variables: the number of the present state, whether this tick has entered it, and when that was last so.
    const Expr *state = nullptr, *entered = nullptr, *ticks = nullptr, *entry_time = nullptr;
  };

  /// Throws an Error for a machine that breaks the rules of 17.1.
  Machines(ir::Model& model, ir::Builder& builder);

  /// The innermost come first.
  const std::vector<Machine>& all() const { return machines_; }
  const Machine& machine_of(Index state) const { return machines_[machine_of_[state]]; }
  /// The innermost state that a component or variable is, or is in; or kNone.
  Index state_around(const ir::Path* path) const;
  bool is_within(Index state, Index outer) const;
  /// A Boolean Variable: whether the state is active at this tick.
  const Expr* active(Index state) const { return active_[state]; }
  /// A Boolean Variable: whether the state is active, and starts again at this tick.
  const Expr* reset(Index state) const { return reset_[state]; }

  /// For what is written in a state, or with kNone outside all: replaces the operators of state machines, and makes
  /// previous() and pre() give the start value after a reset. `transition` is the one whose condition it is, if any.
  Rewriter reader(Index state, const ir::Transition* transition = nullptr);
  /// The equations of the machines' own variables. `prepare` is applied to each condition first.
  std::vector<ir::Equation> equations(Rewriter& prepare);

 private:
  void group_states();
  void check(Machine& machine);
  void declare(Machine& machine);
  const Expr* previous(const Expr* variable) { return build_.special(Op::Previous, {variable}); }
  const Expr* is(const Expr* variable, Index number);
  const Expr* now();
  const Expr* condition_of(const ir::Transition& transition, Rewriter& prepare);
  void define(const Machine& machine, Rewriter& prepare, ir::Section& section);

  ir::Model& model_;
  ir::Builder& build_;
  const ir::Synchronous& written_;
  std::unordered_map<const ir::Path*, Index> states_;
  std::vector<Machine> machines_;
  std::vector<Index> machine_of_;
  std::vector<const Expr*> active_, reset_;  ///< Of each state. A state is reset only at a tick at which it is active.
};

}  // namespace sheave::clocks
