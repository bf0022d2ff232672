// Moves an instance through time: integrates, finds events and handles them. docs/mathematics.md says how.
#pragma once

#include <cstdint>
#include <memory>

#include "runtime/engine/instance.h"

namespace sheave::runtime {

class ChatterGuard;
class CrossingSearch;
class Integrator;

/// Each call may throw a Failure, which ends `advance`.
class Observer {
 public:
  /// Every variable is current in both.
  virtual void before_event() = 0;
  virtual void after_event() = 0;
  /// Before each step of the integrator.
  virtual void stepping() = 0;

 protected:
  ~Observer() = default;
};

struct SolverCounts {
  std::uint64_t steps = 0, events = 0, residual_evaluations = 0, jacobian_evaluations = 0;
};

class Simulation {
 public:
  /// `instance` has begun. It and `observer`, which may be null, must outlive this.
  Simulation(Instance& instance, Observer* observer);
  ~Simulation();

  /// Leaves the instance at `time`, after any event there; or sooner, if the model terminates. Its states are set, and
  /// Instance::compute gives the rest. The integrator looks no further than `horizon`, which is not before `time`.
  /// Returns true if it ended with an event. Throws a Failure.
  bool advance(double time, double horizon);
  /// Handles an event now. To be called after setting inputs, with the instance no further than the last horizon.
  void handle_event();
  /// To be called after Instance::restore or Instance::set_states.
  void restart();

  const SolverCounts& counts() const { return counts_; }

 private:
  void move_on(double target, double horizon);
  void go_back();
  bool leap(const Message& cause, double limit);
  void event(bool at_end_of_step);

  Instance& instance_;
  Observer* observer_;
  SolverCounts counts_;
  std::unique_ptr<Integrator> integrator_;
  std::unique_ptr<CrossingSearch> search_;
  std::unique_ptr<ChatterGuard> guard_;
  std::vector<double> old_derivatives_;
  double now_ = 0;  ///< All before it is final.
  double last_event_ = -kNever;
  double overlooked_ = -kNever;  ///< The last time at which a step had missed something; the next ones end there.
  bool checks_steps_, has_leapt_ = false;
};

}  // namespace sheave::runtime
