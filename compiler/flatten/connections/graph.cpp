#include "compiler/flatten/connections/graph.h"

#include <algorithm>

#include "compiler/typing/builtins.h"
#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::flatten {
namespace {

using instance::Instance;

/// Null if a false condition removes it.
Instance* named_node(const typing::Context& cx, const typing::BuiltinCall& arguments, std::size_t input) {
  const syntax::Expr& written = *arguments.written(input);
  const auto* name = written.get_if<syntax::Reference>();
  Instance* component = name ? typing::locate(cx, *name).component : nullptr;
  if (!component) arguments.value(input);
  if (!component || !component->in_model()) {
    throw Error(Code::Arguments, written.place, "{} must name one variable of a connector", arguments.subject(input));
  }
  for (Instance* around = component; around->parent(); around = around->parent()) {
    if (!around->is_present()) return nullptr;
  }
  return component;
}

}  // namespace

instance::Class* equality_constraint(instance::Class& type) {
  static const Symbol name("equalityConstraint");
  return type.nested(name);
}

Graph::Id Graph::node(Instance& component, Place place) {
  // An array counts as one unit.
  Instance& unit = component.is_element() ? *component.parent() : component;
  const auto [known, is_new] = ids_.try_emplace(&unit, static_cast<Id>(nodes_.size()));
  if (!is_new) return known->second;
  if (!equality_constraint(unit.type())) {
    ids_.erase(known);
    throw Error(Code::Connector, place, "'{}' is not of an overdetermined type: '{}' has no 'equalityConstraint'",
                unit.path(), unit.type().name().str());
  }
  nodes_.push_back({&unit, place});
  return known->second;
}

void Graph::add_call(const typing::Context& cx, const syntax::Call& call) {
  const Symbol name = call.function->parts.back().name;
  if (name == "branch") {
    const typing::BuiltinCall arguments(cx, call, {"A", "B"});
    Instance* from = named_node(cx, arguments, 0);
    Instance* to = named_node(cx, arguments, 1);
    if (from && to) branches_.push_back({node(*from, call.place), node(*to, call.place), call.place});
  } else if (name == "root") {
    if (Instance* root = named_node(cx, typing::BuiltinCall(cx, call, {"A"}), 0))
      roots_.push_back({node(*root, call.place), -1, call.place});
  } else if (name == "potentialRoot") {
    const typing::BuiltinCall arguments(cx, call, {"A", "priority"}, 1);
    const typing::Value given = arguments.scalar(1, ir::TypeKind::Integer, cx.build.integer(0));
    const std::int64_t priority = cx.typer.evaluation.require(given, arguments.subject(1))->integer;
    if (priority < 0) throw Error(Code::Arguments, call.place, "{} cannot be negative", arguments.subject(1));
    if (Instance* root = named_node(cx, arguments, 0))
      roots_.push_back({node(*root, call.place), priority, call.place});
  } else {
    throw Error(Code::Misplaced, call.place,
                "'Connections.{}' is not an equation; those are 'branch', 'root' and 'potentialRoot'", name.str());
  }
}

void Graph::add_edge(Instance& left, Instance& right, const Link& link) {
  const Id a = node(left, link.place);
  const Id b = node(right, link.place);
  sets_.grow(2 * nodes_.size());
  // A connection within one connection set says nothing new, and closes no loop.
  if (sets_.join(2 * a + link.left.outside, 2 * b + link.right.outside)) edges_.push_back({&left, &right, &link});
}

bool Graph::add_to_trees(Id a, Id b) {
  if (!trees_.join(a, b)) return false;
  nodes_[a].adjacent.push_back(b);
  nodes_[b].adjacent.push_back(a);
  return true;
}

void Graph::measure_from(Id root) {
  nodes_[root].depth = 0;
  std::vector<Id> reached{root};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Node& from = nodes_[reached[i]];
    for (const Id next : from.adjacent) {
      if (nodes_[next].depth >= 0) continue;
      nodes_[next].depth = from.depth + 1;
      reached.push_back(next);
    }
  }
}

void Graph::cut() {
  // All definite roots start in one set, so that no tree can join two of them.
  trees_.grow(nodes_.size());
  std::ranges::sort(roots_, {}, [](const Root& root) { return std::pair(root.priority, root.node); });
  for (const Root& root : roots_) {
    if (root.priority < 0) trees_.join(roots_.front().node, root.node);
  }
  for (const Branch& branch : branches_) {
    nodes_[branch.from].branches.push_back(branch.to);
    if (add_to_trees(branch.from, branch.to)) continue;
    throw Error(Code::Connection, branch.place,
                "the branch from '{}' to '{}' closes a loop of branches, or joins two roots by branches alone",
                nodes_[branch.from].component->path(), nodes_[branch.to].component->path());
  }
  for (Edge& edge : edges_) edge.cut = !add_to_trees(node(*edge.left, {}), node(*edge.right, {}));
  for (const Root& root : roots_) {
    if (nodes_[root.node].depth < 0) measure_from(root.node);
  }
  for (const Node& each : nodes_) {
    if (each.depth >= 0) continue;
    throw Error(Code::Connection, each.place,
                "nothing that '{}' is connected to is a root of the connection graph; it needs a source, or another "
                "component with 'Connections.root' or 'Connections.potentialRoot'",
                each.component->path());
  }
}

bool Graph::is_root(Instance& component, Place place) { return nodes_[node(component, place)].depth == 0; }

bool Graph::rooted(Instance& component, Place place) {
  const Node& from = nodes_[node(component, place)];
  if (from.branches.size() != 1) {
    throw Error(
        Code::Connection, place,
        "'rooted' needs '{}' to be the first argument of exactly one 'Connections.branch', but it is that of {}",
        component.path(), from.branches.size());
  }
  return from.depth < nodes_[from.branches.front()].depth;
}

}  // namespace sheave::flatten
