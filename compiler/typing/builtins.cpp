#include "compiler/typing/builtins.h"

#include <algorithm>

#include "base/text.h"
#include "compiler/ir/builtins.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/operators.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::TypeKind;

Value type_scalar_builtin(const Context& cx, const syntax::Call& call) {
  const ir::Builtin function = *ir::find_builtin(call.function->parts[0].name.str());
  if (ir::info(function).arity == 1)
    return call_scalar_builtin(cx, function, Values{BuiltinCall(cx, call, {"x"}).value(0)});
  const BuiltinCall arguments =
      function == ir::Builtin::Atan2 ? BuiltinCall(cx, call, {"y", "x"}) : BuiltinCall(cx, call, {"x", "y"});
  return call_scalar_builtin(cx, function, Values{arguments.value(0), arguments.value(1)});
}

Value type_ordinal(const Context& cx, const syntax::Call& call) {
  const BuiltinCall arguments(cx, call, {"e"});
  const Value value = arguments.value(0);
  if (value->type->kind != TypeKind::Enumeration)
    throw arguments.misfit(0, value, "of an enumeration ('integer' rounds a Real down)");
  return map(cx, value, [&](Value scalar) { return to_index(cx, scalar); });
}

Value overloaded_string(const Context& cx, const syntax::Call& call, Value record) {
  instance::Class* type = cx.typer.types.operators(record->type);
  if (const Value text = type ? call_overload(cx, *type, "'String'", type_arguments(cx, call)) : nullptr) return text;
  throw Error(Code::Operator, call.place, "{} has no operator 'String' that takes these arguments", type_name(record));
}

Value type_string(const Context& cx, const syntax::Call& call) {
  const Value value = call.arguments.empty() ? nullptr : type_expression(cx, *call.arguments[0]);
  if (value && value->type->kind == TypeKind::Record) return overloaded_string(cx, call, value);
  const bool is_real = value && value->type->kind == TypeKind::Real;
  const BuiltinCall arguments(
      cx, call,
      {"value", is_real ? "significantDigits" : "minimumLength", is_real ? "minimumLength" : "leftJustified",
       is_real ? "leftJustified" : "significantDigits", "format"},
      4);
  const std::size_t digits = is_real ? 1 : 3;
  const std::size_t length = is_real ? 2 : 1;
  if (!value) throw Error(Code::Arguments, call.place, "the first argument of 'String' has no name");
  if (value->type->kind == TypeKind::String || !is_comparable(value->type))
    throw arguments.misfit(0, value, "a number, a Boolean or of an enumeration");
  const bool formats = arguments.written(4) != nullptr;
  if ((formats || arguments.written(digits)) && !is_numeric(value->type)) throw arguments.misfit(0, value, "a number");
  if (formats && call.arguments.size() + call.named.size() > 2)
    throw Error(Code::Arguments, call.place, "'String' takes no other option with 'format'");
  Values operands{nullptr, arguments.scalar(4, TypeKind::String)};
  if (!formats) {
    operands = {nullptr, arguments.scalar(length, TypeKind::Integer, cx.build.integer(0)),
                arguments.scalar(length + 1, TypeKind::Boolean, cx.build.boolean(true)),
                arguments.scalar(digits, TypeKind::Integer, cx.build.integer(6))};
  }
  return map(cx, value, [&](Value scalar) {
    operands[0] = arguments.written(digits) ? cx.build.to_real(scalar) : scalar;
    return cx.build.text(operands);
  });
}

Value type_no_event(const Context& cx, const syntax::Call& call) {
  return BuiltinCall(cx.without_events(), call, {"expr"}).value(0);
}

Value type_smooth(const Context& cx, const syntax::Call& call) {
  const BuiltinCall arguments(cx, call, {"p", "expr"});
  const Value order = arguments.scalar(0, TypeKind::Integer);
  require_parameter(cx, order, "the order of 'smooth'");
  // The solver can step over a change of branch that has no kink.
  const bool no_kink = order->is_literal() && order->integer > 0;
  const Value value = type_expression(no_kink ? cx.without_events() : cx, *arguments.written(1));
  if (value->type->kind == TypeKind::Record) return value;
  if (!is_numeric(value->type)) throw arguments.misfit(1, value, "Real");
  return convert(cx, value, cx.build.type(TypeKind::Real));
}

Value type_semi_linear(const Context& cx, const syntax::Call& call) {
  const BuiltinCall arguments(cx, call, {"x", "positiveSlope", "negativeSlope"});
  const Value operands[] = {arguments.typed(0, TypeKind::Real), arguments.typed(1, TypeKind::Real),
                            arguments.typed(2, TypeKind::Real)};
  return elementwise(cx, "semiLinear", operands, [&](ir::Exprs scalars) {
    // It is continuous, and a flow that rests at zero would give an event for each rounding error.
    const Value positive = cx.build.relation(ir::Op::GreaterEqual, scalars[0], cx.build.real(0));
    return cx.build.multiply(scalars[0], cx.build.if_else(positive, scalars[1], scalars[2]));
  });
}

Value type_pure(const Context& cx, const syntax::Call& call) {
  Context trusted = cx;
  trusted.trusts_impure = true;
  const BuiltinCall arguments(trusted, call, {"call"});
  const auto* inner = arguments.written(0)->get_if<syntax::Call>();
  return inner ? type_call(trusted, *inner) : arguments.value(0);
}

Value type_dynamic_select(const Context& cx, const syntax::Call& call) {
  return BuiltinCall(cx, call, {"static", "dynamic"}).value(0);
}

constexpr BuiltinRow kScalarBuiltins[] = {
    {"Integer", type_ordinal},
    {"String", type_string},
    {"noEvent", type_no_event},
    {"smooth", type_smooth},
    {"semiLinear", type_semi_linear},
    {"pure", type_pure},
    {"DynamicSelect", type_dynamic_select},
};

const std::unordered_map<Symbol, Builtin>& table() {
  static const auto all = [] {
    std::unordered_map<Symbol, Builtin> rows;
    for (int i = 0; i <= static_cast<int>(ir::Builtin::Rem); ++i)
      rows[Symbol(ir::info(static_cast<ir::Builtin>(i)).name)] = type_scalar_builtin;
    for (const auto group :
         {std::span<const BuiltinRow>(kScalarBuiltins), array_builtins(), clock_builtins(), model_builtins()}) {
      for (const BuiltinRow& row : group) rows[Symbol(row.name)] = row.type;
    }
    return rows;
  }();
  return all;
}

}  // namespace

Builtin find_builtin(const syntax::Reference& name) {
  if (!name.parts.back().subscripts.empty()) return nullptr;
  const bool is_qualified = name.parts.size() > 1;
  const auto row =
      table().find(is_qualified ? Symbol(syntax::to_string(name).substr(name.global ? 1 : 0)) : name.parts[0].name);
  return row == table().end() ? nullptr : row->second;
}

std::vector<std::string> builtin_names() {
  std::vector<std::string> names;
  for (const auto& row : table()) names.push_back(row.first.str());
  std::sort(names.begin(), names.end());
  return names;
}

Value call_scalar_builtin(const Context& cx, ir::Builtin function, ir::Exprs arguments) {
  const std::string_view name = ir::info(function).name;
  for (const Value argument : arguments) {
    if (!is_numeric(argument->type))
      throw Error(Code::Type, cx.place(), "'{}' takes numbers, but is given {}", name, type_name(argument));
  }
  return elementwise(cx, name, arguments, [&](ir::Exprs scalars) {
    return cx.build.builtin(function, scalars[0], scalars.size() > 1 ? scalars[1] : nullptr, cx.events);
  });
}

Value map_variables(const Context& cx, const BuiltinCall& arguments, Value value, Unary function) {
  const auto inner = [&](Value part) { return map_variables(cx, arguments, part, function); };
  switch (value->op) {
    case ir::Op::Variable:
    case ir::Op::Literal:
      return function(value);
    case ir::Op::Array:
    case ir::Op::Record:
      return cx.build.map(value, inner);
    case ir::Op::Index:
    case ir::Op::Field:
    case ir::Op::Generate: {
      Values operands(value->operands().begin(), value->operands().end());
      Value& whole = value->op == ir::Op::Generate ? operands.back() : operands.front();
      whole = inner(whole);
      return cx.build.rebuild(value, operands);
    }
    default:
      throw Error(Code::Arguments, arguments.written(0)->place, "{} must be a variable, not an expression",
                  arguments.subject(0));
  }
}

BuiltinCall::BuiltinCall(const Context& cx, const syntax::Call& call, std::initializer_list<std::string_view> inputs,
                         std::size_t optional)
    : cx_(cx), call_(call), inputs_(inputs), arguments_(call.arguments.begin(), call.arguments.end()) {
  const auto name = [&] { return syntax::to_string(*call.function); };
  const auto wrong_count = [&] {
    return Error(Code::Arguments, call.place, "'{}' takes {}{} argument{}, but is given {}", name(),
                 optional > 0 ? fmt::format("{} to ", inputs.size() - optional) : "", inputs.size(),
                 inputs.size() == 1 ? "" : "s", call.arguments.size() + call.named.size());
  };
  if (!call.iterators.empty()) throw Error(Code::Arguments, call.iterators[0].place, "'{}' takes no iterators", name());
  if (arguments_.size() > inputs.size()) throw wrong_count();
  arguments_.resize(inputs.size());
  for (const syntax::NamedArgument& named : call.named) {
    const auto input =
        static_cast<std::size_t>(std::find(inputs.begin(), inputs.end(), named.name.str()) - inputs.begin());
    if (input == inputs.size()) {
      throw Error(Code::Arguments, named.place, "'{}' has no input '{}'{}", name(), named.name.str(),
                  suggestion(named.name.str(), {inputs.begin(), inputs.end()}));
    }
    if (arguments_[input])
      throw Error(Code::Arguments, named.place, "the input '{}' of '{}' is given twice", named.name.str(), name());
    arguments_[input] = named.value;
  }
  for (std::size_t i = 0; i + optional < inputs.size(); ++i) {
    if (!arguments_[i]) throw wrong_count();
  }
}

Value BuiltinCall::value(std::size_t input) const { return type_expression(cx_, *arguments_[input]); }

Value BuiltinCall::typed(std::size_t input, TypeKind kind) const {
  const Value given = value(input);
  const ir::Type* wanted = cx_.build.type(kind);
  if (cx_.typer.types.fit(given->type->element, wanted) != Fit::Yes) throw misfit(input, given, ir::to_string(*wanted));
  return convert(cx_, given, wanted);
}

Value BuiltinCall::scalar(std::size_t input, TypeKind kind, Value otherwise) const {
  if (!arguments_[input]) return otherwise;
  const Value given = typed(input, kind);
  if (given->type->is_array()) throw misfit(input, given, "a scalar", Code::Dimension);
  return given;
}

Value BuiltinCall::numeric(std::size_t input, std::size_t rank) const {
  const Value given = value(input);
  if (is_numeric(given->type) && given->type->rank() == rank) return given;
  throw misfit(input, given, rank == 1 ? "a vector of numbers" : "a matrix of numbers",
               is_numeric(given->type) ? Code::Dimension : Code::Type);
}

std::string BuiltinCall::subject(std::size_t input) const {
  const std::string name = syntax::to_string(*call_.function);
  return inputs_.size() == 1 ? fmt::format("the argument of '{}'", name)
                             : fmt::format("the argument '{}' of '{}'", inputs_[input], name);
}

Error BuiltinCall::misfit(std::size_t input, Value given, std::string_view wanted, Code code) const {
  return Error(code, arguments_[input]->place, "{} must be {}, but it is {}", subject(input), wanted, type_name(given));
}

}  // namespace sheave::typing
