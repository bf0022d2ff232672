#include "runtime/algebra/listed_factors.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <utility>

#include "runtime/algebra/ranking.h"
#include "runtime/description.h"

namespace sheave::runtime {

ListedFactors::ListedFactors(const Pattern& pattern, const PivotOrder& order)
    : inverses_(pattern.rows()), work_(pattern.rows()), places_(pattern.columns.size()), pivot_rows_(pattern.rows()) {
  for (std::uint32_t step = 0; step < pattern.rows(); ++step) pivot_rows_[order.columns[step]] = order.rows[step];
  std::vector<std::uint32_t> sequence;
  sort_updates(eliminate(pattern, order, sequence));
  sort_substitutions(sequence);
  entries_.resize(pattern.rows() + substitutions_.size());
}

/// Finds the fill and the updates, row by row. A column goes by the row of its pivot. Returns each row's level, and
/// lists the substitutions in a `sequence` that solves the system.
std::vector<std::uint32_t> ListedFactors::eliminate(const Pattern& pattern, const PivotOrder& order,
                                                    std::vector<std::uint32_t>& sequence) {
  const std::uint32_t size = pattern.rows();
  const std::vector<std::uint32_t> steps = inverse_of(order.rows);
  std::vector<std::uint32_t> levels(size), marks(size, kNone), found(size), upper, upper_starts{0};
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> pending;
  for (std::size_t block = 0; block + 1 < order.blocks.size(); ++block) {
    const std::uint32_t first = order.blocks[block];
    for (std::uint32_t step = first; step < order.blocks[block + 1]; ++step) {
      const std::uint32_t row = order.rows[step];
      const auto place_of = [&](std::uint32_t column) {
        if (column == row) return row;
        if (std::exchange(marks[column], row) == row) return found[column];
        const auto index = static_cast<std::uint32_t>(substitutions_.size());
        substitutions_.push_back({row, column});
        (steps[column] < step ? sequence : upper).push_back(index);
        if (steps[column] < step && steps[column] >= first) pending.push(steps[column]);
        return found[column] = size + index;
      };
      for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
        places_[k] = place_of(pivot_rows_[pattern.columns[k]]);
      }
      while (!pending.empty()) {
        const std::uint32_t earlier = pending.top(), source = order.rows[earlier];
        pending.pop();
        levels[row] = std::max(levels[row], levels[source] + 1);
        for (std::uint32_t k = upper_starts[earlier]; k < upper_starts[earlier + 1]; ++k) {
          const std::uint32_t target = place_of(substitutions_[upper[k]].source);
          updates_.push_back({target, found[source], size + upper[k], source});
        }
      }
      for (std::size_t k = upper_starts.back(); k < upper.size(); ++k) {
        std::uint32_t& later = levels[substitutions_[upper[k]].source];
        later = std::max(later, levels[row] + 1);
      }
      upper_starts.push_back(static_cast<std::uint32_t>(upper.size()));
    }
    sequence.insert(sequence.end(), upper.rbegin(), upper.rend() - upper_starts[first]);
  }
  return levels;
}

void ListedFactors::sort_updates(std::span<const std::uint32_t> levels) {
  rows_ = inverse_of(ranks_of({levels.begin(), levels.end()}));
  std::vector<std::uint32_t> keys;
  keys.reserve(updates_.size());
  for (const Update& update : updates_) keys.push_back(levels[update.row]);
  levels_.resize(rows_.empty() ? 0 : levels[rows_.back()] + 1);
  for (const std::uint32_t level : levels) ++levels_[level].rows;
  for (const std::uint32_t level : keys) ++levels_[level].updates;
  std::partial_sum(levels_.begin(), levels_.end(), levels_.begin(),
                   [](Level a, Level b) { return Level{a.rows + b.rows, a.updates + b.updates}; });
  arrange(updates_, ranks_of(std::move(keys)));
}

/// Each substitution comes as soon as its operands allow. The entries are put in the same order.
void ListedFactors::sort_substitutions(std::span<std::uint32_t> sequence) {
  const auto size = static_cast<std::uint32_t>(work_.size());
  std::vector<std::uint32_t> written(size), read(size), times(sequence.size());
  for (auto first = sequence.begin(), last = first; first != sequence.end(); first = last) {
    const std::uint32_t target = substitutions_[*first].target;
    while (last != sequence.end() && substitutions_[*last].target == target) ++last;
    std::ranges::sort(first, last, {},
                      [&](std::uint32_t index) { return std::pair(written[substitutions_[index].source], index); });
    for (const std::uint32_t index : std::span(first, last)) {
      const std::uint32_t source = substitutions_[index].source;
      times[index] = written[target] = 1 + std::max({written[target], read[target], written[source]});
      read[source] = std::max(read[source], times[index]);
    }
  }
  const std::vector<std::uint32_t> ranks = ranks_of(std::move(times));
  arrange(substitutions_, ranks);
  const auto move = [&](std::uint32_t& place) { place = place < size ? place : size + ranks[place - size]; };
  for (std::uint32_t& place : places_) move(place);
  for (Update& update : updates_) {
    for (std::uint32_t* place : {&update.target, &update.lower, &update.upper}) move(*place);
  }
}

void ListedFactors::factor(std::span<const double> values) {
  std::ranges::fill(entries_, 0.0);
  double *entries = entries_.data(), *inverses = inverses_.data();
  for (std::size_t k = 0; k < values.size(); ++k) entries[places_[k]] = values[k];
  Level done;
  for (const Level level : levels_) {
    for (; done.rows < level.rows; ++done.rows) inverses[rows_[done.rows]] = 1 / entries[rows_[done.rows]];
    for (; done.updates < level.updates; ++done.updates) {
      const Update& update = updates_[done.updates];
      entries[update.target] -= entries[update.lower] * inverses[update.row] * entries[update.upper];
    }
  }
  entries += inverses_.size();
  for (const Substitution& substitution : substitutions_) *entries++ *= inverses[substitution.source];
}

/// It solves for each unknown times its pivot, so that all substitutions are alike.
void ListedFactors::solve(double* b, const double* scales) {
  const std::size_t size = work_.size();
  double* work = work_.data();
#pragma omp simd
  for (std::size_t i = 0; i < size; ++i) work[i] = scales[i] * b[i];
  const double* entry = entries_.data() + size;
#pragma GCC unroll 4
  for (const Substitution& substitution : substitutions_) {
    work[substitution.target] -= *entry++ * work[substitution.source];
  }
  for (std::size_t j = 0; j < size; ++j) b[j] = work[pivot_rows_[j]] * inverses_[pivot_rows_[j]];
}

}  // namespace sheave::runtime
