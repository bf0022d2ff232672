#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace sheave::runtime {

/// The span and accuracy of a run.
struct Experiment {
  double start = 0, stop = 1;
  double interval = 0.002;  ///< Between rows.
  double tolerance = 1e-6;

  double duration() const { return stop - start; }
  /// Even from rest, a step may not leap over a good part of the run, in which a source could come and go unseen.
  double longest_step() const { return std::max(0.01 * duration(), interval); }
};

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// Times near `time` that differ by no more than this are one instant: 3*0.1 is 0.3.
inline double time_rounding(double time) { return 8 * std::numeric_limits<double>::epsilon() * std::abs(time); }
/// Whether `instant` has come, at `time`.
inline bool is_due(double instant, double time) { return instant <= time + time_rounding(time); }

}  // namespace sheave::runtime
