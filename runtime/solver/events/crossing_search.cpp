#include "runtime/solver/events/crossing_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sheave::runtime {

CrossingSearch::CrossingSearch(std::span<const Channels::Crossing> crossings, double earlier_time, Bracket bracket,
                               double aim)
    : times_{bracket.high, bracket.low, earlier_time}, bracket_(bracket), aim_(aim) {
  tracks_.reserve(crossings.size());
  for (const Channels::Crossing& crossing : crossings) {
    tracks_.push_back(
        {crossing, {crossing.after, crossing.before, crossing.earlier}, crossing.before - crossing.after});
  }
}

/// The nearest root of the parabola through the last three readings. Its distance from the secant's stands for its
/// error.
CrossingSearch::Guess CrossingSearch::extrapolate(const Track& track) const {
  const auto [newest, middle, oldest] = track.recent;
  const double distance = newest - target(track), secant = (newest - middle) / (times_[0] - times_[1]);
  const double bend = (secant - (middle - oldest) / (times_[1] - times_[2])) / (times_[0] - times_[2]);
  const double slope = secant + bend * (times_[0] - times_[1]);
  const double curved = -2 * distance / (slope + std::copysign(std::sqrt(slope * slope - 4 * distance * bend), slope));
  const double straight = -distance / secant;
  const auto is_inside = [this](double move) {
    return times_[0] + move >= bracket_.low && times_[0] + move <= bracket_.high;
  };
  // A value that is exactly on the level may rest there, as rounding noise often does.
  const bool is_on_level = newest == 0 || middle == 0;
  if (is_inside(curved)) return {times_[0] + curved, is_on_level ? HUGE_VAL : std::abs(curved - straight)};
  if (is_inside(straight)) return {times_[0] + straight, HUGE_VAL};
  const Channels::Crossing& ends = track.crossing;
  return {std::lerp(bracket_.low, bracket_.high, (ends.before - target(track)) / (ends.before - ends.after)), HUGE_VAL};
}

/// A signal that jumps says nothing of where, and is usually thrown by another that does. So those that have been slow
/// lead only when no other is left.
std::optional<CrossingSearch::Guess> CrossingSearch::guess() {
  constexpr int kPatience = 10;
  std::optional<Guess> best;
  for (std::size_t i = 0; i < tracks_.size(); ++i) {
    const Track& track = tracks_[i];
    if (track.crossing.after >= 2 * target(track)) continue;
    const Guess own = extrapolate(track);
    if (best && std::pair(track.is_slow, own.time) >= std::pair(tracks_[lead_].is_slow, best->time)) continue;
    best = own;
    lead_ = i;
  }
  if (best && (tracks_[lead_].is_slow || (readings_ > kPatience && readings_ % 2 == 0)))
    return Guess{std::midpoint(bracket_.low, bracket_.high), HUGE_VAL};
  return best;
}

void CrossingSearch::note(double time, const Channels& channels) {
  times_ = {time, times_[0], times_[1]};
  ++readings_;
  bool crossed = false;
  for (Track& track : tracks_) {
    const Channels::Crossing& crossing = track.crossing;
    const double found = crossing.direction * (channels.value(crossing.channel) - crossing.level);
    // An operation that is no longer reached lies beyond some other corner.
    const double distance = std::isnan(found) ? -std::abs(crossing.after) : found;
    track.recent = {distance, track.recent[0], track.recent[1]};
    track.greatest = std::max(track.greatest, std::abs(distance));
    crossed |= distance < 0;
  }
  Track& lead = tracks_[lead_];
  const double replaced = lead.recent[0] < 0 ? lead.crossing.after : lead.crossing.before;
  lead.is_slow = 2 * std::abs(lead.recent[0] - target(lead)) > std::abs(replaced - target(lead));
  (crossed ? bracket_.high : bracket_.low) = time;
  for (Track& track : tracks_) (crossed ? track.crossing.after : track.crossing.before) = track.recent[0];
}

bool CrossingSearch::has_closed_in(std::size_t index) const {
  constexpr double kShrunk = 0.1;
  const Track& track = tracks_[index];
  const double gap = track.crossing.before - track.crossing.after;
  // One that is exactly on its level may already have switched the others.
  return track.crossing.after <= 0 && gap != 0 && gap <= kShrunk * track.greatest;
}

}  // namespace sheave::runtime
