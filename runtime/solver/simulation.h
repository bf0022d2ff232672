// Moves an engine through time: integrates, finds events and handles them. docs/methods.md says how.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/solver/counts.h"
#include "runtime/solver/model_system.h"

namespace sheave::runtime {

/// A stretch of the solution.
class Path {
 public:
  /// Gives the engine this time and its states.
  virtual void place(double time) = 0;

 protected:
  ~Path() = default;
};

/// Each call may throw a Failure, which ends `advance`.
class Observer {
 public:
  /// Every variable is current in both.
  virtual void before_event() = 0;
  virtual void after_event() = 0;
  /// Before each stride along the solution.
  virtual void stepping() = 0;
  /// The solution is final between these times, and has no event there. Returns true if it has used `path`.
  virtual bool passed(double /*from*/, double /*to*/, Path& /*path*/) { return false; }
  /// A fixed step has ended, with its events.
  virtual void stepped(double /*time*/) {}

 protected:
  ~Observer() = default;
};

/// Integrates equations of its own along the solution. Each call may throw a Failure, and may move the engine.
class Companion {
 public:
  /// The integrator's last step.
  struct Stretch {
    Path& path;
    std::span<const double> sizes;  ///< What the tolerance is a share of, for each state.
  };

  /// It must get as far as `time`. It may go on to `limit`, before which there is no event and no corner.
  virtual void follow(double time, double limit, const Stretch& stretch) = 0;
  /// It must get to `to`. A corner lies between that and `from`, which is just before it.
  virtual void pass_corner(double from, double to, const Stretch& stretch) = 0;

 protected:
  ~Companion() = default;
};

class Solver {
 public:
  virtual ~Solver() = default;

  /// Leaves the engine at `time`, after any event there; or sooner, if the model terminates. Its states are set, and
  /// Engine::compute gives the rest. The integrator looks no further than `horizon`, which is not before `time`; the
  /// solution depends on that, and not on the times that are asked for. Returns true if it ended with an event, whose
  /// time may differ from `time` by rounding. Throws a Failure.
  virtual bool advance(double time, double horizon) = 0;
  /// Handles an event now. To be called after setting inputs, with the engine no further than the last horizon.
  virtual void handle_event() = 0;
  virtual const SolverCounts& counts() const = 0;
};

/// With fixed steps if the engine's experiment has one. The arguments are those of Simulation.
std::unique_ptr<Solver> make_solver(Engine& engine, Observer* observer);

/// With steps that the tolerance sets.
class Simulation final : public Solver, private Path {
 public:
  /// `engine` has begun. It and `observer`, which may be null, must outlive this.
  Simulation(Engine& engine, Observer* observer);
  ~Simulation() override;

  bool advance(double time, double horizon) override;
  void handle_event() override;
  /// To be called after Engine::restore or Engine::set_states.
  void restart();

  /// Before the first `advance`. It must outlive this.
  void take_along(Companion& companion) { companion_ = &companion; }

  const SolverCounts& counts() const override { return counts_; }

 private:
  struct Parts;

  /// A point that the solution is known to reach without an event, though what happens there has not yet been done.
  struct Stop {
    enum class Kind : std::uint8_t { Plain, Corner, StateEvent, TimeEvent };

    double time;
    Kind kind;
    bool is_placed;            ///< The engine is still there.
    bool is_singular = false;  ///< A corner or a pole lies just before it.
  };

  void place(double time) override;
  void lead_companion(double time);
  bool has_reached(double time, double horizon) const;
  void look_ahead(double horizon);
  bool show(double time);
  void commit();
  void go_back(double time);
  void cope_with_fault(const ModelSystem::Fault& fault, double limit);
  bool avoid_faults(double limit);
  std::vector<double> leap_to(double time);
  bool bridges_gap(double leap);
  bool force_relations(const ModelSystem::Fault& fault);
  void guard_outputs(double time);
  /// It is `on_path` unless the states or the inputs have been set.
  void event(bool on_path);
  void restart_integrator();

  Engine& engine_;
  Observer* observer_;
  Companion* companion_ = nullptr;
  SolverCounts counts_;
  std::unique_ptr<Parts> parts_;
  std::optional<Stop> next_;
  double now_ = 0;    ///< All before it is final.
  double shown_ = 0;  ///< The last time that `advance` was asked for.
  double last_event_ = -kNever;
  double overlooked_ = -kNever;   ///< The last time at which a step had missed something; the next ones end there.
  double forced_ = -kNever;       ///< The last time at which relations were switched to avoid a fault.
  int faulty_steps_ = 0;          ///< That had a fault in a trial, since `avoid_faults` last looked.
  double faulty_time_ = -kNever;  ///< When that was.
  bool has_leapt_ = false;
  std::vector<double> work_;
};

}  // namespace sheave::runtime
