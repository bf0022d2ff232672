#include "runtime/engine/newton.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace sheave::runtime {
namespace {

// Sizes of a correction, relative to each unknown's size plus kSmallPart of its nominal value.
constexpr double kTolerance = 1e-10;
constexpr double kNoise = 1e-6;  // Accepted only if it can be made no smaller.
constexpr double kSmallPart = 1e-2;

constexpr double kFastContraction = 0.02;
constexpr double kLeastDamping = 1e-9;
constexpr int kMostIterations = 150;
/// Up to this size, a new Jacobian costs less than the iterations that it saves.
constexpr std::size_t kSmallLoop = 8;
constexpr std::size_t kLargestDense = 300;

bool all_zero(const std::vector<double>& values) {
  return std::all_of(values.begin(), values.end(), [](double value) { return value == 0; });
}

}  // namespace

Newton::Newton(LoopSystem& system) : system_(system) {
  for (auto* vector : {&residuals_, &step_, &trial_, &trial_residuals_, &next_step_, &weights_, &row_weights_}) {
    vector->resize(system.size());
  }
}

bool Newton::evaluate(std::span<const double> x, std::vector<double>& residuals) {
  if (!system_.evaluate(x, residuals)) return false;
  for (std::size_t i = 0; i < offset_.size(); ++i) residuals[i] -= offset_[i];
  return true;
}

void Newton::weigh(std::span<const double> x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    weights_[i] = 1 / (std::abs(x[i]) + kSmallPart * system_.machine().nominal(system_.loop().unknowns[i].nominal));
  }
}

bool Newton::refresh(std::span<const double> x) {
  reusable_ = system_.linearize();
  if (!reusable_) return false;
  const Pattern& pattern = system_.jacobian().pattern();
  for (std::size_t i = 0; i < x.size(); ++i) {
    double size = 0;
    for (std::uint32_t k = pattern.starts[i]; k < pattern.starts[i + 1]; ++k) {
      size += std::abs(system_.jacobian().values()[k]) / weights_[pattern.columns[k]];
    }
    row_weights_[i] = std::isnormal(size) ? 1 / size : 1;
  }
  return true;
}

double Newton::correction(const std::vector<double>& residuals, std::vector<double>& step) {
  step = residuals;
  contradiction_ = system_.factors().solve(step.data());
  double sum = 0;
  for (std::size_t i = 0; i < step.size(); ++i) sum += step[i] * weights_[i] * step[i] * weights_[i];
  return std::sqrt(sum);
}

double Newton::merit(const std::vector<double>& residuals) const {
  double sum = 0;
  for (std::size_t i = 0; i < residuals.size(); ++i) sum += std::pow(residuals[i] * row_weights_[i], 2);
  return std::sqrt(sum);
}

void Newton::move(const std::vector<double>& x, double damping, bool bounded) {
  for (std::size_t i = 0; i < x.size(); ++i) trial_[i] = x[i] - damping * step_[i];
  if (!bounded) return;
  constexpr double kTowardsBound = 0.9;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const Loop::Unknown& unknown = system_.loop().unknowns[i];
    const double least = system_.machine().value_or(unknown.min, -HUGE_VAL);
    const double greatest = system_.machine().value_or(unknown.max, HUGE_VAL);
    if (trial_[i] < least && x[i] >= least) trial_[i] = x[i] + kTowardsBound * (least - x[i]);
    if (trial_[i] > greatest && x[i] <= greatest) trial_[i] = x[i] + kTowardsBound * (greatest - x[i]);
  }
}

/// One step along `step_`, shortened until the correction or the residuals shrink. A small correction alone does not
/// prove convergence, since a steep or stale Jacobian gives one too: it must also be seen to contract.
Newton::Progress Newton::advance(std::vector<double>& x, bool fresh, bool bounded) {
  constexpr double kDecrease = 1e-4;
  for (double damping = 1; damping > kLeastDamping; damping /= damping > 0.1 ? 2 : 5) {
    move(x, damping, bounded);
    if (evaluate(trial_, trial_residuals_)) {
      const double next_size = correction(trial_residuals_, next_step_), wanted = 1 - kDecrease * damping;
      if (next_size < wanted * step_size_ || (fresh && merit(trial_residuals_) < wanted * merit(residuals_))) {
        x.swap(trial_);
        residuals_.swap(trial_residuals_);
        if (next_size > kFastContraction * step_size_) return Progress::Slow;
        return next_size <= kTolerance && contradiction_ <= kTolerance ? Progress::Converged : Progress::Fast;
      }
    }
    if (!fresh || step_size_ <= kNoise) break;
  }
  return Progress::None;
}

/// Of a point whose correction is small but does not contract. That is rounding noise if the residuals follow their
/// slopes over a longer distance. They do not at a pole, or where sqrt(x) comes closest to a negative number.
bool Newton::is_root(const std::vector<double>& x) {
  constexpr double kRounding = 1e-13, kFurther = 10, kLeastDistance = 1e-8, kLeastChange = 2;
  const auto is_lost = [](double value, double step) { return std::abs(step) <= kRounding * std::abs(value); };
  if (step_size_ == 0 || std::equal(x.begin(), x.end(), step_.begin(), is_lost)) return true;
  const double stretch = std::max(kFurther, kLeastDistance / step_size_);
  const auto follows = [&](double damping) {
    move(x, damping, false);
    if (!evaluate(trial_, trial_residuals_)) return false;
    for (std::size_t i = 0; i < x.size(); ++i) trial_residuals_[i] -= residuals_[i];
    return correction(trial_residuals_, next_step_) >= kLeastChange * step_size_;
  };
  return (follows(stretch) || follows(-stretch)) && evaluate(x, residuals_);
}

bool Newton::iterate(std::vector<double>& x, bool bounded) {
  if (!evaluate(x, residuals_)) return false;
  bool fresh = !reusable_ || x.size() <= kSmallLoop, was_small = false;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    if (all_zero(residuals_)) return true;
    weigh(x);
    if (fresh && !refresh(x)) return false;
    step_size_ = correction(residuals_, step_);
    if (!std::isfinite(step_size_)) return false;
    const bool consistent = contradiction_ <= kTolerance, small = fresh && consistent && step_size_ <= kTolerance;
    if (small && was_small && is_root(x)) return true;
    was_small = small;
    const Progress progress = advance(x, fresh, bounded);
    if (progress == Progress::Converged) return true;
    if (progress == Progress::None) {
      if (!evaluate(x, residuals_)) return false;
      if (fresh) return consistent && step_size_ <= kNoise && is_root(x);
    }
    fresh = progress != Progress::Fast;
  }
  return false;
}

void Newton::round_to_zero(std::vector<double>& x) {
  trial_ = x;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double nominal = system_.machine().nominal(system_.loop().unknowns[i].nominal);
    if (std::abs(x[i]) < kTolerance * kSmallPart * nominal) trial_[i] = 0;
  }
  if (trial_ == x) return;
  const auto no_worse = [](double after, double before) { return std::abs(after) <= std::abs(before); };
  if (evaluate(trial_, trial_residuals_) &&
      std::equal(trial_residuals_.begin(), trial_residuals_.end(), residuals_.begin(), no_worse)) {
    x = trial_;
  } else {
    evaluate(x, residuals_);
  }
}

/// Solves (J'J + damping*I)*step = J'r, in weighted unknowns and residuals.
void Newton::regularized_step(double damping) {
  const std::size_t size = step_.size();
  const Pattern& pattern = system_.jacobian().pattern();
  std::vector<double> normal(size * size);
  std::fill(step_.begin(), step_.end(), 0.0);
  for (std::size_t i = 0; i < size; ++i) {
    const auto entry = [&](std::uint32_t k) {
      return row_weights_[i] * system_.jacobian().values()[k] / weights_[pattern.columns[k]];
    };
    normal[i * size + i] += damping;
    for (std::uint32_t k = pattern.starts[i]; k < pattern.starts[i + 1]; ++k) {
      step_[pattern.columns[k]] += entry(k) * row_weights_[i] * residuals_[i];
      for (std::uint32_t l = pattern.starts[i]; l < pattern.starts[i + 1]; ++l) {
        normal[pattern.columns[k] * size + pattern.columns[l]] += entry(k) * entry(l);
      }
    }
  }
  Elimination elimination;
  elimination.factor(normal, size, size, 0);
  elimination.solve(step_.data());
  for (std::size_t i = 0; i < size; ++i) step_[i] /= weights_[i];
}

bool Newton::descend(std::vector<double>& x) {
  constexpr double kLeast = 1e-12, kGreatest = 1e8, kFactor = 6;
  if (x.size() > kLargestDense || !evaluate(x, residuals_)) return false;
  double damping = 1;
  for (int iteration = 0; iteration < kMostIterations && damping < kGreatest; ++iteration) {
    weigh(x);
    if (!refresh(x)) return false;
    if (merit(residuals_) < kNoise) break;
    for (; damping < kGreatest; damping *= kFactor) {
      regularized_step(damping);
      move(x, 1, false);
      if (!evaluate(trial_, trial_residuals_) || merit(trial_residuals_) >= merit(residuals_)) continue;
      x.swap(trial_);
      residuals_.swap(trial_residuals_);
      damping = std::max(damping / kFactor, kLeast);
      break;
    }
  }
  return iterate(x);
}

/// Between `inside`, where the one residual has the sign `positive`, and `outside`, where it has not or is undefined.
bool Newton::bisect(std::vector<double>& x, double inside, double outside, bool positive) {
  constexpr int kHalvings = 60;
  x[0] = inside;
  if (!evaluate(x, residuals_)) return false;
  const double first = std::abs(residuals_[0]);
  for (int count = 0; count < kHalvings; ++count) {
    x[0] = std::midpoint(inside, outside);
    (evaluate(x, residuals_) && (residuals_[0] > 0) == positive ? inside : outside) = x[0];
  }
  x[0] = inside;
  // The sign changes at a pole too.
  return iterate(x) && std::abs(residuals_[0]) <= first;
}

bool Newton::bracket(std::vector<double>& x) {
  constexpr double kFirstShare = 1e-4;
  constexpr int kDoublings = 50;
  if (x.size() != 1 || !evaluate(x, residuals_)) return false;
  weigh(x);
  const bool positive = residuals_[0] > 0;
  const double guess = x[0], first = kFirstShare / weights_[0];
  std::array<bool, 2> open = {true, true};
  for (int count = 0; count < 2 * kDoublings; ++count) {
    const double distance = std::ldexp(count % 2 == 0 ? first : -first, count / 2);
    x[0] = guess + distance;
    if (!open[count % 2] || (evaluate(x, residuals_) && (residuals_[0] > 0) == positive)) continue;
    if (bisect(x, count < 2 ? guess : guess + distance / 2, x[0], positive)) return true;
    open[count % 2] = false;
  }
  return false;
}

bool Newton::follow(std::vector<double>& x) {
  constexpr double kFirstStride = 0.01, kLeastStride = 1e-6;
  constexpr int kMostStrides = 60;
  if (!evaluate(x, residuals_)) return false;
  const std::vector<double> first = residuals_;
  double done = 0, stride = kFirstStride;
  for (int count = 0; done < 1 && stride > kLeastStride && count < kMostStrides; ++count) {
    const double next = std::min(done + stride, 1.0);
    offset_ = first;
    for (double& part : offset_) part *= 1 - next;
    std::vector<double> guess = x;
    if (iterate(guess)) {
      x = guess;
      done = next;
      stride *= 2;
    } else {
      stride /= 4;
    }
  }
  offset_.clear();
  return done == 1;
}

}  // namespace sheave::runtime
