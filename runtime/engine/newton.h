// Damped Newton iteration with the natural monotonicity test: a step is good if it shrinks the next correction.
// No test has a size of its own. Each compares an unknown with itself, or a residual with its equation's terms.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/nonlinear_system.h"

namespace sheave::runtime {

class Newton {
 public:
  /// `system` must outlive it.
  explicit Newton(NonlinearSystem& system);

  struct Options {
    bool warm = false;     ///< The guess comes from a solution a moment ago, so the old factors may serve.
    bool bounded = false;  ///< Unknowns that are within their min and max stay so.
    bool brief = false;    ///< Far fewer iterations are allowed.
  };
  /// Improves `x`. If it returns true, `x` is a root, and the point that was last evaluated.
  bool iterate(std::vector<double>& x, Options options);

  /// Of a root just found: makes the unknowns that are rounding noise exactly zero, if no residual suffers by that.
  void round_to_zero(std::vector<double>& x);
  /// Notes the sizes of a root that has been accepted.
  void remember(std::span<const double> x);
  /// The unknown's nominal value, or else its greatest size in those roots; 0 if neither is known.
  double typical(std::size_t i) const { return attributes_[i].nominal > 0 ? attributes_[i].nominal : peaks_[i]; }
  /// The size at which the unknown would be as large as all the terms of one of its equations, when last linearised.
  double reach(std::size_t i) const { return reaches_[i]; }

  /// The factors are out of date in a way that slow convergence might not reveal.
  void forget_jacobian() { uses_left_ = 0; }

 private:
  /// A point along the correction.
  struct Trial {
    double damping = 0;
    double ratio = 1;    ///< The error there over the error here; infinite where the equations are not defined.
    bool onward = true;  ///< The next correction does not point back.
  };
  enum class Progress : std::uint8_t {
    None,
    Slight,   ///< The error has hardly fallen.
    Slow,     ///< The Jacobian should be renewed.
    Fast,     ///< It need not be.
    Settled,  ///< The next correction is within the tolerance too.
    Noise,    ///< None is possible, since this is a root as far as rounding lets one tell.
  };

  enum class Ending : std::uint8_t {
    Failed,
    Converged,
    Rounding,  ///< Some residuals are no smaller than their rounding errors allow.
    Noise,     ///< As Progress::Noise. Other points have been evaluated since.
  };

  Ending converge(std::vector<double>& x, Options options);
  bool refresh();
  double size(std::size_t i, double value) const;
  double usual_size(std::size_t i, double value) const;
  bool is_within(double share, std::span<const double> step, std::span<const double> x) const;
  bool is_rounding(std::size_t row, double residual) const;
  void solve(const std::vector<double>& residuals, std::vector<double>& step, bool denoised);
  bool weigh_step(std::span<const double> x);
  bool has_small_residuals(bool or_rounding);
  void refine(std::vector<double>& x);
  bool is_inflated(std::span<const double> x);
  bool stands_out(std::span<const double> x);
  bool try_zero(std::vector<double>& x);
  bool is_lost_in_rounding(std::span<const double> x);

  void move(std::span<const double> x, double damping, bool bounded);
  double correction_ratio() const;
  double residual_ratio();
  Trial try_step(std::span<const double> x, double damping, bool denoised = true);
  Trial search_line(std::span<const double> x, Trial trial);
  Trial stretch(std::span<const double> x, Trial trial);
  Progress advance(std::vector<double>& x, bool creeping);

  double response(std::span<const double> x, double damping);
  bool is_consistent();
  bool is_noise(std::span<const double> x);

  NonlinearSystem& system_;
  std::span<const Attributes> attributes_;
  std::vector<double> residuals_, step_;                      ///< At the iterate, which moves to x - step.
  std::vector<double> trial_, trial_residuals_, trial_step_;  ///< The same at a trial point.
  std::vector<double> weights_;                               ///< Of the norm in which corrections are compared.
  std::vector<double> terms_, magnitudes_, reaches_, peaks_;
  std::vector<double> first_magnitudes_;          ///< At the first guess that had any.
  std::vector<double> shift_, predicted_, seen_;  ///< Of `stands_out`.
  double tried_ = 0;                              ///< The damping of the trial point.
  int uses_left_ = 0;                             ///< Of the factors, by later calls.
  bool fresh_ = false;                            ///< The Jacobian is that of the iterate.
  bool bounded_ = false;
};

}  // namespace sheave::runtime
