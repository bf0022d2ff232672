// The order in which a sparse matrix is eliminated.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/algebra/lu.h"

namespace sheave::runtime {

struct PivotOrder {
  std::vector<std::uint32_t> rows, columns;  ///< Of each pivot.
  /// Block i has the pivots from blocks[i] to blocks[i + 1]. No row has an entry in a column of a later block.
  std::vector<std::uint32_t> blocks;

  /// Whether it takes an odd number of swaps to put the pivots on the diagonal.
  bool is_odd() const;
};

/// The place of each number in the permutation.
std::vector<std::uint32_t> inverse_of(std::span<const std::uint32_t> permutation);

struct PivotSearch {
  double least_share;                          ///< Of the greatest entry in a pivot's row.
  bool same_pivots = false;                    ///< Only their order may change.
  std::size_t most_entries = ~std::size_t{0};  ///< Of the blocks' factors.
  std::size_t most_work = ~std::size_t{0};
};

/// Markowitz's rule: within the blocks of `order`, each pivot is the entry that makes the least fill. Nothing if the
/// search passes a limit or finds no pivot, or if entries grow so far that digits are lost. Each row's greatest entry
/// must be about 1.
std::optional<PivotOrder> sparsest_order(const Pattern& pattern, std::span<const double> values, PivotOrder order,
                                         const PivotSearch& search);

}  // namespace sheave::runtime
