#include "compiler/flatten/connections/streams.h"

#include <cmath>
#include <limits>

#include "compiler/flatten/walk.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/typer.h"

namespace sheave::flatten {
namespace {

using instance::Attribute;
using instance::Instance;
using typing::Value;

/// Below this share of its nominal value, a total flow is too small to weigh a mixture by.
constexpr double kSmallFlow = 1e-7;

/// Null unless it is known at compile time.
Value known_attribute(typing::Typer& typer, Instance& flow, Attribute which) {
  const Value value = typer.components.attribute(flow, which);
  return value ? typer.evaluation.attempt(typing::scalar_at(value, 0)) : nullptr;
}

}  // namespace

Instance& Streams::flow_of(ir::VariableId stream) {
  Instance* declared = typer_.components.element_of(stream).leaf;
  while (declared->owner()->flow() == syntax::Flow::Stream) declared = declared->owner();
  Instance* flow = nullptr;
  for_each_leaf(*declared->owner(), [&](Instance& leaf) {
    if (leaf.flow() == syntax::Flow::Flow && leaf.size() > 0) flow = &leaf;
  });
  if (flow) return *flow;
  throw Error(Code::Connector, declared->place(), "the stream variable '{}' has no flow variable beside it",
              declared->path());
}

bool Streams::can_send(Terminal terminal) {
  const Value bound =
      known_attribute(typer_, flow_of(terminal.variable), terminal.outside ? Attribute::Max : Attribute::Min);
  return !bound || (terminal.outside ? bound->real > 0 : bound->real < 0);
}

Value Streams::sent(Terminal terminal) {
  return terminal.outside ? arriving({terminal.variable, false}) : typer_.model.variables[terminal.variable].node;
}

/// The mean weighted by flow, which turns smoothly into the plain mean as all flows vanish.
Value Streams::mix(const std::vector<Terminal>& senders) {
  ir::Builder& build = typer_.build;
  typing::Values flows, values, weighted;
  double nominal = std::numeric_limits<double>::infinity();
  for (const Terminal sender : senders) {
    Instance& leaf = flow_of(sender.variable);
    const Value flow = typer_.components.variable(leaf, 0);
    flows.push_back(build.builtin(ir::Builtin::Max, sender.outside ? flow : build.negate(flow), build.real(0)));
    values.push_back(sent(sender));
    weighted.push_back(build.multiply(flows.back(), values.back()));
    const Value given = known_attribute(typer_, leaf, Attribute::Nominal);
    nominal = std::min(nominal, given && given->real != 0 ? std::abs(given->real) : 1.0);
  }
  const Value small = build.real(kSmallFlow * nominal);
  const Value total = build.sum(flows);
  const Value ratio = build.builtin(ir::Builtin::Min, build.divide(total, small), build.real(1));
  const Value alpha =
      build.multiply(build.multiply(ratio, ratio), build.subtract(build.real(3), build.multiply(build.real(2), ratio)));
  const auto blend = [&](Value flowing, Value still) {
    const Value rest = build.multiply(build.subtract(build.real(1), alpha), small);
    return build.add(build.multiply(alpha, flowing), build.multiply(rest, still));
  };
  return build.divide(blend(build.sum(weighted), build.sum(values)),
                      blend(total, build.real(static_cast<double>(senders.size()))));
}

Value Streams::arriving(Terminal terminal) {
  const ir::Variable& variable = typer_.model.variables[terminal.variable];
  if (const auto [known, is_new] = arriving_.try_emplace(terminal.member()); !is_new) {
    if (known->second) return known->second;
    throw Error(Code::Cycle, variable.place, "what flows into '{}' depends on itself, through an 'outer' connection",
                ir::to_string(variable.path));
  }
  std::vector<Terminal> senders = sets_.members(terminal);
  std::erase_if(senders, [&](Terminal other) { return other.member() == terminal.member(); });
  if (senders.size() > 1) std::erase_if(senders, [&](Terminal other) { return !can_send(other); });
  Value value = terminal.outside ? typer_.build.real(0) : variable.node;
  if (!senders.empty()) value = senders.size() == 1 ? sent(senders.front()) : mix(senders);
  return arriving_[terminal.member()] = value;
}

Value Streams::actual(ir::VariableId stream, bool events) {
  ir::Builder& build = typer_.build;
  const Value flow = typer_.components.variable(flow_of(stream), 0);
  return build.if_else(build.relation(ir::Op::Greater, flow, build.real(0), events), arriving({stream, false}),
                       typer_.model.variables[stream].node);
}

}  // namespace sheave::flatten
