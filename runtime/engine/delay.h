// The past of one delay()'s input, specification 3.7.4.1. It is kept only as far back as the delay can reach.
#pragma once

#include <cmath>
#include <cstddef>
#include <deque>

#include "runtime/engine/machine.h"

namespace sheave::runtime {

class DelayLine {
 public:
  explicit DelayLine(const Delay& delay) : delay_(&delay) {}

  /// Sets the result. False once the machine has the failure.
  bool look_back(Machine& machine) const;
  /// Adds the input's present value.
  void record(const Machine& machine);
  /// A jump of the input comes out of a constant delay as a time event. This is the next one's time, or kNever.
  double next_jump(const Machine& machine) const;
  /// The first time after `time` at which a kink of the input comes out of a constant delay, or kNever.
  double next_kink(const Machine& machine, double time) const;
  void begin_event(const Machine& machine);
  /// Also where the input may have a kink without an event.
  void end_event(const Machine& machine);

 private:
  /// An event has two points of one time.
  struct Point {
    double time, value;
  };

  bool constant() const { return !delay_->varies || delay_->longest == kNone || delay_->longest == delay_->delay; }
  void note_kink();
  double interpolate(std::size_t after, double time) const;

  const Delay* delay_;
  std::deque<Point> points_;
  std::deque<double> jumps_;  ///< The times of the jumps that have not yet come out.
  std::deque<double> kinks_;
  double last_jump_ = -HUGE_VAL;
};

}  // namespace sheave::runtime
