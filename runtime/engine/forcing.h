// Where the steps must end, and how long they may be, so that none leaps over a wave or a pulse that has no events.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/engine/experiment.h"
#include "runtime/engine/machine.h"

namespace sheave::runtime {

class Forcing {
 public:
  /// After an event; what it finds holds until the next.
  void update(Machine& machine, const Experiment& experiment);
  /// After a step, with the derivatives computed at its end: measures how fast the waves that depend on states go.
  void follow(Machine& machine, const Experiment& experiment);

  double longest_step() const { return std::min(longest_step_, longest_for_phases_); }
  /// The first time after `time` at which a step must end, or kNever.
  double next_stop(double time) const;
  bool stops_at(double time) const { return std::ranges::binary_search(stops_, time); }

 private:
  double longest_step_ = kNever, longest_for_phases_ = kNever;
  double followed_ = kNever;  ///< The time of `phases_`.
  std::vector<double> phases_;
  std::vector<double> stops_;  ///< Sorted.
};

}  // namespace sheave::runtime
