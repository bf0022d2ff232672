// The rules for the variables of one connector (specification 4.6, 9.3.1, 15.1).
#include "compiler/instance/context.h"
#include "compiler/instance/restrictions.h"

namespace sheave::instance {
namespace {

/// Numbers of scalars.
struct Counts {
  std::int64_t potentials = 0;
  std::int64_t flows = 0;
  std::int64_t streams = 0;
  Instance* undirected = nullptr;  ///< A variable that is neither an input nor an output.
};

/// The number of independent scalars of an overdetermined type, or -1 for another type.
std::int64_t residue_size(Class& type) {
  static const Symbol name("equalityConstraint");
  Class* constraint = type.nested(name);
  if (constraint == nullptr) return -1;
  for (Instance* variable : constraint->instance().components()) {
    if (variable->causality() == syntax::Causality::Output) return variable->size();
  }
  throw Error(Code::Connector, constraint->definition().place, "'equalityConstraint' must have an output, the residue");
}

std::int64_t declared_size(Instance& variable) {
  std::int64_t size = 1;
  const std::size_t rank = variable.rank() == 0 ? 0 : variable.declaration()->dimensions.size();
  for (std::size_t i = 0; i < rank; ++i) size *= variable.extent(i).size;
  return size;
}

void count(Instance& variable, Counts& counts) {
  if (variable.variability() >= syntax::Variability::Parameter) return;
  if (variable.type().kind() == syntax::ClassKind::ExpandableConnector) return;
  const bool directed = variable.causality() != syntax::Causality::None;
  if (variable.is_leaf() && !directed && counts.undirected == nullptr) counts.undirected = &variable;
  if (const std::int64_t residues = residue_size(variable.type()); residues >= 0) {
    if (variable.flow() != syntax::Flow::None) {
      throw Error(Code::Connector, variable.place(), "'{}' has an 'equalityConstraint', so it cannot be flow or stream",
                  variable.name().str());
    }
    if (!directed) counts.potentials += residues * declared_size(variable);
  } else if (variable.is_leaf()) {
    if (variable.flow() == syntax::Flow::Flow) counts.flows += variable.size();
    if (variable.flow() == syntax::Flow::Stream) counts.streams += variable.size();
    if (variable.flow() == syntax::Flow::None && !directed) counts.potentials += variable.size();
  } else if (variable.rank() > 0) {
    for (Instance& element : variable.elements()) count(element, counts);
  } else {
    for (Instance* part : variable.components()) count(*part, counts);
  }
}

/// Whether a connector has stream variables of its own, and not only in connectors inside it.
bool has_streams(Instance& connector) {
  if (connector.is_leaf()) return false;
  for (const Instance* part : connector.components()) {
    if (part->flow() == syntax::Flow::Stream) return true;
  }
  return false;
}

}  // namespace

void check_connector(Instance& connector) {
  Counts counts;
  count(connector, counts);
  Class& type = connector.type();
  if (connector.flow() == syntax::Flow::None && has_streams(connector) && counts.flows != 1) {
    throw Error(Code::Connector, type.definition().place,
                "the stream connector '{}' must have exactly one scalar flow variable, and has {}", type.name().str(),
                counts.flows);
  }
  const Instance& declared = connector.is_element() ? *connector.parent() : connector;
  if (declared.owner() == nullptr || declared.owner()->type().is_connector()) return;
  if (counts.potentials != counts.flows) {
    throw Error(Code::Connector, type.definition().place,
                "the connector '{}' must have as many flow variables as potential variables, but has {} and {}; add "
                "the missing ones, or "
                "mark signals 'input' or 'output'",
                type.name().str(), counts.flows, counts.potentials)
        .note(declared.place(), fmt::format("it is the class of '{}'", declared.path()));
  }
  if (declared.owner()->type().kind() == syntax::ClassKind::Block && !declared.is_protected() &&
      counts.undirected != nullptr) {
    throw Error(Code::ClassKind, declared.place(),
                "'{}' is a block, so '{}' in its connector '{}' must be an input or an output; or make it a model",
                declared.owner()->type().name().str(), counts.undirected->name().str(), declared.name().str());
  }
}

}  // namespace sheave::instance
