// Ways to come near a root from a guess at which Newton's method fails. Each leaves the last digits to that method.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "runtime/engine/nonlinear_system.h"

namespace sheave::runtime {

/// Newton steps in which each unknown moves by at most a share of its own size. Where one part of a system sends the
/// others far astray until it is solved itself, as flows at rest do to temperatures, damping all alike gets nowhere.
/// True once a step needs no limit.
bool creep(NonlinearSystem& system, std::vector<double>& x);

/// Levenberg-Marquardt steps, which pass where the Jacobian is singular. `sizes` are the unknowns' usual sizes, none of
/// them zero. False if it could not begin.
bool descend(NonlinearSystem& system, std::vector<double>& x, std::span<const double> sizes);

/// Follows the solutions of r(x) = (1 - s)*r(guess) from s = 0 to 1. False if the path is lost.
bool follow_path(NonlinearSystem& system, std::vector<double>& x);

/// Follows the same solutions both ways from the guess, by steps of one unknown, so that s may turn back. That passes
/// the folds and corners at which the other methods stop. Offers `take` each point at which s passes 1, the nearest
/// first. True once `take` is.
bool follow_curve(NonlinearSystem& system, std::span<const double> guess, std::span<const double> sizes,
                  const std::function<bool(const std::vector<double>&)>& take);

/// For one unknown of about this size. Looks outwards from the guess on both sides, and offers `take` each point at
/// which the residual changes its sign or ceases to be defined, the nearest first. True once `take` is.
bool scan(NonlinearSystem& system, double guess, double size, const std::function<bool(double)>& take);

}  // namespace sheave::runtime
