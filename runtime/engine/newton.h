// Iterations on one nonlinear loop, each from a given guess. docs/mathematics.md states them.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/loop.h"

namespace sheave::runtime {

/// Each method improves `x`. When it returns true, `x` is a solution, and the last point that was evaluated.
class Newton {
 public:
  explicit Newton(LoopSystem& system);

  /// Damped Newton steps. `bounded` keeps the unknowns between their min and max.
  bool iterate(std::vector<double>& x, bool bounded = false);
  /// Levenberg-Marquardt steps, which pass where the Jacobian is singular.
  bool descend(std::vector<double>& x);
  /// For one unknown: looks outwards on both sides for a change of sign.
  bool bracket(std::vector<double>& x);
  /// Follows the solutions of r(x) = (1 - s)*r(guess) from s = 0 to 1.
  bool follow(std::vector<double>& x);

  /// Of a solution: makes the unknowns that are almost zero exactly so, if no residual grows by that.
  void round_to_zero(std::vector<double>& x);

  /// The factors are out of date in a way that slow convergence might not reveal.
  void forget_jacobian() { reusable_ = false; }

 private:
  enum class Progress : std::uint8_t { Converged, Fast, Slow, None };

  bool evaluate(std::span<const double> x, std::vector<double>& residuals);
  bool refresh(std::span<const double> x);
  void weigh(std::span<const double> x);
  /// Sets `step` to the correction for these residuals, and returns its weighted size.
  double correction(const std::vector<double>& residuals, std::vector<double>& step);
  double merit(const std::vector<double>& residuals) const;
  void move(const std::vector<double>& x, double damping, bool bounded);
  Progress advance(std::vector<double>& x, bool fresh, bool bounded);
  bool is_root(const std::vector<double>& x);
  void regularized_step(double damping);
  bool bisect(std::vector<double>& x, double inside, double outside, bool positive);

  LoopSystem& system_;
  std::vector<double> residuals_, step_, trial_, trial_residuals_, next_step_, weights_, row_weights_;
  std::vector<double> offset_;  ///< Taken from the residuals, while following a path.
  double contradiction_ = 0;    ///< Of the last correction, where the Jacobian is singular.
  double step_size_ = 0;
  bool reusable_ = false;
};

}  // namespace sheave::runtime
