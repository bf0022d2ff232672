#include "compiler/typing/clock_builtins.h"

#include <algorithm>

#include "compiler/ir/expand.h"
#include "compiler/symbolic/iterators.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/builtins.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::Op;
using ir::TypeKind;
using syntax::Call;

Value make(const Context& cx, Op op, std::initializer_list<Value> operands = {}) {
  synchronous(cx.typer);
  return cx.build.special(op, operands);
}

/// For an argument that is continuous-time wherever the operator stands.
Context unclocked(Context cx) {
  cx.clocked = false;
  return cx;
}

/// An Integer argument, as a literal.
Value count(const Context& cx, const BuiltinCall& arguments, std::size_t input, std::int64_t least) {
  if (!arguments.written(input)) return cx.build.integer(least);
  const Value value = cx.typer.evaluation.require(arguments.scalar(input, TypeKind::Integer), arguments.subject(input));
  if (value->integer >= least) return value;
  throw Error(Code::Arguments, arguments.written(input)->place, "{} must be at least {}, but it is {}",
              arguments.subject(input), least, value->integer);
}

/// The interval of a clock that varies.
Value interval_variable(const BuiltinCall& arguments, Value value) {
  if (value->op == Op::Variable) return value;
  throw Error(Code::Arguments, arguments.written(0)->place, "{} must be a parameter expression, or a variable alone",
              arguments.subject(0));
}

Value type_rational_clock(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"intervalCounter", "resolution"}, 1);
  const Value written = arguments.scalar(0, TypeKind::Integer);
  const bool varies = written->variability > ir::Variability::Parameter;
  const Value counter = varies ? interval_variable(arguments, written) : count(cx, arguments, 0, 0);
  const Value resolution = count(cx, arguments, 1, 1);
  return counter->equals(0) ? make(cx, Op::InferredClock) : make(cx, Op::RationalClock, {counter, resolution});
}

Value type_real_clock(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"interval"});
  const Value interval = arguments.scalar(0, TypeKind::Real);
  if (interval->is_literal() && interval->real <= 0)
    throw Error(Code::Arguments, call.place, "the interval of a clock must be positive, but it is {}", interval->real);
  const bool varies = interval->variability > ir::Variability::Parameter;
  return make(cx, Op::RealClock, {varies ? interval_variable(arguments, interval) : interval});
}

Value type_event_clock(const Context& cx, const Call& call) {
  const BuiltinCall arguments(unclocked(cx), call, {"condition", "startInterval"}, 1);
  const Value condition = arguments.scalar(0, TypeKind::Boolean);
  require_discrete(unclocked(cx), condition, [] { return std::string("the condition of a clock"); });
  const Value first = arguments.scalar(1, TypeKind::Real, cx.build.real(0));
  require_parameter(cx, first, arguments.subject(1));
  return make(cx, Op::EventClock, {condition, first});
}

Value type_solver_clock(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"c", "solverMethod"});
  const Value method = cx.typer.evaluation.require(arguments.scalar(1, TypeKind::String), arguments.subject(1));
  return make(cx, Op::SolverClock, {arguments.scalar(0, TypeKind::Clock), method});
}

/// The type of the first argument chooses among the constructors, or else the arguments' names do.
Value type_any_clock(const Context& cx, const Call& call) {
  if (call.arguments.empty() && call.named.empty()) return make(cx, Op::InferredClock);
  const Value first = call.arguments.empty() ? nullptr : type_expression(cx, *call.arguments[0]);
  const auto is = [&](TypeKind kind, std::string_view name) {
    if (first) return first->type->is(kind);
    return std::ranges::any_of(call.named, [&](const syntax::NamedArgument& each) { return each.name.str() == name; });
  };
  if (is(TypeKind::Clock, "c")) return type_solver_clock(cx, call);
  if (is(TypeKind::Boolean, "condition")) return type_event_clock(cx, call);
  return is(TypeKind::Integer, "intervalCounter") ? type_rational_clock(cx, call) : type_real_clock(cx, call);
}

/// Applies a conversion to each simple part of a value. Where a part depends on an iterator, the conversion goes to
/// the variables in it instead.
Value convert_parts(const Context& cx, Value value, Unary conversion) {
  const auto inner = [&](Value part) {
    return value->has_locals && part->variability <= ir::Variability::Parameter ? part
                                                                                : convert_parts(cx, part, conversion);
  };
  if (value->has_locals && ir::is_model_operator(value->op) && value->op != Op::Homotopy)
    return inner(symbolic::with_iterators_outside(cx.build, value));
  if (value->has_locals || value->op == Op::Array || value->op == Op::Record) return cx.build.map(value, inner);
  if (value->type->is_simple()) return conversion(value);
  if (value->type->is_array()) return map(cx, value, inner);
  Values fields;
  for (std::size_t i = 0; i < value->type->fields.size(); ++i) fields.push_back(inner(cx.build.field(value, i)));
  return cx.build.record(value->type, fields);
}

Value signal(const BuiltinCall& arguments) {
  const Value value = arguments.value(0);
  const TypeKind kind = value->type->kind;
  if (kind == TypeKind::Clock || kind == TypeKind::Object || kind == TypeKind::Function)
    throw arguments.misfit(0, value, "a signal");
  return value;
}

Value signal_or_clock(const BuiltinCall& arguments) {
  const Value value = arguments.value(0);
  return value->type->is(TypeKind::Clock) ? value : signal(arguments);
}

template <Op op>
Value type_of_variables(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"u"});
  return map_variables(cx, arguments, signal(arguments), [&](Value variable) { return make(cx, op, {variable}); });
}

template <Op op>
Value type_rate_change(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"u", "factor"}, 1);
  const Value factor = count(cx, arguments, 1, 0);
  return convert_parts(cx, signal_or_clock(arguments), [&](Value part) { return make(cx, op, {part, factor}); });
}

template <Op op>
Value type_shift(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"u", op == Op::ShiftSample ? "shiftCounter" : "backCounter", "resolution"}, 1);
  const Value counter = count(cx, arguments, 1, 0);
  const Value resolution = count(cx, arguments, 2, 1);
  const Value value = signal_or_clock(arguments);
  const auto shifted = [&](Value part) { return make(cx, op, {part, counter, resolution}); };
  // Before its clock ticks, only a variable has a value: its start value.
  const bool needs_start = op == Op::BackSample && !value->type->is(TypeKind::Clock);
  return needs_start ? map_variables(cx, arguments, value, shifted) : convert_parts(cx, value, shifted);
}

Value type_no_clock(const Context& cx, const Call& call) {
  const Value value = signal(BuiltinCall(cx, call, {"u"}));
  return convert_parts(cx, value, [&](Value part) { return make(cx, Op::NoClock, {part}); });
}

template <Op op>
Value type_query(const Context& cx, const Call& call) {
  const BuiltinCall arguments(cx, call, {"u"}, 1);
  return arguments.written(0) ? make(cx, op, {arguments.value(0)}) : make(cx, op);
}

Value type_active_state(const Context& cx, const Call& call) {
  instance::Instance& block = block_argument(cx, BuiltinCall(cx, call, {"state"}), 0);
  const std::vector<ir::State>& states = synchronous(cx.typer).states;
  const auto state = std::ranges::find(states, cx.typer.components.path(block), &ir::State::instance);
  if (state != states.end()) return make(cx, Op::ActiveState, {cx.build.integer(state - states.begin())});
  throw Error(Code::StateMachine, call.place, "'{}' is not a state: no 'transition' or 'initialState' names it",
              block.path());
}

template <Op op>
Value type_age(const Context& cx, const Call& call) {
  const BuiltinCall none(cx, call, {});
  return make(cx, op);
}

constexpr BuiltinRow kRows[] = {
    {"previous", in_model<type_of_variables<Op::Previous>>},
    {"hold", in_model<type_of_variables<Op::Hold>>},
    {"subSample", in_model<type_rate_change<Op::SubSample>>},
    {"superSample", in_model<type_rate_change<Op::SuperSample>>},
    {"shiftSample", in_model<type_shift<Op::ShiftSample>>},
    {"backSample", in_model<type_shift<Op::BackSample>>},
    {"noClock", in_model<type_no_clock>},
    {"interval", in_model<type_query<Op::Interval>>},
    {"firstTick", in_model<type_query<Op::FirstTick>>},
    {"activeState", in_model<type_active_state>},
    {"ticksInState", in_model<type_age<Op::TicksInState>>},
    {"timeInState", in_model<type_age<Op::TimeInState>>},
};

}  // namespace

ir::Synchronous& synchronous(Typer& typer) {
  ir::Synchronous*& made = typer.model.synchronous;
  if (!made) made = typer.build.arena().make<ir::Synchronous>();
  return *made;
}

Value type_clock(const Context& cx, const Call& call) { return in_model<type_any_clock>(cx, call); }

bool is_clocked_sample(const Context& cx, const Call& call) {
  if (call.arguments.size() + call.named.size() == 1) return true;
  if (call.arguments.size() == 2) return type_expression(cx, *call.arguments[1])->type->kind == TypeKind::Clock;
  return std::ranges::any_of(call.named, [](const syntax::NamedArgument& each) { return each.name == "clock"; });
}

Value type_clocked_sample(const Context& cx, const Call& call) {
  const BuiltinCall arguments(unclocked(cx), call, {"u", "clock"}, 1);
  const Value clock = arguments.scalar(1, TypeKind::Clock, make(cx, Op::InferredClock));
  return convert_parts(cx, signal(arguments), [&](Value part) { return make(cx, Op::ClockedSample, {part, clock}); });
}

instance::Instance& block_argument(const Context& cx, const BuiltinCall& arguments, std::size_t input) {
  const auto* name = arguments.written(input)->get_if<syntax::Reference>();
  instance::Instance* found = name ? locate(cx, *name).component : nullptr;
  if (found && found->in_model() && found->type().is_model() && found->rank() == 0 && found->is_present())
    return *found;
  if (!found) arguments.value(input);  // It tells of a name that is unknown.
  throw Error(Code::StateMachine, arguments.written(input)->place, "{} must name one block", arguments.subject(input));
}

std::span<const BuiltinRow> clock_builtins() { return kRows; }

}  // namespace sheave::typing
