// Connection sets (specification 9.2 and 9.3).
#pragma once

#include "compiler/flatten/connections/graph.h"
#include "compiler/flatten/connections/partition.h"

namespace sheave::flatten {

/// A variable as part of an inside or of an outside connector.
struct Terminal {
  static Terminal of(Partition::Member member) { return {member / 2, member % 2 != 0}; }
  Partition::Member member() const { return 2 * variable + outside; }

  ir::VariableId variable;
  bool outside;
};

class Sets {
 public:
  /// Two potential variables, parameters or constants that a connection makes equal.
  struct Equality {
    ir::VariableId left, right;
    const Link* link;
  };

  /// All variables of the model must exist. Links must outlive the sets.
  Sets(typing::Typer& typer, Graph& graph);

  /// Keeps a scalar of an expandable connector, to which nothing is connected, out of all sets.
  void leave_out(const End& end);
  /// Joins the variables of two connectors, except that overdetermined ones go to the graph. Throws if they differ.
  void add(const Link& link);
  /// Joins the variables of an edge that the graph has kept.
  void add(const Graph::Edge& edge);

  /// None follows from the others.
  const std::vector<Equality>& equalities() const { return equalities_; }
  /// A connection that names the terminal, or null.
  const Link* link_of(Terminal terminal) const { return links_[terminal.member()]; }
  std::size_t variable_count() const { return left_out_.size(); }
  bool is_left_out(ir::VariableId variable) const { return left_out_[variable]; }
  /// Whether it is the first of its set.
  bool leads(Terminal terminal) { return partition_.find(terminal.member()) == terminal.member(); }
  /// Its set, in the order of the variables.
  std::vector<Terminal> members(Terminal terminal) const;

 private:
  /// `in_tree`: they are, or are in, the ends of an edge that the graph has kept.
  void join(instance::Instance& left, instance::Instance& right, const Link& link, bool in_tree);
  void join_parts(instance::Instance& left, instance::Instance& right, const Link& link, bool in_tree);
  void join_scalars(ir::VariableId left, ir::VariableId right, const Link& link);
  void check_sources(Terminal left, Terminal right, const Link& link);

  typing::Typer& typer_;
  Graph& graph_;
  Partition partition_;
  std::vector<const Link*> links_;
  std::vector<bool> left_out_;
  std::vector<Equality> equalities_;
  /// For a set of signals, by its first member: the variable that gives it its value.
  std::unordered_map<Partition::Member, ir::VariableId> sources_;
};

}  // namespace sheave::flatten
