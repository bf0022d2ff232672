#include "compiler/structure/sort/tearing.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "compiler/symbolic/solve.h"

namespace sheave::structure {
namespace {

constexpr double kGreatestGain = 1e6;
/// Longer chains would fill the torn system's matrix, and cost more than they save.
constexpr int kLongestChain = 100;
/// The gain is not known through coefficients that get their values only in the run, so a chain has few of those. Three
/// are one section of a ladder. A nonlinear block is allowed more parameters, since each new unknown needs a guess.
constexpr int kMostUncertain = 3, kMostUncertainIfNonlinear = 7, kMostVarying = 3;
/// In a linear block, a variable in more equations than this is an unknown. Solved for, it would pass its gain and its
/// terms on to all of them, as in a dense matrix.
constexpr std::size_t kMostUses = 32;
/// In a block up to this size every variable is tried as the next unknown; in a larger one only a few, near the last.
constexpr std::size_t kSmallBlock = 128, kCandidates = 10, kLongestTrial = 256;

class Tearer {
 public:
  Tearer(const Equations& equations, std::span<const EquationId> block, std::span<const VariableId> solved)
      : equations_(equations), ids_(block), solved_(solved), nodes_(solved.size()), rows_(block.size()) {
    for (Index i = 0; i < solved.size(); ++i) local_[solved[i]] = i;
    for (Index row = 0; row < block.size(); ++row) read_equation(row, equations.values());
  }

  /// Whether it is linear, and has derivatives of states.
  bool has_rates() const {
    return result_.linear && std::ranges::any_of(solved_, [this](VariableId id) { return is_rate(id); });
  }

  /// If `from_rates`, the derivatives of states are the first unknowns to be chosen.
  Tearing run(bool from_rates) {
    // These are all settled first, lest one follow from another.
    for (Index i = 0; i < nodes_.size(); ++i) {
      if (result_.linear && nodes_[i].rows.size() > kMostUses) settle(i, kNone, {});
    }
    spread(0, nodes_.size());
    widen_frontier(0);
    for (Index i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].solvable && !nodes_[i].settled) adopt(i);
    }
    for (Index i = 0; from_rates && i < nodes_.size(); ++i) {
      if (is_rate(solved_[i]) && is_candidate(i)) adopt(i);
    }
    while (settled_.size() < nodes_.size()) adopt(best_candidate());
    std::vector<bool> used(rows_.size());
    for (const Index i : settled_) {
      if (nodes_[i].row == kNone) {
        result_.unknowns.push_back(solved_[i]);
      } else {
        result_.inner.push_back({ids_[nodes_[i].row], solved_[i]});
        used[nodes_[i].row] = true;
      }
    }
    for (Index row = 0; row < rows_.size(); ++row) {
      if (!used[row]) result_.residuals.push_back(ids_[row]);
    }
    return std::move(result_);
  }

 private:
  /// Why a coefficient's size in the run may not be the one that is assumed.
  enum class Doubt : std::uint8_t { None, Parameter, Varies };
  struct Size {
    double value = 1;
    Doubt doubt = Doubt::Varies;
  };
  struct Term {
    Index node;
    Size size;  ///< Of the coefficient.
    bool solvable;
  };
  struct Line {
    std::vector<Term> terms;
    std::size_t open = 0;
  };
  /// The worst of the ways from the unknowns to a variable.
  struct Chain {
    double gain = 1;
    int length = 0, uncertain = 0, varying = 0;
    bool blind = false;  ///< It begins at an unknown whose guess says little.

    Chain through(Doubt doubt) const {
      return {gain, length, uncertain + (doubt != Doubt::None), varying + (doubt == Doubt::Varies), blind};
    }
  };
  struct Node {
    std::vector<Index> rows;
    bool solvable = false, nonlinear = false, settled = false;
    Index row = kNone;
    Chain chain;
  };

  /// A switch counts as its greater branch, and at least as 1.
  static Size size_of(const Expr* coefficient, const ParameterValues& values) {
    if (is_parameter_expression(coefficient)) {
      return {std::abs(values(coefficient).value_or(1)), values.certain(coefficient) ? Doubt::None : Doubt::Parameter};
    }
    if (coefficient->op == Op::Negate) return size_of(coefficient->operand(0), values);
    if (coefficient->op != Op::If) return {};
    const Size a = size_of(coefficient->operand(1), values), b = size_of(coefficient->operand(2), values);
    return {std::max({1.0, a.value, b.value}), std::max(a.doubt, b.doubt)};
  }

  void read_equation(Index row, const ParameterValues& values) {
    const Equation& equation = equations_[ids_[row]];
    if (equation.is_replayed()) return read_delay(row, equation);
    const Expr* residual = equations_.residual(equation);
    std::unordered_set<const Expr*, ir::ExprHash, ir::ExprSame> varying;
    for (const VariableId id : equation.reads) {
      const auto found = local_.find(id);
      if (found == local_.end()) continue;
      const Expr* coefficient = symbolic::coefficient_in(variables_.build, residual, id);
      const std::optional<double> value = coefficient ? values(coefficient) : std::nullopt;
      const bool solvable = value && std::isnormal(*value) && !is_delayed(found->second);
      Node& node = nodes_[found->second];
      node.solvable |= solvable;
      node.rows.push_back(row);
      const Size size = coefficient ? size_of(coefficient, values) : Size{};
      rows_[row].terms.push_back({found->second, size, solvable});
      if (size.doubt == Doubt::Varies) {
        const Expr* factor = coefficient ? coefficient : variables_.node(id);
        varying.insert(factor->op == Op::Negate ? factor->operand(0) : factor);
      }
      if (!value && !(coefficient && is_coefficient(coefficient))) {
        node.nonlinear = true;
        result_.linear = false;
      }
    }
    // Different varying coefficients in one sum mostly rotate a vector. They are taken to be as small as that.
    for (Term& term : rows_[row].terms) {
      if (varying.size() > 1 && term.size.doubt == Doubt::Varies) term.size.doubt = Doubt::None;
    }
    rows_[row].open = rows_[row].terms.size();
  }

  /// Only the runtime can compute the result of a delay or a transport, so that is never an unknown, and no other
  /// equation gives it.
  bool is_delayed(Index node) const {
    const Source source = variables_[solved_[node]].source;
    return source == Source::Delay || source == Source::Transport;
  }
  bool is_rate(VariableId id) const {
    return variables_[id].integral != kNone && variables_[variables_[id].integral].state;
  }
  bool is_candidate(Index node) const { return !nodes_[node].settled && !is_delayed(node); }

  /// The loop goes through the delay time, or the position.
  void read_delay(Index row, const Equation& equation) {
    result_.linear = false;
    for (const VariableId id : equation.reads) {
      const Index node = local_.at(id);
      const bool is_result = id == equation.left->variable;
      (is_result ? nodes_[node].solvable : nodes_[node].nonlinear) = true;
      nodes_[node].rows.push_back(row);
      rows_[row].terms.push_back({node, {1, Doubt::None}, is_result});
    }
    rows_[row].open = rows_[row].terms.size();
  }

  bool is_coefficient(const Expr* expr) {
    const Row reads = variables_.in({expr});
    result_.coefficient_reads.insert(result_.coefficient_reads.end(), reads.begin(), reads.end());
    return std::none_of(reads.begin(), reads.end(), [&](VariableId id) { return local_.contains(id); });
  }

  bool is_guessed(Index index) const {
    const Facts& facts = variables_[solved_[index]];
    // A component's own `start = 0` says no more than the default does.
    return !result_.linear && facts.start && (facts.start_depth == 0 || !facts.start->equals(0));
  }

  /// A start value can pick a root only if its variable is iterated on, or follows from others that pick it.
  bool picks_root(Index index) const { return nodes_[index].nonlinear && is_guessed(index); }

  void settle(Index index, Index row, Chain chain) {
    Node& node = nodes_[index];
    std::tie(node.settled, node.row, node.chain) = std::tuple(true, row, chain);
    settled_.push_back(index);
    for (const Index user : node.rows) --rows_[user].open;
  }

  void solve_if_safe(Index row) {
    const Term* target = nullptr;
    Chain chain{.gain = 0};
    for (const Term& term : rows_[row].terms) {
      const Node& node = nodes_[term.node];
      if (!node.settled) {
        target = &term;
        continue;
      }
      const Chain way = node.chain.through(term.size.doubt);
      chain = {chain.gain + term.size.value * way.gain, std::max(chain.length, way.length + 1),
               std::max(chain.uncertain, way.uncertain), std::max(chain.varying, way.varying),
               chain.blind || way.blind};
    }
    if (!target || !target->solvable) return;
    if (is_delayed(target->node)) return settle(target->node, row, chain);
    if (chain.blind && picks_root(target->node)) return;
    chain = chain.through(target->size.doubt);
    chain.gain /= target->size.value;
    if (chain.gain <= kGreatestGain && chain.length <= kLongestChain && chain.varying <= kMostVarying &&
        chain.uncertain <= (result_.linear ? kMostUncertain : kMostUncertainIfNonlinear)) {
      settle(target->node, row, chain);
    }
  }

  /// Makes a variable an unknown and solves what follows from it, up to about `most` variables.
  void propagate(Index unknown, std::size_t most) {
    const std::size_t first = settled_.size();
    settle(unknown, kNone, {.blind = nodes_[unknown].solvable && !picks_root(unknown)});
    spread(first, most);
  }

  /// Solves what follows from the variables that were settled from `first` on.
  void spread(std::size_t first, std::size_t most) {
    for (std::size_t next = first; next < settled_.size() && next - first < most; ++next) {
      for (const Index row : nodes_[settled_[next]].rows) {
        if (rows_[row].open == 1) solve_if_safe(row);
      }
    }
  }

  void adopt(Index unknown) {
    const std::size_t first = settled_.size();
    propagate(unknown, nodes_.size());
    widen_frontier(first);
  }

  void widen_frontier(std::size_t first) {
    for (std::size_t i = first; i < settled_.size(); ++i) {
      frontier_.insert(frontier_.end(), nodes_[settled_[i]].rows.begin(), nodes_[settled_[i]].rows.end());
    }
  }

  std::size_t yield_of(Index candidate) {
    const std::size_t first = settled_.size();
    propagate(candidate, kLongestTrial);
    const std::size_t yield = settled_.size() - first;
    for (; settled_.size() > first; settled_.pop_back()) {
      nodes_[settled_.back()].settled = false;
      for (const Index user : nodes_[settled_.back()].rows) ++rows_[user].open;
    }
    return yield;
  }

  std::vector<Index> candidates() {
    std::vector<Index> found;
    const std::size_t wanted = nodes_.size() <= kSmallBlock ? nodes_.size() : kCandidates;
    while (oldest_ < frontier_.size() && rows_[frontier_[oldest_]].open == 0) ++oldest_;
    const std::size_t end = wanted == kCandidates ? std::min(frontier_.size(), oldest_ + kLongestTrial) : 0;
    for (std::size_t i = oldest_; i < end && found.size() < wanted; ++i) {
      for (const Term& term : rows_[frontier_[i]].terms) {
        if (is_candidate(term.node) && std::find(found.begin(), found.end(), term.node) == found.end())
          found.push_back(term.node);
      }
    }
    if (!found.empty()) return found;
    while (nodes_[first_open_].settled) ++first_open_;
    for (Index i = first_open_; i < nodes_.size() && found.size() < wanted; ++i) {
      if (is_candidate(i)) found.push_back(i);
    }
    return found;
  }

  Index best_candidate() {
    std::tuple<bool, std::size_t, bool, std::size_t, Index> best{};
    for (const Index i : candidates()) {
      best = std::max(best, {picks_root(i), yield_of(i) * (nodes_[i].nonlinear ? 2 : 1), is_guessed(i),
                             nodes_[i].rows.size(), kNone - i});
    }
    return kNone - std::get<4>(best);
  }

  const Equations& equations_;
  const Variables& variables_ = equations_.variables();
  std::span<const EquationId> ids_;
  std::span<const VariableId> solved_;
  std::unordered_map<VariableId, Index> local_;
  std::vector<Node> nodes_;
  std::vector<Line> rows_;
  std::vector<Index> settled_, frontier_;
  std::size_t oldest_ = 0;
  Index first_open_ = 0;
  Tearing result_;
};

}  // namespace

Tearing tear(const Equations& equations, std::span<const EquationId> block, std::span<const VariableId> solved) {
  Tearer tearer(equations, block, solved);
  if (!tearer.has_rates()) return tearer.run(false);
  // All else in a mechanism follows from its accelerations, but no one of them gives much until the others are known.
  Tearing from_rates = Tearer(tearer).run(true), plain = tearer.run(false);
  return from_rates.unknowns.size() < plain.unknowns.size() ? std::move(from_rates) : std::move(plain);
}

}  // namespace sheave::structure
