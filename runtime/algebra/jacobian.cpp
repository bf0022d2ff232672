#include "runtime/algebra/jacobian.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/algebra/factors.h"

namespace sheave::runtime {
namespace {

constexpr double kRounding = 2e-15;

double harmless(double value) { return std::isfinite(value) ? value : 0; }

double weight_of(const Chain::Edge& edge, const double* slots) {
  return edge.slot == kNone ? edge.factor : harmless(edge.factor * slots[edge.slot]);
}

}  // namespace

Jacobian::Jacobian(const Chain& chain, bool diagonal) : chain_(chain), sums_(chain.inputs), places_(chain.inputs) {
  find_node_patterns();
  for (std::uint32_t row = 0; row < chain.outputs.size(); ++row) {
    const auto columns = columns_of(chain.outputs[row] == kNone ? Node{} : nodes_[chain.outputs[row]]);
    pattern_.columns.insert(pattern_.columns.end(), columns.begin(), columns.end());
    if (diagonal && std::find(columns.begin(), columns.end(), row) == columns.end()) pattern_.columns.push_back(row);
    pattern_.starts.push_back(static_cast<std::uint32_t>(pattern_.columns.size()));
  }
  values_.resize(pattern_.columns.size());
}

std::span<const Chain::Edge> Jacobian::edges_of(std::uint32_t node) const {
  const std::uint32_t* start = &chain_.edge_starts[node - chain_.inputs];
  return {chain_.edges.data() + start[0], start[1] - start[0]};
}

void Jacobian::find_node_patterns() {
  nodes_.resize(chain_.inputs + chain_.edge_starts.size() - 1);
  columns_.resize(chain_.inputs);
  std::iota(columns_.begin(), columns_.end(), 0);
  for (std::uint32_t i = 0; i < chain_.inputs; ++i) nodes_[i] = {i, i, 1};

  std::vector<std::uint32_t> marks(chain_.inputs, kNone), sources;
  std::size_t entries = chain_.inputs;
  auto implicit = chain_.implicits.begin();
  for (std::uint32_t node = chain_.inputs; node < nodes_.size();) {
    std::size_t count = 1;
    sources.clear();
    if (implicit != chain_.implicits.end() && implicit->first == node) {
      sources = (implicit++)->residuals;
      count = sources.size();
      column_.resize(std::max(column_.size(), count));
    } else {
      for (const Chain::Edge& edge : edges_of(node)) sources.push_back(edge.from);
    }
    Node shape = unite(sources, marks, node);
    for (; count > 0; --count, entries += shape.size) {
      shape.values = entries;
      nodes_[node++] = shape;
    }
  }
  entries_.assign(entries, 1);
}

Jacobian::Node Jacobian::unite(std::span<const std::uint32_t> sources, std::vector<std::uint32_t>& marks,
                               std::uint32_t mark) {
  if (sources.size() == 1 && sources[0] != kNone) return nodes_[sources[0]];
  const std::size_t first = columns_.size();
  for (const std::uint32_t source : sources) {
    if (source == kNone) continue;
    for (std::size_t k = 0; k < nodes_[source].size; ++k) {
      const std::uint32_t column = columns_[nodes_[source].columns + k];
      if (std::exchange(marks[column], mark) != mark) columns_.push_back(column);
    }
  }
  return {first, 0, static_cast<std::uint32_t>(columns_.size() - first)};
}

void Jacobian::sum_edges(std::uint32_t node, const double* slots) {
  const std::span<const Chain::Edge> edges = edges_of(node);
  double* result = entries_.data() + nodes_[node].values;
  if (edges.size() == 1) {  // It shares its source's columns.
    const Node& source = nodes_[edges[0].from];
    const double weight = weight_of(edges[0], slots);
    for (std::uint32_t k = 0; k < source.size; ++k) result[k] = weight * entries_[source.values + k];
    return;
  }
  for (const Chain::Edge& edge : edges) {
    const double weight = weight_of(edge, slots);
    if (weight == 0) continue;
    const double* entry = entries_.data() + nodes_[edge.from].values;
    for (const std::uint32_t column : columns_of(nodes_[edge.from])) {
      const double term = weight * *entry++;
      sums_[column].value += term;
      sums_[column].magnitude += std::abs(term);
    }
  }
  for (const std::uint32_t column : columns_of(nodes_[node])) {
    const Sum sum = std::exchange(sums_[column], {});
    *result++ = std::abs(sum.value) > kRounding * sum.magnitude ? sum.value : 0;
  }
}

void Jacobian::solve_implicit(const Chain::Implicit& implicit, Factors& factors) {
  const std::size_t rows = implicit.residuals.size(), width = nodes_[implicit.first].size;
  double* block = entries_.data() + nodes_[implicit.first].values;
  std::fill_n(block, rows * width, 0.0);
  std::uint32_t place = 0;
  for (const std::uint32_t column : columns_of(nodes_[implicit.first])) places_[column] = place++;
  for (std::size_t i = 0; i < rows; ++i) {
    if (implicit.residuals[i] == kNone) continue;
    const Node& residual = nodes_[implicit.residuals[i]];
    const double* entry = entries_.data() + residual.values;
    for (const std::uint32_t column : columns_of(residual)) block[i * width + places_[column]] = -*entry++;
  }
  for (std::size_t j = 0; j < width; ++j) {
    for (std::size_t i = 0; i < rows; ++i) column_[i] = block[i * width + j];
    factors.solve(column_.data());
    for (std::size_t i = 0; i < rows; ++i) block[i * width + j] = column_[i];
  }
}

void Jacobian::accumulate(const double* slots, std::span<Factors* const> loops) {
  std::size_t next = 0;
  for (std::uint32_t node = chain_.inputs; node < nodes_.size();) {
    if (next < chain_.implicits.size() && chain_.implicits[next].first == node) {
      solve_implicit(chain_.implicits[next], *loops[next]);
      node += chain_.implicits[next++].residuals.size();
    } else {
      sum_edges(node++, slots);
    }
  }
  for (std::size_t row = 0; row < chain_.outputs.size(); ++row) {
    if (chain_.outputs[row] == kNone) continue;
    const Node& node = nodes_[chain_.outputs[row]];
    std::transform(entries_.data() + node.values, entries_.data() + node.values + node.size,
                   values_.data() + pattern_.starts[row], harmless);
  }
}

}  // namespace sheave::runtime
