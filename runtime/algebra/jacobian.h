// Sparse forward accumulation of a Chain: each node carries its derivatives by the inputs that it depends on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/algebra/lu.h"
#include "runtime/algebra/sum_list.h"
#include "runtime/description.h"

namespace sheave::runtime {

class Factors;

class Jacobian {
 public:
  /// Finds the pattern. `chain` must outlive this.
  explicit Jacobian(const Chain& chain);
  /// For a square Jacobian that is to be factored, given the factors of its loops. Each output's row has its diagonal.
  ///
  /// A sum or a loop that joins many inputs to many outputs would fill the matrix. If so, such values are not
  /// accumulated, and make a border instead: each has a column after the inputs', and a row that says that its equation
  /// still holds. The Jacobian itself is then the Schur complement.
  Jacobian(const Chain& chain, std::span<Factors* const> loops);

  const Chain& chain() const { return chain_; }
  const Pattern& pattern() const { return pattern_; }
  std::span<const double> values() const { return values_; }

  /// From the partial derivatives in `slots`, and the factors of the loop of each of the chain's implicits. What is not
  /// finite counts as zero, and so does a sum that is only its terms' rounding error. It allocates nothing.
  void accumulate(const double* slots, std::span<Factors* const> loops);
  /// With the same arguments: how much rounding may have changed each output. Each variable on the way is disturbed in
  /// its last digit, at random, so this sees a small difference of large values even while that is exact.
  void estimate_rounding(const double* slots, std::span<Factors* const> loops, std::span<double> errors);

 private:
  struct Node {
    std::size_t columns = 0, values = 0;  ///< Where its own begin in columns_ and entries_.
    std::uint32_t size = 0;
  };
  /// A row of the border, and the node that its column stands for.
  struct Border {
    std::uint32_t node;
    Node equation;                        ///< The node's sum, or its loop's residual.
    std::uint32_t loop = kNone, row = 0;  ///< In the chain's implicits, and in that loop.
  };
  struct Sum {
    double value = 0, magnitude = 0;
  };

  std::span<const Chain::Edge> edges_of(std::uint32_t node) const;
  std::span<const std::uint32_t> columns_of(const Node& node) const {
    return {columns_.data() + node.columns, node.size};
  }
  /// Whether each node leads to an output.
  std::vector<bool> find_needed() const;
  /// Puts nodes with more than `widest` columns into the border. Gives up, with false, past `most_entries`.
  bool find_node_patterns(std::size_t widest, std::size_t most_entries);
  void add_border(const Border& border);
  void find_pattern(bool diagonal, std::span<Factors* const> loops);
  Node unite(std::span<const std::uint32_t> sources, std::vector<std::uint32_t>& marks, std::uint32_t mark);
  /// Calls on_sum(node, its sum) and on_loop(number in the chain's implicits) for all that must be computed, in order.
  void for_each_step(const auto& on_sum, const auto& on_loop) const;
  std::size_t count_terms() const;
  /// Has four neighbouring inputs share a column if that saves work, and then finds `sources_`.
  void consider_lanes();
  bool fits_in_list(std::size_t terms) const;
  void list_sums();
  void sum_edges(std::uint32_t node, const Node& sum, const double* slots);
  void solve_implicit(const Chain::Implicit& implicit, Factors& factors);
  double* copy_row(const Node& node, std::size_t row);
  void fill_border(std::span<Factors* const> loops);

  const Chain& chain_;
  /// How many inputs each of the nodes' columns stands for, and so how many numbers each entry has: 1 or 4.
  std::uint32_t width_ = 1;
  std::vector<std::uint32_t> sources_;  ///< With lanes: where each of `values_` is in `entries_`.
  std::vector<Node> nodes_;
  std::vector<Border> border_;  ///< In the order of their nodes.
  std::vector<std::uint32_t> columns_;
  std::vector<double> entries_;  ///< The nodes', and then the values of `weights_`.
  /// All the sums, unless rows are so wide that the list would be huge. It skips the entries that only pass a value on.
  std::optional<SumList> list_;
  std::vector<Slot> weights_;          ///< Those that the list reads.
  std::vector<Sum> sums_;              ///< One for each column; zero between nodes.
  std::vector<std::uint32_t> places_;  ///< One for each column.
  std::vector<double> column_;
  Pattern pattern_;
  std::vector<double> values_;
};

}  // namespace sheave::runtime
