// All that a method of integration may ask of a model: x' = f(t, x), between two events.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>

#include "runtime/algebra/lu.h"

namespace sheave::runtime {

/// A square sparse matrix that is kept elsewhere.
struct MatrixView {
  const Pattern* pattern = nullptr;
  std::span<const double> values;
};

class System {
 public:
  virtual ~System() = default;

  /// The number of states.
  virtual std::size_t size() const = 0;
  /// The derivatives, which are finite and last until the next call; null where the model has none.
  virtual const double* evaluate(double time, std::span<const double> states) = 0;
  /// The derivatives of f by x where `evaluate` last succeeded; nothing if they cannot be computed.
  ///
  /// The pattern and the place of the values are the same each time, and each state's row has its diagonal. Further
  /// rows and columns are a border: algebraic unknowns with their linearised equations, whose elimination gives the
  /// Jacobian itself.
  virtual std::optional<MatrixView> jacobian() = 0;
  /// Straight after `jacobian` has succeeded: how much rounding may have changed each derivative, if that is known.
  virtual void estimate_rounding(std::span<double> errors) { std::ranges::fill(errors, 0.0); }
  /// The next evaluations start again from the beginning of the step. A system that solves equations by iteration
  /// should forget the guesses that a bad trial has left.
  virtual void retreat() {}
  /// The last evaluation was beside the end of a good step, where the next one begins.
  virtual void hold_guesses() {}
  /// The last evaluation that failed was far from the solution, and says nothing of what lies ahead.
  virtual void forget_fault() {}
};

}  // namespace sheave::runtime
