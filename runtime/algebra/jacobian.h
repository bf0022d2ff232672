// Sparse forward accumulation of a Chain: each node carries its derivatives by the inputs that it depends on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/algebra/lu.h"
#include "runtime/description.h"

namespace sheave::runtime {

class Factors;

class Jacobian {
 public:
  /// Finds the pattern. With `diagonal`, it has the whole diagonal. `chain` must outlive this.
  Jacobian(const Chain& chain, bool diagonal);

  const Chain& chain() const { return chain_; }
  const Pattern& pattern() const { return pattern_; }
  std::span<const double> values() const { return values_; }

  /// From the partial derivatives in `slots`, and the factors of the loop of each of the chain's implicits. What is not
  /// finite counts as zero, and so does a sum that is only its terms' rounding error. It allocates nothing.
  void accumulate(const double* slots, std::span<Factors* const> loops);

 private:
  struct Node {
    std::size_t columns = 0, values = 0;  ///< Where its own begin in columns_ and entries_.
    std::uint32_t size = 0;
  };
  struct Sum {
    double value = 0, magnitude = 0;
  };

  std::span<const Chain::Edge> edges_of(std::uint32_t node) const;
  std::span<const std::uint32_t> columns_of(const Node& node) const {
    return {columns_.data() + node.columns, node.size};
  }
  void find_node_patterns();
  Node unite(std::span<const std::uint32_t> sources, std::vector<std::uint32_t>& marks, std::uint32_t mark);
  void sum_edges(std::uint32_t node, const double* slots);
  void solve_implicit(const Chain::Implicit& implicit, Factors& factors);

  const Chain& chain_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> columns_;
  std::vector<double> entries_;
  std::vector<Sum> sums_;              ///< One for each input; zero between nodes.
  std::vector<std::uint32_t> places_;  ///< One for each input.
  std::vector<double> column_;
  Pattern pattern_;
  std::vector<double> values_;
};

}  // namespace sheave::runtime
