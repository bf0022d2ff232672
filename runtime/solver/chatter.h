// Notices a relation that switches so often that the run would never end.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/instance.h"

namespace sheave::runtime {

class ChatterGuard {
 public:
  explicit ChatterGuard(Instance& instance);

  /// The margins at a time that is final.
  void watch(std::span<const double> margins);
  /// The margins at a state event, before it is handled. Widens a band that noise crosses, or throws a Failure.
  void count(std::span<const double> margins);

 private:
  /// Of a relation's latest crossings.
  struct Record {
    double since = 0, lowest = 0, highest = 0;  ///< The first one's time, and the range of the results.
    double deepest = 0;                         ///< The greatest margin.
    int crossings = 0;
  };

  void judge(std::size_t i);

  Instance& instance_;
  std::vector<Record> records_;
};

}  // namespace sheave::runtime
