#include "runtime/engine/root_finder.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "runtime/engine/far_methods.h"

namespace sheave::runtime {
namespace {

/// How far the perturbed guesses lie from the given one, in the unknowns' sizes.
constexpr std::array kDistances = {1e-3, 0.1, 1.0, 0.1, 1.0, 10.0, 100.0, 1e4};
/// The first of them move every unknown upwards, since a guess of zero most often stands for a positive quantity.
constexpr int kUpwardTrials = 3;
constexpr int kTrials = 24;

/// Between 0.5 and 1.5. The standard's distributions differ between libraries, and a run must be repeatable.
double random_share(std::minstd_rand& random) { return static_cast<double>(random() % 1000 + 500) / 1000; }

double random_sign(std::minstd_rand& random) { return random() % 64 < 32 ? 1 : -1; }

}  // namespace

RootFinder::RootFinder(NonlinearSystem& system)
    : system_(system), attributes_(system.attributes()), newton_(make_newton(system)), guess_(attributes_.size()) {}

bool RootFinder::solve(std::vector<double>& x, Options options) {
  const bool first = options.guess == Guess::Start;
  for (std::size_t i = 0; i < x.size(); ++i) guess_[i] = x[i];
  if (options.brief) {
    const bool found = newton_->iterate(x, {.warm = true, .brief = true});
    found ? newton_->remember(x) : newton_->forget_jacobian();
    return found;
  }
  root_.reset();
  if (!newton_->iterate(x, {.warm = !first, .bounded = first})) {
    newton_->forget_jacobian();
    if ((options.tentative && !system_.factors().singular()) || !search(x, !options.tentative)) return false;
  } else if (is_within_bounds(x)) {
    outside_ = false;
  } else if (!outside_) {
    root_ = x;
    if (!(first || has_jumped(x, options.guess) ? search(x, true) : conclude(x, try_from(guess_, true)))) return false;
  }
  if (options.rounded) newton_->round_to_zero(x);
  newton_->remember(x);
  return true;
}

/// No time passes while equations switch, so then any change is a jump.
bool RootFinder::has_jumped(const std::vector<double>& x, Guess guess) const {
  const double share = guess == Guess::Before ? 1e-3 : 0.5;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::abs(x[i] - guess_[i]) > share * std::max(std::abs(guess_[i]), newton_->typical(i))) return true;
  }
  return false;
}

bool RootFinder::is_within_bounds(const std::vector<double>& x) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!attributes_[i].contains(x[i]) && !attributes_[i].admits(x[i], newton_->reach(i))) return false;
  }
  return system_.others_within_bounds();
}

/// From the methods that stay nearest to the guess to those that stray furthest.
bool RootFinder::search(std::vector<double>& x, bool far) {
  std::vector<double> starts;
  sizes_.clear();
  for (std::size_t i = 0; i < x.size(); ++i) {
    starts.push_back(attributes_[i].start);
    // Where nothing is known of an unknown, any size will do: Newton's method crosses many orders of magnitude.
    const double size = std::max(std::abs(guess_[i]), newton_->typical(i));
    sizes_.push_back(std::isnormal(size) ? size : 1);
  }
  const auto try_after = [&](const auto& method) {
    x = guess_;
    return method() && try_from(x, false);
  };
  const auto try_point = [&](double point) { return try_from({point}, false); };
  const auto try_points = [&](const std::vector<double>& point) { return try_from(point, false); };
  bool found = try_from(guess_, root_.has_value()) ||
               (far && x.size() > 1 && try_after([&] { return creep(system_, x); })) ||
               try_after([&] { return descend(system_, x, sizes_); }) || try_perturbed(0, kUpwardTrials) ||
               (x.size() == 1 && scan(system_, guess_[0], sizes_[0], try_point));
  if (!found && far) {
    found = try_after([&] { return follow_path(system_, x); }) ||
            (x.size() > 1 && follow_curve(system_, guess_, sizes_, try_points)) || try_from(starts, false) ||
            try_perturbed(kUpwardTrials, kTrials) || try_magnitudes();
  }
  return conclude(x, found);
}

/// Takes the best root of a search, which has `found` one within bounds or has not.
bool RootFinder::conclude(std::vector<double>& x, bool found) {
  newton_->forget_jacobian();
  if (!root_) return false;
  x = *root_;
  if (found) return true;
  outside_ = true;
  return newton_->iterate(x, {.warm = true});
}

/// True if the search is over. A root out of bounds is kept in case there is no other.
bool RootFinder::try_from(std::vector<double> guess, bool bounded) {
  for (std::size_t i = 0; bounded && i < guess.size(); ++i) {
    guess[i] = std::min(std::max(guess[i], attributes_[i].min), attributes_[i].max);
  }
  if (!newton_->iterate(guess, {.bounded = bounded})) return false;
  const bool good = outside_ || is_within_bounds(guess);
  if (good || !root_) root_ = std::move(guess);
  return good;
}

bool RootFinder::try_perturbed(int first, int last) {
  std::minstd_rand random(first + 1);
  for (int trial = first; trial < last; ++trial) {
    std::vector<double> guess = guess_;
    for (std::size_t i = 0; i < guess.size(); ++i) {
      const double distance = random_share(random) * sizes_[i] * kDistances[trial % kDistances.size()];
      guess[i] += trial < kUpwardTrials ? distance : random_sign(random) * distance;
    }
    if (try_from(std::move(guess), true)) return true;
  }
  return false;
}

/// The guess may say nothing of the root's size, or be so far up an exponential that it overflows. So these guesses
/// give all unknowns one order of magnitude. An exponential is of use, and finite, over more than a factor of ten, so
/// no order is left out until one is found at which the equations are defined. From there on the stride doubles.
bool RootFinder::try_magnitudes() {
  constexpr int kOrders = 32;
  std::minstd_rand random;
  std::vector<double> guess(guess_.size()), residuals(guess.size());
  const auto is_defined_at = [&](double magnitude, bool mixed) {
    for (std::size_t i = 0; i < guess.size(); ++i) {
      const double value = magnitude * random_share(random) * (mixed ? random_sign(random) : 1);
      guess[i] = std::min(std::max(value, attributes_[i].min), attributes_[i].max);
    }
    return system_.evaluate(guess, residuals);
  };
  for (const int direction : {1, -1}) {
    for (int order = 0, stride = 1; order <= kOrders; order += stride) {
      const double magnitude = std::pow(10.0, direction * order);
      const bool defined =
          is_defined_at(magnitude, false) || is_defined_at(-magnitude, false) || is_defined_at(magnitude, true);
      if (defined && try_from(guess, true)) return true;
      if (defined) stride = std::max(order, 1);
    }
  }
  return false;
}

}  // namespace sheave::runtime
