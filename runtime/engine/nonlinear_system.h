// A square system r(x) = 0, as the nonlinear solver sees it. A loop of a model is one, and so is a test's formula.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "runtime/algebra/factors.h"

namespace sheave::runtime {

/// What the model says of a variable.
struct Attributes {
  double start = 0;
  double nominal = 0;  ///< Its usual size, or 0 if none is given.
  double min = -HUGE_VAL, max = HUGE_VAL;

  bool contains(double value) const { return value >= min && value <= max; }
  /// Whether `value` is within the bounds, or outside by no more than a solution may be off. `magnitude` is that of
  /// the terms that it was computed from.
  bool admits(double value, double magnitude) const {
    constexpr double kSlack = 1e-6, kRoundingSlack = 1e-13;
    const double beyond = std::fmax(min - value, value - max);
    return beyond <= kSlack * (std::abs(value) + nominal) + kRoundingSlack * magnitude;
  }
};

/// "Here" is the point that `evaluate` last had, and "the slopes" are those of the last `linearize`.
class NonlinearSystem {
 public:
  /// Of each unknown.
  virtual std::span<const Attributes> attributes() const = 0;
  /// False where the equations are not defined, or a residual is not finite.
  virtual bool evaluate(std::span<const double> x, std::span<double> residuals) = 0;
  /// Computes the Jacobian here, and factors it. False if it cannot.
  virtual bool linearize() = 0;
  virtual Factors& factors() = 0;

  /// For each equation, the sum of |slope*value| over the variables in it. A residual is small if it is small beside
  /// this.
  virtual void measure_terms(std::span<double> terms) = 0;
  /// The same, but a variable that the system computes from the unknowns counts with all the terms that it is made of.
  /// So rounding makes a residual uncertain by the machine's epsilon times this.
  virtual void measure_magnitudes(std::span<double> magnitudes) { measure_terms(magnitudes); }

  /// Takes `step` from the unknowns, and moves the variables that are computed from them along their slopes. That
  /// restores the digits of a small difference of large unknowns, which no evaluation can.
  virtual void refine(std::span<const double> /*step*/) {}
  /// Whether the variables that are computed from the unknowns are within their bounds here.
  virtual bool others_within_bounds() { return true; }

 protected:
  ~NonlinearSystem() = default;
};

}  // namespace sheave::runtime
