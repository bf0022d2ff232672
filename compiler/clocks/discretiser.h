// The operators of continuous-time equations, for a partition that is looked at only at its ticks (specification 16.8).
#pragma once

#include <unordered_set>

#include "compiler/clocks/ticks.h"
#include "compiler/structure/state_space.h"

namespace sheave::clocks {

class Discretiser {
 public:
  /// Gives a variable that takes a value from outside the partition at each tick.
  using Input = FunctionRef<const Expr*(const Expr*)>;

  Discretiser(Partition& partition, Ticks& ticks, ir::Model& model, ir::Builder& builder);

  /// Whether der() is taken of a Variable. It does not jump at an event, so its pre() is its own value.
  bool is_integrated(const Expr* variable) const { return integrated_.contains(variable); }
  /// sample(start, interval): true at the first tick at or after each of its instants.
  const Expr* sample(const Expr* call, Input input);
  /// delay() of a value that is held between ticks.
  const Expr* delay(const Expr* call, Input input);
  /// spatialDistribution() whose contents move at the ticks, and take in the inputs that each tick has.
  const Expr* transport(const Expr* call, Input input);

  /// Gives the partition the equations that those need, and `system` their variables.
  void add_equations(structure::StateSpace& system);
  /// The Booleans that are true only while a sample() is. They rise at each such tick, even at two in a row.
  std::unordered_set<const Expr*> pulses(const structure::StateSpace& system);

 private:
  /// A parameter expression, or a variable of the partition.
  const Expr* named(const Expr* value);
  const Expr* at_first_tick(const Expr* value);

  Partition& partition_;
  Ticks& ticks_;
  ir::Model& model_;
  ir::Builder& build_;
  std::unordered_set<const Expr*> integrated_, samples_;
  ir::Section added_;
};

}  // namespace sheave::clocks
