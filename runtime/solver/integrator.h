// The states between events: IDA's variable-order BDF method, one step at a time.
#pragma once

#include <memory>
#include <vector>

#include "runtime/solver/simulation.h"

namespace sheave::runtime {

class Integrator {
 public:
  /// Both must outlive it.
  Integrator(Instance& instance, SolverCounts& counts);
  ~Integrator();

  /// Forgets the past, and starts from the instance's present time and states.
  void reset();
  /// The same, but it remembers how large the states have been.
  void restart();
  /// At the end of the last step the equations have changed, but no state and no derivative has. The past is kept if
  /// the next step shows that it still fits.
  void go_on();
  /// Steps over a short stretch by Euler's method, without a look at the equations.
  void leap(double limit);
  /// Takes a step that ends no later than `limit`, which is after `time`. Throws a Failure if it cannot.
  void step(double limit);
  /// The end of the last step.
  double time() const { return time_; }
  /// Gives the instance a time within the last step, and the states there.
  void place(double time);
  /// Whether the derivatives, where the instance has been placed inside a long step, are far from those that the step
  /// assumed. Then it has leapt over something.
  bool has_overlooked();

 private:
  class Ida;

  double longest_step() const;
  void foresee_sizes(double step);
  double first_step(double limit);
  void start(double limit);
  void take_step(double limit);
  void retry(double limit, const std::string& cause);
  void check_headway();

  [[noreturn]] void give_up(const std::string& cause);

  Instance& instance_;
  SolverCounts& counts_;
  std::unique_ptr<Ida> ida_;  ///< Null if there are no states.
  double time_ = 0;
  /// Until IDA has taken a step, the states are on the line that these give.
  bool started_ = false;
  bool on_probation_ = false;  ///< After `go_on`.
  double start_ = 0;
  std::vector<double> states_, slopes_, work_;
  double checked_time_ = 0;  ///< When the headway was last checked.
  SolverCounts checked_counts_;
};

}  // namespace sheave::runtime
