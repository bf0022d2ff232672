// The clocks of sample(start, interval), specification 3.7.5.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/machine.h"
#include "runtime/engine/tournament.h"

namespace sheave::runtime {

class Samples {
 public:
  explicit Samples(Machine& machine);

  /// Finds each one's first tick from the present time on. Throws a Failure if an interval is not positive.
  void start();
  /// Visits the time of the next tick, those that differ from it only by rounding, and perhaps some later ones.
  template <class Visit>
  void for_each_soonest(const Visit& visit) const {
    if (queue_.least() == kNever) return;
    const double soon = next(queue_.winner());
    queue_.for_each_up_to(soon + time_rounding(soon), [&](std::size_t i) { visit(next(i)); });
  }
  /// Makes those that are due true, moves them on, and appends their sites.
  void activate(std::vector<SiteId>& sites);
  /// Makes these `active` slots true out of turn, and moves nothing on.
  void force(std::span<const Slot> slots);
  /// The slots of those that are true.
  std::span<const Slot> active() const { return active_; }
  /// Returns whether any was true.
  bool deactivate();

  /// The number of each one's next tick. Times are computed from it, so that rounding errors do not add up.
  const std::vector<double>& ticks() const { return ticks_; }
  /// Takes back earlier `ticks`, from a time when none was true.
  void restore(const std::vector<double>& earlier);

 private:
  double next(std::size_t i) const;
  void enqueue(std::size_t i);
  double ticks_until(const Sample& sample, double direction) const;

  Machine& machine_;
  std::vector<double> ticks_;
  Tournament queue_;  ///< By a time before which each cannot be due, whatever the rounding.
  std::vector<Slot> active_;
};

}  // namespace sheave::runtime
