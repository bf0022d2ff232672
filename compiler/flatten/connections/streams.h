// The values that flow into stream connectors (specification 15.2 and 15.3).
#pragma once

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
  instance::Instance& flow_of(ir::VariableId stream);
  bool can_send(Terminal terminal);
  typing::Value sent(Terminal terminal);
  typing::Value mix(const std::vector<Terminal>& senders);

  typing::Typer& typer_;
  Sets& sets_;
  std::unordered_map<Partition::Member, typing::Value> arriving_;  ///< Null while it is being made.
};

}  // namespace sheave::flatten
