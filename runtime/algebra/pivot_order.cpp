#include "runtime/algebra/pivot_order.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "runtime/algebra/ranking.h"
#include "runtime/description.h"

namespace sheave::runtime {
namespace {

bool takes_odd_swaps(std::vector<std::uint32_t> permutation) {
  bool odd = false;
  for (std::uint32_t i = 0; i < permutation.size(); ++i) {
    for (; permutation[i] != i; odd = !odd) std::swap(permutation[i], permutation[permutation[i]]);
  }
  return odd;
}

/// The part of a matrix that has yet to be eliminated.
class Remainder {
 public:
  struct Pivot {
    std::uint32_t row = kNone, column = kNone;
    double value = 0;
  };

  explicit Remainder(std::size_t size) : rows_(size), columns_(size), depths_(size), places_(size, kNone) {}

  void add(std::uint32_t row, std::uint32_t column, double value) {
    rows_[row].push_back({column, value});
    columns_[column].push_back(row);
  }
  /// The row has all its entries, and may give a pivot.
  void offer(std::uint32_t row) { by_length_.insert(key_of(row)); }

  /// Of the shortest few rows. Its value is zero if they have none. `only_columns` is empty, or has one for each row.
  Pivot choose(double least_share, std::span<const std::uint32_t> only_columns) {
    constexpr int kMostRows = 8;
    constexpr std::uint32_t kMostLead = 32;  // In depth, over a row that is as short.
    Pivot best;
    std::tuple<std::size_t, std::uint32_t, double> least{~std::size_t{0}, 0, 0};
    auto next = by_length_.begin();
    for (int count = 0; count < kMostRows && next != by_length_.end(); ++count, ++next) {
      const auto [length, depth, row] = *next;
      const auto [shortest, shallowest, first] = *by_length_.begin();
      if (best.value != 0 && length == shortest && depth > shallowest + kMostLead) continue;
      double greatest = 0;
      for (const Entry& entry : rows_[row]) greatest = std::max(greatest, std::abs(entry.value));
      for (const auto [column, value] : rows_[row]) {
        if (!std::isnormal(value) || std::abs(value) < least_share * greatest) continue;
        if (!only_columns.empty() && column != only_columns[row]) continue;
        const std::tuple cost{(length - 1) * (columns_[column].size() - 1), depth, greatest / std::abs(value)};
        if (cost >= least) continue;
        least = cost;
        best = {row, column, value};
      }
      work_ += length;
    }
    return best;
  }

  void eliminate(const Pivot& pivot) {
    by_length_.erase(key_of(pivot.row));
    const std::vector<Entry> source = std::move(rows_[pivot.row]);
    entries_ += source.size() + columns_[pivot.column].size() - 1;
    for (const Entry& entry : source) {
      work_ += columns_[entry.column].size();
      std::erase(columns_[entry.column], pivot.row);
    }
    for (const std::uint32_t row : std::exchange(columns_[pivot.column], {})) subtract(source, pivot, row);
  }

  std::size_t work() const { return work_; }
  /// Of the factors so far.
  std::size_t entries() const { return entries_; }
  /// The greatest term that has been subtracted from an entry.
  double growth() const { return growth_; }

 private:
  struct Entry {
    std::uint32_t column;
    double value;
  };

  /// Of rows that are equally short, that comes first which waits for the fewest pivots in a row. So a chain is taken
  /// from both ends.
  using Key = std::tuple<std::size_t, std::uint32_t, std::uint32_t>;
  Key key_of(std::uint32_t row) const { return {rows_[row].size(), depths_[row], row}; }

  void subtract(const std::vector<Entry>& source, const Pivot& pivot, std::uint32_t row) {
    std::vector<Entry>& target = rows_[row];
    by_length_.erase(key_of(row));
    depths_[row] = std::max(depths_[row], depths_[pivot.row] + 1);
    const auto found = std::ranges::find(target, pivot.column, &Entry::column);
    const double multiplier = found->value / pivot.value;
    target.erase(found);
    for (std::uint32_t k = 0; k < target.size(); ++k) places_[target[k].column] = k;
    for (const auto [column, value] : source) {
      if (column == pivot.column) continue;
      growth_ = std::max(growth_, std::abs(multiplier * value));
      if (places_[column] == kNone) {
        add(row, column, -multiplier * value);
      } else {
        target[places_[column]].value -= multiplier * value;
      }
    }
    for (const Entry& entry : target) places_[entry.column] = kNone;
    work_ += target.size();
    offer(row);
  }

  std::vector<std::vector<Entry>> rows_;
  std::vector<std::vector<std::uint32_t>> columns_;  ///< The rows that have an entry in each.
  std::vector<std::uint32_t> depths_;
  std::set<Key> by_length_;
  std::vector<std::uint32_t> places_;  ///< Of each column in the row that is being changed, or kNone.
  std::size_t work_ = 0, entries_ = 0;
  double growth_ = 0;
};

}  // namespace

bool PivotOrder::is_odd() const { return takes_odd_swaps(rows) != takes_odd_swaps(columns); }

std::vector<std::uint32_t> inverse_of(std::span<const std::uint32_t> permutation) {
  std::vector<std::uint32_t> inverse(permutation.size());
  for (std::uint32_t k = 0; k < permutation.size(); ++k) inverse[permutation[k]] = k;
  return inverse;
}

std::optional<PivotOrder> sparsest_order(const Pattern& pattern, std::span<const double> values, PivotOrder order,
                                         const PivotSearch& search) {
  constexpr double kMostGrowth = 100;
  const std::vector<std::uint32_t> steps = inverse_of(order.columns);
  std::vector<std::uint32_t> only_columns;
  if (search.same_pivots) arrange(only_columns = order.columns, order.rows);
  Remainder remainder(pattern.rows());
  for (std::size_t block = 0; block + 1 < order.blocks.size(); ++block) {
    const std::uint32_t first = order.blocks[block], last = order.blocks[block + 1];
    if (last - first == 1) continue;
    for (const std::uint32_t row : std::span(order.rows).subspan(first, last - first)) {
      for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
        if (steps[pattern.columns[k]] >= first) remainder.add(row, pattern.columns[k], values[k]);
      }
      remainder.offer(row);
    }
    for (std::uint32_t step = first; step < last; ++step) {
      const Remainder::Pivot pivot = remainder.choose(search.least_share, only_columns);
      if (pivot.value == 0) return std::nullopt;
      remainder.eliminate(pivot);
      if (remainder.entries() > search.most_entries || remainder.work() > search.most_work ||
          remainder.growth() > kMostGrowth)
        return std::nullopt;
      order.rows[step] = pivot.row;
      order.columns[step] = pivot.column;
    }
  }
  return order;
}

}  // namespace sheave::runtime
