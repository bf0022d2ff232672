// The LU factors of a sparse matrix that fills in, such as a grid's, by the multifrontal method: nearly all the work is
// done in products of dense matrices.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/algebra/fronts.h"

namespace sheave::runtime {

class FrontalFactors {
 public:
  /// The pivots must be entries of the pattern, and may be taken in another order. This allocates all that is needed.
  FrontalFactors(const Pattern& pattern, const PivotOrder& order);

  const PivotOrder& order() const { return fronts_.order; }
  /// False if a pivot is zero, or would change some entry by more than `most_growth`.
  bool factor(std::span<const double> values, double most_growth);
  std::span<const double> pivots() const { return pivots_; }
  /// Replaces b by the solution for the right-hand side scales[i]*b[i].
  void solve(double* b, const double* scales);

  /// Some pivots of one front, as they are stored for solving.
  struct Strip {
    std::uint32_t first, pivots;
    std::uint32_t later;  ///< How many members of the front come after them, in whole lanes.
    std::uint32_t start;  ///< Of those, in Fronts::members.
  };

 private:
  /// Where a value of the matrix goes in the panels of its front.
  struct Placement {
    std::uint32_t value, place;
  };
  /// What a front needs besides its plan.
  struct Layout {
    std::uint32_t placements = 0;  ///< How many it has.
    std::uint32_t first_child, next_sibling;
    std::size_t rest = 0;  ///< Where the part that it hands on lies in `rests_`.
  };

  void place_values(const Pattern& pattern);
  void place_rests();
  void take_from_children(std::uint32_t index);

  Fronts fronts_;
  std::vector<std::uint32_t> row_steps_, column_steps_;  ///< The number of the pivot of each.
  std::vector<Layout> layouts_;
  std::vector<Placement> placements_;
  std::vector<std::uint32_t> in_parent_;  ///< Of each of Fronts::members but the pivots, its place among the parent's.
  std::vector<Strip> strips_;
  std::vector<double> panels_;  ///< The rows of one front's pivots, and then their columns.
  std::vector<double> rests_;
  std::vector<double> lower_, upper_;  ///< Each in the order in which solving reads it.
  std::vector<double> pivots_, work_;
};

}  // namespace sheave::runtime
