// Damped Newton iteration with the natural monotonicity test: a step is good if it shrinks the next correction.
// No test has a size of its own. Each compares an unknown with itself, or a residual with its equation's terms.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/engine/nonlinear_system.h"

namespace sheave::runtime {

class Newton {
 public:
  virtual ~Newton() = default;

  struct Options {
    bool warm = false;     ///< The guess comes from a solution a moment ago, so the old factors may serve.
    bool bounded = false;  ///< Unknowns that are within their min and max stay so.
    bool brief = false;    ///< Far fewer iterations are allowed.
  };
  /// Improves `x`. If it returns true, `x` is a root, and the point that was last evaluated.
  virtual bool iterate(std::vector<double>& x, Options options) = 0;

  /// Of a root just found: makes the unknowns that are rounding noise exactly zero, if no residual suffers by that.
  virtual void round_to_zero(std::vector<double>& x) = 0;
  /// Notes the sizes of a root that has been accepted.
  virtual void remember(std::span<const double> x) = 0;
  /// The unknown's nominal value, or else its greatest size in those roots; 0 if neither is known.
  virtual double typical(std::size_t i) const = 0;
  /// The size at which the unknown would be as large as all the terms of one of its equations, when last linearised.
  virtual double reach(std::size_t i) const = 0;

  /// The factors are out of date in a way that slow convergence might not reveal.
  virtual void forget_jacobian() = 0;
};

/// `system` must outlive it.
std::unique_ptr<Newton> make_newton(NonlinearSystem& system);

}  // namespace sheave::runtime
