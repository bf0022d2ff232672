#include "compiler/flatten/connections/connections.h"

#include <map>

#include "compiler/flatten/connections/balance.h"
#include "compiler/flatten/connections/demands.h"
#include "compiler/flatten/connections/emit.h"
#include "compiler/flatten/connections/expandable.h"
#include "compiler/flatten/walk.h"
#include "compiler/typing/literal_tables.h"

namespace sheave::flatten {
namespace {

using instance::Instance;
using typing::Value;

class ModelConnections final : public Connections {
 public:
  explicit ModelConnections(typing::Typer& typer) : typer_(typer), expandables_(typer) {}

  void connect(const typing::Context& cx, const syntax::Connect& connect) override {
    // A subscript may be out of range for the very parameters that remove the other side.
    std::optional<Error> out_of_range;
    const auto find = [&](const syntax::Reference& name) {
      try {
        return find_ends(cx, name, true);
      } catch (const Error& error) {
        if (error.code != Code::Subscript || out_of_range) throw;
        out_of_range = error;
        return Ends{};
      }
    };
    const Ends left = find(*connect.left);
    const Ends right = find(*connect.right);
    if (left.removed || right.removed) return;
    if (out_of_range) throw *out_of_range;
    if (left.parts < connect.left->parts.size() || right.parts < connect.right->parts.size()) {
      expandables_.defer(cx, connect);
    } else {
      pair_ends(cx, connect, left, right, links_);
    }
  }

  void add_to_graph(const typing::Context& cx, const syntax::Call& call) override { graph_.add_call(cx, call); }

  void resolve(Instance& model) override {
    Diagnostics& diagnostics = typer_.diagnostics;
    diagnostics.stop_if_failed();
    expandables_.elaborate(links_);
    // All variables are made now, in the order of declaration, so that no connection brings a later one forward.
    for_each_leaf(model, [&](Instance& leaf) {
      diagnostics.attempt([&] {
        if (!typing::literal_table(typer_, leaf)) typer_.components.first_variable(leaf);
      });
    });
    diagnostics.stop_if_failed();
    Sets& sets = sets_.emplace(typer_, graph_);
    for (const End& end : expandables_.unused()) sets.leave_out(end);
    for (const Link& link : links_) diagnostics.attempt([&] { sets.add(link); });
    typer_.tree.check_connectors();
    diagnostics.stop_if_failed();
    graph_.cut();
    for (const Graph::Edge& edge : graph_.edges()) {
      if (!edge.cut) diagnostics.attempt([&] { sets.add(edge); });
    }
    diagnostics.stop_if_failed();
    streams_.emplace(typer_, sets);
  }

  void emit(Instance& model, std::span<const EquationCount> counts) override {
    expandables_.check_sources();
    emit_connection_equations(typer_, *sets_, graph_, *streams_);
    list_open_ends(typer_, *sets_, model);
    typer_.diagnostics.stop_if_failed();
    check_connection_demands(typer_, *sets_, model);
    check_local_balance(typer_, counts, links_, *sets_, graph_);
  }

  bool is_root(Instance& node, Place place) override { return graph_.is_root(node, place); }
  bool rooted(Instance& node, Place place) override { return graph_.rooted(node, place); }

  std::int64_t cardinality(Instance& connector, std::int64_t element, Place place) override {
    if (is_expandable(connector) || in_expandable(connector)) {
      throw Error(Code::Connector, place,
                  "'cardinality' cannot be applied to an expandable connector or a part of one");
    }
    if (mentions_.empty()) {
      for (const Link& link : links_) {
        for (const End& end : {link.left, link.right}) ++mentions_[{end.connector, end.element}];
      }
    }
    // A connection of a connector is also one of each connector in it.
    std::int64_t count = 0;
    for (const Instance* named = &connector; named->type().is_connector(); named = named->owner()) {
      const auto known = mentions_.find({named, named == &connector ? std::max<std::int64_t>(element, 0) : 0});
      if (known != mentions_.end()) count += known->second;
    }
    return count;
  }

  Value in_stream(Instance& leaf, std::int64_t element, Place) override {
    return streams_->arriving({typer_.components.variable(leaf, element)->variable, false});
  }

  Value actual_stream(Instance& leaf, std::int64_t element, bool events, Place) override {
    return streams_->actual(typer_.components.variable(leaf, element)->variable, events);
  }

 private:
  typing::Typer& typer_;
  std::vector<Link> links_;
  Expandables expandables_;
  Graph graph_;
  std::optional<Sets> sets_;
  std::optional<Streams> streams_;
  /// How many links each scalar connector is an end of. Filled on first use.
  std::map<std::pair<const Instance*, std::int64_t>, std::int64_t> mentions_;
};

}  // namespace

std::unique_ptr<Connections> make_connections(typing::Typer& typer) {
  return std::make_unique<ModelConnections>(typer);
}

}  // namespace sheave::flatten
