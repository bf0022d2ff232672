#include "runtime/algebra/fronts.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/algebra/dissection.h"
#include "runtime/algebra/lanes.h"
#include "runtime/algebra/ranking.h"
#include "runtime/description.h"

namespace sheave::runtime {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// For each pivot, the others whose row or column it has an entry in. Some come twice.
Pattern neighbours_of(const Pattern& pattern, const PivotOrder& order) {
  const Numbers row_steps = inverse_of(order.rows), column_steps = inverse_of(order.columns);
  Pattern graph{.starts = Numbers(pattern.rows() + 1)};
  Numbers owners;
  for (std::uint32_t row = 0; row < pattern.rows(); ++row) {
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      const std::uint32_t i = row_steps[row], j = column_steps[pattern.columns[k]];
      if (i == j) continue;
      owners.insert(owners.end(), {i, j});
      graph.columns.insert(graph.columns.end(), {j, i});
    }
  }
  for (const std::uint32_t owner : owners) ++graph.starts[owner + 1];
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  arrange(graph.columns, ranks_of(std::move(owners)));
  return graph;
}

/// The elimination tree: a pivot's parent is the first later one that it changes, or kNone.
Numbers parents_in(const Pattern& graph) {
  Numbers parents(graph.rows(), kNone), shortcuts(graph.rows(), kNone);
  for (std::uint32_t step = 0; step < graph.rows(); ++step) {
    for (std::uint32_t below : graph.row(step)) {
      while (below < step) {
        const std::uint32_t next = std::exchange(shortcuts[below], step);
        if (next == kNone) parents[below] = step;
        below = next;
      }
    }
  }
  return parents;
}

/// Places in which each subtree is a run that ends with its root.
Numbers ranks_in_tree(const Numbers& parents) {
  const auto size = static_cast<std::uint32_t>(parents.size());
  Numbers counts(size, 1), ranks(size), ends(size);
  for (std::uint32_t node = 0; node < size; ++node) {
    if (parents[node] != kNone) counts[parents[node]] += counts[node];
  }
  std::uint32_t end_of_roots = size;
  for (std::uint32_t node = size; node-- > 0;) {
    std::uint32_t& end = parents[node] == kNone ? end_of_roots : ends[parents[node]];
    ranks[node] = ends[node] = end - 1;
    end -= counts[node];
  }
  return ranks;
}

}  // namespace

Fronts::Fronts(const Pattern& pattern, const PivotOrder& given)
    : order{given.rows, given.columns, {0, pattern.rows()}} {
  const Numbers ranks = ranks_in_tree(parents_in(neighbours_of(pattern, order)));
  arrange(order.rows, ranks);
  arrange(order.columns, ranks);
  const Pattern graph = neighbours_of(pattern, order);
  const std::uint32_t size = pattern.rows();

  // A pivot joins the last front if it is that front's next member, and brings few zeros into it.
  constexpr std::size_t kFreeZeros = 4, kEntriesPerZero = 32;
  Numbers marks(size, kNone), waiting, later, front_of(size);
  std::size_t zeros = 0;
  const auto rest_of = [&](std::uint32_t index) { return members_of(all[index]).subspan(all[index].pivots); };
  for (std::uint32_t step = 0; step < size; ++step) {
    later.clear();
    const auto add = [&](std::span<const std::uint32_t> others) {
      for (const std::uint32_t other : others) {
        if (other > step && std::exchange(marks[other], step) != step) later.push_back(other);
      }
    };
    const bool follows = !waiting.empty() && rest_of(waiting.back()).front() == step;
    for (; !waiting.empty() && rest_of(waiting.back()).front() == step; waiting.pop_back()) {
      add(rest_of(waiting.back()));
      all[waiting.back()].parent = step;
    }
    add(graph.row(step));
    if (!std::ranges::is_sorted(later)) std::ranges::sort(later);
    const auto count = static_cast<std::uint32_t>(later.size());
    if (follows) zeros += std::size_t{all.back().pivots} * (all.back().pivots + 1 + count - all.back().size);
    if (!follows || zeros > kFreeZeros + std::size_t{all.back().pivots} * count / kEntriesPerZero) {
      all.push_back({.first = step, .pivots = 0, .size = 0, .start = members.size(), .parent = kNone});
      zeros = 0;
    }
    Front& front = all.back();
    members.resize(front.start + front.pivots);
    members.push_back(step);
    members.insert(members.end(), later.begin(), later.end());
    members.insert(members.end(), kLanes - 1, size);
    front.size = ++front.pivots + count;
    front.parent = kNone;
    front_of[step] = static_cast<std::uint32_t>(all.size() - 1);
    if (count > 0) waiting.push_back(front_of[step]);
  }
  for (Front& front : all) front.parent = front.parent == kNone ? kNone : front_of[front.parent];
}

double Fronts::work() const {
  double sum = 0;
  for (const Front& front : all) {
    for (std::uint32_t k = 1; k <= front.pivots; ++k) sum += static_cast<double>(front.size - k) * (front.size - k);
  }
  return sum;
}

Fronts plan_fronts(const Pattern& pattern, PivotOrder order) {
  Fronts given(pattern, order);
  const Numbers ranks = inverse_of(dissect(neighbours_of(pattern, order)));
  arrange(order.rows, ranks);
  arrange(order.columns, ranks);
  Fronts dissected(pattern, order);
  return std::move(dissected.work() < given.work() ? dissected : given);
}

}  // namespace sheave::runtime
