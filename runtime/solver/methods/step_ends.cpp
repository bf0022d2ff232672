#include "runtime/solver/methods/step_ends.h"

#include <algorithm>
#include <cmath>

namespace sheave::runtime {

void StepEnds::restart(std::span<const double> states) {
  for (Point& point : points_) point.time = -HUGE_VAL;
  add(0, states, 0);
}

void StepEnds::add(double time, std::span<const double> states, int order) {
  std::ranges::rotate(points_, points_.end() - 1);
  Point& point = points_.front();
  point.time = time;
  point.order = order;
  point.states.assign(states.begin(), states.end());
}

/// Rounding may have put `time` just outside the steps that are kept, and then the nearest serves.
std::span<const StepEnds::Point> StepEnds::points_for(double time) const {
  std::size_t end = 0;
  while (end + 1 + kHighestOrder < points_.size() && points_[end + 1].order > 0 && time <= points_[end + 1].time) ++end;
  return std::span(points_).subspan(end, points_[end].order + 1);
}

/// Lagrange's formula, in differences from the step's end, so that a state at rest stays exactly so.
void StepEnds::add_changes(double time, std::span<const Point> points, bool slopes, std::span<double> values) {
  const double* end = points.front().states.data();
  for (const Point& point : points.subspan(1)) {
    double basis = 1, slope = 0;
    for (const Point& other : points) {
      if (&other == &point) continue;
      slope = (slope * (time - other.time) + basis) / (point.time - other.time);
      basis *= (time - other.time) / (point.time - other.time);
    }
    const double weight = slopes ? slope : basis, *own = point.states.data();
    if (weight == 0) continue;
#pragma omp simd
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += weight * (own[i] - end[i]);
  }
}

void StepEnds::interpolate(double time, std::span<double> states) const {
  const std::span<const Point> points = points_for(time);
  std::ranges::copy(points.front().states, states.begin());
  add_changes(time, points, false, states);
}

void StepEnds::differentiate(double time, std::span<double> slopes) const {
  std::ranges::fill(slopes, 0.0);
  add_changes(time, points_for(time), true, slopes);
}

}  // namespace sheave::runtime
