// The virtual connection graph of overdetermined connectors (specification 9.4).
#pragma once

#include <unordered_map>

#include "compiler/flatten/connections/ends.h"
#include "compiler/flatten/connections/partition.h"

namespace sheave::flatten {

/// The `equalityConstraint` of an overdetermined type or record; otherwise null.
instance::Class* equality_constraint(instance::Class& type);

class Graph {
 public:
  /// What a connection adds between two components of an overdetermined type.
  struct Edge {
    instance::Instance* left;
    instance::Instance* right;
    const Link* link;
    bool cut = false;  ///< It is in no spanning tree.
  };

  /// `Connections.branch`, `Connections.root` or `Connections.potentialRoot`.
  void add_call(const typing::Context& cx, const syntax::Call& call);
  void add_edge(instance::Instance& left, instance::Instance& right, const Link& link);
  /// Chooses the roots and the spanning trees. Throws if there are none.
  void cut();

  const std::vector<Edge>& edges() const { return edges_; }
  void for_each_node(FunctionRef<void(const instance::Instance&)> visit) const {
    for (const Node& each : nodes_) visit(*each.component);
  }
  bool is_root(instance::Instance& component, Place place);
  bool rooted(instance::Instance& component, Place place);

 private:
  using Id = Partition::Member;
  struct Node {
    instance::Instance* component;
    Place place;               ///< Where it first became part of the graph.
    std::vector<Id> adjacent;  ///< In the spanning trees.
    std::vector<Id> branches;  ///< The second arguments of the branches that it is the first of.
    std::int64_t depth = -1;   ///< The distance from its root.
  };
  struct Branch {
    Id from, to;
    Place place;
  };
  struct Root {
    Id node;
    std::int64_t priority;  ///< -1 for a definite root.
    Place place;
  };

  Id node(instance::Instance& component, Place place);
  bool add_to_trees(Id a, Id b);
  void measure_from(Id root);

  std::unordered_map<const instance::Instance*, Id> ids_;
  std::vector<Node> nodes_;
  std::vector<Branch> branches_;
  std::vector<Root> roots_;
  std::vector<Edge> edges_;
  Partition sets_;  ///< Of nodes as inside and as outside connectors.
  Partition trees_;
};

}  // namespace sheave::flatten
