#include "runtime/solver/scaling.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/algebra/lanes.h"

namespace sheave::runtime {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kHuge = 1e150;
/// No size is less. It only keeps the weights finite.
constexpr double kLeastSize = 1e-40;
/// A state that hardly varies has this share of its value as its size.
constexpr double kOffsetShare = 1e-3;
/// The same if it rings, since a vibration that is not followed is damped away.
constexpr double kRingingOffsetShare = 1e-6;
/// A nominal value counts only up to this many times the greatest value so far. A type's may be far too large.
constexpr double kNominalSlack = 100;
/// A state that rings is no larger than this many times the amplitude that its steepest slope would give.
constexpr double kRingingSlack = 30;
/// A state that has died away keeps a relative error of this many tolerances, down to kDeepestDecay of its span.
constexpr double kDecaySlack = 100, kDeepestDecay = 1e-30;
/// Replaces kDecaySlack for a state that has never changed sign, such as a concentration.
constexpr double kAmountSlack = 5;
/// A state is not followed below this share of the terms that drive it.
constexpr double kDriveShare = 1e-3;
/// Nor is it ever smaller than this share of them, at which the tolerance would reach their rounding.
constexpr double kLeastDriveShare = 1e-10;
/// A state that moves by this many times its recent size in one step has been set moving from outside.
constexpr double kKick = 1e3;
/// Errors of this many times the noise are allowed, since steps grow only while they err far less than they may.
constexpr double kFirstMargin = 30, kGreatestMargin = 1e4;
/// Errors that die away within a step do not add up, so they may be this many tolerances. A nominal value
/// leaves room enough without that.
constexpr double kForgottenSlack = 20;

// These take values, where std::max takes references, and so they are vectorised.
double larger(double a, double b) { return a > b ? a : b; }
double smaller(double a, double b) { return a < b ? a : b; }

}  // namespace

double weighted_norm(std::span<const double> values, std::span<const double> weights) {
  // In lanes by hand, since compilers do not vectorise a maximum by themselves.
  return run_wide([=] {
    Lanes greatest{}, sums{};
    std::size_t i = 0;
    for (; i + kLanes <= values.size(); i += kLanes) {
      Lanes sizes = lanes_at(&values[i]).all * lanes_at(&weights[i]).all;
      sums += sizes;
      sizes = sizes > -sizes ? sizes : -sizes;
      greatest = sizes > greatest ? sizes : greatest;
    }
    double norm = larger(larger(greatest[0], greatest[1]), larger(greatest[2], greatest[3]));
    double sum = sums[0] + sums[1] + sums[2] + sums[3];
    for (; i < values.size(); ++i) {
      norm = std::max(norm, std::abs(values[i] * weights[i]));
      sum += values[i] * weights[i];
    }
    return std::isfinite(sum) ? norm : std::numeric_limits<double>::quiet_NaN();
  });
}

Scaling::Scaling(std::span<const State> states, const Experiment& experiment)
    : experiment_(experiment), couplings_(states.size(), experiment.horizon()) {
  for (const State& state : states) {
    nominals_.push_back(state.nominal);
    kinds_.push_back(state.kind);
    greatest_.resize(std::max<std::size_t>(greatest_.size(), state.kind + 1));
  }
  for (auto* zeros : {&states_, &slopes_, &expected_, &steepest_, &recent_, &recent_coupled_, &drives_, &floors_,
                      &noise_, &spans_, &own_sizes_, &shared_sizes_, &sizes_, &shares_}) {
    zeros->resize(states.size());
  }
  lowest_.assign(states.size(), kNever);
  highest_.assign(states.size(), -kNever);
  margins_.assign(states.size(), kFirstMargin);
  depths_.assign(states.size(), kDeepestDecay);
  ring_times_.assign(states.size(), kHuge);
}

void Scaling::observe(double time, std::span<const double> states, std::span<const double> slopes) {
  in_lanes(states.size(), [=, this](std::size_t i) {
    lowest_[i] = smaller(lowest_[i], states_[i]);
    highest_[i] = larger(highest_[i], states_[i]);
    steepest_[i] = larger(steepest_[i], std::abs(slopes_[i]));
  });
  take(time, states, slopes);
}

void Scaling::restart(double time, std::span<const double> states, std::span<const double> slopes) {
  // If an event sets a decayed state moving again, its tiny remainder did not matter, so decays are followed less far.
  constexpr double kShallower = 1e15;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (std::abs(slopes[i]) * couplings_.response_times()[i] <= kKick * recent_[i]) continue;
    if (kKick * recent_[i] < spans_[i]) depths_[i] = std::min(kShallower * depths_[i], 1.0);
    recent_[i] = std::max(recent_[i], spans_[i]);
  }
  take(time, states, slopes);
}

bool Scaling::expect(std::span<const double> sizes, double until) {
  constexpr double kMuch = 10;
  std::ranges::fill(expected_, 0.0);
  find_sizes();
  bool matters = false;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (std::isfinite(sizes[i])) expected_[i] = nominals_[i] > 0 ? std::min(sizes[i], nominals_[i] / 2) : sizes[i];
    matters |= expected_[i] > kMuch * own_sizes_[i];
  }
  expected_until_ = until;
  find_sizes();
  share_sizes();
  return matters;
}

bool Scaling::lacks_sizes() const {
  for (std::size_t i = 0; i < sizes_.size(); ++i) {
    if (sizes_[i] <= std::max(expected_[i], kLeastSize)) return true;
  }
  return false;
}

void Scaling::take(double time, std::span<const double> states, std::span<const double> slopes) {
  constexpr double kFading = 0.5, kInstantRoundings = 64;
  constexpr std::uint64_t kStepsBetweenSharing = 8;
  instant_ = kInstantRoundings * experiment_.resolution(time);
  in_lanes(states.size(), [=, this](std::size_t i) {
    const double value = states[i], recent = recent_[i], span = spans_[i];
    const double remembered = std::abs(value - states_[i]) > kKick * recent ? span : kFading * recent;
    recent_[i] = larger(std::abs(value), remembered);
    states_[i] = value;
    slopes_[i] = slopes[i];
  });
  if (time > expected_until_) {
    std::ranges::fill(expected_, 0.0);
    expected_until_ = kNever;
  }
  find_sizes();
  ++observations_;
  if (observations_ % kStepsBetweenSharing == 0 || std::has_single_bit(observations_)) share_sizes();
}

void Scaling::find_sizes() {
  in_lanes(states_.size(), [this](std::size_t i) {
    const double value = std::abs(states_[i]), drive = kDriveShare * drives_[i], nominal = nominals_[i];
    const double range = larger(highest_[i], states_[i]) - smaller(lowest_[i], states_[i]);
    const double steepest = larger(steepest_[i], std::abs(slopes_[i])), swing = steepest * ring_times_[i];
    const double offset = (ring_times_[i] < kHuge ? kRingingOffsetShare : kOffsetShare) * value;
    const double span = larger(smaller(range, swing), offset);
    const double slack = lowest_[i] * highest_[i] < 0 ? kDecaySlack : kAmountSlack;
    // A state that only passes through zero keeps its slope, and so its size.
    const double remnant = larger(recent_[i], span * std::abs(slopes_[i]) / (steepest + kLeastSize));
    const double faded = smaller(span, larger(larger(slack * remnant, drive), depths_[i] * span));
    const double inferred = larger(larger(faded, floors_[i]), larger(expected_[i], kLeastSize));
    spans_[i] = nominal > 0 ? 0 : span;
    const double peak = larger(larger(highest_[i], -lowest_[i]), value);
    own_sizes_[i] = nominal > 0 ? smaller(nominal + value, larger(inferred, kNominalSlack * peak)) : inferred;
    sizes_[i] = larger(own_sizes_[i], shared_sizes_[i]);
  });
}

/// Ahead of a wave or a front, states are tiny only because it has not arrived. So each state passes its size on to
/// those that it drives, as a share of the largest state of their kind. A share never grows on the way.
void Scaling::share_sizes() {
  constexpr double kNeighbours = 8;  // A state is driven by several at once, as in a grid.
  constexpr double kWorthwhile = 2, kStaleness = 30;
  if (greatest_.size() == kinds_.size()) return;
  std::ranges::fill(greatest_, 0.0);
  for (std::size_t i = 0; i < kinds_.size(); ++i) greatest_[kinds_[i]] = std::max(greatest_[kinds_[i]], own_sizes_[i]);
  queue_.clear();
  bool any_small = false;
  for (std::uint32_t i = 0; i < kinds_.size(); ++i) {
    shares_[i] = own_sizes_[i] / greatest_[kinds_[i]];
    any_small |= is_inferred(i) && kWorthwhile * shares_[i] < 1;
  }
  reaches_.assign(kinds_.size(), 0);
  for (std::uint32_t i = 0; any_small && i < kinds_.size(); ++i) {
    for (const auto [to, gain] : couplings_.from(i)) reaches_[to] += gain * greatest_[kinds_[i]];
    const auto is_smaller = [&](const Couplings::Edge& edge) { return kWorthwhile * shares_[edge.to] < shares_[i]; };
    if (own_sizes_[i] > kLeastSize && std::ranges::any_of(couplings_.from(i), is_smaller)) queue_.push_back(i);
  }
  // The greatest goes first, and each state's increase is passed on at once, so that a chain is covered in one sweep.
  std::ranges::sort(queue_, {}, [this](std::uint32_t i) { return std::pair(shares_[i], i); });
  while (!queue_.empty()) {
    const std::uint32_t from = queue_.back();
    queue_.pop_back();
    for (const auto [to, gain] : couplings_.from(from)) {
      if (shares_[from] <= kWorthwhile * shares_[to] || !is_inferred(to)) continue;
      // The gain may be in proportion to a state that has fallen since the Jacobian was taken.
      const double fall =
          kStaleness * recent_[to] < recent_coupled_[to] ? kStaleness * recent_[to] / recent_coupled_[to] : 1;
      const double size =
          std::min(kNeighbours * gain * greatest_[kinds_[from]], couplings_.lags(to) ? reaches_[to] : kNever);
      const double share = shares_[from] * std::min(fall * size / greatest_[kinds_[to]], 1.0);
      if (share <= kWorthwhile * shares_[to]) continue;
      shares_[to] = share;
      queue_.push_back(to);
    }
  }
  for (std::size_t i = 0; i < kinds_.size(); ++i) {
    const double size = shares_[i] * greatest_[kinds_[i]];
    shared_sizes_[i] = size > kWorthwhile * own_sizes_[i] ? size : 0;
    sizes_[i] = std::max(own_sizes_[i], shared_sizes_[i]);
  }
}

/// Beside a point of infinite slope the terms look huge, but only for a moment. So they loosen a tolerance only if two
/// Jacobians in a row show them, and only by what they could do in a few steps.
void Scaling::couple(const MatrixView& jacobian, double step) {
  constexpr double kSteps = 100;
  couplings_.renew(jacobian);
  floors_.swap(drives_);
  std::ranges::fill(drives_, 0.0);
  for (std::uint32_t i = 0; i < states_.size(); ++i) {
    for (const auto [to, gain] : couplings_.from(i)) drives_[to] += gain * std::abs(states_[i]);
    if (couplings_.grows(i)) depths_[i] = kDeepestDecay;
    ring_times_[i] = couplings_.ringing(i) > 0 ? kRingingSlack / couplings_.ringing(i) : kHuge;
  }
  for (std::size_t i = 0; i < floors_.size(); ++i) {
    const double lasting = std::min(kSteps * step / couplings_.response_times()[i], 1.0);
    floors_[i] = kLeastDriveShare * lasting * (step == kNever ? drives_[i] : std::min(floors_[i], drives_[i]));
  }
  recent_coupled_ = recent_;
  find_sizes();
}

/// Noise that does not matter now is not kept, since it may shrink with the state before it is measured again.
bool Scaling::allow_for_noise(std::span<const double> noise, double step, double strictness,
                              std::optional<std::size_t> culprit) {
  constexpr double kLeastShare = 0.01, kFading = 0.1, kLonger = 100, kLoosened = 4;
  constexpr int kSweeps = 3;
  // If a state fails although its tolerance is mostly noise, that was underestimated.
  constexpr double kAmpleShare = 1e-2;  // Of the horizon.
  const bool is_ample = step > kAmpleShare * experiment_.horizon();
  if (culprit && !is_ample &&
      noise_[*culprit] * std::min(step, couplings_.response_times()[*culprit]) >
          kLeastShare * strictness * experiment_.tolerance * sizes_[*culprit]) {
    margins_[*culprit] = std::min(2 * kLoosened * margins_[*culprit], kGreatestMargin);
  }
  // Steps that are long enough have no need of wide margins, and would only err by them.
  for (double& margin : margins_) margin = std::max(is_ample ? margin / kLoosened : margin, kFirstMargin);
  // A state that noise shakes passes it on to those that it drives.
  const std::span<const double> response_times = couplings_.response_times();
  std::vector<double> levels(noise.begin(), noise.end()), passed;
  // Solving a large loop passes the rounding errors of any unknown on to any other, now and then.
  std::vector<double> loudest(greatest_.size());
  for (const std::uint32_t i : couplings_.bordered()) loudest[kinds_[i]] = std::max(loudest[kinds_[i]], levels[i]);
  for (const std::uint32_t i : couplings_.bordered()) levels[i] = loudest[kinds_[i]];
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    passed = levels;
    for (std::uint32_t from = 0; from < levels.size(); ++from) {
      const double shake = passed[from] * std::min(kLonger * step, response_times[from]);
      for (const auto [to, gain] : couplings_.from(from)) {
        levels[to] = std::max(levels[to], gain * shake / response_times[to]);
      }
    }
  }
  // Noise that is not found again may have been local, so longer steps must not err by more for it.
  const double fading = kFading * std::min(std::exchange(noisy_step_, step) / step, 1.0);
  bool loosened = false;
  is_noisy_ = false;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const double before = std::exchange(noise_[i], std::max(margins_[i] * levels[i], fading * noise_[i]));
    const double tolerance = strictness * experiment_.tolerance * sizes_[i];
    if (this->noise(i) < kLeastShare * tolerance) noise_[i] = 0;
    is_noisy_ |= noise_[i] > 0;
    loosened |= noise_[i] > kLoosened * before && noise_[i] * std::min(step, response_times[i]) > tolerance;
  }
  return loosened;
}

void Scaling::weigh(std::span<const double> end, double step, double strictness, std::span<double> weights) const {
  constexpr double kRounding = 32 * kEpsilon;
  const double tolerance = strictness * experiment_.tolerance, lateness = instant_ / step;
  const double *response_times = couplings_.response_times().data(), *forgetting = couplings_.forgetting().data();
  in_lanes(end.size(), [=, this](std::size_t i) {
    const double start = states_[i], move = std::abs(end[i] - start), span = spans_[i], response = response_times[i];
    const bool kicked = move > kKick * recent_[i];
    const double size = larger(larger(sizes_[i], move), kicked ? span : 0);
    const double rounding = kRounding * (std::abs(start) + move) + noise_[i] * (step < response ? step : response);
    const double slack = span > 0 ? smaller(larger(step * forgetting[i], 1), kForgottenSlack) : 1;
    // The time of a jump in the derivative is known only to an instant.
    const bool jumped = move > kKick * smaller(recent_[i], step * std::abs(slopes_[i]));
    weights[i] = 1 / (slack * tolerance * size + rounding + (jumped ? lateness * move : 0));
  });
}

}  // namespace sheave::runtime
