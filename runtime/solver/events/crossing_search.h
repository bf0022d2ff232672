// Narrows a bracket of time round the first of several signals that cross their levels in it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "runtime/solver/events/channels.h"

namespace sheave::runtime {

struct Bracket {
  double low, high;

  double width() const { return high - low; }
};

/// By Muller's method, with bisection where that is slow. The caller makes the readings.
class CrossingSearch {
 public:
  struct Guess {
    double time;
    double error;  ///< A generous estimate. It is infinite unless the signal has shown itself to be smooth.
  };

  /// It aims past each level by `aim` times the signal's noise. The crossings' `earlier` values are from
  /// `earlier_time`.
  CrossingSearch(std::span<const Channels::Crossing> crossings, double earlier_time, Bracket bracket, double aim);

  /// Where to read next. Nothing, if no signal is past its level by more than twice the aim at the bracket's end.
  std::optional<Guess> guess();
  /// The channels hold a reading from within the bracket, which it becomes an end of.
  void note(double time, const Channels& channels);

  Bracket bracket() const { return bracket_; }
  /// Whether the crossing with this index is in the bracket, and its ends have come far closer to the level, as they do
  /// not at a jump.
  bool has_closed_in(std::size_t index) const;
  /// The index of the crossing that the last guess was for.
  std::size_t lead() const { return lead_; }

 private:
  /// The distances of one signal from its level.
  struct Track {
    Channels::Crossing crossing;   ///< At the bracket's ends.
    std::array<double, 3> recent;  ///< At `times_`.
    double greatest;
    bool is_slow = false;  ///< The last guess for it did not halve its distance.
  };

  double target(const Track& track) const { return -aim_ * track.crossing.noise; }
  Guess extrapolate(const Track& track) const;

  std::vector<Track> tracks_;
  std::array<double, 3> times_;  ///< Of the last readings, the newest first.
  Bracket bracket_;
  double aim_;
  std::size_t lead_ = 0;
  int readings_ = 0;
};

}  // namespace sheave::runtime
