#include "runtime/engine/forcing.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sheave::runtime {

namespace {

/// For a wave of so many radians a second. One that would need too many steps is left to the error control.
double step_for(double rate, Machine& machine, const Experiment& experiment) {
  constexpr double kRadiansPerStep = 0.25;
  const double most_steps = std::clamp(1e9 / static_cast<double>(machine.slots().size()), 1e4, 1e7);
  const double step = kRadiansPerStep / std::abs(rate);
  return most_steps * step >= experiment.duration() ? step : kNever;
}

}  // namespace

void Forcing::follow(Machine& machine, const Experiment& experiment) {
  const Landmarks& landmarks = machine.description().landmarks;
  if (landmarks.phases.empty() || !machine.attempt(landmarks.compute_phases)) return;
  phases_.resize(landmarks.phases.size());
  const double span = machine.time() - std::exchange(followed_, machine.time());
  if (span > 0) longest_for_phases_ = kNever;
  for (std::size_t i = 0; i < phases_.size(); ++i) {
    const double phase = machine[landmarks.phases[i]], turn = phase - std::exchange(phases_[i], phase);
    if (span > 0) longest_for_phases_ = std::min(longest_for_phases_, step_for(turn / span, machine, experiment));
  }
}

void Forcing::update(Machine& machine, const Experiment& experiment) {
  const Landmarks& landmarks = machine.description().landmarks;
  followed_ = kNever;  // A phase may have jumped.
  longest_step_ = kNever;
  stops_.clear();
  if (!machine.attempt(landmarks.routine)) return;
  follow(machine, experiment);
  for (const Slot rate : landmarks.rates) {
    longest_step_ = std::min(longest_step_, step_for(machine[rate], machine, experiment));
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
