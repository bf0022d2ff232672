// The values that flow into stream connectors (specification 15.2 and 15.3).
#pragma once

#include <memory>
#include <optional>
#include <unordered_set>

#include "compiler/flatten/connections/sets.h"

namespace sheave::flatten {

class Streams {
 public:
  Streams(typing::Typer& typer, Sets& sets) : typer_(typer), sets_(sets) {}

  /// The mixture of what the rest of a terminal's set sends towards it. For an inside connector that is `inStream`;
  /// for an outside one, the value of its stream variable.
  typing::Value arriving(Terminal terminal);
  typing::Value actual(ir::VariableId stream, bool events);

 private:
  /// What some connectors send together.
  struct Supply {
    typing::Value flow, weighted, plain;  ///< The sums of the flows, of the values times those, and of the values.
    double nominal;                       ///< The least of the flows'.
  };

  /// A large set's senders, summed in a binary tree of variables: node i has 2i and 2i + 1, and the senders are the
  /// last half. What all but one send is then a few of the nodes, and no difference that could cancel.
  struct Junction {
    std::vector<Terminal> senders;
    std::vector<Supply> nodes;
  };

  instance::Instance& flow_of(ir::VariableId stream);
  bool can_send(Terminal terminal);
  typing::Value sent(Terminal terminal);
  Supply supply_of(Terminal sender);
  Supply total(const std::vector<Supply>& parts);
  typing::Value mix(const Supply& supply, std::size_t senders);
  /// Whether an equation says that its flow is zero. All the components' equations must have been made.
  bool is_still(Terminal terminal);
  /// The value of an outside connector to which nothing can send.
  typing::Value leaving_without_flow(Terminal terminal);
  typing::Value arriving_from_few(Terminal terminal);
  /// Null unless the terminal's set has many senders.
  const Junction* junction_of(Terminal terminal);
  typing::Value arriving_from(const Junction& junction, Terminal terminal);

  typing::Typer& typer_;
  Sets& sets_;
  std::unordered_map<Partition::Member, std::shared_ptr<const Junction>> junctions_;
  std::unordered_map<Partition::Member, typing::Value> arriving_;  ///< Null while it is being made.
  std::optional<std::unordered_set<ir::VariableId>> still_;
};

}  // namespace sheave::flatten
