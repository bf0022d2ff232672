// Moves a system's states through time, one step at a time, by whichever method suits it. It knows nothing of events.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "runtime/solver/backoff.h"
#include "runtime/solver/counts.h"
#include "runtime/solver/forecast.h"
#include "runtime/solver/headway.h"
#include "runtime/solver/method_choice.h"
#include "runtime/solver/settling.h"
#include "runtime/solver/stepper.h"

namespace sheave::runtime {

class Integrator {
 public:
  /// Why no step could be taken.
  struct Defeat {
    std::string cause;
    std::size_t state;  ///< The one most to blame.
    bool is_final;      ///< The steps succeed, so no fault of the model's is the reason.
  };

  /// `system` and `counts` must outlive it. There may be no states.
  Integrator(System& system, std::span<const Scaling::State> states, const Experiment& experiment,
             SolverCounts& counts);
  ~Integrator();

  /// Before the first step: an evaluation costs far more than a stepper's own work for it.
  void expect_costly_evaluations() { is_costly_ = true; }
  /// Starts from here, and remembers only how large the states have been. `slopes` are their derivatives.
  void restart(double time, std::span<const double> states, std::span<const double> slopes);
  /// Within the last step the equations have changed, but no state and no derivative has.
  void carry_on() { has_changed_ = started_; }
  /// An event at `time` has changed no state, and has taken the derivatives from `before` to `after`. Returns true, and
  /// carries on, if the rest of the last step holds all the same. Otherwise it must be restarted. It may evaluate.
  bool passes_event(double time, std::span<const double> before, std::span<const double> after);
  /// Takes a step of at most `longest` that ends no later than `limit`, which is after `time`. After a defeat it is at
  /// the last point that it reached. A method with short steps may take a few more, as long as they should end by
  /// `enough`; the calls below treat them as one.
  std::optional<Defeat> step(double limit, double longest, double enough = -kNever);

  /// Takes the step that holds `passed` again, with steps that end no later than `limit`, until one ends after
  /// `passed`. If it returns false, it must be restarted.
  bool retake(double passed, double limit);

  /// The end of the last step.
  double time() const { return time_; }
  /// The states at a time within the last step. They last until the next call, which may evaluate the system.
  std::span<const double> states_at(double time);
  /// Whether some state may settle far sooner than a step ends.
  bool is_stiff() const;
  /// How to correct such states at `time`, from the true derivatives there; or nothing, if it is of no account.
  /// That is also so if no derivative errs by more than `least_share` of its greatest value so far.
  std::optional<Settling> settle(double time, std::span<const double> slopes, double least_share);
  /// Until the next restart, `states_at` gives these for this time, and `settle` leaves them.
  void pin(double time, std::vector<double> states);
  /// Whether the last step has leapt over something. `slopes` are the true derivatives at `time`, which is inside the
  /// step, and stand for the stretch from `since`. The calls for one step add up.
  bool has_overlooked(double since, double time, bool is_corner, std::span<const double> slopes);
  /// The error that each state may well have from the last step. They last until the next call.
  std::span<const double> likely_errors();

  const Scaling& scaling() const { return scaling_; }

 private:
  class LocalSystem;

  /// The state whose error was the greatest share of what it may have, when that was last looked at.
  struct Worst {
    std::size_t state = 0;
    double error = 0;
    bool jitters = false;  ///< It hardly moved further than it erred, unlike a smooth one.
    bool rings = false, grows = false;
    bool vibrates = false;  ///< It rings at about the fastest rate of the system, by more than its rounding.
  };

  Stepper& stepper();
  void start(double limit);
  double first_step(double limit);
  std::optional<MatrixView> renew_couplings();
  void forecast(double limit);
  bool advance(double limit, double longest);
  bool take_step(double limit, double longest);
  void run_on(double limit, double longest, double enough);
  std::pair<double, double> step_at(double time) const;
  void review(double length, double longest, std::uint64_t attempts);
  std::size_t worst_state(double length);
  void look_at_worst_state();
  bool measure_noise(bool blames_worst);
  std::span<const double> allowed_errors();
  void add_rounding_nearby(std::vector<double>& noise);
  bool exceeds(double tolerances, double length);
  bool recover();

  Experiment experiment_;
  SolverCounts& counts_;
  std::unique_ptr<LocalSystem> system_;
  Scaling scaling_;
  Forecast forecast_;
  Headway headway_;
  std::array<std::unique_ptr<Stepper>, kMethodNames.size()> steppers_;  ///< Each is made when it is first used.
  std::optional<MethodChoice> choice_;                                  ///< Unless the user has chosen.
  Method method_, next_method_;
  std::optional<std::string> verdict_;  ///< Of `headway_`.

  bool is_costly_ = false;
  double time_ = 0;
  double pinned_time_ = -kNever;
  double passed_event_ = -kNever;  ///< No step is taken again from before it, lest the event come twice.
  double length_ = 0;              ///< Of the last step.
  double usual_step_;              ///< The length that was to be tried when the last restart came.
  bool started_ = false;           ///< The stepper has the present states; if not, `scaling_` and `slopes_` alone do.
  bool has_changed_ = false;       ///< After `carry_on`. The next step puts the stepper's past on trial.
  bool restarted_ = false;         ///< No step has been taken since `restart`.
  bool has_failed_ = false;        ///< The stepper must be restarted, once its last steps have been used.
  std::vector<double> ends_;       ///< Of the steps of the last call, in the stepper's time; and first their start.
  std::uint64_t uncoupled_steps_ = 0, unmeasured_steps_ = 0;
  Backoff noise_backoff_, jitter_backoff_, forecast_backoff_;
  Worst worst_;
  std::map<std::size_t, double> stairs_;  ///< The states whose derivatives move in stairs, and about how high.
  int setbacks_ = 0;                      ///< In a row, near `setback_time_`.
  double setback_time_ = -kNever;
  std::vector<double> slopes_, defect_, weights_, work_, pinned_;
};

}  // namespace sheave::runtime
