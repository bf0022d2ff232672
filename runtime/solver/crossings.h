// Finds the first time at which a relation's margin turns negative, along the integrator's polynomial.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/instance.h"
#include "runtime/solver/integrator.h"

namespace sheave::runtime {

class CrossingSearch {
 public:
  CrossingSearch(Instance& instance, Integrator& integrator);

  /// Starts from the instance's present values.
  void restart();
  /// The furthest time to visit next. Beyond it a margin might dip below zero and come back unseen.
  double furthest() const;
  /// Moves the instance on to `time`, which is within the integrator's last step, and returns false; or to just past a
  /// crossing before that, and returns true. Throws the Failure of a fault that comes first.
  bool visit(double time);
  /// After a fault: moves the instance back to the last time without one. If relations have come up to their thresholds
  /// there, the fault may be what they guard against; then it forces them, and returns true.
  bool force_arrivals();
  /// Where the instance was left.
  std::span<const double> margins() const { return low_; }

 private:
  enum class Finding : std::uint8_t { Clear, Crossed, Fault };

  Finding probe(double time, std::vector<double>& margins, Instance::Stage stage = Instance::Stage::Roots);
  Finding approach(double& time);
  double first_suspect(double time) const;
  double retreat(double time, Instance::Stage stage);
  bool outputs_are_undefined();
  void locate(double high_time);
  double crossing_share(double low_weight, double high_weight) const;
  void move_to(double time, std::vector<double>& margins);
  void foresee(double time, std::span<const double> margins);

  Instance& instance_;
  Integrator& integrator_;
  double time_;                              ///< Of `low_`.
  std::vector<double> low_, high_, middle_;  ///< Margins.
  std::vector<double> aims_;                 ///< How far past zero each crossed margin is sought.
  std::vector<double> first_;                ///< The margins at the last restart.
  std::vector<double> before_;               ///< The margins from which a crossing is being located.
  std::vector<double> slopes_;
  double spacing_ = 0;  ///< Over which `slopes_` were taken; 0 if there are none.
  double reach_, last_restart_ = -kNever;
};

}  // namespace sheave::runtime
