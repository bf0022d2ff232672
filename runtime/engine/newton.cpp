#include "runtime/engine/newton.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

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

bool all_zero(const std::vector<double>& values) {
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

}  // namespace

Newton::Newton(NonlinearSystem& system) : system_(system), attributes_(system.attributes()) {
  for (auto* vector : {&residuals_, &step_, &trial_, &trial_residuals_, &trial_step_, &weights_, &terms_, &magnitudes_,
                       &first_magnitudes_, &reaches_, &peaks_, &shift_, &predicted_, &seen_}) {
    vector->resize(attributes_.size());
  }
}

void Newton::remember(std::span<const double> x) {
  for (std::size_t i = 0; i < x.size(); ++i) peaks_[i] = std::max(peaks_[i], std::abs(x[i]));
}

bool Newton::iterate(std::vector<double>& x, Options options) {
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

Newton::Ending Newton::converge(std::vector<double>& x, Options options) {
  bounded_ = options.bounded;
  if (!system_.evaluate(x, residuals_)) return Ending::Failed;
  fresh_ = !options.warm || x.size() <= kSmallSystem || uses_left_-- <= 0;
  Progress progress = Progress::None;
  const int most = options.brief ? kMostBriefIterations : kMostIterations;
  for (int iteration = 0, slow = 0, slight = 0; iteration < most; ++iteration) {
    if (all_zero(residuals_)) return Ending::Converged;
    if (fresh_) {
      if (!refresh()) return Ending::Failed;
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

bool Newton::refresh() {
  uses_left_ = 0;
  if (!system_.linearize()) return false;
  uses_left_ = kMostUses;
  system_.measure_magnitudes(magnitudes_);
  std::ranges::fill(reaches_, HUGE_VAL);
  for (double& magnitude : magnitudes_) magnitude = std::isfinite(magnitude) ? magnitude : 0;
  if (all_zero(first_magnitudes_)) first_magnitudes_ = magnitudes_;
  for_each_entry(system_.factors(), [&](std::size_t row, std::size_t column, double slope) {
    if (slope != 0) reaches_[column] = std::min(reaches_[column], magnitudes_[row] / std::abs(slope));
  });
  for (double& reach : reaches_) reach = std::isfinite(reach) ? reach : 0;
  return true;
}

/// An unknown near zero, such as the flow between two equal pressures, is only known to the rounding error of the other
/// terms of its equations. Its size is then such that the tolerance asks for no more.
double Newton::size(std::size_t i, double value) const {
  return std::max(std::abs(value), kRounding / kTolerance * reaches_[i]);
}

/// A size with a floor from the unknown's typical value, for judging noise, which does not shrink with the unknown.
double Newton::usual_size(std::size_t i, double value) const { return std::max(size(i, value), kSmall * typical(i)); }

bool Newton::is_within(double share, std::span<const double> step, std::span<const double> x) const {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!(std::abs(step[i]) <= share * size(i, x[i]))) return false;
  }
  return true;
}

bool Newton::is_rounding(std::size_t row, double residual) const {
  return std::abs(residual) <= kRounding * magnitudes_[row];
}

/// If `denoised`, residuals that are only rounding errors count as zero, lest they hide the progress of small unknowns.
void Newton::solve(const std::vector<double>& residuals, std::vector<double>& step, bool denoised) {
  for (std::size_t i = 0; i < step.size(); ++i) step[i] = denoised && is_rounding(i, residuals[i]) ? 0 : residuals[i];
  system_.factors().solve(step.data());
}

/// False if there is no correction to make. The weights only steer the damping, so they may draw on the past.
bool Newton::weigh_step(std::span<const double> x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!std::isfinite(step_[i])) return false;
    const double scale = std::max({std::abs(x[i]), std::abs(step_[i]), kSmall * std::max(typical(i), reaches_[i])});
    weights_[i] = std::isnormal(scale) ? 1 / scale : 0;
  }
  return !all_zero(step_);
}

bool Newton::has_small_residuals(bool or_rounding) {
  system_.measure_terms(terms_);
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const bool small = std::abs(residuals_[i]) <= kResidualTolerance * terms_[i];
    if (!small && !(or_rounding && is_rounding(i, residuals_[i]))) return false;
  }
  return true;
}

/// Where rounding in the unknowns keeps a residual large beside its terms, the last correction is made without an
/// evaluation, which would lose it.
void Newton::refine(std::vector<double>& x) {
  if (has_small_residuals(false)) return;
  solve(residuals_, step_, false);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!(std::abs(step_[i]) <= kTolerance * std::abs(x[i]))) step_[i] = 0;
  }
  system_.refine(step_);
}

/// An angle that cancels out can grow until its rounding excuses any residual, even one that would have been large at
/// the first guess. The magnitudes are then far beyond the equation's own terms, or beyond what the slopes account for.
bool Newton::is_inflated(std::span<const double> x) {
  if (!system_.factors().singular()) return false;
  system_.measure_terms(terms_);
  std::ranges::fill(predicted_, 0.0);
  for_each_entry(system_.factors(), [&](std::size_t row, std::size_t column, double slope) {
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
bool Newton::stands_out(std::span<const double> x) {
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
  for_each_entry(system_.factors(),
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
bool Newton::try_zero(std::vector<double>& x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::abs(step_[i]) > kSmall * std::abs(x[i])) x[i] = 0;
  }
  return system_.evaluate(x, residuals_) && refresh();
}

/// What drives x*abs(x) may die away for ever, and the root with it, while the slope vanishes. Zero then serves, if
/// a rounding error of the unknowns' typical sizes would make far greater residuals, whichever way it goes.
bool Newton::is_lost_in_rounding(std::span<const double> x) {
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

void Newton::round_to_zero(std::vector<double>& x) {
  if (all_zero(residuals_) && !refresh()) return;
  for (std::size_t i = 0; i < x.size(); ++i) {
    trial_[i] = std::abs(x[i]) <= kRounding * std::max(reaches_[i], typical(i)) / kSmall ? 0 : x[i];
  }
  if (trial_ == x) return;
  bool no_worse = system_.evaluate(trial_, trial_residuals_);
  for (std::size_t i = 0; no_worse && i < x.size(); ++i) {
    no_worse = std::abs(trial_residuals_[i]) <= std::abs(residuals_[i]);
  }
  if (no_worse) x = trial_;
  system_.evaluate(x, residuals_);
  refine(x);
}

// The length of a step.

void Newton::move(std::span<const double> x, double damping, bool bounded) {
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
double Newton::correction_ratio() const {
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
double Newton::residual_ratio() {
  std::ranges::transform(residuals_, terms_.begin(), [](double residual) { return std::abs(residual); });
  for_each_entry(system_.factors(), [&](std::size_t row, std::size_t column, double slope) {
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

Newton::Trial Newton::try_step(std::span<const double> x, double damping, bool denoised) {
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
Newton::Trial Newton::search_line(std::span<const double> x, Trial trial) {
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
Newton::Trial Newton::stretch(std::span<const double> x, Trial trial) {
  while (trial.ratio > 0) {
    const Trial longer = try_step(x, 2 * trial.damping, false);
    if (!longer.onward || !(longer.ratio < trial.ratio * (1 - kSmall))) break;
    trial = longer;
  }
  return trial;
}

/// Moves the iterate, unless the result is None or Noise. `creeping` says that the last steps were slow.
Newton::Progress Newton::advance(std::vector<double>& x, bool creeping) {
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
  x.swap(trial_);
  residuals_.swap(trial_residuals_);
  if (trial.ratio > 1 - kSmall) return Progress::Slight;
  if (trial.damping != 1 || trial.ratio > kFast) return Progress::Slow;
  // After a long step the slopes may be quite different, and the next correction as wrong as they are.
  return is_within(kTolerance, trial_step_, x) && is_within(kSmall, step_, x) ? Progress::Settled : Progress::Fast;
}

// Telling noise from the lack of a root.

/// How the residuals change over this multiple of the correction, as a share of what the slopes predict. It is NaN
/// where the equations are not defined.
double Newton::response(std::span<const double> x, double damping) {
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
bool Newton::is_consistent() {
  if (!system_.factors().singular()) return true;
  terms_ = residuals_;
  for_each_entry(system_.factors(),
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
bool Newton::is_noise(std::span<const double> x) {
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

}  // namespace sheave::runtime
