// Looks at values that are final, whichever of them are in the result: for any that is not a number, or is outside its
// `min` or `max`.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/engine/machine.h"

namespace sheave::runtime {

bool all_finite(std::span<const double> values);

/// What a Part computes only after a change is looked at only while that part is suspected.
class Validity {
 public:
  explicit Validity(Machine& machine);

  /// The slot of a variable that is infinite or NaN, or kNone.
  Slot find_not_finite();
  /// Warns once for each declaration. Libraries in wide use do leave their bounds, so this does not stop the run.
  void check_bounds(double tolerance);
  /// This part has run.
  void suspect(std::uint32_t part);
  /// Both checks have been made, so no part is suspected any longer.
  void acquit();

 private:
  /// What one part computes. The first has all that is always looked at.
  struct Group {
    std::vector<std::pair<Slot, Slot>> variables;  ///< The runs of slots that hold Real variables.
    std::vector<std::uint32_t> bounds;
    bool suspected = false;
  };

  void check_bound(std::uint32_t index, double tolerance);

  Machine& machine_;
  std::vector<Group> groups_;
  std::vector<std::uint32_t> suspects_;       ///< The first group, and those that are suspected.
  std::vector<double> peaks_;                 ///< For each bound, its variable's size so far; negative at first.
  std::unordered_set<std::uint32_t> warned_;  ///< Locations.
};

}  // namespace sheave::runtime
