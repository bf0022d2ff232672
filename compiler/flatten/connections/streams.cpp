#include "compiler/flatten/connections/streams.h"

#include <algorithm>
#include <cmath>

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

Streams::Supply Streams::supply_of(Terminal sender) {
  ir::Builder& build = typer_.build;
  Instance& leaf = flow_of(sender.variable);
  const Value rate = typer_.components.variable(leaf, 0);
  const Value flow = build.builtin(ir::Builtin::Max, sender.outside ? rate : build.negate(rate), build.real(0));
  const Value value = sent(sender), given = known_attribute(typer_, leaf, Attribute::Nominal);
  return {flow, build.multiply(flow, value), value, given && given->real != 0 ? std::abs(given->real) : 1.0};
}

Streams::Supply Streams::total(const std::vector<Supply>& parts) {
  const auto sum = [&](Value Supply::* field) {
    typing::Values terms;
    for (const Supply& part : parts) terms.push_back(part.*field);
    return typer_.build.sum(terms);
  };
  return {sum(&Supply::flow), sum(&Supply::weighted), sum(&Supply::plain),
          std::ranges::min(parts, {}, &Supply::nominal).nominal};
}

/// The mean weighted by flow, which turns smoothly into the plain mean as all flows vanish.
Value Streams::mix(const Supply& supply, std::size_t senders) {
  ir::Builder& build = typer_.build;
  const Value small = build.real(kSmallFlow * supply.nominal);
  const Value ratio = build.builtin(ir::Builtin::Min, build.divide(supply.flow, small), build.real(1));
  const Value alpha =
      build.multiply(build.multiply(ratio, ratio), build.subtract(build.real(3), build.multiply(build.real(2), ratio)));
  const auto blend = [&](Value flowing, Value still) {
    const Value rest = build.multiply(build.subtract(build.real(1), alpha), small);
    return build.add(build.multiply(alpha, flowing), build.multiply(rest, still));
  };
  return build.divide(blend(supply.weighted, supply.plain),
                      blend(supply.flow, build.real(static_cast<double>(senders))));
}

bool Streams::is_still(Terminal terminal) {
  if (!still_) {
    still_.emplace();
    for (const ir::Equation& equation : typer_.model.equations.equations) {
      if (equation.left->op == ir::Op::Variable && equation.right->equals(0)) still_->insert(equation.left->variable);
      if (equation.right->op == ir::Op::Variable && equation.left->equals(0)) still_->insert(equation.right->variable);
    }
  }
  return still_->contains(typer_.components.variable(flow_of(terminal.variable), 0)->variable);
}

/// The specification leaves this value open. It still shows in `actualStream` at zero flow, and is passed to a medium's
/// functions, so it must be a plausible one. A sensor's seldom is.
Value Streams::leaving_without_flow(Terminal terminal) {
  typing::Values values;
  for (const Terminal other : sets_.members(terminal)) {
    if (!other.outside && !is_still(other)) values.push_back(sent(other));
  }
  ir::Builder& build = typer_.build;
  if (values.empty()) return build.real(0);
  return build.divide(build.sum(values), build.real(static_cast<double>(values.size())));
}

Value Streams::arriving_from_few(Terminal terminal) {
  std::vector<Terminal> senders = sets_.members(terminal);
  std::erase_if(senders, [&](Terminal other) { return other.member() == terminal.member(); });
  if (senders.size() > 1) std::erase_if(senders, [&](Terminal other) { return !can_send(other); });
  if (senders.empty())
    return terminal.outside ? leaving_without_flow(terminal) : typer_.model.variables[terminal.variable].node;
  if (senders.size() == 1) return sent(senders.front());
  std::vector<Supply> parts;
  parts.reserve(senders.size());
  for (const Terminal sender : senders) parts.push_back(supply_of(sender));
  return mix(total(parts), parts.size());
}

const Streams::Junction* Streams::junction_of(Terminal terminal) {
  constexpr std::size_t kFew = 32;
  if (const auto found = junctions_.find(terminal.member()); found != junctions_.end()) return found->second.get();
  const std::vector<Terminal> members = sets_.members(terminal);
  if (members.size() <= kFew) return nullptr;
  auto junction = std::make_shared<Junction>();
  std::ranges::copy_if(members, std::back_inserter(junction->senders), [&](Terminal each) { return can_send(each); });
  const std::size_t count = junction->senders.size();
  if (count <= kFew) junction = nullptr;
  if (junction) {
    std::vector<Supply>& nodes = junction->nodes;
    nodes.resize(count);
    for (const Terminal sender : junction->senders) nodes.push_back(supply_of(sender));
    for (std::size_t i = count - 1; i > 0; --i) {
      nodes[i] = total({nodes[2 * i], nodes[2 * i + 1]});
      for (Value* sum : {&nodes[i].flow, &nodes[i].weighted, &nodes[i].plain})
        *sum = typing::named_value(typer_.build, typer_.model, *sum);
    }
  }
  for (const Terminal member : members) junctions_[member.member()] = junction;
  return junction.get();
}

Value Streams::arriving_from(const Junction& junction, Terminal terminal) {
  const std::size_t count = junction.senders.size();
  const auto own = std::ranges::lower_bound(junction.senders, terminal.member(), {}, &Terminal::member);
  if (own == junction.senders.end() || own->member() != terminal.member()) return mix(junction.nodes[1], count);
  std::vector<Supply> others;
  for (std::size_t node = count + static_cast<std::size_t>(own - junction.senders.begin()); node > 1; node /= 2)
    others.push_back(junction.nodes[node ^ 1U]);
  Supply supply = total(others);
  supply.flow = typing::named_value(typer_.build, typer_.model, supply.flow);  // The mixture has it many times.
  return mix(supply, count - 1);
}

Value Streams::arriving(Terminal terminal) {
  const ir::Variable& variable = typer_.model.variables[terminal.variable];
  if (const auto [known, is_new] = arriving_.try_emplace(terminal.member()); !is_new) {
    if (known->second) return known->second;
    throw Error(Code::Cycle, variable.place, "what flows into '{}' depends on itself, through an 'outer' connection",
                ir::to_string(variable.path));
  }
  const Junction* junction = junction_of(terminal);
  const Value value = junction ? arriving_from(*junction, terminal) : arriving_from_few(terminal);
  return arriving_[terminal.member()] = value;
}

Value Streams::actual(ir::VariableId stream, bool events) {
  ir::Builder& build = typer_.build;
  const Value flow = typer_.components.variable(flow_of(stream), 0);
  return build.if_else(build.relation(ir::Op::Greater, flow, build.real(0), events), arriving({stream, false}),
                       typer_.model.variables[stream].node);
}

}  // namespace sheave::flatten
