#include "runtime/solver/forecast.h"

#include <algorithm>
#include <cmath>

namespace sheave::runtime {

/// Newton's method need not converge. A state whose move has settled is trusted more than one whose move has not.
std::span<const double> Forecast::sizes(double time, double length, std::span<const double> states,
                                        MatrixView jacobian) {
  constexpr int kMostIterations = 4;
  constexpr double kSettled = 0.3, kSettledShare = 0.1, kUnsettledShare = 1e-4;
  const std::size_t size = states.size();
  if (!matrix_) matrix_.emplace(*jacobian.pattern, size, ShiftedMatrix::Shift::Real);
  sizes_.assign(size, 0);
  std::vector<double> moves(size), trial(states.begin(), states.end()), change(size);
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const double* slopes = system_.evaluate(time + length, trial);
    if (slopes == nullptr) break;
    // A Jacobian that is too stiff would make any move look settled, so the old one serves only if no move is in doubt.
    bool renews = false;
    for (std::size_t i = 0; i < size; ++i) {
      change[i] = slopes[i] - moves[i] / length;
      renews |= iteration > 0 && length * std::abs(change[i]) > kSettled * std::abs(moves[i]);
    }
    if (renews) {
      const std::optional<MatrixView> newer = system_.jacobian();
      if (!newer) break;
      jacobian = *newer;
    }
    if ((iteration == 0 || renews) && !matrix_->factor(jacobian.values, 1 / length)) break;
    matrix_->solve(change);
    bool all_settled = true;
    for (std::size_t i = 0; i < size; ++i) {
      const double move = std::abs(moves[i] + change[i]);
      const bool settled = std::abs(change[i]) <= kSettled * move;
      const double doubtful = sizes_[i] > 0 ? std::min(sizes_[i], kUnsettledShare * move) : kUnsettledShare * move;
      sizes_[i] = settled ? kSettledShare * move : doubtful;
      all_settled &= settled;
      trial[i] = states[i] + (moves[i] += change[i]);
    }
    if (all_settled) break;
  }
  system_.retreat();
  return sizes_;
}

}  // namespace sheave::runtime
