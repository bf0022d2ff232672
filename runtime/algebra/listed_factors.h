// The LU factors of a very sparse matrix whose pivots have been chosen.
//
// Its rows are so short that a loop over each would spend its time on branches, and on waiting for the last result. So
// every operation of factoring and of solving is listed once, with those that are independent side by side.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/algebra/pivot_order.h"

namespace sheave::runtime {

class ListedFactors {
 public:
  /// The pivots must be entries of the pattern or of its fill.
  ListedFactors(const Pattern& pattern, const PivotOrder& order);

  /// It tests no pivot, and allocates nothing.
  void factor(std::span<const double> values);
  /// That of each row.
  std::span<const double> pivots() const { return std::span(entries_).first(inverses_.size()); }
  /// The factors' entries, with the pivots.
  std::size_t size() const { return entries_.size(); }
  /// Replaces b by the solution for the right-hand side scales[i]*b[i].
  void solve(double* b, const double* scales);

 private:
  /// Of factoring: entries_[target] -= entries_[lower] * inverses_[row] * entries_[upper].
  struct Update {
    std::uint32_t target, lower, upper, row;
  };
  /// Where those pivots and updates end that need only the levels before.
  struct Level {
    std::uint32_t rows = 0, updates = 0;
  };
  /// Of solving: work_[target] -= entry * work_[source]. Each entry beside the pivots has one.
  struct Substitution {
    std::uint32_t target, source;
  };

  std::vector<std::uint32_t> eliminate(const Pattern& pattern, const PivotOrder& order,
                                       std::vector<std::uint32_t>& sequence);
  void sort_updates(std::span<const std::uint32_t> levels);
  void sort_substitutions(std::span<std::uint32_t> sequence);

  /// The pivots, and then the entry of each substitution, divided by the pivot of its column.
  std::vector<double> entries_;
  std::vector<double> inverses_, work_;    ///< One for each row.
  std::vector<std::uint32_t> places_;      ///< Of each of the matrix's values, in `entries_`.
  std::vector<std::uint32_t> pivot_rows_;  ///< Of each column.
  std::vector<std::uint32_t> rows_;        ///< In the order of their levels.
  std::vector<Level> levels_;
  std::vector<Update> updates_;
  std::vector<Substitution> substitutions_;
};

}  // namespace sheave::runtime
