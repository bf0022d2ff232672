// The ends of a multistep method's last steps. Each step's polynomial passes through its own end, and through as many
// before that as its order, so these points are all that is needed to interpolate in any of the steps.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace sheave::runtime {

class StepEnds {
 public:
  static constexpr int kHighestOrder = 5;

  /// It can interpolate in the last `steps` steps.
  explicit StepEnds(int steps) : points_(steps + kHighestOrder) {}

  /// Forgets the past, and starts at the time zero.
  void restart(std::span<const double> states);
  /// A step has ended. Its order is no more than the number of steps since the restart.
  void add(double time, std::span<const double> states, int order);

  /// When the step ended that came this many before the last; minus infinity if that was before the restart.
  double time_before(int steps) const { return points_[steps].time; }
  void interpolate(double time, std::span<double> states) const { evaluate(time, false, states); }
  void differentiate(double time, std::span<double> slopes) const { evaluate(time, true, slopes); }

 private:
  struct Point {
    double time = 0;
    int order = 0;
    std::vector<double> states;
  };

  std::span<const Point> points_for(double time) const;
  void evaluate(double time, bool slopes, std::span<double> values) const;
  template <std::size_t kOrder>
  static void combine(double time, std::span<const Point> points, bool slopes, std::span<double> values);

  std::vector<Point> points_;  ///< The newest first.
};

}  // namespace sheave::runtime
