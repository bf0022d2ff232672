#include "compiler/structure/graph/graph.h"

#include <algorithm>
#include <numeric>

namespace sheave::structure {

Lists transpose(const Graph& graph, std::size_t columns) {
  Lists rows;
  rows.starts.assign(columns + 1, 0);
  for (const Row row : graph) {
    for (const Index column : row) ++rows.starts[column];
  }
  std::partial_sum(rows.starts.begin(), rows.starts.end(), rows.starts.begin());
  rows.items.resize(rows.starts.back());
  for (auto row = static_cast<Index>(graph.size()); row-- > 0;) {
    for (const Index column : graph[row]) rows.items[--rows.starts[column]] = row;
  }
  return rows;
}

// Tarjan's algorithm.
Lists strong_components(const Graph& graph, std::span<const Index> writer) {
  struct Visit {
    Index row, next, number;
  };
  constexpr Index kUnseen = 0, kDone = kNone;
  Lists components;
  components.items.reserve(graph.size());
  std::vector<Index> low(graph.size(), kUnseen), open;
  std::vector<Visit> path;
  Index count = 0;
  const auto enter = [&](Index row) {
    path.push_back({row, 0, low[row] = ++count});
    open.push_back(row);
  };
  for (Index root = 0; root < graph.size(); ++root) {
    if (low[root] == kUnseen) enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.next < graph[visit.row].size()) {
        const Index needed = writer[graph[visit.row][visit.next]];
        if (needed != kNone && low[needed] == kUnseen) {
          enter(needed);
          continue;
        }
        if (needed != kNone) low[visit.row] = std::min(low[visit.row], low[needed]);
        ++visit.next;
        continue;
      }
      if (low[visit.row] == visit.number) {
        const std::size_t first = components.items.size();
        for (Index member = kNone; member != visit.row; open.pop_back()) {
          low[member = open.back()] = kDone;
          components.items.push_back(member);
        }
        std::sort(components.items.begin() + static_cast<std::ptrdiff_t>(first), components.items.end());
        components.end_list();
      }
      path.pop_back();
    }
  }
  return components;
}

bool is_cyclic(Row component, const Graph& graph, std::span<const Index> writer) {
  const Row row = graph[component[0]];
  return component.size() > 1 ||
         std::any_of(row.begin(), row.end(), [&](Index column) { return writer[column] == component[0]; });
}

}  // namespace sheave::structure
