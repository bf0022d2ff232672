#include "runtime/engine/forcing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sheave::runtime {

void Forcing::update(Machine& machine, const Experiment& experiment) {
  constexpr double kRadiansPerStep = 0.25;
  // A wave that would need more steps is left to the error control.
  const double most_steps = std::clamp(1e9 / static_cast<double>(machine.slots().size()), 1e4, 1e7);
  const Landmarks& landmarks = machine.description().landmarks;
  longest_step_ = kNever;
  stops_.clear();
  if (!machine.attempt(landmarks.routine)) return;
  for (const Slot rate : landmarks.rates) {
    const double step = kRadiansPerStep / std::abs(machine[rate]);
    if (most_steps * step >= experiment.duration()) longest_step_ = std::min(longest_step_, step);
  }
  for (const Slot slot : landmarks.instants) {
    // On the instant itself, an expression such as abs(u)/u is undefined.
    const double instant = machine[slot], aside = 2 * time_rounding(std::abs(instant) + experiment.interval);
    if (instant > machine.time() + aside && instant + 2 * aside < experiment.stop) stops_.push_back(instant + aside);
  }
  std::sort(stops_.begin(), stops_.end());
  stops_.erase(std::unique(stops_.begin(), stops_.end()), stops_.end());
  // Where each of many components has an instant of its own, to stop at all would take quadratic time.
  constexpr std::size_t kFewestStops = 100, kMostWork = 10'000'000;
  const std::size_t stride = 1 + stops_.size() / std::max(kFewestStops, kMostWork / machine.slots().size());
  for (std::size_t i = 0; i * stride < stops_.size(); ++i) stops_[i] = stops_[i * stride];
  stops_.resize((stops_.size() + stride - 1) / stride);
  // A pulse may be zero at both of its ends.
  const std::size_t instants = stops_.size();
  for (std::size_t i = 1; i < instants; ++i) stops_.push_back(std::midpoint(stops_[i - 1], stops_[i]));
  std::sort(stops_.begin(), stops_.end());
}

double Forcing::next_stop(double time) const {
  const auto next = std::upper_bound(stops_.begin(), stops_.end(), time);
  return next == stops_.end() ? kNever : *next;
}

}  // namespace sheave::runtime
