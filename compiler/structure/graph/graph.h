// Bipartite graphs of rows (equations) and columns (variables). Nothing here recurses.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace sheave::structure {

using Index = std::uint32_t;
inline constexpr Index kNone = ~Index{0};

/// A row's columns, each once. They are stored elsewhere.
using Row = std::span<const Index>;
using Graph = std::vector<Row>;

/// Numbered lists in one array.
struct Lists {
  std::vector<Index> items;
  std::vector<Index> starts{0};

  Index size() const { return static_cast<Index>(starts.size() - 1); }
  Row operator[](Index list) const { return Row(items).subspan(starts[list], starts[list + 1] - starts[list]); }
  void end_list() { starts.push_back(static_cast<Index>(items.size())); }
};

/// A stable sort that asks for each item's key once.
template <class Key>
void sort_by(std::vector<Index>& items, const Key& key) {
  std::vector<std::tuple<decltype(key(Index{})), Index, Index>> keyed;
  keyed.reserve(items.size());
  for (const Index item : items) keyed.emplace_back(key(item), static_cast<Index>(keyed.size()), item);
  std::sort(keyed.begin(), keyed.end());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = std::get<2>(keyed[i]);
}

/// The rows of each column.
Lists transpose(const Graph& graph, std::size_t columns);

/// The strongly connected sets of rows, each after those that it needs. A row needs `writer[column]` for each of its
/// columns, unless that is kNone.
Lists strong_components(const Graph& graph, std::span<const Index> writer);

/// Whether a component of `strong_components` needs itself.
bool is_cyclic(Row component, const Graph& graph, std::span<const Index> writer);

}  // namespace sheave::structure
