// The greatest values of variables along the solution itself, and not only in the result's rows.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "runtime/solver/simulation.h"

namespace sheave::runtime {

struct Peak {
  Slot slot;
  double sign;               ///< 1 for the slot's greatest value, and -1 for its least.
  double value = -HUGE_VAL;  ///< Of the sign times the slot. It stays so in a run of no length.
};

class PeakFinder {
 public:
  /// The engine has begun. It and `peaks` must outlive this. Computing `stage` makes their slots current.
  PeakFinder(Engine& engine, std::span<Peak> peaks, Stage stage);

  /// Takes in a stretch of the solution.
  void add(double from, double to, Path& path);
  /// The values may have jumped since the last stretch.
  void pass_event() { times_.clear(); }

 private:
  struct Point {
    double time, value;
  };

  bool look(double time, Path& path);
  void search(double from, double to, int parts, Path& path);
  void climb(std::size_t i, Point before, Point top, Point after, Path& path);

  Engine& engine_;
  std::span<Peak> peaks_;
  Stage stage_;
  std::vector<double> lowest_;          ///< With a peak's own value, it gives the variable's range.
  std::vector<double> seen_;            ///< At the last look.
  std::vector<double> times_, values_;  ///< Of one search; all the peaks' values for each time.
};

}  // namespace sheave::runtime
