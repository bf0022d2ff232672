#include "runtime/solver/methods/step_ends.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/algebra/lanes.h"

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
template <std::size_t kOrder>
void StepEnds::combine(double time, std::span<const Point> points, bool slopes, std::span<double> values) {
  std::array<double, kOrder> weights;
  std::array<const double*, kOrder> sources;
  for (std::size_t k = 0; k < kOrder; ++k) {
    const Point& point = points[k + 1];
    double basis = 1, slope = 0;
    for (const Point& other : points) {
      if (&other == &point) continue;
      slope = (slope * (time - other.time) + basis) / (point.time - other.time);
      basis *= (time - other.time) / (point.time - other.time);
    }
    weights[k] = slopes ? slope : basis;
    sources[k] = point.states.data();
  }
  const double* end = points.front().states.data();
  in_lanes(values.size(), [=](std::size_t i) {
    double sum = slopes ? 0 : end[i];
    for (std::size_t k = 0; k < kOrder; ++k) sum += weights[k] * (sources[k][i] - end[i]);
    values[i] = sum;
  });
}

void StepEnds::evaluate(double time, bool slopes, std::span<double> values) const {
  constexpr std::array kByOrder{combine<0>, combine<1>, combine<2>, combine<3>, combine<4>, combine<5>};
  static_assert(kByOrder.size() == kHighestOrder + 1);
  const std::span<const Point> points = points_for(time);
  kByOrder.at(points.size() - 1)(time, points, slopes, values);
}

}  // namespace sheave::runtime
