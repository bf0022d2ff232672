// A method of integration, one step at a time. Its time starts from zero at each restart, so that a transient after an
// event can be resolved however late the event is.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "runtime/engine/experiment.h"
#include "runtime/solver/scaling.h"
#include "runtime/solver/system.h"

namespace sheave::runtime {

class Stepper {
 public:
  /// What the control must know of a method.
  struct Traits {
    /// The share of the tolerance that its estimate of a step's error may take.
    double strictness;
    /// The power of the step with which that estimate grows, at the first step.
    int first_order;
    /// The work of one attempt at a step, in evaluations of the derivatives.
    double work;
    /// It uses no Jacobian, and is stable only for steps of a few time constants.
    bool is_explicit = false;
    /// How many of its last steps it can interpolate in, also after a step has failed.
    int kept_steps = 1;
  };

  virtual ~Stepper() = default;
  virtual Traits traits() const = 0;

  /// Forgets the past. `slopes` are the derivatives at `states`, and `step` is the length to try first.
  virtual void restart(std::span<const double> states, std::span<const double> slopes, double step) = 0;
  /// The equations have changed at the end of the last step, but no state and no derivative has. Returns true if it
  /// will try to keep its past; the next step fails if that does not fit. Otherwise it must be restarted.
  virtual bool carry_on() { return false; }
  /// Takes one step, of at most `longest`, that ends no later than `limit`. False if no length would do; then it must
  /// be restarted.
  virtual bool step(double limit, double longest) = 0;

  // The end of the last step
  virtual double time() const = 0;
  virtual std::span<const double> states() const = 0;
  virtual std::span<const double> slopes() const = 0;
  /// The estimated error of each state in the last attempt.
  virtual std::span<const double> errors() = 0;
  /// The length that it would try next.
  virtual double next_step() const = 0;
  /// An estimate of the system's fastest rate from the last step itself, or zero if the method has none.
  virtual double observed_rate() const { return 0; }
  /// How many attempts it has thrown away, since it was made.
  virtual std::uint64_t rejections() const = 0;

  // Within the steps that are kept. These may evaluate the system.
  virtual void interpolate(double time, std::span<double> states) = 0;
  /// The slopes of the same polynomial.
  virtual void differentiate(double time, std::span<double> slopes) = 0;
  /// Replaces b by the solution x of (s - J)*x = b, and returns s, which is about one over the step. So s*x is what the
  /// system's stiffness would leave of a disturbance b. A method without such a matrix leaves b, and returns zero.
  virtual double solve_shifted(std::span<double> /*values*/) { return 0; }
};

/// Both arguments must outlive the stepper, and the scaling must observe each step that it takes.
std::unique_ptr<Stepper> make_dop853(System& system, const Scaling& scaling);
std::unique_ptr<Stepper> make_radau(System& system, const Scaling& scaling);
std::unique_ptr<Stepper> make_ida(System& system, const Scaling& scaling);

}  // namespace sheave::runtime
