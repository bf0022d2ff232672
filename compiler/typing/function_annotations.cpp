#include "compiler/typing/function_annotations.h"

#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using syntax::Argument;

Symbol entry_name(const Argument& entry) { return entry.name.empty() ? Symbol() : entry.name.parts[0].name; }
const syntax::Expr* entry_value(const Argument& entry) {
  return entry.modification ? entry.modification->value : nullptr;
}

std::size_t named_input(const Callee& callee, Symbol name, Place place) {
  const std::size_t input = callee.input_number(name);
  if (input == callee.inputs.size())
    throw Error(Code::UnknownName, place, "'{}' has no input '{}'", callee.name.str(), name.str());
  return input;
}

void read_restriction(const Context& cx, const Argument& entry, ir::Derivative& derivative) {
  const syntax::Expr* value = entry_value(entry);
  const Symbol name = entry_name(entry);
  if (name == "order" && value) {
    const Value order = type_scalar(cx, *value, ir::TypeKind::Integer, "'order'");
    derivative.order = static_cast<int>(cx.typer.evaluation.require(order, "'order'")->integer);
  } else if (name == "zeroDerivative" || name == "noDerivative") {
    const auto kind =
        name == "noDerivative" ? ir::Derivative::Input::NoDerivative : ir::Derivative::Input::ZeroDerivative;
    if (const auto* input = value ? value->get_if<syntax::Reference>() : nullptr) {
      derivative.inputs[named_input(*cx.function, input->parts[0].name, input->place)] = kind;
    } else if (entry.modification) {
      // The older form, `noDerivative(y = g(x))`.
      for (const Argument& inner : entry.modification->arguments)
        derivative.inputs[named_input(*cx.function, entry_name(inner), inner.place)] = kind;
    }
  }
}

void read_derivative(const Context& cx, const Argument& entry) {
  const syntax::Expr* value = entry_value(entry);
  if (!value) throw Error(Code::Function, entry.place, "the annotation 'derivative' must name a function");
  instance::Class* type = named_class(cx, *value);
  if (!type) type_expression(cx, *value);
  if (!type || !type->is_function())
    throw Error(Code::Function, value->place, "the derivative '{}' is not a function", syntax::to_string(*value));
  if (type->is_partial()) return;
  ir::Derivative derivative{&cx.typer.functions.definition(*type, value->place)};
  derivative.inputs.resize(cx.function->inputs.size());
  for (const Argument& restriction : entry.modification->arguments) read_restriction(cx, restriction, derivative);
  cx.function->derivatives.push_back(std::move(derivative));
}

void read_inverses(const Context& cx, const Argument& entry) {
  if (!entry.modification) return;
  for (const Argument& inverse : entry.modification->arguments) {
    const syntax::Expr* value = entry_value(inverse);
    if (!value) throw Error(Code::Function, inverse.place, "an 'inverse' is written 'input = function(...)'");
    const ir::Local* input = cx.function->inputs[named_input(*cx.function, entry_name(inverse), inverse.place)].local;
    const ir::Builder::At at(cx.build, value->place);
    const auto subject = [&] { return fmt::format("the inverse for '{}'", input->name.str()); };
    try {
      cx.function->inverses.push_back({input, convert_checked(cx, type_expression(cx, *value), input->type, subject)});
    } catch (const Error& error) {
      // A package need not fill in a function that only an annotation calls.
      if (error.code != Code::Partial) throw;
    }
  }
}

}  // namespace

std::optional<bool> annotation_flag(const Context& cx, const syntax::Modification* annotation, std::string_view name) {
  const syntax::Expr* written = syntax::find_value(annotation, name);
  if (!written) return std::nullopt;
  if (const auto* literal = written->get_if<syntax::BooleanLiteral>()) return literal->value;
  const Value known =
      cx.typer.evaluation.attempt(type_scalar(cx, *written, ir::TypeKind::Boolean, fmt::format("'{}'", name)));
  return known ? std::optional(known->integer != 0) : std::nullopt;
}

void read_inlining(const FunctionVariables& variables, Callee& callee) {
  for (instance::Class* base : callee.type->ancestry()) {
    const auto flag = [&](std::string_view name) {
      return annotation_flag(variables.context(*base), base->definition().body().annotation, name);
    };
    if (const auto given = flag("Inline")) callee.inlining = *given ? ir::Inlining::Always : ir::Inlining::Never;
    if (flag("LateInline") == true || flag("InlineAfterIndexReduction") == true)
      callee.inlining = ir::Inlining::AfterIndexReduction;
    callee.generate_events = flag("GenerateEvents").value_or(callee.generate_events);
  }
}

void read_derivatives_and_inverses(const FunctionVariables& variables, Callee& callee) {
  // Each derived class's come first, since the first that applies is used.
  const auto ancestry = callee.type->ancestry();
  for (auto base = ancestry.rbegin(); base != ancestry.rend(); ++base) {
    const syntax::Modification* annotation = (*base)->definition().body().annotation;
    if (!annotation) continue;
    for (const Argument& entry : annotation->arguments) {
      if (entry_name(entry) == "derivative") read_derivative(variables.context(**base), entry);
      if (entry_name(entry) == "inverse") read_inverses(variables.context(**base), entry);
    }
  }
}

}  // namespace sheave::typing
