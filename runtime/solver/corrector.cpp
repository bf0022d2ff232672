#include "runtime/solver/corrector.h"

#include <algorithm>
#include <cmath>

#include "runtime/solver/vector.h"

namespace sheave::runtime {
namespace {

constexpr int kMostIterations = 4;
constexpr int kOldestJacobian = 50;
constexpr double kUnknownRate = 0.95, kDivergentRate = 0.9, kSlowRate = 0.2, kLeastRate = 0.005;
/// A rate that is not measured again is trusted less at each step.
constexpr double kDoubt = 1.5;
/// The factors serve while cj is within this share of their own.
constexpr double kMostMismatch = 0.2;
/// A correction this far below the tolerance is rounding error, from which no rate can be had.
constexpr double kNegligible = 1e-6;
/// A residual that could move the states by less than this in one step, in the weighted norm, is harmless.
constexpr double kHarmless = 3;

}  // namespace

Corrector::Corrector(Instance& instance, SolverCounts& counts)
    : instance_(instance),
      counts_(counts),
      work_(instance.description().states),
      residual_(work_),
      harmless_(kHarmless * std::sqrt(static_cast<double>(work_.size()))) {}

bool Corrector::solve(const Problem& problem, std::span<double> correction) {
  const bool retry = problem.time <= std::exchange(last_time_, problem.time);
  rate_ = retry ? kUnknownRate : std::min(rate_ * kDoubt, kUnknownRate);
  if (++age_ > kOldestJacobian) stale_ = true;
  for (;;) {
    const bool fresh = stale_;
    const Verdict verdict = iterate(problem, correction);
    at_solution = verdict == Verdict::Confirmed;
    if (verdict == Verdict::Converged || at_solution) return true;
    stale_ = true;
    if (fresh || verdict == Verdict::BadPrediction) return false;
  }
}

double Corrector::error_from(std::span<const double> defect, std::span<const double> weights) {
  if (factored_cj_ == 0) return 0;
  std::fill(std::ranges::copy(defect, work_.begin()).out, work_.end(), 0.0);
  lu_->solve(work_.data());
  return weighted_norm({work_.data(), defect.size()}, weights);
}

/// Leaves the residual, negated, in `work_`. That of the Jacobian's border is zero.
bool Corrector::evaluate(const Problem& problem, std::span<const double> correction) {
  const std::size_t size = correction.size();
  const double cj = problem.cj;
  const double *states = problem.states.data(), *slopes = problem.slopes.data();
  double* work = work_.data();
#pragma omp simd
  for (std::size_t i = 0; i < size; ++i) work[i] = states[i] + correction[i];
  instance_.set_time(problem.time);
  instance_.set_states({work, size});
  ++counts_.residual_evaluations;
  if (!instance_.try_compute(Instance::Stage::Derivatives)) {
    fault = instance_.machine().failure();
    return false;
  }
  const double* derivatives = instance_.derivatives().data();
#pragma omp simd
  for (std::size_t i = 0; i < size; ++i) work[i] = derivatives[i] - slopes[i] - cj * correction[i];
  std::fill(work + size, work + work_.size(), 0.0);
  return true;
}

bool Corrector::refresh() {
  ++counts_.jacobian_evaluations;
  jacobian_ = instance_.state_jacobian();
  if (jacobian_ == nullptr) {
    fault = instance_.machine().failure();
    return false;
  }
  if (!lu_) {
    const Pattern& pattern = jacobian_->pattern();
    lu_ = make_lu(pattern, Pivoting::Sparsity);
    matrix_.resize(pattern.columns.size());
    work_.resize(pattern.rows());
    for (std::uint32_t row = 0; row < instance_.description().states; ++row) {
      const auto place = std::find(pattern.columns.begin() + pattern.starts[row], pattern.columns.end(), row);
      diagonal_.push_back(static_cast<std::uint32_t>(place - pattern.columns.begin()));
    }
  }
  stale_ = false;
  renewed_ = true;
  age_ = 0;
  factored_cj_ = 0;
  rate_ = kUnknownRate;
  return true;
}

bool Corrector::factor(double cj) {
  std::transform(jacobian_->values().begin(), jacobian_->values().end(), matrix_.begin(), std::negate<>());
  for (const std::uint32_t place : diagonal_) matrix_[place] += cj;
  factored_cj_ = lu_->factor(matrix_) > 0 ? cj : 0;
  return factored_cj_ != 0;
}

/// Whether a residual that matters got a far smaller correction than it would without the Jacobian.
bool Corrector::relies_on_stiffness(const Problem& problem) const {
  const double per_cj = 1 / problem.cj;
  for (std::size_t i = 0; i < residual_.size(); ++i) {
    if ((std::abs(residual_[i]) * per_cj - 2 * std::abs(work_[i])) * problem.weights[i] > harmless_) return true;
  }
  return false;
}

/// Compares each state's new residual with the last, of which a right Jacobian leaves the share 1 - `gain`.
Corrector::Response Corrector::response(const Problem& problem, double gain) const {
  constexpr double kLeastChange = 0.3, kMostSurprise = 0.1;
  const double harmless = harmless_ * problem.cj;
  Response found = Response::Expected;
  for (std::size_t i = 0; i < residual_.size(); ++i) {
    const double before = residual_[i], after = work_[i], surprise = std::abs(after - (1 - gain) * before);
    if (surprise * problem.weights[i] <= harmless || surprise <= kMostSurprise * std::abs(before)) continue;
    if (std::abs(after - before) < kLeastChange * std::abs(before)) return Response::None;
    found = Response::Other;
  }
  return found;
}

/// A Jacobian that is stiffer than the model, as after friction has broken away, makes every correction tiny. That
/// looks like convergence, and passes the error test too, so such a correction counts only if the residual responds.
Corrector::Verdict Corrector::iterate(const Problem& problem, std::span<double> correction) {
  std::fill(correction.begin(), correction.end(), 0.0);
  if (!evaluate(problem, correction) || (stale_ && !refresh())) return Verdict::BadPrediction;
  const auto mismatch = [&] { return std::abs(problem.cj - factored_cj_) / (problem.cj + factored_cj_); };
  if (mismatch() > kMostMismatch && !factor(problem.cj)) return Verdict::Diverged;
  // Halfway between what is right for stiff components and for the others.
  const double gain = 2 * factored_cj_ / (problem.cj + factored_cj_);
  double rate = std::max(rate_, mismatch()), last_size = 0;
  bool stalled = false;
  for (int iteration = 0;; ++iteration) {
    std::copy_n(work_.begin(), residual_.size(), residual_.begin());
    lu_->solve(work_.data());
    const double* step = work_.data();
#pragma omp simd
    for (std::size_t i = 0; i < correction.size(); ++i) correction[i] += gain * step[i];
    const double size = gain * weighted_norm({step, correction.size()}, problem.weights);
    if (size <= kNegligible * problem.tolerance) return Verdict::Converged;
    if (iteration > 0) {
      rate = size / last_size;
      rate_ = std::max(rate - mismatch(), kLeastRate);
    }
    if (!std::isfinite(size) || (iteration > 0 && rate > kDivergentRate)) return Verdict::Diverged;
    const bool small = size * rate <= problem.tolerance * (1 - rate), last = iteration + 1 == kMostIterations;
    if (small && iteration > 0 && rate_ > kSlowRate) stale_ = true;
    if (small && !relies_on_stiffness(problem)) return Verdict::Converged;
    if ((last && !small) || !evaluate(problem, correction)) return Verdict::Diverged;
    if (small) {
      const Response found = response(problem, gain);
      if (found == Response::None && (std::exchange(stalled, true) || last)) return Verdict::Diverged;
      if (found == Response::Expected || last) return Verdict::Confirmed;
    }
    last_size = size;
  }
}

}  // namespace sheave::runtime
