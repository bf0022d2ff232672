// Radau IIA with three stages: implicit, of order 5, and stable however stiff the system is. It needs no past, so an
// event costs it little, and it damps a vibration far less than BDF does.
//
// The stages' increments Z solve Z = h*A*f(x + Z). In the variables W = inverse(T)*Z, which make inverse(A) block
// diagonal, Newton's method needs one real and one complex matrix of the system's own size (Hairer and Wanner,
// "Solving Ordinary Differential Equations II", section IV.8).
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "runtime/solver/methods/one_step.h"
#include "runtime/solver/methods/shifted_matrix.h"
#include "runtime/solver/methods/stiffness_check.h"

namespace sheave::runtime {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

constexpr double kRootOfSix = 2.449489742783178;
constexpr Triple kNodes = {(4 - kRootOfSix) / 10, (4 + kRootOfSix) / 10, 1};
/// The eigenvalues of inverse(A).
constexpr double kRealRoot = 3.637834252744496;
constexpr std::complex<double> kComplexRoot = {2.6810828736277523, -3.050430199247411};
constexpr Matrix kTransform = {{{0.09443876248897524, -0.1412552950209542, 0.03002919410514742},
                                {0.2502131229653333, 0.20412935229379994, -0.3829421127572619},
                                {1, 1, 0}}};
constexpr Matrix kInverse = {{{4.178718591551904, 0.32768282076106237, 0.5233764454994495},
                              {-4.178718591551904, -0.32768282076106237, 0.47662355450055044},
                              {0.5028726349457868, -2.571926949855605, 0.5960392048282249}}};
/// With the derivative at the start, these weights of Z/h give the difference from a formula of order 3.
constexpr Triple kErrorWeights = {(-13 - 7 * kRootOfSix) / 3, (-13 + 7 * kRootOfSix) / 3, -1.0 / 3};

double dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Triple times(const Matrix& matrix, const Triple& v) {
  return {dot(matrix[0], v), dot(matrix[1], v), dot(matrix[2], v)};
}

/// The weights of Z in the cubic through the start and the three stages, at this share of the step.
Triple basis(double s) {
  const auto [a, b, c] = kNodes;
  return {s * (s - b) * (s - c) / (a * (a - b) * (a - c)), s * (s - a) * (s - c) / (b * (b - a) * (b - c)),
          s * (s - a) * (s - b) / (c * (c - a) * (c - b))};
}

Triple basis_slopes(double s) {
  const auto [a, b, c] = kNodes;
  const auto slope = [s](double own, double p, double q) {
    return (3 * s * s - 2 * (p + q) * s + p * q) / (own * (own - p) * (own - q));
  };
  return {slope(a, b, c), slope(b, a, c), slope(c, a, b)};
}

class Radau final : public OneStepMethod {
 public:
  Radau(System& system, const Scaling& scaling)
      : OneStepMethod(system, scaling),
        check_(system),
        increments_(system.size()),
        last_increments_(system.size()),
        slopes_(system.size()),
        work_(system.size()),
        residuals_(system.size()),
        derivatives_(system.size()),
        last_changes_(system.size()),
        complex_work_(2 * system.size()) {}

  Traits traits() const override { return {.strictness = 1, .first_order = 4, .work = 12}; }

  void restart(std::span<const double> states, std::span<const double> slopes, double step) override {
    OneStepMethod::restart(states, slopes, step);
    stale_ = true;
    rate_ = 1;
  }

  void interpolate(double time, std::span<double> states) override {
    const Triple weights = basis((time - start_time_) / length_);
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = start_[i] + dot(weights, increments_[i]);
  }

  void differentiate(double time, std::span<double> slopes) override {
    const Triple weights = basis_slopes((time - start_time_) / length_);
    for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] = dot(weights, increments_[i]) / length_;
  }

  double solve_shifted(std::span<double> values) override {
    real_->solve_aside(values);
    return kRealRoot / factored_length_;
  }

 private:
  static constexpr int kMostIterations = 7;

  void leave_step() override {
    increments_.swap(last_increments_);
    last_length_ = length_;
    fresh_ = false;
  }

  Attempt attempt() override {
    constexpr double kAfterFailure = 0.4, kSafety = 0.9, kLeastFactor = 0.1, kGreatestFactor = 8;
    constexpr double kNotWorthFactoring = 1.2;
    while (!(prepare_matrices() && iterate())) {
      if (fresh_ || stale_) return {false, kAfterFailure};
      stale_ = true;
      system_.retreat();
    }
    const double error = std::max(estimate_error(), estimate_interpolation_error());
    if (std::isnan(error)) return {false, kLeastFactor};
    const double safety = kSafety * (2 * kMostIterations + 2) / (2 * kMostIterations + iterations_);
    const double factor = std::clamp(safety / std::sqrt(std::sqrt(error)), kLeastFactor, kGreatestFactor);
    if (error > 1) return {false, factor};
    differentiate(end_time_, end_slopes_);  // The last stage is the end, where the cubic has the true slopes.
    return {true, factor > 1 && factor < kNotWorthFactoring && !stale_ ? 1 : factor};
  }

  bool prepare_matrices() {
    if (stale_ && !fresh_) {
      if (system_.evaluate(start_time_, start_) == nullptr) return false;
      const std::optional<MatrixView> jacobian = system_.jacobian();
      if (!jacobian) return false;
      if (!real_) {
        real_.emplace(*jacobian->pattern, start_.size(), ShiftedMatrix::Shift::Real);
        complex_.emplace(*jacobian->pattern, start_.size(), ShiftedMatrix::Shift::Complex);
      }
      jacobian_ = jacobian->values;
      fresh_ = true;
      factored_length_ = 0;
      rate_ = 1;  // It may be far worse than the old one, as beside a point of infinite slope.
    }
    stale_ = false;
    // The length of a step is rounded to what the time can hold.
    constexpr double kSame = 1e-6;
    if (std::abs(length_ - factored_length_) <= kSame * length_) return true;
    const bool regular =
        real_->factor(jacobian_, kRealRoot / length_) && complex_->factor(jacobian_, kComplexRoot / length_);
    factored_length_ = regular ? length_ : 0;
    return regular;
  }

  /// Guesses the stages from the last step's polynomial, or as zero if that step was far shorter.
  void predict() {
    constexpr double kFurthest = 10;
    if (length_ > kFurthest * last_length_) return std::fill(increments_.begin(), increments_.end(), Triple{});
    Matrix onwards;
    for (std::size_t stage = 0; stage < 3; ++stage) {
      onwards[stage] = basis(1 + kNodes[stage] * length_ / last_length_);
      onwards[stage][2] -= 1;
    }
    for (std::size_t i = 0; i < increments_.size(); ++i) increments_[i] = times(onwards, last_increments_[i]);
  }

  bool evaluate_stages() {
    for (std::size_t stage = 0; stage < 3; ++stage) {
      for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = start_[i] + increments_[i][stage];
      const double* found = system_.evaluate(time_at(kNodes[stage]), work_);
      if (found == nullptr) return false;
      for (std::size_t i = 0; i < work_.size(); ++i) slopes_[i][stage] = found[i];
    }
    return true;
  }

  void find_residuals() {
    const double rate = 1 / length_;
    for (std::size_t i = 0; i < work_.size(); ++i) {
      const Triple f = times(kInverse, slopes_[i]), w = times(kInverse, increments_[i]);
      work_[i] = f[0] - rate * kRealRoot * w[0];
      complex_work_[2 * i] = f[1] - rate * (kComplexRoot.real() * w[1] - kComplexRoot.imag() * w[2]);
      complex_work_[2 * i + 1] = f[2] - rate * (kComplexRoot.real() * w[2] + kComplexRoot.imag() * w[1]);
    }
    evaluated_ = increments_;
  }

  /// Of one stage in the last iteration.
  StiffnessCheck::Iterate iterate_at(std::size_t stage) {
    const Triple weights = basis_slopes(kNodes[stage]);
    const double rate = 1 / length_;
    for (std::size_t i = 0; i < work_.size(); ++i)
      residuals_[i] = slopes_[i][stage] - rate * dot(weights, evaluated_[i]);
    return {time_at(kNodes[stage]), kRealRoot * rate, residuals_, errors_, weights_};
  }

  bool relies_on_stiffness() {
    return std::ranges::any_of(std::array{2, 1, 0},
                               [this](int stage) { return StiffnessCheck::is_needed(iterate_at(stage)); });
  }

  bool is_truly_stiff() {
    for (std::size_t stage = 0; stage < 3; ++stage) {
      const StiffnessCheck::Iterate iterate = iterate_at(stage);
      if (!StiffnessCheck::is_needed(iterate)) continue;
      for (std::size_t i = 0; i < work_.size(); ++i) {
        work_[i] = start_[i] + evaluated_[i][stage];
        derivatives_[i] = slopes_[i][stage];
      }
      if (!check_.passes(iterate, work_, derivatives_, *real_)) return false;
    }
    return true;
  }

  /// One step of Newton's method. Returns its size, and leaves that of each state's in `errors_`.
  double correct() {
    real_->solve(work_);
    complex_->solve(complex_work_);
    for (std::size_t i = 0; i < work_.size(); ++i) {
      const Triple change = times(kTransform, {work_[i], complex_work_[2 * i], complex_work_[2 * i + 1]});
      for (std::size_t stage = 0; stage < 3; ++stage) increments_[i][stage] += change[stage];
      errors_[i] = std::max({std::abs(change[2]), std::abs(change[1]), std::abs(change[0])});
      end_[i] = start_[i] + increments_[i][2];
    }
    scaling_.weigh(end_, length_, traits().strictness, weights_);
    return weighted_norm(errors_, weights_);
  }

  /// In a step as short as the time's rounding, a state that is set moving may err by more than it moves. So the
  /// weights do not show that the iteration has only thrown it there.
  bool is_thrown() const {
    constexpr double kInstants = 1e3, kShare = 1e-3;
    for (std::size_t i = 0; length_ < kInstants * scaling_.instant() && i < errors_.size(); ++i) {
      if (errors_[i] > kShare * std::max(std::abs(increments_[i][2]), scaling_.sizes()[i])) return true;
    }
    return false;
  }

  /// The method's true error is far below its estimate, so the iteration must go well below the tolerance too.
  bool iterate() {
    constexpr double kTolerance = 0.003, kNoise = 0.03, kSlowRate = 0.03, kDivergentRate = 0.9;
    constexpr double kLeastRate = 1e-7, kDoubt = 2;
    predict();
    for (iterations_ = 1; iterations_ <= kMostIterations; ++iterations_) {
      if (!evaluate_stages()) return false;
      find_residuals();
      last_changes_.swap(errors_);
      const double size = correct();
      if (std::isnan(size)) return false;
      // Both changes get the new weights. These shrink as the iterate grows, which would hide a runaway.
      const double rate = iterations_ > 1 ? size / weighted_norm(last_changes_, weights_) : 1;
      if (iterations_ == 1 && size > 0) {
        // A rate that is not measured again is trusted less at each step. It also grows with the step's length, and
        // again with the Jacobian's change over that length.
        const double growth = last_length_ > 0 ? std::max(length_ / last_length_, 1.0) : 1;
        rate_ = std::min(kDoubt * growth * growth * rate_, 1.0);
        if (size * rate_ <= kTolerance && !relies_on_stiffness() && !is_thrown()) return true;
        continue;
      }
      // A later iteration may be exact only because the earlier ones have worked down a chain of states.
      rate_ = size == 0 && iterations_ == 1 ? rate_ : std::max(rate, iterations_ > 2 ? rate_ : kLeastRate);
      const bool converged = size == 0 || (rate < 1 && size * rate <= kTolerance * (1 - rate));
      if (!is_thrown() && (converged || (size < kNoise && rate > kDivergentRate))) {
        if (!is_truly_stiff()) return false;
        stale_ = iterations_ > 2 || (rate > kSlowRate && size > kTolerance);
        return true;
      }
      if (rate > kDivergentRate && iterations_ > 2) return false;
      if (rate > 2) return false;
    }
    return false;
  }

  double estimate_error() {
    for (std::size_t i = 0; i < errors_.size(); ++i) {
      errors_[i] = start_slopes_[i] + dot(kErrorWeights, increments_[i]) / length_;
    }
    real_->solve(errors_);
    return weighted_norm(errors_, weights_);
  }

  /// A stiff state is right at the stages however long the step is, but not between them. How far the cubic misses
  /// the last step's middle stage shows the fourth derivative, and so the error between.
  double estimate_interpolation_error() {
    constexpr double kGreatestProduct = 0.0183;  // Of |s*(s - c1)*(s - c2)*(s - 1)| within the step.
    if (last_length_ == 0) return 0;
    const double s = (kNodes[1] - 1) * last_length_ / length_;
    const Triple weights = basis(s);
    // After a far shorter step, the miss is mostly that step's own error.
    const double share = std::min(1.0, kGreatestProduct / (s * (s - kNodes[0]) * (s - kNodes[1]) * (s - 1)));
    for (std::size_t i = 0; i < work_.size(); ++i) {
      work_[i] = share * (dot(weights, increments_[i]) - (last_increments_[i][1] - last_increments_[i][2]));
      if (std::abs(work_[i]) > std::abs(errors_[i])) errors_[i] = work_[i];
    }
    return weighted_norm(work_, weights_);
  }

  StiffnessCheck check_;
  std::vector<Triple> increments_, last_increments_, slopes_;  ///< Of each state, at the three stages.
  std::vector<Triple> evaluated_;                              ///< The increments that `slopes_` are from.
  std::vector<double> work_, residuals_, derivatives_, last_changes_, complex_work_;
  std::span<const double> jacobian_;
  std::optional<ShiftedMatrix> real_, complex_;
  double last_length_ = 0;      ///< Of the step before; zero after a restart.
  double factored_length_ = 0;  ///< Zero if there are no factors.
  double rate_ = 1;             ///< By which an iteration is expected to shrink the error.
  int iterations_ = 0;
  bool stale_ = true;   ///< The next attempt needs a new Jacobian.
  bool fresh_ = false;  ///< The Jacobian is from the start of this step.
};

}  // namespace

std::unique_ptr<Stepper> make_radau(System& system, const Scaling& scaling) {
  return std::make_unique<Radau>(system, scaling);
}

}  // namespace sheave::runtime
