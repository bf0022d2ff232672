// The plan of a multifrontal factorisation: which pivots are eliminated together, as one dense matrix.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/algebra/pivot_order.h"

namespace sheave::runtime {

/// Rows and columns go by the number of their pivot here, and the pattern is taken to be symmetric.
struct Fronts {
  /// A run of pivots, and the later rows that they change. It hands those on to its parent, which has them all.
  struct Front {
    std::uint32_t first, pivots;
    std::uint32_t size;  ///< Of its members, which begin with its pivots.
    std::size_t start;   ///< In `members`.
    std::uint32_t parent;
  };

  /// Pivots that do not depend on each other may change places. The blocks of `given` are not used.
  Fronts(const Pattern& pattern, const PivotOrder& given);

  std::span<const std::uint32_t> members_of(const Front& front) const { return {&members[front.start], front.size}; }
  /// The multiplications of one factorisation.
  double work() const;

  PivotOrder order;
  std::vector<Front> all;  ///< Each comes straight after the fronts below it.
  /// Each front's are in rising order, and are followed by three times the size of the matrix, to fill the lanes.
  std::vector<std::uint32_t> members;
};

/// For the same pivots in this order, or in that of nested dissection if that is less work.
Fronts plan_fronts(const Pattern& pattern, PivotOrder order);

}  // namespace sheave::runtime
