// The operators that only models have: of time, of events and of connections (specification 3.7.4, 3.7.5, 9.4, 15).
#include "compiler/ir/expand.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/builtins.h"
#include "compiler/typing/clock_builtins.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/operators.h"
#include "compiler/typing/references.h"
#include "compiler/typing/transport.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::Op;
using ir::TypeKind;
using syntax::Call;

std::string name_of(const Call& call) { return syntax::to_string(*call.function); }

Value type_der(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"expr"});
  const Value value = arguments.value(0);
  if (value->type->kind != TypeKind::Real) throw arguments.misfit(0, value, "Real");
  return map(cx, value, [&](Value scalar) {
    if (scalar->op == Op::Variable && scalar->variability == ir::Variability::Discrete) {
      throw Error(Code::Variability, call.place, "{} is discrete, so it has no derivative",
                  most_variable_part(cx, scalar));
    }
    const auto is_conversion = [](Value node) {
      return node->op == Op::ClockedSample || ir::traits(node->op).family == ir::OpFamily::SubClock;
    };
    if (cx.typer.model.synchronous && ir::any_node(scalar, is_conversion))
      throw Error(Code::Clock, call.place, "a value that is sampled or comes from another clock has no derivative");
    return cx.build.special(Op::Der, {scalar});
  });
}

Value previous(const Context& cx, const BuiltinCall& arguments, Value value) {
  require_discrete(cx, value, [&] { return arguments.subject(0) + ", outside a when-clause,"; });
  return map_variables(cx, arguments, value, [&](Value variable) {
    return variable->variability <= ir::Variability::Parameter ? variable : cx.build.special(Op::Pre, {variable});
  });
}

Value type_pre(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"y"});
  return previous(cx, arguments, arguments.value(0));
}

Value type_edge(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"b"});
  const Value value = arguments.typed(0, TypeKind::Boolean);
  return elementwise(cx, "edge", value, previous(cx, arguments, value),
                     [&](Value now, Value before) { return cx.build.logical_and(now, cx.build.logical_not(before)); });
}

Value type_change(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"v"});
  const Value value = arguments.value(0);
  if (!is_comparable(value->type)) throw arguments.misfit(0, value, "of a predefined type or an enumeration");
  return elementwise(cx, "change", value, previous(cx, arguments, value),
                     [&](Value now, Value before) { return cx.build.relation(Op::NotEqual, now, before); });
}

template <Op op>
Value type_phase(const Context& cx, const Call& call) {
  const BuiltinCall none(cx, call, {});
  return cx.build.special(op);
}

Value type_spatial_distribution(const Context& cx, const Call& call) { return type_transport(cx, call)[0]; }

Value type_sample(const Context& cx, const Call& call) {
  if (is_clocked_sample(cx, call)) return type_clocked_sample(cx, call);
  const BuiltinCall arguments(cx, call, {"start", "interval"});
  const Value interval = arguments.scalar(1, TypeKind::Real);
  const Value start = arguments.scalar(0, TypeKind::Real);
  require_parameter(cx, start, arguments.subject(0));
  require_parameter(cx, interval, arguments.subject(1));
  if (interval->is_literal() && interval->real <= 0)
    throw Error(Code::Arguments, call.place, "{} must be positive", arguments.subject(1));
  return cx.build.special(Op::Sample, {start, interval});
}

Value type_delay(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"expr", "delayTime", "delayMax"}, 1);
  const Value value = arguments.typed(0, TypeKind::Real);
  const Value time = arguments.typed(1, TypeKind::Real);
  const std::size_t bound = arguments.written(2) ? 2 : 1;
  const Value operands[] = {value, time, bound == 2 ? arguments.typed(2, TypeKind::Real) : time};
  require_parameter(cx, operands[2], bound == 2 ? arguments.subject(2) : "without 'delayMax', " + arguments.subject(1));
  return elementwise(cx, "delay", operands, [&](ir::Exprs scalars) {
    if (scalars[1]->is_literal() &&
        (scalars[1]->real < 0 || (scalars[2]->is_literal() && scalars[1]->real > scalars[2]->real))) {
      throw Error(Code::Arguments, call.place, "{} is {}, but it must lie between 0 and 'delayMax'",
                  arguments.subject(1), scalars[1]->real);
    }
    return cx.build.special(Op::Delay, {scalars[0], scalars[1], scalars[2]});
  });
}

Value type_homotopy(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"actual", "simplified"});
  const Value value = arguments.typed(0, TypeKind::Real);
  return elementwise(cx, "homotopy", value, arguments.typed(1, TypeKind::Real), [&](Value actual, Value simplified) {
    return cx.function ? actual : cx.build.special(Op::Homotopy, {actual, simplified});
  });
}

Value type_instance_name(const Context& cx, const Call& call) {
  const BuiltinCall none(cx, call, {});
  std::string name = cx.typer.model.name.substr(cx.typer.model.name.rfind('.') + 1);
  if (const instance::Instance* here = cx.scope.instance; here && here->in_model() && here->parent())
    name += '.' + here->path();
  return cx.build.string(name);
}

ConnectionQueries& connections(const Context& cx, const Call& call) {
  if (cx.typer.connections) return *cx.typer.connections;
  cx.typer.diagnostics.stop_if_failed();
  throw Error(Code::Misplaced, call.place,
              "'{}' depends on the connections, so it cannot decide a size, a component or a connection",
              name_of(call));
}

Location component_argument(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"c"});
  const auto* name = arguments.written(0)->get_if<syntax::Reference>();
  const Location found = name ? locate(cx, *name) : Location{};
  if (found.component && found.component->in_model()) return found;
  arguments.value(0);
  throw Error(Code::Arguments, arguments.written(0)->place, "{} must name one component", arguments.subject(0));
}

Value type_cardinality(const Context& cx, const Call& call) {
  const Location found = component_argument(cx, call);
  if (!found.component->type().is_connector() || (found.element < 0 && found.component->rank() > 0)) {
    throw Error(Code::Connector, call.place, "'cardinality' takes one connector, which '{}' is not",
                found.component->path());
  }
  return cx.build.integer(connections(cx, call).cardinality(*found.component, found.element, call.place));
}

Value type_is_root(const Context& cx, const Call& call) {
  return cx.build.boolean(connections(cx, call).is_root(*component_argument(cx, call).component, call.place));
}

Value type_rooted(const Context& cx, const Call& call) {
  return cx.build.boolean(connections(cx, call).rooted(*component_argument(cx, call).component, call.place));
}

Value type_stream(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"v"});
  const bool actual = name_of(call) == "actualStream";
  return map_variables(cx, arguments, arguments.value(0), [&](Value variable) {
    const auto element =
        variable->is_literal() ? Components::Element{} : cx.typer.components.element_of(variable->variable);
    if (!element.leaf || element.leaf->flow() != syntax::Flow::Stream) {
      throw Error(Code::Connector, call.place, "{} must be a stream variable, which '{}' is not", arguments.subject(0),
                  syntax::to_string(*arguments.written(0)));
    }
    ConnectionQueries& sets = connections(cx, call);
    return actual ? sets.actual_stream(*element.leaf, element.index, cx.events, call.place)
                  : sets.in_stream(*element.leaf, element.index, call.place);
  });
}

Value type_no_value(const Context&, const Call& call) {
  throw Error(Code::Misplaced, call.place, "'{}' has no value, and cannot be used here", name_of(call));
}

constexpr BuiltinRow kRows[] = {
    {"der", in_model<type_der>},
    {"pre", in_model<type_pre>},
    {"edge", in_model<type_edge>},
    {"change", in_model<type_change>},
    {"initial", in_model<type_phase<Op::Initial>>},
    {"terminal", in_model<type_phase<Op::Terminal>>},
    {"sample", in_model<type_sample>},
    {"delay", in_model<type_delay>},
    {"homotopy", type_homotopy},
    {"getInstanceName", type_instance_name},
    {"cardinality", in_model<type_cardinality>},
    {"Connections.isRoot", in_model<type_is_root>},
    {"Connections.rooted", in_model<type_rooted>},
    {"rooted", in_model<type_rooted>},
    {"inStream", in_model<type_stream>},
    {"actualStream", in_model<type_stream>},
    {"assert", type_no_value},
    {"terminate", type_no_value},
    {"reinit", type_no_value},
    {"Connections.branch", type_no_value},
    {"Connections.root", type_no_value},
    {"Connections.potentialRoot", type_no_value},
    {"spatialDistribution", type_spatial_distribution},
    {"transition", type_no_value},
    {"initialState", type_no_value},
};

}  // namespace

std::span<const BuiltinRow> model_builtins() { return kRows; }

}  // namespace sheave::typing
