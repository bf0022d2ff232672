// Clocks as events, and what is done at them.
#pragma once

#include <map>
#include <optional>

#include "compiler/clocks/inference.h"

namespace sheave::clocks {

/// Adds to a model what is computed at the ticks of one clock.
class Ticks {
 public:
  /// The clock ticks when the Boolean variable `trigger` becomes true.
  Ticks(ir::Model& model, ir::Builder& builder, const Expr* trigger, Place place)
      : model_(model), build_(builder), trigger_(trigger), place_(place) {}

  /// True in the one event iteration of each tick.
  const Expr* active() const { return build_.special(Op::Edge, {trigger_}); }
  /// At a tick: whether it is the first, and its time. The second is a Variable.
  const Expr* first();
  const Expr* now();

  /// A new variable, which the caller must assign or solve for. `start` may be null.
  const Expr* new_variable(const ir::Type* type, const Expr* start = nullptr);
  /// A new variable that takes this value at each tick.
  const Expr* remember(const Expr* value, ir::Origin origin);

  /// After either of these, a variable has its start value until the first tick, and changes only at ticks. The second
  /// is for one that equations determine.
  void assign(const Expr* variable, const Expr* value, ir::Origin origin);
  void adopt(const Expr* variable);
  const std::vector<const Expr*>& adopted() const { return adopted_; }
  /// Does an assertion, a call or the like at each tick.
  void act(ir::Statement statement, const ir::Path* instance);

 private:
  void make_discrete(const Expr* variable);

  ir::Model& model_;
  ir::Builder& build_;
  std::vector<const Expr*> adopted_;
  const Expr* trigger_;
  Place place_;
  const Expr *started_ = nullptr, *now_ = nullptr;
  std::map<const ir::Path*, std::size_t> clauses_;  ///< The model's when-clause for each component.
};

/// Adds to a model the events of its clocks.
class Schedule {
 public:
  Schedule(ir::Model& model, ir::Builder& builder, const Timing& timing)
      : model_(model), build_(builder), timing_(timing), counters_(timing.bases.size()) {}

  Ticks ticks(const Partition& partition, Rate rate);
  /// interval(), at one of those ticks.
  const Expr* interval(const Partition& partition, Rate rate, Ticks& ticks);

 private:
  /// Of a base clock that is not periodic: its ticks, one for each part of an interval, and how many have been before.
  struct Counter {
    const Expr *active, *passed;
  };

  const Expr* start_time(Place place);
  const Expr* scaled(const Expr* interval, Ratio factor);
  const Expr* periodic_interval(const BaseClock& base, Ratio factor);
  const Counter& counter(Index base);
  void schedule_next(const BaseClock& base, Ticks& ticks, const Expr* passed, const Expr* next);

  ir::Model& model_;
  ir::Builder& build_;
  const Timing& timing_;
  const Expr* start_time_ = nullptr;
  std::vector<std::optional<Counter>> counters_;
};

}  // namespace sheave::clocks
