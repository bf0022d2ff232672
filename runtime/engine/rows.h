// The instants that divide a run by its interval.
#pragma once

#include <cmath>

#include "runtime/engine/experiment.h"

namespace sheave::runtime {

/// The time of a row. Where the interval divides a second or the run, division gives 0.3 and not 3*0.1.
inline double row_time(const Experiment& experiment, double row) {
  constexpr double kRounding = 1e-12;
  const auto is_whole = [](double value) { return std::abs(value - std::round(value)) <= kRounding * value; };
  const double rows = experiment.duration() / experiment.interval, rate = 1 / experiment.interval;
  if (row >= rows - kRounding * rows) return experiment.stop;
  if (is_whole(rate)) return (experiment.start * std::round(rate) + row) / std::round(rate);
  if (is_whole(rows)) return experiment.start + experiment.duration() * row / std::round(rows);
  return experiment.start + row * experiment.interval;
}

}  // namespace sheave::runtime
