#include "compiler/flatten/connections/emit.h"

#include <unordered_set>

#include "compiler/flatten/walk.h"
#include "compiler/ir/expand.h"
#include "compiler/ir/print.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/operators.h"
#include "compiler/typing/typer.h"

namespace sheave::flatten {
namespace {

using instance::Instance;
using syntax::Flow;
using typing::Value;
using typing::Values;

/// The outermost operator record that a flow variable is part of, or null. It is summed as a whole.
Instance* flow_record(Instance& leaf) {
  Instance* record = nullptr;
  for (Instance* around = leaf.owner(); around->flow() == Flow::Flow; around = around->owner()) {
    if (around->type().operator_record()) record = around;
  }
  return record;
}

/// The model whose connector a variable is in; null if it is in no connector.
Instance* model_of(Instance& leaf) {
  Instance* outermost = &leaf;
  while (!outermost->owner()->type().is_model()) outermost = outermost->owner();
  return outermost->type().is_connector() ? outermost->owner() : nullptr;
}

class Emitter {
 public:
  Emitter(typing::Typer& typer, Sets& sets) : typer_(typer), build_(typer.build), model_(typer.model), sets_(sets) {}

  void equality(const Sets::Equality& equality) {
    const ir::Builder::At at(build_, equality.link->place);
    const ir::Variable& left = model_.variables[equality.left];
    const ir::Variable& right = model_.variables[equality.right];
    if (!left.is_parameter()) return equate(left.node, right.node, origin_of(*equality.link));
    if (left.type()->kind == ir::TypeKind::Object) return;
    const auto known = [](const ir::Variable& variable) {
      return variable.binding && variable.binding->is_literal() &&
                     (variable.structural || variable.variability == ir::Variability::Constant)
                 ? variable.binding
                 : variable.node;
    };
    const Value same = build_.relation(ir::Op::Equal, known(left), known(right));
    if (same->equals(1)) return;
    const std::string text = fmt::format("'{}' and '{}' are connected, so they must have the same value",
                                         ir::to_string(left.path), ir::to_string(right.path));
    if (same->equals(0)) {
      throw Error(Code::Connection, build_.place, "{}, not {} and {}", text, ir::to_string(known(left), model_),
                  ir::to_string(known(right), model_));
    }
    model_.initial.clauses.push_back(
        {{ir::StatementKind::Assert, build_.place, {}, {same, build_.string(text), build_.boolean(false)}},
         origin_of(*equality.link).instance});
  }

  void residue(const Graph::Edge& edge) {
    const ir::Builder::At at(build_, edge.link->place);
    const typing::Argument arguments[] = {{typer_.components.value(*edge.left), build_.place},
                                          {typer_.components.value(*edge.right), build_.place}};
    const Value value = typing::call_function(context(), *equality_constraint(edge.left->type()), arguments);
    if (value->type->kind != ir::TypeKind::Real || !typing::has_known_sizes(value->type)) {
      throw Error(Code::Connector, equality_constraint(edge.left->type())->definition().place,
                  "the output of 'equalityConstraint' must be a Real vector of constant size");
    }
    for (const Value scalar : scalars_of(value)) equate(build_.real(0), scalar, origin_of(*edge.link));
  }

  /// The equations of the sets that a variable is the first of.
  void variable(ir::VariableId id, Streams& streams) {
    const ir::Variable& variable = model_.variables[id];
    Instance& leaf = *typer_.components.element_of(id).leaf;
    if (variable.is_parameter()) return;
    if (sets_.is_left_out(id))
      return equate(variable.node, build_.zero(variable.type()), {variable.place, variable.path->parent});
    if (leaf.flow() == Flow::Stream) {
      if (const Link* link = sets_.link_of({id, true})) {
        const ir::Builder::At at(build_, link->place);
        equate(variable.node, streams.arriving({id, true}), origin_of(*link));
      }
    } else if (leaf.flow() == Flow::Flow) {
      for (const Terminal terminal : {Terminal{id, false}, Terminal{id, true}}) {
        if (sets_.leads(terminal)) flow_set(terminal, leaf);
      }
    }
  }

 private:
  typing::Context context() { return typer_.context(typer_.tree.top_level()); }
  ir::Origin origin_of(const Link& link) {
    if (noted_.insert(link.place.offset).second) model_.connections.push_back(link.place);
    return {link.place, typer_.components.path(*link.scope)};
  }
  void equate(Value left, Value right, ir::Origin origin) {
    model_.equations.equations.push_back({left, right, origin});
  }

  Values scalars_of(Value value) {
    Values scalars;
    ir::append_scalars(build_, value, scalars);
    return scalars;
  }

  void flow_set(Terminal first, Instance& leaf) {
    const Link* link = sets_.link_of(first);
    Instance* owner = model_of(leaf);
    if (!link && (!owner || (first.outside && !in_expandable(leaf)))) return;
    // The zero flow of an open connector is placed at the component that was left unconnected.
    const ir::Origin origin =
        link ? origin_of(*link)
             : ir::Origin{owner->parent() ? owner->place() : leaf.owner()->place(), typer_.components.path(*owner)};
    const ir::Builder::At at(build_, origin.place);
    if (Instance* record = flow_record(leaf)) return record_set(first, *record, origin);
    if (!link) return equate(model_.variables[first.variable].node, build_.real(0), origin);
    Values terms;
    for (const Terminal terminal : sets_.members(first)) {
      const Value flow = model_.variables[terminal.variable].node;
      terms.push_back(terminal.outside ? build_.negate(flow) : flow);
    }
    equate(build_.sum(terms), build_.real(0), origin);
  }

  void record_set(Terminal first, Instance& record, ir::Origin origin) {
    const Value whole = typer_.components.value(record);
    if (scalars_of(whole).front() != model_.variables[first.variable].node) return;
    for (const std::string_view name : {"'+'", "'-'", "'0'"}) {
      if (record.type().operator_record()->nested(Symbol(name))) continue;
      throw Error(Code::Operator, record.place(), "'{}' is a flow variable, so its operator record '{}' must define {}",
                  record.path(), record.type().operator_record()->name().str(), name);
    }
    const Values sum = scalars_of(record_sum(sets_.members(first)));
    const Values zero = scalars_of(typing::overloaded_zero(context(), whole->type));
    for (std::size_t i = 0; i < sum.size(); ++i) equate(sum[i], zero[i], origin);
  }

  /// By halves, so that the calls nest no deeper than the logarithm of their number.
  Value record_sum(std::span<const Terminal> terminals) {
    if (const std::size_t half = terminals.size() / 2; half > 0) {
      const Value left = record_sum(terminals.first(half));
      return typing::apply_binary(context(), syntax::Operator::Add, left, record_sum(terminals.subspan(half)));
    }
    const Value flow = typer_.components.value(*flow_record(*typer_.components.element_of(terminals[0].variable).leaf));
    return terminals[0].outside ? typing::apply_unary(context(), syntax::Operator::Subtract, flow) : flow;
  }

  typing::Typer& typer_;
  ir::Builder& build_;
  ir::Model& model_;
  Sets& sets_;
  std::unordered_set<std::uint32_t> noted_;  ///< The places in the model's `connections`.
};

bool is_open(typing::Typer& typer, const Sets& sets, Instance& connector) {
  const bool top_level = !connector.owner()->parent();
  bool has_flow = false;
  bool connected = false;
  for_each_leaf(connector, [&](Instance& leaf) {
    const ir::VariableId first = typer.components.first_variable(leaf);
    for (ir::VariableId id = first; id < first + leaf.size() && !connected; ++id) {
      connected = sets.link_of({id, false}) || (top_level && sets.link_of({id, true}));
      has_flow |= leaf.flow() == Flow::Flow;
    }
  });
  return has_flow && !connected;
}

void list_open_inputs(typing::Typer& typer, const Sets& sets, Instance& component) {
  Instance& part = *component.owner();
  for_each_leaf(component, [&](Instance& leaf) {
    if (leaf.causality() != syntax::Causality::Input || leaf.binding()) return;
    const ir::VariableId first = typer.components.first_variable(leaf);
    for (ir::VariableId id = first; id < first + leaf.size(); ++id) {
      if (sets.link_of({id, false})) continue;
      typer.model.open_inputs.push_back(
          {id, {part.place(), typer.components.path(part)}, component.type().is_connector()});
    }
  });
}

}  // namespace

void emit_connection_equations(typing::Typer& typer, Sets& sets, const Graph& graph, Streams& streams) {
  Emitter emitter(typer, sets);
  Diagnostics& diagnostics = typer.diagnostics;
  for (const Sets::Equality& equality : sets.equalities()) diagnostics.attempt([&] { emitter.equality(equality); });
  for (const Graph::Edge& edge : graph.edges()) {
    if (edge.cut) diagnostics.attempt([&] { emitter.residue(edge); });
  }
  for (ir::VariableId id = 0; id < sets.variable_count(); ++id)
    diagnostics.attempt([&] { emitter.variable(id, streams); });
}

void list_open_ends(typing::Typer& typer, const Sets& sets, Instance& model) {
  for_each_model(model, [&](Instance& part) {
    for (Instance* component : part.components()) {
      if (component->type().is_model() || component->is_protected() || is_expandable(*component)) continue;
      if (part.parent()) list_open_inputs(typer, sets, *component);
      if (!component->type().is_connector() || component->is_leaf()) continue;
      for (Instance& scalar : component->rank() == 0 ? std::span(component, 1) : component->elements()) {
        if (is_open(typer, sets, scalar))
          typer.model.open_connectors.push_back(
              {(part.parent() ? part : scalar).place(), typer.components.path(scalar)});
      }
    }
  });
}

}  // namespace sheave::flatten
