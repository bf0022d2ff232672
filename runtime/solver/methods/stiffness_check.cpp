#include "runtime/solver/methods/stiffness_check.h"

#include <algorithm>
#include <cmath>

#include "runtime/algebra/lanes.h"
#include "runtime/solver/scaling.h"

namespace sheave::runtime {
namespace {

bool is_held_back(double free_move, double correction, double weight) {
  constexpr double kHarmless = 1;  // Tolerances.
  return (std::abs(free_move) - 2 * std::abs(correction)) * weight > kHarmless;
}

}  // namespace

bool StiffnessCheck::Iterate::is_suspect(std::size_t i) const {
  return is_held_back(residuals[i] * (1 / shift), corrections[i], weights[i]);
}

bool StiffnessCheck::is_needed(const Iterate& iterate) {
  const double *residuals = iterate.residuals.data(), *corrections = iterate.corrections.data();
  const double *weights = iterate.weights.data(), reach = 1 / iterate.shift;
  return run_wide([&] {
    double count = 0;
#pragma omp simd reduction(+ : count)
    for (std::size_t i = 0; i < iterate.weights.size(); ++i)
      count += is_held_back(residuals[i] * reach, corrections[i], weights[i]) ? 1 : 0;
    return count > 0;
  });
}

/// A residual that changes its sign has a root on the way. One that grows much is at the mercy of others' moves.
bool StiffnessCheck::passes(const Iterate& iterate, std::span<const double> states, std::span<const double> derivatives,
                            ShiftedMatrix& matrix) {
  // The move is this many corrections, and at least this share of the tolerance, so that it stands out from noise.
  constexpr double kOvershoot = 3, kLeastMove = 0.1, kMuch = 2.5;
  for (std::size_t i = 0; i < moved_.size(); ++i) moved_[i] = iterate.is_suspect(i) ? iterate.residuals[i] : 0;
  matrix.solve(moved_);
  const double factor = std::max(kOvershoot, kLeastMove / weighted_norm(moved_, iterate.weights));
  for (std::size_t i = 0; i < moved_.size(); ++i) moved_[i] = states[i] + factor * moved_[i];
  const double* found = system_.evaluate(iterate.time, moved_);
  if (found == nullptr) return false;
  for (std::size_t i = 0; i < moved_.size(); ++i) {
    if (!iterate.is_suspect(i)) continue;
    const double change = found[i] - derivatives[i] - iterate.shift * (moved_[i] - states[i]);
    const double left = 1 + change / iterate.residuals[i];
    if (left > 0 && left < kMuch) return false;
  }
  return true;
}

}  // namespace sheave::runtime
