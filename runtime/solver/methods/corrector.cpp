#include "runtime/solver/methods/corrector.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/algebra/lanes.h"

namespace sheave::runtime {
namespace {

constexpr int kMostIterations = 4;
constexpr int kOldestJacobian = 50;
constexpr double kUnknownRate = 0.95, kDivergentRate = 0.9, kSlowRate = 0.2, kLeastRate = 0.005;
/// The second correction has undone the first if it leaves no more than this share.
constexpr double kUndone = 0.01;
/// A rate that is not measured again is trusted less at each step.
constexpr double kDoubt = 1.5;
/// The factors serve while cj is within this share of their own.
constexpr double kMostMismatch = 0.2;
/// A correction this far below the tolerance is rounding error, from which no rate can be had.
constexpr double kNegligible = 1e-6;

}  // namespace

Corrector::Corrector(System& system, const Scaling& scaling, double strictness)
    : system_(system),
      scaling_(scaling),
      strictness_(strictness),
      check_(system),
      trial_(system.size()),
      work_(system.size()),
      derivatives_(system.size()),
      residual_(system.size()) {}

bool Corrector::solve(const Problem& problem, std::span<double> correction) {
  rate_ = std::min(rate_ * kDoubt, kUnknownRate);
  if (++age_ > kOldestJacobian) stale_ = true;
  for (;;) {
    const bool fresh = stale_;
    system_.retreat();
    const Verdict verdict = iterate(problem, correction);
    if (verdict == Verdict::Converged) return true;
    rate_ = fresh_rate_ = kUnknownRate;
    if (verdict == Verdict::Jumps) return false;
    stale_ = true;
    if (fresh || verdict == Verdict::BadPrediction) return false;
  }
}

double Corrector::solve_shifted(std::span<double> values) {
  if (factored_cj_ != 0) matrix_->solve_aside(values);
  return factored_cj_;
}

/// Leaves the residual, negated, in `work_`.
bool Corrector::evaluate(const Problem& problem, std::span<const double> states, std::span<const double> correction) {
  const double* derivatives = system_.evaluate(problem.time, states);
  if (derivatives == nullptr) return false;
  const double cj = problem.cj;
  const double* slopes = problem.slopes.data();
  double* work = work_.data();
  in_lanes(correction.size(), [=](std::size_t i) { work[i] = derivatives[i] - slopes[i] - cj * correction[i]; });
  return true;
}

bool Corrector::refresh() {
  const std::optional<MatrixView> jacobian = system_.jacobian();
  if (!jacobian) return false;
  if (!matrix_) matrix_.emplace(*jacobian->pattern, work_.size(), ShiftedMatrix::Shift::Real);
  jacobian_ = jacobian->values;
  stale_ = false;
  age_ = 0;
  factored_cj_ = 0;
  rate_ = fresh_rate_ = std::min(fresh_rate_ * kDoubt, kUnknownRate);
  return true;
}

/// The last correction, which was `gain` times `work_`, has been added to `correction` and `trial_`.
bool Corrector::is_truly_stiff(const Problem& problem, const StiffnessCheck::Iterate& iterate,
                               std::span<const double> correction, double gain) {
  for (std::size_t i = 0; i < trial_.size(); ++i) {
    const double before = correction[i] - gain * work_[i];
    trial_[i] = problem.states[i] + before;
    derivatives_[i] = residual_[i] + problem.slopes[i] + problem.cj * before;
  }
  return check_.passes(iterate, trial_, derivatives_, *matrix_);
}

Corrector::Verdict Corrector::iterate(const Problem& problem, std::span<double> correction) {
  std::ranges::fill(correction, 0.0);
  if (!evaluate(problem, problem.states, correction) || (stale_ && !refresh())) return Verdict::BadPrediction;
  const auto mismatch = [&] { return std::abs(problem.cj - factored_cj_) / (problem.cj + factored_cj_); };
  if (mismatch() > kMostMismatch) {
    factored_cj_ = matrix_->factor(jacobian_, problem.cj) ? problem.cj : 0;
    if (factored_cj_ == 0) return Verdict::Diverged;
  }
  // Halfway between what is right for stiff components and for the others.
  const double gain = 2 * factored_cj_ / (problem.cj + factored_cj_);
  double rate = std::max(rate_, mismatch()), last_size = 0;
  bool was_small = false, was_free = false;
  for (int iteration = 0;; ++iteration) {
    residual_ = work_;
    matrix_->solve(work_);
    const double *step = work_.data(), *predicted = problem.states.data();
    double* trial = trial_.data();
    in_lanes(correction.size(), [=](std::size_t i) {
      correction[i] += gain * step[i];
      trial[i] = predicted[i] + correction[i];
    });
    // The second correction may reach states that the first left at rest, as along a chain of nonlinear parts.
    const bool reweighs = problem.step <= scaling_.instant();
    if (iteration == 0 || reweighs) scaling_.weigh(trial_, problem.step, strictness_, problem.weights);
    if (reweighs) {
      // By its own weights, an iteration that runs away would seem to slow down.
      if (iteration > 0) last_size = gain * weighted_norm(last_step_, problem.weights);
      last_step_ = work_;
    }
    const double size = gain * weighted_norm(work_, problem.weights);
    const double negligible = kNegligible * problem.tolerance;
    if (iteration > 0) {
      rate = std::max(size, negligible) / last_size;
      rate_ = std::max(rate - mismatch(), kLeastRate);
      if (age_ == 0) fresh_rate_ = rate_;
    }
    // This has not converged, but IDA's error test will refuse it, and find a better step from it than from a failure.
    if (iteration == 0 && size > problem.hopeless && rate < kSlowRate) return Verdict::Converged;
    const StiffnessCheck::Iterate iterate{problem.time, problem.cj, residual_, work_, problem.weights};
    const bool is_stiff = StiffnessCheck::is_needed(iterate), is_free = size <= problem.tolerance && !is_stiff;
    const bool is_done = size <= (was_small ? problem.tolerance : negligible);
    const bool small = is_done || size * rate <= problem.tolerance * (1 - rate);
    if (small && !is_done && iteration > 0 && rate_ > kSlowRate) stale_ = true;
    if (small && !is_stiff) return Verdict::Converged;
    // After the first correction a second costs no more than the check, and may leave nothing to be checked.
    if (small && (is_done || iteration > 0)) {
      return is_truly_stiff(problem, iterate, correction, gain) ? Verdict::Converged : Verdict::Diverged;
    }
    if (iteration == 1 && rate > kDivergentRate) {
      // Across a jump in the derivatives the equations may have no solution, and the iterates go to and fro. No new
      // Jacobian helps. If both are within the tolerance, the first gets past the jump.
      if (!is_free || !was_free)
        return weighted_norm(correction, problem.weights) < kUndone * size ? Verdict::Jumps : Verdict::Diverged;
      for (std::size_t i = 0; i < correction.size(); ++i) correction[i] -= gain * step[i];
      return Verdict::Converged;
    }
    if (!std::isfinite(size) || (iteration > 0 && rate > kDivergentRate)) return Verdict::Diverged;
    if (iteration + 1 == kMostIterations || !evaluate(problem, trial_, correction)) return Verdict::Diverged;
    was_small = small;
    was_free = is_free;
    last_size = size;
  }
}

}  // namespace sheave::runtime
