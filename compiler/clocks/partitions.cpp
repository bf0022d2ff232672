#include "compiler/clocks/partitions.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "compiler/ir/expand.h"
#include "compiler/ir/synchronous.h"
#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/forms.h"

namespace sheave::clocks {
namespace {

using ir::OpFamily;

class Sets {
 public:
  explicit Sets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  Index find(Index member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(Index a, Index b) { parents_[find(b)] = find(a); }

 private:
  std::vector<Index> parents_;
};

using Visit = FunctionRef<void(const Expr*)>;

void for_each_expression(const ir::Equation& equation, Visit visit) {
  for (const Expr* expr : {equation.left, equation.right, equation.clock}) {
    if (expr) visit(expr);
  }
}

void for_each_expression(const ir::Clause& clause, Visit visit) {
  symbolic::for_each_expression(ir::Statements{clause.statement}, visit);
  if (clause.clock) visit(clause.clock);
}

void for_each_expression(const ir::Algorithm& algorithm, Visit visit) {
  symbolic::for_each_expression(algorithm.body, visit);
}

Place place_of(const ir::Equation& equation) { return equation.origin.place; }
Place place_of(const ir::Clause& clause) { return clause.statement.place; }
Place place_of(const ir::Algorithm& algorithm) { return algorithm.origin.place; }

/// Calls `visit` with each of a section's lists, as a pointer to that member.
void for_each_list(const auto& visit) {
  visit(&ir::Section::equations);
  visit(&ir::Section::clauses);
  visit(&ir::Section::algorithms);
}

/// The graph's nodes are the variables, and then the equations, clauses and algorithms.
class Partitioner {
 public:
  explicit Partitioner(ir::Model& model) : model_(model), first_item_(static_cast<Index>(model.variables.size())) {}

  Partitions run() {
    read_model();
    Sets subs(first_item_ + places_.size());
    for (const auto& [item, other] : edges_) subs.join(item, other);
    Sets bases = subs;
    for (const Conversion& conversion : conversions_) bases.join(conversion.from, conversion.to);
    number_partitions(subs, bases, clocked_bases(bases));
    describe_partitions();
    move_equations();
    for_each_list([&](auto list) { move_initial(list); });
    for (const ir::UnlessClocked& rule : model_.synchronous->unless_clocked) {
      if (partition_of_[rule.variable] == kNone) throw Error(Code::Variability, rule.place, "{}", rule.message);
    }
    return std::move(result_);
  }

 private:
  /// What tells of a node's kind. `word` is the operator.
  struct Mark {
    Index node;
    Place place;
    std::string_view word;
    bool is_operand = false;
  };

  void read_model() {
    for_each_list([&](auto list) {
      for (const auto& item : model_.equations.*list) {
        item_ = first_item_ + static_cast<Index>(places_.size());
        places_.push_back(place_of(item));
        read_statements(item);
        for_each_expression(item, [&](const Expr* expr) { read(expr); });
      }
    });
    for (const ir::Variable& variable : model_.variables) {
      if (variable.type()->is(ir::TypeKind::Clock))
        clocked_.push_back({variable.node->variable, variable.place, "Clock"});
    }
  }

  void read_statements(const ir::Equation&) {}
  void read_statements(const ir::Clause& clause) { read_when(clause.statement); }
  void read_statements(const ir::Algorithm& algorithm) {
    for (const ir::Statement& statement : algorithm.body) read_when(statement);
    for (const VariableId output : algorithm.outputs) edges_.emplace_back(item_, output);
  }
  void read_when(const ir::Statement& statement) {
    if (statement.kind == ir::StatementKind::When) features_.push_back({item_, statement.place, "when"});
  }

  void read(const Expr* expr) {
    if (expr->variability <= ir::Variability::Parameter) return;
    if (expr->op == Op::Variable) return void(edges_.emplace_back(item_, expr->variable));
    if (expr->type->is(ir::TypeKind::Clock) && !ir::is_synchronous(expr->op))
      throw Error(Code::Clock, places_.back(), "a choice between clocks must be known at compile time");
    if (expr->op == Op::Call) {
      const auto [first, is_new] = calls_.emplace(expr, item_);
      if (!is_new) return void(edges_.emplace_back(item_, first->second));
    }
    const std::size_t skipped = ir::is_model_operator(expr->op) && read_operator(expr) ? 1 : 0;
    for (const Expr* operand : expr->operands().subspan(skipped)) read(operand);
  }

  /// Returns whether the first operand is on another clock.
  bool read_operator(const Expr* expr) {
    const ir::OpTraits& traits = ir::traits(expr->op);
    const Mark here{item_, expr->place ? expr->place : places_.back(), expr->op == Op::Edge ? "when" : traits.spelling};
    const auto mark_operand = [&](std::vector<Mark>& marks) {
      if (is_unknown(expr->operand(0))) marks.push_back({expr->operand(0)->variable, here.place, here.word, true});
      return true;
    };
    if (traits.family == OpFamily::Model) {
      if (expr->op != Op::Homotopy) features_.push_back(here);
      return false;
    }
    if (expr->op == Op::Hold) return continuous_.push_back(here), mark_operand(clocked_);
    (expr->op == Op::Interval || expr->op == Op::FirstTick ? queries_ : clocked_).push_back(here);
    if (traits.family == OpFamily::ClockConstructor) constructors_.emplace_back(item_, expr);
    if (expr->op == Op::ClockedSample || expr->op == Op::EventClock) return mark_operand(continuous_);
    if (traits.family != OpFamily::SubClock && expr->op != Op::SolverClock) return false;
    conversions_.push_back({expr, expr->operand(0)->variable, item_});
    return true;
  }

  std::unordered_map<Index, const Mark*> clocked_bases(Sets& bases) {
    std::unordered_map<Index, const Mark*> clocked;
    for (const Mark& mark : clocked_) clocked.emplace(bases.find(mark.node), &mark);
    for (const Mark& mark : continuous_) {
      if (clocked.contains(bases.find(mark.node))) throw mixture(mark);
    }
    for (const Mark& mark : queries_) {
      if (clocked.contains(bases.find(mark.node))) continue;
      throw Error(Code::Clock, mark.place, "'{}' can be used only in a clocked equation, and this one has no clock",
                  mark.word);
    }
    return clocked;
  }

  /// The nodes on a shortest way from the nearest clocked mark to this node, and that mark.
  std::pair<std::vector<Index>, const Mark*> way_to(Index start) const {
    std::unordered_multimap<Index, Index> neighbours;
    for (const auto& [a, b] : edges_) neighbours.insert({{a, b}, {b, a}});
    std::unordered_map<Index, const Mark*> marks;
    for (const Mark& mark : clocked_) marks.emplace(mark.node, &mark);
    for (const Conversion& conversion : conversions_) neighbours.emplace(conversion.from, conversion.to);
    std::unordered_map<Index, Index> reached{{start, kNone}};
    std::vector<Index> open{start};
    std::size_t next = 0;
    for (; !marks.contains(open[next]); ++next) {
      for (auto [each, end] = neighbours.equal_range(open[next]); each != end; ++each) {
        if (reached.emplace(each->second, open[next]).second) open.push_back(each->second);
      }
    }
    std::vector<Index> way;
    for (Index node = open[next]; node != kNone; node = reached[node]) way.push_back(node);
    return {way, marks[open[next]]};
  }

  Error mixture(const Mark& continuous) const {
    constexpr std::size_t kMostNotes = 6;
    const auto [way, clocked] = way_to(continuous.node);
    const auto named =
        std::ranges::find_if(way, [&](Index node) { return node < first_item_ && model_.variables[node].path; });
    const auto item = std::ranges::find_if(way, [&](Index node) { return node >= first_item_; });
    const auto role = [](const Mark& mark) {
      return mark.is_operand ? fmt::format("the argument of '{}'", mark.word) : fmt::format("'{}'", mark.word);
    };
    Error error(Code::Clock, item == way.end() ? clocked->place : places_[*item - first_item_],
                "{} would be both clocked and continuous-time; read a continuous-time value through sample(), and a "
                "clocked one through hold()",
                named == way.end() ? "this equation" : quoted_name(model_, *named));
    error.notes.push_back({clocked->place, fmt::format("{} here is clocked", role(*clocked))});
    for (std::size_t i = 1; i + 1 < way.size() && error.notes.size() < kMostNotes; ++i) {
      if (way[i] >= first_item_ && way[i] != *item)
        error.notes.push_back({places_[way[i] - first_item_], "this joins the two"});
    }
    error.notes.push_back({continuous.place, fmt::format("{} here is continuous-time", role(continuous))});
    return error;
  }

  void number_partitions(Sets& subs, Sets& bases, const std::unordered_map<Index, const Mark*>& clocked) {
    std::unordered_map<Index, Index> partitions, numbers;
    partition_of_.assign(first_item_ + places_.size(), kNone);
    for (Index node = 0; node < partition_of_.size(); ++node) {
      if (!clocked.contains(bases.find(node))) continue;
      const auto [found, is_new] = partitions.emplace(subs.find(node), result_.all.size());
      if (is_new) result_.all.push_back({.base = numbers.emplace(bases.find(node), numbers.size()).first->second});
      partition_of_[node] = found->second;
    }
    result_.bases = static_cast<Index>(numbers.size());
  }

  Partition* partition(Index node) {
    return partition_of_[node] == kNone ? nullptr : &result_.all[partition_of_[node]];
  }

  void describe_partitions() {
    for (VariableId id = 0; id < first_item_; ++id) {
      if (partition(id) && !model_.variables[id].type()->is(ir::TypeKind::Clock))
        partition(id)->variables.push_back(id);
    }
    for (const Mark& mark : clocked_) {
      if (Place& place = partition(mark.node)->place; !place) place = mark.place;
    }
    for (const Conversion& conversion : conversions_) {
      if (Place& place = partition(conversion.from)->place; !place) place = conversion.node->place;
      result_.conversions.push_back({conversion.node, partition_of_[conversion.from], partition_of_[conversion.to]});
    }
    for (const auto& [item, node] : constructors_) partition(item)->constructors.push_back(node);
    for (const Mark& mark : features_) {
      Partition* own = partition(mark.node);
      if (own && !own->continuous) std::tie(own->continuous, own->continuous_word) = std::pair(mark.place, mark.word);
    }
  }

  void move_equations() {
    Index item = first_item_;
    for_each_list([&](auto list) {
      for (auto& each : std::exchange(model_.equations.*list, {})) {
        Partition* own = partition(item++);
        ((own ? own->equations : model_.equations).*list).push_back(std::move(each));
      }
    });
    for (Partition& own : result_.all) {
      std::erase_if(own.equations.equations,
                    [](const ir::Equation& equation) { return equation.left->type->is(ir::TypeKind::Clock); });
    }
  }

  /// Specification 16.9. The initial conditions of a discretised partition hold at its first tick.
  void move_initial(auto list) {
    for (auto& each : std::exchange(model_.initial.*list, {})) {
      std::vector<VariableId> reads;
      const auto note = [&](const Expr* node) {
        if (is_unknown(node)) reads.push_back(node->variable);
        if (node->op == Op::Hold && partition(node->operand(0)->variable)) return false;
        if (!ir::is_synchronous(node->op)) return node->variability > ir::Variability::Parameter;
        throw Error(Code::Clock, place_of(each), "'{}' cannot be used here, in an initial section",
                    ir::traits(node->op).spelling);
      };
      for_each_expression(each, [&](const Expr* expr) { ir::walk(expr, note); });
      const auto clocked = std::ranges::find_if(reads, [&](VariableId id) { return partition(id) != nullptr; });
      Partition* own = clocked == reads.end() ? nullptr : partition(*clocked);
      if (own &&
          (!own->continuous || std::ranges::any_of(reads, [&](VariableId id) { return partition(id) != own; }))) {
        throw Error(Code::Clock, place_of(each),
                    "{} is clocked, so it cannot be used in this initial section; before its first tick it has its "
                    "start value",
                    quoted_name(model_, *clocked))
            .note(own->place, "this makes it clocked");
      }
      ((own ? own->initial : model_.initial).*list).push_back(std::move(each));
    }
  }

  ir::Model& model_;
  Index first_item_;
  Index item_ = kNone;         ///< The one being read.
  std::vector<Place> places_;  ///< Of the items.
  std::vector<std::pair<Index, Index>> edges_;
  std::unordered_map<const Expr*, Index> calls_;  ///< With the first item that has each.
  std::vector<Conversion> conversions_;           ///< Between nodes.
  std::vector<std::pair<Index, const Expr*>> constructors_;
  std::vector<Mark> clocked_, continuous_;
  std::vector<Mark> queries_;   ///< They need a clock, and give none.
  std::vector<Mark> features_;  ///< Of continuous-time equations.
  std::vector<Index> partition_of_;
  Partitions result_;
};

}  // namespace

Partitions take_partitions(ir::Model& model) { return Partitioner(model).run(); }

}  // namespace sheave::clocks
