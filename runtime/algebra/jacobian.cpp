#include "runtime/algebra/jacobian.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <unordered_map>
#include <utility>

#include "runtime/algebra/factors.h"
#include "runtime/algebra/lanes.h"

namespace sheave::runtime {
namespace {

constexpr std::size_t kNoLimit = ~std::size_t{0};

double harmless(double value) { return std::isfinite(value) ? value : 0; }

double weight_of(const Chain::Edge& edge, const double* slots) {
  return edge.slot == kNone ? edge.factor : harmless(edge.factor * slots[edge.slot]);
}

}  // namespace

Jacobian::Jacobian(const Chain& chain) : chain_(chain) {
  find_node_patterns(kNoLimit, kNoLimit);
  find_pattern(false, {});
  consider_lanes();
  list_sums();
}

Jacobian::Jacobian(const Chain& chain, std::span<Factors* const> loops) : chain_(chain) {
  constexpr std::size_t kWidest = 32, kFreeEntries = 20000;
  if (!find_node_patterns(kNoLimit, kFreeEntries + kWidest * chain.edge_starts.size() + chain.inputs)) {
    find_node_patterns(kWidest, kNoLimit);
  }
  find_pattern(true, loops);
  list_sums();
}

void Jacobian::find_pattern(bool diagonal, std::span<Factors* const> loops) {
  std::vector<std::uint32_t>& columns = pattern_.columns;
  const auto append = [&](const Node& node) {
    columns.insert(columns.end(), columns_of(node).begin(), columns_of(node).end());
  };
  for (const std::uint32_t output : chain_.outputs) {
    if (output != kNone) append(nodes_[output]);
    const std::uint32_t row = pattern_.rows();
    if (diagonal && std::find(columns.begin() + pattern_.starts.back(), columns.end(), row) == columns.end()) {
      columns.push_back(row);
    }
    pattern_.starts.push_back(static_cast<std::uint32_t>(columns.size()));
  }
  for (const Border& border : border_) {
    append(border.equation);
    if (border.loop == kNone) {
      columns.push_back(pattern_.rows());
    } else {
      const Pattern& own = loops[border.loop]->pattern();
      for (std::uint32_t k = own.starts[border.row]; k < own.starts[border.row + 1]; ++k) {
        columns.push_back(pattern_.rows() - border.row + own.columns[k]);
      }
    }
    pattern_.starts.push_back(static_cast<std::uint32_t>(columns.size()));
  }
  values_.resize(columns.size());
}

std::span<const Chain::Edge> Jacobian::edges_of(std::uint32_t node) const {
  const std::uint32_t* start = &chain_.edge_starts[node - chain_.inputs];
  return {chain_.edges.data() + start[0], start[1] - start[0]};
}

std::vector<bool> Jacobian::find_needed() const {
  std::vector<bool> needed(nodes_.size());
  const auto need = [&](std::uint32_t node) {
    if (node != kNone) needed[node] = true;
  };
  std::ranges::for_each(chain_.outputs, need);
  auto loop = chain_.implicits.rbegin();
  for (auto node = static_cast<std::uint32_t>(nodes_.size()); node-- > chain_.inputs;) {
    if (loop != chain_.implicits.rend() && loop->first == node) {
      const auto first = needed.begin() + node, last = first + std::ssize(loop->residuals);
      if (std::find(first, last, true) != last) {
        std::fill(first, last, true);
        std::ranges::for_each(loop->residuals, need);
      }
      ++loop;
    } else if (needed[node]) {
      for (const Chain::Edge& edge : edges_of(node)) need(edge.from);
    }
  }
  return needed;
}

bool Jacobian::find_node_patterns(std::size_t widest, std::size_t most_entries) {
  nodes_.resize(chain_.inputs + chain_.edge_starts.size() - 1);
  columns_.resize(chain_.inputs);
  std::iota(columns_.begin(), columns_.end(), 0);
  // The first entry is the 1 of every node that is a column itself. With lanes, the next four have it in one lane each.
  const std::uint32_t units = width_ == 1 ? 0 : width_;
  for (std::uint32_t i = 0; i < chain_.inputs; ++i) nodes_[i] = {i / width_, units == 0 ? 0 : 1 + i % width_, 1};
  std::size_t entries = 1 + units;

  const std::vector<bool> needed = find_needed();
  std::vector<std::uint32_t> marks, sources;
  for (std::uint32_t node = chain_.inputs, loop = 0; node < nodes_.size();) {
    if (entries > most_entries) return false;
    marks.resize(chain_.inputs + border_.size(), kNone);
    const bool in_loop = loop < chain_.implicits.size() && chain_.implicits[loop].first == node;
    sources.clear();
    if (in_loop) sources = chain_.implicits[loop++].residuals;
    for (const Chain::Edge& edge : edges_of(node)) sources.push_back(edge.from);
    Node shape = needed[node] ? unite(sources, marks, node) : Node{};
    const std::size_t count = in_loop ? sources.size() : 1;
    column_.resize(std::max(column_.size(), count));
    for (std::uint32_t row = 0; row < count; ++row, ++node) {
      if (in_loop && shape.size > widest) {
        add_border({node, sources[row] == kNone ? Node{} : nodes_[sources[row]], loop - 1, row});
        continue;
      }
      shape.values = std::exchange(entries, entries + shape.size);
      nodes_[node] = shape;
      if (shape.size > widest) add_border({node, shape});
    }
  }
  entries_.assign(entries * width_, 1);
  for (std::uint32_t k = 0; k < units * units; ++k) entries_[width_ + k] = k / units == k % units ? 1 : 0;
  sums_.resize(chain_.inputs + border_.size());
  places_.resize(sums_.size());
  return true;
}

void Jacobian::add_border(const Border& border) {
  nodes_[border.node] = {columns_.size(), 0, 1};
  columns_.push_back(chain_.inputs + static_cast<std::uint32_t>(border_.size()));
  border_.push_back(border);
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

void Jacobian::for_each_step(const auto& on_sum, const auto& on_loop) const {
  std::uint32_t next = 0;
  auto border = border_.begin();
  for (std::uint32_t node = chain_.inputs; node < nodes_.size();) {
    const bool in_border = border != border_.end() && border->node == node;
    std::uint32_t count = 1;
    if (next < chain_.implicits.size() && chain_.implicits[next].first == node) {
      if (!in_border && nodes_[node].size > 0) on_loop(next);
      count = static_cast<std::uint32_t>(chain_.implicits[next++].residuals.size());
    } else if (nodes_[node].size > 0) {
      on_sum(node, in_border ? border->equation : nodes_[node]);
    }
    node += count;
    if (in_border) border += count;
  }
}

std::size_t Jacobian::count_terms() const {
  std::size_t terms = 0;
  const auto count = [&](std::uint32_t node, const Node& /*sum*/) {
    for (const Chain::Edge& edge : edges_of(node)) terms += nodes_[edge.from].size;
  };
  for_each_step(count, [](std::uint32_t /*loop*/) {});
  return terms;
}

void Jacobian::consider_lanes() {
  constexpr double kCostOfLanes = 1.4;
  if (!chain_.implicits.empty() || chain_.inputs == 1) return;
  const auto single_terms = static_cast<double>(count_terms());
  width_ = kLanes;
  find_node_patterns(kNoLimit, kNoLimit);
  const std::size_t terms = count_terms();
  if (kCostOfLanes * static_cast<double>(terms) > single_terms || !fits_in_list(terms)) {
    width_ = 1;
    find_node_patterns(kNoLimit, kNoLimit);
    return;
  }
  for (std::uint32_t row = 0; row < pattern_.rows(); ++row) {
    if (chain_.outputs[row] == kNone) continue;
    const Node& node = nodes_[chain_.outputs[row]];
    auto place = static_cast<std::uint32_t>(node.values);
    for (const std::uint32_t column : columns_of(node)) places_[column] = place++;
    for (const std::uint32_t input : pattern_.row(row))
      sources_.push_back(places_[input / width_] * width_ + input % width_);
  }
}

bool Jacobian::fits_in_list(std::size_t terms) const {
  constexpr std::size_t kFreeTerms = 200000, kMostTermsPerEdge = 8;
  return terms <= kFreeTerms + kMostTermsPerEdge * chain_.edges.size() && entries_.size() <= kNone / 2;
}

void Jacobian::list_sums() {
  if (!fits_in_list(count_terms())) return;
  std::vector<SumList::Multiple> known(entries_.size() / width_);
  for (std::uint32_t place = 1; width_ > 1 && place <= width_; ++place) known[place].place = place;
  SumList::Writer writer(known.size() + chain_.edges.size());
  std::vector<std::vector<SumList::Term>> terms;  // Of each entry of one node.
  std::vector<std::uint32_t> kept;
  std::unordered_map<Slot, std::uint32_t> weight_places{{kNone, 0}};
  const auto keep = [&](const Node& node) {
    for (auto place = static_cast<std::uint32_t>(node.values); place < node.values + node.size; ++place) {
      writer.keep(known[place], place);
      kept.push_back(place);
    }
  };
  const auto list_sum = [&](std::uint32_t node, const Node& sum) {
    if (terms.size() < sum.size) terms.resize(sum.size);
    std::uint32_t place = 0;
    for (const std::uint32_t column : columns_of(sum)) places_[column] = place++;
    for (const Chain::Edge& edge : edges_of(node)) {
      const auto [found, is_new] = weight_places.try_emplace(edge.slot, known.size() + weights_.size());
      if (is_new) weights_.push_back(edge.slot);
      const std::uint32_t weight = found->second;
      const SumList::Multiple* source = known.data() + nodes_[edge.from].values;
      for (const std::uint32_t column : columns_of(nodes_[edge.from])) {
        const auto [factor, from] = *source++;
        if (factor != 0) terms[places_[column]].push_back({edge.factor * factor, weight, from});
      }
    }
    for (std::uint32_t k = 0; k < sum.size; ++k) {
      known[sum.values + k] = writer.add(terms[k], static_cast<std::uint32_t>(sum.values + k));
      terms[k].clear();
    }
  };
  const auto list_loop = [&](std::uint32_t loop) {
    const Chain::Implicit& implicit = chain_.implicits[loop];
    kept.clear();
    for (const std::uint32_t residual : implicit.residuals) {
      if (residual != kNone) keep(nodes_[residual]);
    }
    const std::size_t first = nodes_[implicit.first].values;
    const std::size_t count = implicit.residuals.size() * nodes_[implicit.first].size;
    writer.add_action(loop, kept, first, count);
    for (auto place = static_cast<std::uint32_t>(first); place < first + count; ++place) known[place] = {1, place};
  };
  for_each_step(list_sum, list_loop);
  for (const std::uint32_t output : chain_.outputs) {
    if (output != kNone) keep(nodes_[output]);
  }
  for (const Border& border : border_) keep(border.equation);
  entries_.resize(entries_.size() + width_ * weights_.size());
  list_ = std::move(writer).finish();
}

void Jacobian::sum_edges(std::uint32_t node, const Node& sum, const double* slots) {
  const std::span<const Chain::Edge> edges = edges_of(node);
  double* result = entries_.data() + sum.values;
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
  for (const std::uint32_t column : columns_of(sum)) {
    const Sum total = std::exchange(sums_[column], {});
    *result++ = denoised(total.value, total.magnitude);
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

/// Gives the end of what it has written.
double* Jacobian::copy_row(const Node& node, std::size_t row) {
  const double* first = entries_.data() + node.values;
  return std::transform(first, first + node.size, values_.data() + pattern_.starts[row], harmless);
}

void Jacobian::fill_border(std::span<Factors* const> loops) {
  std::size_t row = chain_.outputs.size();
  for (const Border& border : border_) {
    double* rest = copy_row(border.equation, row);
    if (border.loop == kNone) {
      *rest = -1;
    } else if (const Factors& factors = *loops[border.loop]; factors.singular()) {
      // Its unknowns are taken to stay as they are. Unrelated numbers in its own matrix make that regular.
      std::fill_n(values_.data() + pattern_.starts[row], border.equation.size, 0.0);
      for (std::size_t k = pattern_.starts[row] + border.equation.size; k < pattern_.starts[row + 1]; ++k) {
        values_[k] = 2 + std::sin(static_cast<double>(k * k));
      }
    } else {
      const std::uint32_t* starts = &factors.pattern().starts[border.row];
      std::copy(factors.values().begin() + starts[0], factors.values().begin() + starts[1], rest);
    }
    ++row;
  }
}

void Jacobian::accumulate(const double* slots, std::span<Factors* const> loops) {
  const auto solve = [&](std::uint32_t loop) { solve_implicit(chain_.implicits[loop], *loops[loop]); };
  double* weight = entries_.data() + entries_.size() - width_ * weights_.size();
  for (const Slot slot : weights_) *std::exchange(weight, weight + width_) = harmless(slots[slot]);
  if (width_ > 1) {
    list_->run_in_lanes(entries_.data());
    for (std::size_t k = 0; k < values_.size(); ++k) values_[k] = entries_[sources_[k]];
    return;
  }
  if (list_) {
    list_->run(entries_.data(), solve);
  } else {
    for_each_step([&](std::uint32_t node, const Node& sum) { sum_edges(node, sum, slots); }, solve);
  }
  for (std::size_t row = 0; row < chain_.outputs.size(); ++row) {
    if (chain_.outputs[row] != kNone) copy_row(nodes_[chain_.outputs[row]], row);
  }
  fill_border(loops);
}

void Jacobian::estimate_rounding(const double* slots, std::span<Factors* const> loops, std::span<double> errors) {
  constexpr int kSamples = 3;
  std::minstd_rand random;
  std::vector<double> changes(nodes_.size());
  std::ranges::fill(errors, 0.0);
  for (int sample = 0; sample < kSamples; ++sample) {
    std::ranges::fill(changes, 0.0);
    std::size_t next = 0;
    for (std::uint32_t node = 0; node < changes.size(); ++node) {
      if (next < chain_.implicits.size() && chain_.implicits[next].first == node) {
        std::ranges::transform(chain_.implicits[next].residuals, &changes[node],
                               [&](std::uint32_t residual) { return residual == kNone ? 0 : -changes[residual]; });
        loops[next++]->solve(&changes[node]);
      }
      const double share = 2 * static_cast<double>(random()) / std::minstd_rand::max() - 1;
      changes[node] += share * std::numeric_limits<double>::epsilon() * harmless(slots[chain_.slots[node]]);
      if (node < chain_.inputs) continue;
      for (const Chain::Edge& edge : edges_of(node)) changes[node] += weight_of(edge, slots) * changes[edge.from];
    }
    for (std::size_t row = 0; row < errors.size(); ++row) {
      const std::uint32_t node = chain_.outputs[row];
      if (node != kNone) errors[row] = std::max(errors[row], std::abs(harmless(changes[node])));
    }
  }
}

}  // namespace sheave::runtime
