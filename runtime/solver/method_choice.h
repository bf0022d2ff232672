// Chooses the method of integration by what the run shows. It counts work and never reads a clock, so a run is the
// same each time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/engine/experiment.h"

namespace sheave::runtime {

class MethodChoice {
 public:
  /// What one step showed.
  struct Step {
    double length;
    double longest;       ///< That it was allowed.
    double fastest_rate;  ///< Of the system.
    double work;          ///< Of all its attempts, in evaluations.
    bool restarted;       ///< It was the first after an event.
    bool rings;           ///< A lightly damped vibration set its length.
  };

  /// `explicit_work` is that of one explicit step. Where evaluations cost little beside a stepper's own work, the more
  /// accurate methods are preferred; where they are `costly`, the one that needs fewest is, unless the system rings.
  MethodChoice(std::size_t states, double explicit_work, bool costly)
      : states_(states), explicit_work_(explicit_work), costly_(costly) {}

  /// The method to start with, for a run that lasts this many of the system's shortest time constants.
  Method first(double time_constants);
  /// The method for the next step. `remaining` is the time to the end of the run.
  Method after(const Step& step, double remaining);
  /// The method to try when the present one cannot go on.
  Method instead();

 private:
  /// Sums over the steps since the last verdict.
  struct Window {
    std::uint64_t steps = 0, restarts = 0, ringing = 0;
    double time = 0, work = 0;
    double early_time = 0;      ///< Of its first half.
    double explicit_steps = 0;  ///< That stability, events and limits would force on the explicit method.
  };

  Method judge(double remaining) const;
  Method implicit_method() const;
  bool rings() const { return 2 * window_.ringing > window_.steps; }

  std::size_t states_;
  double explicit_work_;
  bool costly_;
  Method method_ = Method::Dop853;
  Window window_;
  double pace_to_beat_ = 0;     ///< The implicit method's time for each unit of work, when it was last left.
  std::uint64_t patience_ = 1;  ///< Windows grow with each return to the explicit method, so that trials cost little.
};

}  // namespace sheave::runtime
