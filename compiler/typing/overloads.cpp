// Finding the function for an overloaded operator (specification 14).
#include <algorithm>

#include "compiler/syntax/library.h"
#include "compiler/typing/operators.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using instance::Class;
using Candidates = std::vector<Callee*>;

bool is_of(const Context& cx, const ir::FunctionVariable& variable, const Class& record) {
  const Class* own = cx.typer.types.operators(variable.local->type);
  return own && &own->definition() == &record.definition();
}

/// The rule that a function of an operator breaks, or nothing.
std::string_view broken_rule(const Context& cx, const Callee& function, const Class& record, std::string_view name) {
  if (function.outputs.size() != 1) return "have exactly one output";
  const ir::FunctionVariable& output = function.outputs[0];
  if (name == "'constructor'" || name == "'0'") {
    if (!is_of(cx, output, record)) return "have an output of its record's type";
    return name == "'0'" && !function.inputs.empty() ? "have no inputs" : "";
  }
  const auto is_own = [&](const ir::FunctionVariable& input) { return is_of(cx, input, record); };
  if (std::none_of(function.inputs.begin(), function.inputs.end(), is_own)) return "have an input of its record's type";
  if (name == "'String'") return output.local->type->is(ir::TypeKind::String) ? "" : "have a String output";
  return name != "'-'" && name != "'not'" && function.inputs.size() < 2 ? "have two inputs" : "";
}

void add_candidates(const Context& cx, Class* record, std::string_view name, Candidates& candidates) {
  Class* holder = record ? record->nested(Symbol(name)) : nullptr;
  if (!holder) return;
  const auto add = [&](Class& type) {
    Callee& function = cx.typer.functions.signature(type);
    function.require_declared(cx.place());
    if (const std::string_view rule = broken_rule(cx, function, *record, name); !rule.empty()) {
      throw Error(Code::Operator, function.place, "as a function of the operator {}, '{}' must {}", name,
                  function.name.str(), rule);
    }
    const auto is_same = [&](const Callee* other) {
      return &other->type->definition() == &function.type->definition();
    };
    if (std::none_of(candidates.begin(), candidates.end(), is_same)) candidates.push_back(&function);
  };
  if (holder->is_function()) return add(*holder);
  for (Class* base : holder->ancestry()) {
    for (const Symbol member : cx.typer.library.member_names(base->definition())) {
      if (Class* type = holder->nested(member); type && type->is_function()) add(*type);
    }
  }
}

Error ambiguity(const Context& cx, std::string_view name, const Callee& a, const Callee& b) {
  return Error(Code::Operator, cx.place(), "the operator {} is ambiguous here: both '{}' and '{}' match", name,
               a.name.str(), b.name.str());
}

Value call_unique(const Context& cx, std::string_view name, const Candidates& candidates, Arguments arguments) {
  const Callee* chosen = nullptr;
  for (const Callee* candidate : candidates) {
    if (!accepts(cx, *candidate, arguments)) continue;
    if (chosen) throw ambiguity(cx, name, *chosen, *candidate);
    chosen = candidate;
  }
  return chosen ? call_function(cx, *chosen->type, arguments) : nullptr;
}

/// Step 3 of specification 14.5: one operand is made into the operator record that a function takes.
Value call_with_construction(const Context& cx, std::string_view name, Arguments operands) {
  const Callee* chosen = nullptr;
  std::vector<Argument> chosen_arguments;
  for (std::size_t other = 0; other < 2; ++other) {
    Candidates candidates;
    add_candidates(cx, cx.typer.types.operators(operands[1 - other].value->type), name, candidates);
    for (const Callee* candidate : candidates) {
      if (candidate->inputs.size() < 2) continue;
      const ir::Type* wanted = candidate->inputs[other].local->type;
      Class* record = cx.typer.types.operators(wanted);
      if (!record || wanted->is_array() || record == cx.typer.types.operators(operands[other].value->type)) continue;
      std::vector<Argument> arguments(operands.begin(), operands.end());
      arguments[other].value = call_overload(cx, *record, "'constructor'", operands.subspan(other, 1));
      if (!arguments[other].value || !accepts(cx, *candidate, arguments)) continue;
      if (chosen) throw ambiguity(cx, name, *chosen, *candidate);
      chosen = candidate;
      chosen_arguments = arguments;
    }
  }
  return chosen ? call_function(cx, *chosen->type, chosen_arguments) : nullptr;
}

}  // namespace

Value call_overload(const Context& cx, Class& record, std::string_view name, Arguments arguments) {
  Candidates candidates;
  add_candidates(cx, &record, name, candidates);
  return call_unique(cx, name, candidates, arguments);
}

Value call_binary_overload(const Context& cx, syntax::Operator op, Value a, Value b) {
  const std::string name = fmt::format("'{}'", syntax::spelling(op));
  const Argument operands[] = {{a, cx.place()}, {b, cx.place()}};
  Candidates candidates;
  for (const Value operand : {a, b}) add_candidates(cx, cx.typer.types.operators(operand->type), name, candidates);
  const Value direct = call_unique(cx, name, candidates, operands);
  return direct ? direct : call_with_construction(cx, name, operands);
}

Value overloaded_zero(const Context& cx, const ir::Type* type) {
  Class* record = cx.typer.types.operators(type);
  if (const Value zero = record ? call_overload(cx, *record, "'0'", {}) : nullptr) return zero;
  throw Error(Code::Operator, cx.place(), "a sum of {} that may be empty needs its operator '0'",
              ir::to_string(*type->element));
}

}  // namespace sheave::typing
