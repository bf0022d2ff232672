#include "runtime/engine/newton.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <type_traits>

namespace sheave::runtime {
namespace {

/// The last correction, as a share of each unknown.
constexpr double kTolerance = 1e-10;
/// The last residual, as a share of each equation's terms. It decides only where those are far smaller than the
/// unknowns suggest, as a leakage current is beside the voltages that it is computed from.
constexpr double kResidualTolerance = 1e-8;
/// A few rounding errors.
constexpr double kRounding = 1e-15;
/// A correction up to this share of the unknowns may be the noise of a function that loses digits inside.
constexpr double kNoise = 1e-6;
/// A step that shrinks the error by this factor shows that the Jacobian is good.
constexpr double kFast = 0.02;
/// What counts as a small share: of the unknowns for a step, of the error for a gain, of a usual size for a value.
constexpr double kSmall = 0.01;
/// Far from its roots a quadratic only halves its unknown at each step, and 2^200 is 1e60.
constexpr int kMostIterations = 200, kMostBriefIterations = 30;
/// So many slight gains in a row mean a minimum of the error that is no root.
constexpr int kMostSlight = 12;
/// Further out, a residual that only tends to zero may become exactly so, as 1/x^2 does.
constexpr double kLargest = 1e150, kFurthestStretch = 1e60;
/// Up to this size, a new Jacobian costs about as much as the iterations that it saves, and leaves a more exact root.
constexpr std::size_t kSmallSystem = 8;
/// An equation that is at rest does not show that its slopes have changed, so old factors are not used for ever.
constexpr int kMostUses = 100;

bool all_zero(const auto& values) {
  return std::ranges::all_of(values, [](double value) { return value == 0; });
}

/// Calls visit(row, column, value) for each entry of the factored matrix.
void for_each_entry(const Factors& factors, const auto& visit) {
  const Pattern& pattern = factors.pattern();
  const std::span<const double> values = factors.values();
  for (std::uint32_t row = 0; row < pattern.rows(); ++row) {
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k)
      visit(row, pattern.columns[k], values[k]);
  }
}

/// A point along the correction.
struct Trial {
  double damping = 0;
  double ratio = 1;    ///< The error there over the error here; infinite where the equations are not defined.
  bool onward = true;  ///< The next correction does not point back.
};
enum class Progress : std::uint8_t {
  None,
  Slight,   ///< The error has hardly fallen.
  Slow,     ///< The Jacobian should be renewed.
  Fast,     ///< It need not be.
  Settled,  ///< The next correction is within the tolerance too.
  Noise,    ///< None is possible, since this is a root as far as rounding lets one tell.
};

enum class Ending : std::uint8_t {
  Failed,
  Converged,
  Rounding,  ///< Some residuals are no smaller than their rounding errors allow.
  Noise,     ///< As Progress::Noise. Other points have been evaluated since.
};

/// `kSize` is 1 or std::dynamic_extent. Most loops have one unknown, and their vectors then compile to scalars.
template <std::size_t kSize>
class Iteration final : public Newton {
 public:
  explicit Iteration(NonlinearSystem& system);

  bool iterate(std::vector<double>& guess, Options options) override;
  void round_to_zero(std::vector<double>& root) override;
  void remember(std::span<const double> x) override;
  double typical(std::size_t i) const override {
    return attributes_[i].nominal > 0 ? attributes_[i].nominal : peaks_[i];
  }
  double reach(std::size_t i) const override { return reaches_[i]; }
  void forget_jacobian() override { uses_left_ = 0; }

 private:
  using Vector = std::conditional_t<kSize == 1, std::array<double, 1>, std::vector<double>>;
  using Point = std::span<double, kSize>;
  using Values = std::span<const double, kSize>;

  Ending converge(Point x, Options options);
  bool refresh(Values x);
  double size(std::size_t i, double value) const;
  double usual_size(std::size_t i, double value) const;
  bool is_within(double share, Values step, Values x) const;
  bool is_rounding(std::size_t row, double residual) const;
  void solve(const Vector& residuals, Vector& step, bool denoised);
  bool weigh_step(Values x);
  bool has_small_residuals(bool or_rounding);
  void refine(Point x);
  bool is_inflated(Values x);
  bool stands_out(Values x);
  bool try_zero(Point x);
  bool is_lost_in_rounding(Values x);

  void move(Values x, double damping, bool bounded);
  double correction_ratio() const;
  double residual_ratio();
  Trial try_step(Values x, double damping, bool denoised = true);
  Trial search_line(Values x, Trial trial);
  Trial stretch(Values x, Trial trial);
  Progress advance(Point x, bool creeping);

  double response(Values x, double damping);
  bool is_consistent();
  bool is_noise(Values x);

  NonlinearSystem& system_;
  Factors& factors_;
  std::span<const Attributes> attributes_;
  Vector residuals_, step_;                      ///< At the iterate, which moves to x - step.
  Vector trial_, trial_residuals_, trial_step_;  ///< The same at a trial point.
  Vector weights_;                               ///< Of the norm in which corrections are compared.
  Vector terms_, magnitudes_, reaches_, peaks_;
  Vector first_magnitudes_;                   ///< At the first guess that had any.
  Vector shift_, predicted_, seen_;           ///< Of `stands_out`.
  Vector linearized_, linearized_residuals_;  ///< Where the Jacobian was computed.
  double tried_ = 0;                          ///< The damping of the trial point.
  int uses_left_ = 0;                         ///< Of the factors, by later calls.
  bool fresh_ = false;                        ///< The Jacobian is that of the iterate.
  bool bounded_ = false;
};

template <std::size_t kSize>
Iteration<kSize>::Iteration(NonlinearSystem& system)
    : system_(system), factors_(system.factors()), attributes_(system.attributes()) {
  for (auto* vector :
       {&residuals_, &step_, &trial_, &trial_residuals_, &trial_step_, &weights_, &terms_, &magnitudes_,
        &first_magnitudes_, &reaches_, &peaks_, &shift_, &predicted_, &seen_, &linearized_, &linearized_residuals_}) {
    if constexpr (kSize != 1) vector->resize(attributes_.size());
    std::ranges::fill(*vector, 0.0);
  }
}

template <std::size_t kSize>
void Iteration<kSize>::remember(std::span<const double> x) {
  for (std::size_t i = 0; i < peaks_.size(); ++i) peaks_[i] = std::max(peaks_[i], std::abs(x[i]));
}

template <std::size_t kSize>
bool Iteration<kSize>::iterate(std::vector<double>& guess, Options options) {
  const Point x(guess);
  const Ending ending = converge(x, options);
  if (ending == Ending::Failed) return false;
  // A root far from the earlier ones may be a place where the slopes mislead.
  bool familiar = options.warm;
  for (std::size_t i = 0; familiar && i < x.size(); ++i) familiar = kSmall * std::abs(x[i]) <= peaks_[i];
  const bool doubtful = ending != Ending::Noise && !familiar && !all_zero(residuals_);
  if (doubtful && !stands_out(x)) return false;
  if ((doubtful || ending == Ending::Noise) && !system_.evaluate(x, residuals_)) return false;
  if (ending == Ending::Rounding) refine(x);
  return true;
}

template <std::size_t kSize>
Ending Iteration<kSize>::converge(Point x, Options options) {
  bounded_ = options.bounded;
  if (!system_.evaluate(x, residuals_)) return Ending::Failed;
  const bool has_factors = options.warm && uses_left_-- > 0;
  // A loop whose inputs are at rest has the very same rounding errors each time, and the same slopes.
  const bool rests = has_factors && residuals_ == linearized_residuals_ && std::ranges::equal(x, linearized_);
  fresh_ = !has_factors || x.size() <= kSmallSystem || rests;
  Progress progress = Progress::None;
  const int most = options.brief ? kMostBriefIterations : kMostIterations;
  for (int iteration = 0, slow = 0, slight = 0; iteration < most; ++iteration) {
    if (all_zero(residuals_)) return Ending::Converged;
    if (fresh_) {
      if (!(rests && iteration == 0) && !refresh(x)) return Ending::Failed;
      bool rounding = true;
      for (std::size_t i = 0; i < x.size(); ++i) rounding = rounding && is_rounding(i, residuals_[i]);
      if (rounding || (progress == Progress::Settled && has_small_residuals(true))) return Ending::Rounding;
    }
    if (progress == Progress::Fast) {
      step_.swap(trial_step_);  // The test of the last step has made this correction already.
    } else {
      solve(residuals_, step_, true);
    }
    progress = weigh_step(x) ? advance(x, slow >= 2) : Progress::None;
    if (progress == Progress::Settled && has_small_residuals(false)) return Ending::Converged;
    if (progress == Progress::Noise) return Ending::Noise;
    if (progress == Progress::None && fresh_ && is_lost_in_rounding(x)) return Ending::Noise;
    if (progress == Progress::None && (fresh_ || !system_.evaluate(x, residuals_))) return Ending::Failed;
    slow = progress == Progress::Slow ? slow + 1 : 0;
    slight = progress == Progress::Slight ? slight + 1 : 0;
    if (slight == kMostSlight) return Ending::Failed;
    fresh_ = progress != Progress::Fast;
  }
  if (!try_zero(x)) return Ending::Failed;
  if (has_small_residuals(true)) return Ending::Rounding;
  return is_lost_in_rounding(x) ? Ending::Noise : Ending::Failed;
}

// Sizes and tests of convergence.

template <std::size_t kSize>
bool Iteration<kSize>::refresh(Values x) {
  uses_left_ = 0;
  if (!system_.linearize()) return false;
  uses_left_ = kMostUses;
  std::ranges::copy(x, linearized_.begin());
  linearized_residuals_ = residuals_;
  system_.measure_magnitudes(magnitudes_);
  std::ranges::fill(reaches_, HUGE_VAL);
  for (double& magnitude : magnitudes_) magnitude = std::isfinite(magnitude) ? magnitude : 0;
  if (all_zero(first_magnitudes_)) first_magnitudes_ = magnitudes_;
  for_each_entry(factors_, [&](std::size_t row, std::size_t column, double slope) {
    if (slope != 0) reaches_[column] = std::min(reaches_[column], magnitudes_[row] / std::abs(slope));
  });
  for (double& reach : reaches_) reach = std::isfinite(reach) ? reach : 0;
  return true;
}

/// An unknown near zero, such as the flow between two equal pressures, is only known to the rounding error of the other
/// terms of its equations. Its size is then such that the tolerance asks for no more.
template <std::size_t kSize>
double Iteration<kSize>::size(std::size_t i, double value) const {
  return std::max(std::abs(value), kRounding / kTolerance * reaches_[i]);
}

/// A size with a floor from the unknown's typical value, for judging noise, which does not shrink with the unknown.
template <std::size_t kSize>
double Iteration<kSize>::usual_size(std::size_t i, double value) const {
  return std::max(size(i, value), kSmall * typical(i));
}

template <std::size_t kSize>
bool Iteration<kSize>::is_within(double share, Values step, Values x) const {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!(std::abs(step[i]) <= share * size(i, x[i]))) return false;
  }
  return true;
}

template <std::size_t kSize>
bool Iteration<kSize>::is_rounding(std::size_t row, double residual) const {
  return std::abs(residual) <= kRounding * magnitudes_[row];
}

/// If `denoised`, residuals that are only rounding errors count as zero, lest they hide the progress of small unknowns.
template <std::size_t kSize>
void Iteration<kSize>::solve(const Vector& residuals, Vector& step, bool denoised) {
  for (std::size_t i = 0; i < step.size(); ++i) step[i] = denoised && is_rounding(i, residuals[i]) ? 0 : residuals[i];
  factors_.solve(step.data());
}

/// False if there is no correction to make. The weights only steer the damping, so they may draw on the past.
template <std::size_t kSize>
bool Iteration<kSize>::weigh_step(Values x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!std::isfinite(step_[i])) return false;
    const double scale = std::max({std::abs(x[i]), std::abs(step_[i]), kSmall * std::max(typical(i), reaches_[i])});
    weights_[i] = std::isnormal(scale) ? 1 / scale : 0;
  }
  return !all_zero(step_);
}

template <std::size_t kSize>
bool Iteration<kSize>::has_small_residuals(bool or_rounding) {
  system_.measure_terms(terms_);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const bool small = std::abs(residuals_[i]) <= kResidualTolerance * terms_[i];
    if (!small && !(or_rounding && is_rounding(i, residuals_[i]))) return false;
  }
  return true;
}

/// Where rounding in the unknowns keeps a residual large beside its terms, the last correction is made without an
/// evaluation, which would lose it.
template <std::size_t kSize>
void Iteration<kSize>::refine(Point x) {
  if (has_small_residuals(false)) return;
  solve(residuals_, step_, false);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!(std::abs(step_[i]) <= kTolerance * std::abs(x[i]))) step_[i] = 0;
  }
  system_.refine(step_);
}

/// An angle that cancels out can grow until its rounding excuses any residual, even one that would have been large at
/// the first guess. The magnitudes are then far beyond the equation's own terms, or beyond what the slopes account for.
template <std::size_t kSize>
bool Iteration<kSize>::is_inflated(Values x) {
  if (!factors_.singular()) return false;
  system_.measure_terms(terms_);
  std::ranges::fill(predicted_, 0.0);
  for_each_entry(factors_, [&](std::size_t row, std::size_t column, double slope) {
    predicted_[row] += std::abs(slope * x[column]);
  });
  for (std::size_t i = 0; i < x.size(); ++i) {
    const bool was_large = first_magnitudes_[i] > 0 && std::abs(residuals_[i]) > kNoise * first_magnitudes_[i];
    if (was_large && kResidualTolerance * magnitudes_[i] > std::min(terms_[i], predicted_[i])) return true;
  }
  return false;
}

/// The other tests trust the slopes. On a pole, or a billion turns along a sine, those are so steep beside the unknowns
/// that any residual looks small. So this one asks that the residuals really are far greater a little way off.
template <std::size_t kSize>
bool Iteration<kSize>::stands_out(Values x) {
  constexpr double kWay = 0.1, kContrast = 1e4;
  if (is_inflated(x)) return false;
  tried_ = 0;
  std::ranges::fill(predicted_, 0.0);
  std::ranges::fill(seen_, 0.0);
  bool defined = false;
  for (double way = kWay; !defined && way > kTolerance; way *= kSmall) {
    // Unrelated factors, so that differences of unknowns move too.
    for (std::size_t i = 0; i < x.size(); ++i) shift_[i] = way * usual_size(i, x[i]) * (1.5 + std::sin(i * i) / 2);
    for (const double side : {1, -1}) {
      for (std::size_t i = 0; i < x.size(); ++i) trial_[i] = x[i] + side * shift_[i];
      if (!system_.evaluate(trial_, trial_residuals_)) continue;
      defined = true;
      for (std::size_t i = 0; i < x.size(); ++i) seen_[i] = std::max(seen_[i], std::abs(trial_residuals_[i]));
    }
  }
  for_each_entry(factors_,
                 [&](std::size_t row, std::size_t column, double slope) { predicted_[row] += slope * shift_[column]; });
  for (std::size_t i = 0; defined && i < x.size(); ++i) {
    const double least = kContrast * std::abs(residuals_[i]);
    if (seen_[i] < least && kWay * std::abs(predicted_[i]) > least) return false;
  }
  return true;
}

/// Towards a root at zero where the slope is zero or infinite, each step only takes off a share of the unknown, and no
/// relative test is ever met. So when the iterations have run out, zero is tried for the unknowns that still move.
/// False if the equations are not defined there.
template <std::size_t kSize>
bool Iteration<kSize>::try_zero(Point x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::abs(step_[i]) > kSmall * std::abs(x[i])) x[i] = 0;
  }
  return system_.evaluate(x, residuals_) && refresh(x);
}

/// What drives x*abs(x) may die away for ever, and the root with it, while the slope vanishes. Zero then serves, if
/// a rounding error of the unknowns' typical sizes would make far greater residuals, whichever way it goes.
template <std::size_t kSize>
bool Iteration<kSize>::is_lost_in_rounding(Values x) {
  tried_ = 0;
  for (const double side : {1, -1}) {
    for (std::size_t i = 0; i < x.size(); ++i) trial_[i] = x[i] + side * kRounding * typical(i);
    if (!system_.evaluate(trial_, trial_residuals_)) return false;
    for (std::size_t i = 0; i < x.size(); ++i) {
      if (!is_rounding(i, residuals_[i]) && std::abs(residuals_[i]) > kSmall * std::abs(trial_residuals_[i]))
        return false;
    }
  }
  return true;
}

template <std::size_t kSize>
void Iteration<kSize>::round_to_zero(std::vector<double>& root) {
  const Point x(root);
  if (all_zero(residuals_) && !refresh(x)) return;
  for (std::size_t i = 0; i < x.size(); ++i) {
    trial_[i] = std::abs(x[i]) <= kRounding * std::max(reaches_[i], typical(i)) / kSmall ? 0 : x[i];
  }
  if (std::ranges::equal(trial_, x)) return;
  bool no_worse = system_.evaluate(trial_, trial_residuals_);
  for (std::size_t i = 0; no_worse && i < x.size(); ++i) {
    no_worse = std::abs(trial_residuals_[i]) <= std::abs(residuals_[i]);
  }
  if (no_worse) std::ranges::copy(trial_, x.begin());
  system_.evaluate(x, residuals_);
  refine(x);
}

// The length of a step.

template <std::size_t kSize>
void Iteration<kSize>::move(Values x, double damping, bool bounded) {
  constexpr double kTowardsBound = 0.9;
  tried_ = damping;
  for (std::size_t i = 0; i < x.size(); ++i) {
    trial_[i] = x[i] - damping * step_[i];
    // What is left of such a cancellation means nothing, and zero is often the root.
    if (std::abs(trial_[i]) <= kRounding * std::abs(x[i])) trial_[i] = 0;
    if (!bounded) continue;
    const double least = attributes_[i].min, greatest = attributes_[i].max;
    if (trial_[i] < least && x[i] >= least) trial_[i] = std::lerp(x[i], least, kTowardsBound);
    if (trial_[i] > greatest && x[i] <= greatest) trial_[i] = std::lerp(x[i], greatest, kTowardsBound);
  }
}

/// An unknown that has been zero so far has no size to measure its first move by, so it is left out.
template <std::size_t kSize>
double Iteration<kSize>::correction_ratio() const {
  double before = 0, after = 0;
  for (std::size_t i = 0; i < step_.size(); ++i) {
    const double own = step_[i] * weights_[i], next = trial_step_[i] * weights_[i];
    if (!std::isfinite(next)) return HUGE_VAL;
    if (kSmall * std::abs(next) > 1) continue;
    before += own * own;
    after += next * next;
  }
  return before > 0 ? std::sqrt(after / before) : HUGE_VAL;
}

/// Near a singular Jacobian the corrections say little, so a fall of the scaled residuals counts too.
template <std::size_t kSize>
double Iteration<kSize>::residual_ratio() {
  std::ranges::transform(residuals_, terms_.begin(), [](double residual) { return std::abs(residual); });
  for_each_entry(factors_, [&](std::size_t row, std::size_t column, double slope) {
    if (weights_[column] > 0) terms_[row] += std::abs(slope) / weights_[column];
  });
  double before = 0, after = 0;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (terms_[i] == 0) continue;
    before += std::pow(residuals_[i] / terms_[i], 2);
    after += std::pow(trial_residuals_[i] / terms_[i], 2);
  }
  return before > 0 ? std::sqrt(after / before) : HUGE_VAL;
}

template <std::size_t kSize>
Trial Iteration<kSize>::try_step(Values x, double damping, bool denoised) {
  move(x, damping, bounded_);
  const auto is_beyond = [damping](double after, double before) {
    return std::abs(after) > std::max(damping > 1 ? kFurthestStretch : kLargest, std::abs(before));
  };
  if (!std::ranges::equal(trial_, x, std::not_fn(is_beyond)) || !system_.evaluate(trial_, trial_residuals_))
    return {damping, HUGE_VAL, false};
  solve(trial_residuals_, trial_step_, denoised);
  double ratio = correction_ratio(), along = 0;
  if (fresh_ && ratio > 1 - kSmall) ratio = std::min(ratio, residual_ratio());
  for (std::size_t i = 0; i < x.size(); ++i) along += step_[i] * weights_[i] * (trial_step_[i] * weights_[i]);
  return {damping, ratio, along >= 0};
}

/// After a full step that gained nothing. From the flat side of an exponential the right damping may be 1e-200, and
/// from the steep end of a square root 1e30. So the search goes by ever greater factors until it has one step that is
/// too short to matter and one that is too long, and then bisects. Gives the best trial, or one with no damping.
template <std::size_t kSize>
Trial Iteration<kSize>::search_line(Values x, Trial trial) {
  constexpr int kMostTrials = 60;
  constexpr double kWide = 4;
  Trial best;
  double too_short = 0, too_long = HUGE_VAL;
  for (int count = 0; count < kMostTrials; ++count) {
    if (trial.ratio < best.ratio) best = trial;
    if (best.ratio <= 1 - kSmall) break;
    (trial.onward && trial.ratio <= 1 + kNoise ? too_short : too_long) = trial.damping;
    const bool wide = too_long > kWide * too_short;
    // Armijo's rule: a step is good enough if it gains a fair share of what the slope promises.
    if (!wide &&
        (1 - best.ratio > std::max(best.damping / kWide, kNoise) || too_long - too_short <= kNoise * too_short))
      break;
    double damping = wide ? std::sqrt(too_short) * std::sqrt(too_long) : std::midpoint(too_short, too_long);
    if (too_short == 0) damping = too_long * std::clamp(too_long, kRounding, 0.5);
    if (too_long == HUGE_VAL) damping = too_short * std::clamp(too_short, 2.0, 1 / kRounding);
    if (!std::isnormal(damping)) break;
    trial = try_step(x, damping);
  }
  return best;
}

/// Down the steep side of an exponential, each full step gains only a factor of e. So a step is doubled for as long as
/// that gains more and passes no root.
template <std::size_t kSize>
Trial Iteration<kSize>::stretch(Values x, Trial trial) {
  while (trial.ratio > 0) {
    const Trial longer = try_step(x, 2 * trial.damping, false);
    if (!longer.onward || !(longer.ratio < trial.ratio * (1 - kSmall))) break;
    trial = longer;
  }
  return trial;
}

/// Moves the iterate, unless the result is None or Noise. `creeping` says that the last steps were slow.
template <std::size_t kSize>
Progress Iteration<kSize>::advance(Point x, bool creeping) {
  Trial trial = try_step(x, 1);
  if (trial.ratio > 1 - kSmall) {
    if (!fresh_) return Progress::None;
    const bool tiny = is_within(kNoise, step_, x);
    if (tiny && is_noise(x)) return Progress::Noise;
    trial = search_line(x, trial);
    if (trial.ratio > 1 - kNoise && !tiny && is_noise(x)) return Progress::Noise;
    if (trial.damping == 0) return Progress::None;
  } else if (creeping && trial.onward && trial.ratio > kFast) {
    trial = stretch(x, trial);
  }
  if (tried_ != trial.damping) try_step(x, trial.damping);
  std::ranges::copy(trial_, x.begin());
  residuals_.swap(trial_residuals_);
  if (trial.ratio > 1 - kSmall) return Progress::Slight;
  if (trial.damping != 1 || trial.ratio > kFast) return Progress::Slow;
  // After a long step the slopes may be quite different, and the next correction as wrong as they are.
  return is_within(kTolerance, trial_step_, x) && is_within(kSmall, step_, x) ? Progress::Settled : Progress::Fast;
}

// Telling noise from the lack of a root.

/// How the residuals change over this multiple of the correction, as a share of what the slopes predict. It is NaN
/// where the equations are not defined.
template <std::size_t kSize>
double Iteration<kSize>::response(Values x, double damping) {
  move(x, damping, false);
  tried_ = 0;
  if (!system_.evaluate(trial_, trial_residuals_)) return NAN;
  for (std::size_t i = 0; i < x.size(); ++i) trial_residuals_[i] = residuals_[i] - trial_residuals_[i];
  solve(trial_residuals_, trial_step_, false);
  double seen = 0, predicted = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    seen += step_[i] * weights_[i] * (trial_step_[i] * weights_[i]);
    predicted += step_[i] * weights_[i] * (step_[i] * weights_[i]);
  }
  return seen / (damping * predicted);
}

/// With a singular Jacobian, a correction may be small because it leaves some equations out.
template <std::size_t kSize>
bool Iteration<kSize>::is_consistent() {
  if (!factors_.singular()) return true;
  terms_ = residuals_;
  for_each_entry(factors_,
                 [&](std::size_t row, std::size_t column, double slope) { terms_[row] -= slope * step_[column]; });
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (std::abs(terms_[i]) > kResidualTolerance * std::max(magnitudes_[i], std::abs(residuals_[i]))) return false;
  }
  return true;
}

/// Whether a point from which no step gains is a root but for noise. The terms show only part of the rounding error:
/// exp(x) - 1 hides a 1, and a function may iterate. A correction that is not negligible is still noise if the
/// residuals are rough at a short distance and follow their slopes at a long one. A pole, a jump, a minimum, and the
/// point where sqrt(x) comes closest to a negative number, each fail one of these.
template <std::size_t kSize>
bool Iteration<kSize>::is_noise(Values x) {
  constexpr double kFurther = 10;
  if (!is_consistent()) return false;
  bool negligible = true;
  for (std::size_t i = 0; i < x.size(); ++i)
    negligible = negligible && std::abs(step_[i]) <= kNoise * usual_size(i, x[i]);
  if (negligible) return stands_out(x);
  if (std::abs(response(x, -kNoise) - 1) <= kSmall) return false;
  const auto is_linear = [&](double damping) { return std::abs(response(x, damping) - 1) <= 0.5; };
  for (double distance = kFurther; distance * kRounding * kRounding < 1; distance *= kFurther * kFurther) {
    if (is_linear(distance) && is_linear(-distance)) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<Newton> make_newton(NonlinearSystem& system) {
  if (system.attributes().size() == 1) return std::make_unique<Iteration<1>>(system);
  return std::make_unique<Iteration<std::dynamic_extent>>(system);
}

}  // namespace sheave::runtime
