#include "runtime/engine/far_methods.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "runtime/engine/newton.h"

namespace sheave::runtime {
namespace {

/// The linear model of a system, with each unknown in units of its size and each equation scaled to a sum of 1.
class ScaledModel {
 public:
  ScaledModel(const Factors& factors, std::span<const double> x, std::span<const double> sizes)
      : size_(x.size()), matrix_(size_ * size_), row_weights_(size_) {
    constexpr double kLeastShare = 0.01;
    for (std::size_t j = 0; j < size_; ++j) units_.push_back(std::abs(x[j]) + kLeastShare * sizes[j]);
    const Pattern& pattern = factors.pattern();
    for (std::size_t i = 0; i < size_; ++i) {
      double* row = &matrix_[i * size_];
      double sum = 0;
      for (std::uint32_t k = pattern.starts[i]; k < pattern.starts[i + 1]; ++k) {
        sum += std::abs(row[pattern.columns[k]] = factors.values()[k] * units_[pattern.columns[k]]);
      }
      row_weights_[i] = std::isnormal(sum) ? 1 / sum : 0;
      for (std::size_t j = 0; j < size_; ++j) row[j] *= row_weights_[i];
    }
  }

  double norm(std::span<const double> residuals) const {
    double sum = 0;
    for (std::size_t i = 0; i < size_; ++i) sum += std::pow(residuals[i] * row_weights_[i], 2);
    return std::sqrt(sum);
  }

  /// x - step, where (J'J + damping*I)*step = J'r.
  std::vector<double> next(std::span<const double> x, std::span<const double> residuals, double damping) const {
    std::vector<double> normal(size_ * size_), step(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      const double* row = &matrix_[i * size_];
      normal[i * size_ + i] += damping;
      for (std::size_t j = 0; j < size_; ++j) {
        if (row[j] == 0) continue;
        step[j] += row[j] * row_weights_[i] * residuals[i];
        for (std::size_t k = 0; k < size_; ++k) normal[j * size_ + k] += row[j] * row[k];
      }
    }
    Elimination elimination;
    elimination.factor(normal, size_, size_, 0);
    elimination.solve(step.data());
    for (std::size_t j = 0; j < size_; ++j) step[j] = x[j] - step[j] * units_[j];
    return step;
  }

 private:
  std::size_t size_;
  std::vector<double> matrix_, row_weights_, units_;
};

/// r(x) - offset = 0
class ShiftedSystem final : public NonlinearSystem {
 public:
  explicit ShiftedSystem(NonlinearSystem& system) : system_(system) {}

  std::vector<double> offset;

  std::span<const Attributes> attributes() const override { return system_.attributes(); }
  bool evaluate(std::span<const double> x, std::span<double> residuals) override {
    if (!system_.evaluate(x, residuals)) return false;
    for (std::size_t i = 0; i < offset.size(); ++i) residuals[i] -= offset[i];
    return true;
  }
  bool linearize() override { return system_.linearize(); }
  Factors& factors() override { return system_.factors(); }
  void measure_terms(std::span<double> terms) override { system_.measure_terms(terms); }
  void measure_magnitudes(std::span<double> magnitudes) override { system_.measure_magnitudes(magnitudes); }

 private:
  NonlinearSystem& system_;
};

/// The points x at which r(x) = share*r(guess), as a function of the unknown that moves most along them.
class Curve {
 public:
  struct Point {
    std::vector<double> x;
    double share = 1;
  };

  Curve(NonlinearSystem& system, std::span<const double> sizes)
      : system_(system), sizes_(sizes), first_(sizes.size()), step_(sizes.size()) {}

  bool begin(std::span<const double> guess) {
    if (!system_.evaluate(guess, first_) || !find_tangent()) return false;
    for (std::size_t i = 0; i < guess.size(); ++i) {
      if (std::abs(tangent_[i]) / sizes_[i] > std::abs(tangent_[leader_]) / sizes_[leader_]) leader_ = i;
    }
    return true;
  }

  /// Of the leading unknown, in its sizes.
  double distance(const Point& from, const Point& to) const {
    return (to.x[leader_] - from.x[leader_]) / sizes_[leader_];
  }

  /// Moves the leading unknown, and lets Newton's method find the others and the share.
  std::optional<Point> move(Point point, double distance) {
    constexpr int kMostIterations = 8;
    constexpr double kNear = 1e-6;
    point.x[leader_] += distance * sizes_[leader_];
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      if (!system_.evaluate(point.x, step_) || !find_tangent()) break;
      system_.factors().solve(step_.data());
      point.share = step_[leader_] / tangent_[leader_];
      if (!std::isfinite(point.share)) break;
      bool near = true;
      for (std::size_t i = 0; i < step_.size(); ++i) {
        const double step = i == leader_ ? 0 : step_[i] - point.share * tangent_[i];
        point.x[i] -= step;
        near = near && std::abs(step) <= kNear * (std::abs(point.x[i]) + sizes_[i]);
      }
      if (near) return point;
    }
    return std::nullopt;
  }

 private:
  bool find_tangent() {
    if (!system_.linearize()) return false;
    tangent_ = first_;
    system_.factors().solve(tangent_.data());
    return true;
  }

  NonlinearSystem& system_;
  std::span<const double> sizes_;
  std::vector<double> first_, tangent_, step_;
  std::size_t leader_ = 0;
};

enum class Sign : std::uint8_t { Undefined, Negative, Positive };

Sign sign_at(NonlinearSystem& system, double x) {
  double residual = 0;
  if (!system.evaluate({&x, 1}, {&residual, 1})) return Sign::Undefined;
  return residual > 0 ? Sign::Positive : Sign::Negative;
}

/// The last point on the way from `inside` to `outside` at which the residual has the sign that it has inside.
double bisect(NonlinearSystem& system, double inside, double outside, Sign sign) {
  constexpr int kHalvings = 60;
  for (int count = 0; count < kHalvings; ++count) {
    const double middle = std::midpoint(inside, outside);
    (sign_at(system, middle) == sign ? inside : outside) = middle;
  }
  return inside;
}

}  // namespace

bool creep(NonlinearSystem& system, std::vector<double>& x) {
  constexpr int kMostSteps = 40, kMostHalvings = 12;
  constexpr double kShare = 0.1;
  const std::vector<double> guess = x;
  std::vector<double> step(x.size()), trial(x.size()), residuals(x.size());
  if (!system.evaluate(x, step)) return false;
  for (int count = 0; count < kMostSteps && system.linearize(); ++count) {
    system.factors().solve(step.data());
    bool limited = false;
    const auto is_defined_at = [&](double length) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        // A guess of zero has no size, and such an unknown is damped instead.
        const double limit = length * (guess[i] == 0 ? length * std::abs(step[i])
                                                     : kShare * std::max(std::abs(x[i]), std::abs(guess[i])));
        limited |= std::abs(step[i]) > limit;
        trial[i] = x[i] - std::copysign(std::min(std::abs(step[i]), limit), step[i]);
      }
      return system.evaluate(trial, residuals);
    };
    for (int halvings = 0; !is_defined_at(std::ldexp(1.0, -halvings)); ++halvings) {
      if (halvings == kMostHalvings) return false;
    }
    x.swap(trial);
    step.swap(residuals);
    if (!limited) return true;
  }
  return false;
}

bool descend(NonlinearSystem& system, std::vector<double>& x, std::span<const double> sizes) {
  constexpr std::size_t kLargest = 300;  // Each step takes cubic time.
  constexpr int kMostSteps = 150;
  constexpr double kLeastDamping = 1e-12, kGreatestDamping = 1e8, kFactor = 6, kNear = 1e-6;
  std::vector<double> residuals(x.size()), trial_residuals(x.size());
  if (x.size() > kLargest || !system.evaluate(x, residuals)) return false;
  double damping = 1;
  for (int count = 0; count < kMostSteps && damping < kGreatestDamping && system.linearize(); ++count) {
    const ScaledModel model(system.factors(), x, sizes);
    const double error = model.norm(residuals);
    if (error < kNear) break;
    for (; damping < kGreatestDamping; damping *= kFactor) {
      std::vector<double> trial = model.next(x, residuals, damping);
      if (!system.evaluate(trial, trial_residuals) || !(model.norm(trial_residuals) < error)) continue;
      x.swap(trial);
      residuals.swap(trial_residuals);
      damping = std::max(damping / kFactor, kLeastDamping);
      break;
    }
  }
  return true;
}

bool follow_path(NonlinearSystem& system, std::vector<double>& x) {
  constexpr double kFirstStride = 0.01, kLeastStride = 1e-6;
  constexpr int kMostStrides = 60;
  std::vector<double> first(x.size());
  if (!system.evaluate(x, first)) return false;
  ShiftedSystem shifted(system);
  const std::unique_ptr<Newton> newton = make_newton(shifted);
  double done = 0, stride = kFirstStride;
  for (int count = 0; done < 1 && stride > kLeastStride && count < kMostStrides; ++count) {
    const double next = std::min(done + stride, 1.0);
    shifted.offset = first;
    for (double& part : shifted.offset) part *= 1 - next;
    std::vector<double> guess = x;
    // A stride that takes many iterations is too long, and a shorter one costs less than waiting for it.
    if (newton->iterate(guess, {.brief = true})) {
      x = guess;
      done = next;
      stride *= 2;
    } else {
      stride /= 4;
    }
  }
  return done == 1;
}

bool follow_curve(NonlinearSystem& system, std::span<const double> guess, std::span<const double> sizes,
                  const std::function<bool(const std::vector<double>&)>& take) {
  constexpr double kFirstStride = 1e-4, kLeastStride = 1e-7, kGrowth = 1.5;
  constexpr int kMostStrides = 100, kHalvings = 12;
  Curve curve(system, sizes);
  if (!curve.begin(guess)) return false;
  const Curve::Point centre{{guess.begin(), guess.end()}};
  std::array<Curve::Point, 2> ends = {centre, centre};
  std::array<double, 2> strides = {kFirstStride, -kFirstStride};
  for (int count = 0; count < kMostStrides; ++count) {
    double& stride = strides[count % 2];
    if (std::abs(stride) < kLeastStride) continue;
    std::optional<Curve::Point> next = curve.move(ends[count % 2], stride);
    stride *= next ? kGrowth : 0.25;
    if (!next) continue;
    Curve::Point inner = std::exchange(ends[count % 2], *next), outer = std::move(*next);
    if (inner.share * outer.share > 0) continue;
    for (int halving = 0; halving < kHalvings && (next = curve.move(inner, curve.distance(inner, outer) / 2));
         ++halving)
      (next->share * inner.share > 0 ? inner : outer) = std::move(*next);
    if (take(outer.x)) return true;
  }
  return false;
}

bool scan(NonlinearSystem& system, double guess, double size, const std::function<bool(double)>& take) {
  constexpr double kFirstShare = 1e-4;
  constexpr int kDoublings = 150, kMostOffers = 8;  // 2^150 is 1e45.
  struct Point {
    double x;
    Sign sign;
  };
  const Point centre{guess, sign_at(system, guess)};
  std::array<Point, 2> ends = {centre, centre};
  for (int count = 0, offers = 0; count < 2 * kDoublings && offers < kMostOffers; ++count) {
    const double x = guess + std::ldexp(count % 2 == 0 ? kFirstShare * size : -kFirstShare * size, count / 2);
    Point outer{x, sign_at(system, x)};
    Point inner = std::exchange(ends[count % 2], outer);
    if (inner.sign == outer.sign) continue;
    if (inner.sign == Sign::Undefined) std::swap(inner, outer);
    if (take(bisect(system, inner.x, outer.x, inner.sign))) return true;
    ++offers;
  }
  return false;
}

}  // namespace sheave::runtime
