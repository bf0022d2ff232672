#include "compiler/typing/calls.h"

#include <algorithm>

#include "base/text.h"
#include "compiler/ir/expand.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/assigned_outputs.h"
#include "compiler/typing/builtins.h"
#include "compiler/typing/clock_builtins.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/declarations.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/external_clause.h"
#include "compiler/typing/operators.h"
#include "compiler/typing/records.h"
#include "compiler/typing/references.h"
#include "compiler/typing/transport.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using instance::Class;

using ir::Op;
using ir::TypeKind;

std::vector<const Argument*> input_slots(const Callee& callee, Arguments arguments) {
  std::vector<Symbol> names;
  for (const ir::FunctionVariable& input : callee.inputs) names.push_back(input.local->name);
  return assign_slots(callee.name.str(), names, arguments);
}

/// A function's declared sizes as they are for the arguments of one call.
class CallSizes {
 public:
  CallSizes(const Context& cx, const Callee& callee, ir::Exprs arguments)
      : cx_(cx), callee_(callee), arguments_(arguments) {}

  /// With the sizes that can be known. Unless `evaluating`, no parameter is evaluated for it.
  const ir::Type* type_of(const ir::FunctionVariable& variable, bool evaluating) {
    callee_.require_declared({&variable, 1}, cx_.place());
    if (has_known_sizes(variable.local->type)) return variable.local->type;
    Values sizes = variable.sizes;
    for (Value& size : sizes) {
      if (size) size = resolve(size);
      if (size && evaluating && !cx_.function) size = settled(cx_, ir::expand(cx_.build, size));
      if (size && size->is_literal() && size->integer < 0) {
        throw Error(Code::Dimension, cx_.place(), "with these arguments, '{}' of '{}' would have the size {}",
                    variable.local->name.str(), callee_.name.str(), size->integer);
      }
    }
    return sized_type(cx_, variable.local->type->element, sizes);
  }

 private:
  Value resolve(Value value) {
    if (!value->has_locals) return value;
    const Value named = value->op == Op::Size ? value->operand(0) : value;
    if (const ir::FunctionVariable* variable = named->op == Op::Local ? callee_.variable(named->local) : nullptr) {
      const std::size_t input = callee_.input_number(named->local->name);
      if (named == value)
        return input < arguments_.size() ? arguments_[input] : variable->binding ? resolve(variable->binding) : value;
      const Value declared = variable->sizes[static_cast<std::size_t>(value->integer)];
      if (input >= arguments_.size() && declared) return resolve(declared);
    }
    return cx_.build.map(value, [&](Value operand) { return resolve(operand); });
  }

  const Context& cx_;
  const Callee& callee_;
  ir::Exprs arguments_;
};

void check_purity(const Context& cx, const Callee& callee) {
  if (cx.trusts_impure) return;
  note_use(cx, callee);
  const bool allowed = cx.function ? cx.function->purity != syntax::Purity::Pure : cx.only_at_events();
  if (allowed || callee.purity != syntax::Purity::Impure) return;
  const Error error(
      Code::Function, cx.place(),
      "'{}' is impure, so it may be called only in a when-clause, an initial section, a parameter's value or "
      "another impure function",
      callee.name.str());
  // Libraries print from equations, which cannot change a result.
  if (cx.function || !callee.outputs.empty()) throw Error(error);
  cx.typer.diagnostics.warning(error);
}

/// Whether a record has all the fields of another, and more. Libraries pass the state of a mixture to the functions of
/// its substances.
bool has_further_fields(const Types& types, const ir::Type* given, const ir::Type* wanted) {
  if (!given->is(TypeKind::Record) || !wanted->is(TypeKind::Record) || types.operators(wanted)) return false;
  const auto is_given = [&](const ir::Field& field) {
    const std::size_t number = field_number(given, field.name);
    return number < given->fields.size() && types.fit(given->fields[number].type, field.type) == Fit::Yes;
  };
  return !wanted->fields.empty() && given->fields.size() > wanted->fields.size() &&
         std::ranges::all_of(wanted->fields, is_given);
}

/// A call whose arguments have their inputs' ranks. A null one takes its default.
Value call_once(const Context& cx, const Callee& callee, Value function_value, Values arguments) {
  const auto subject = [&](std::size_t i) {
    return fmt::format("the input '{}' of '{}'", callee.inputs[i].local->name.str(), callee.name.str());
  };
  const auto convert_input = [&](std::size_t i, Value value, const ir::Type* type) {
    if (!has_further_fields(cx.typer.types, value->type, type))
      return convert_checked(cx, value, type, [&] { return subject(i); });
    cx.typer.diagnostics.warning(Error(Code::Type, cx.place(), "{} must be {}; the further fields of {} are left out",
                                       subject(i), ir::to_string(*type), type_name(value)));
    return convert(cx, value, type);
  };
  Defaults defaults(cx.without_events(), *callee.root, Missing::Refuse);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i]) continue;
    arguments[i] = convert_input(i, arguments[i], callee.inputs[i].local->type);
    defaults.give(*callee.input_components[i], arguments[i]);
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i])
      arguments[i] = convert_input(i, defaults.value(*callee.input_components[i]), callee.inputs[i].local->type);
  }
  CallSizes sizes(cx, callee, arguments);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i]->type->is_array()) convert_input(i, arguments[i], sizes.type_of(callee.inputs[i], false));
  }
  const ir::Type* type =
      callee.outputs.empty() ? cx.build.type(TypeKind::Nothing) : sizes.type_of(callee.outputs[0], true);
  if (function_value) return cx.build.invoke(function_value, arguments, type);
  if (callee.builtin) return call_external_builtin(defaults.context(), callee, arguments);
  return cx.build.call(&callee, arguments, type);
}

/// Specification 12.4.6. `extra` is the number of dimensions that each argument has beyond its input's.
Value call_vectorised(const Context& cx, const Callee& callee, Value function_value, const Values& arguments,
                      const std::vector<std::size_t>& extra) {
  if (callee.outputs.size() != 1) {
    throw Error(Code::Arguments, cx.place(),
                "'{}' is given arrays for scalars, which only a function with one output can take", callee.name.str());
  }
  Values given;
  std::copy_if(arguments.begin(), arguments.end(), std::back_inserter(given), [](Value value) { return value; });
  return bind_all(cx, given, [&](ir::Exprs bound) {
    Values all = arguments;
    Values sizes;
    Value first = nullptr;
    for (std::size_t i = 0, next = 0; i < all.size(); ++i) {
      if (all[i]) all[i] = bound[next++];
      if (extra[i] == 0) continue;
      const auto mismatch = [&] {
        return Error(Code::Dimension, cx.place(), "'{}' is called for each element of {} and of {}, whose sizes differ",
                     callee.name.str(), type_name(first), type_name(all[i]));
      };
      if (first && extra[i] != sizes.size()) throw mismatch();
      for (std::size_t d = 0; d < extra[i]; ++d) {
        const Value size = size_of(cx, all[i], d);
        if (!first) sizes.push_back(size);
        sizes[d] = same_size(cx, sizes[d], size, mismatch);
      }
      if (!first) first = all[i];
    }
    return generate(cx, sizes, [&](ir::Exprs indices) {
      Values elements = all;
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (extra[i] > 0) elements[i] = at(cx, all[i], indices);
      }
      return call_once(cx, callee, function_value, elements);
    });
  });
}

Value call_callee(const Context& cx, const Callee& callee, Value function_value, Arguments arguments) {
  callee.require_declared(callee.inputs, cx.place());
  check_purity(cx, callee);
  Values values;
  std::vector<std::size_t> extra;
  for (const Argument* argument : input_slots(callee, arguments)) {
    const std::size_t rank = callee.inputs[values.size()].local->type->rank();
    values.push_back(argument ? argument->value : nullptr);
    extra.push_back(argument ? std::max(argument->value->type->rank(), rank) - rank : 0);
  }
  const bool vectorised = std::any_of(extra.begin(), extra.end(), [](std::size_t count) { return count > 0; });
  return vectorised ? call_vectorised(cx, callee, function_value, values, extra)
                    : call_once(cx, callee, function_value, values);
}

Value convert_to_enumeration(const Context& cx, Class& type, const syntax::Call& call) {
  const Value value = BuiltinCall(cx, call, {"i"}).typed(0, TypeKind::Integer);
  const ir::Type* enumeration = cx.typer.types.of_leaf(type, call.place);
  return map(cx, value, [&](Value ordinal) {
    if (ordinal->is_literal() && !cx.function &&
        (ordinal->integer < 1 || ordinal->integer > value_count(enumeration))) {
      throw Error(Code::Evaluation, call.place, "'{}' has no literal number {}", type.name().str(), ordinal->integer);
    }
    return cx.build.convert(ordinal, enumeration);
  });
}

Value call_class(const Context& cx, Class& type, const syntax::Call& call) {
  if (type.is_function()) return call_function(cx, type, type_arguments(cx, call));
  if (type.is_record()) return call_record(cx, type, call);
  if (type.enumeration()) return convert_to_enumeration(cx, type, call);
  if (type.primitive() == instance::Primitive::Clock) return type_clock(cx, call);
  if (Class* constructor =
          type.primitive() == instance::Primitive::ExternalObject ? type.nested(Symbol("constructor")) : nullptr) {
    return call_function(cx, *constructor, type_arguments(cx, call));
  }
  if (type.kind() == syntax::ClassKind::Operator) {
    Class& record = *type.enclosing().lexical;
    if (const Value value = call_overload(cx, record, type.name().str(), type_arguments(cx, call))) return value;
    throw Error(Code::Operator, call.place, "no function of the operator '{}' takes these arguments", type.full_name());
  }
  return nullptr;
}

}  // namespace

void note_use(const Context& cx, const Callee& callee) {
  // An annotation, which is read after the body, calls nothing.
  if (cx.function && cx.function->stage != Callee::Stage::Defined) cx.typer.functions.note_use(*cx.function, callee);
}

std::vector<const Argument*> assign_slots(const std::string& callee, const std::vector<Symbol>& names,
                                          Arguments arguments) {
  std::vector<const Argument*> slots(names.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const auto slot =
        argument.name.empty()
            ? i
            : static_cast<std::size_t>(std::find(names.begin(), names.end(), argument.name) - names.begin());
    if (slot >= slots.size() && argument.name.empty()) {
      throw Error(Code::Arguments, argument.place, "'{}' has {} input{}, but is given {} arguments", callee,
                  names.size(), names.size() == 1 ? "" : "s", arguments.size());
    }
    if (slot >= slots.size()) {
      std::vector<std::string> known;
      for (const Symbol name : names) known.push_back(name.str());
      throw Error(Code::Arguments, argument.place, "'{}' has no input '{}'{}", callee, argument.name.str(),
                  suggestion(argument.name.str(), known));
    }
    if (slots[slot])
      throw Error(Code::Arguments, argument.place, "the input '{}' of '{}' is given twice", names[slot].str(), callee);
    slots[slot] = &argument;
  }
  return slots;
}

std::vector<Argument> type_arguments(const Context& cx, const syntax::Call& call) {
  if (!call.iterators.empty()) {
    throw Error(Code::Arguments, call.iterators[0].place,
                "'{}' takes no iterators; put braces round the argument to make it an array",
                syntax::to_string(*call.function));
  }
  std::vector<Argument> arguments;
  for (const syntax::Expr* argument : call.arguments)
    arguments.push_back({type_expression(cx, *argument), argument->place});
  for (const syntax::NamedArgument& named : call.named)
    arguments.push_back({type_expression(cx, *named.value), named.place, named.name});
  return arguments;
}

Value call_function(const Context& cx, Class& function, Arguments arguments) {
  Callee& callee = cx.typer.functions.definition(function, cx.place());
  warn_of_unassigned_fields(cx, callee, 0);
  return call_callee(cx, callee, nullptr, arguments);
}

bool accepts(const Context& cx, const Callee& callee, Arguments arguments) {
  std::vector<bool> given(callee.inputs.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::size_t slot = arguments[i].name.empty() ? i : callee.input_number(arguments[i].name);
    if (slot >= given.size() || given[slot]) return false;
    if (cx.typer.types.fit(arguments[i].value->type, callee.inputs[slot].local->type) != Fit::Yes) return false;
    given[slot] = true;
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (!given[i] && !callee.input_components[i]->binding()) return false;
  }
  return true;
}

Value type_call(const Context& cx, const syntax::Call& call) {
  const ir::Builder::At at(cx.build, call.place);
  const syntax::Reference& name = *call.function;
  const Location found = locate(cx, name);
  if (found.conditional && name.parts.size() > 1) {
    throw Error(Code::Conditional, call.place,
                "'{}' is reached through a conditional component, which may only be modified and connected",
                syntax::to_string(name));
  }
  if (found.type && found.literal == 0) {
    if (const Value value = call_class(cx, *found.type, call)) return value;
  } else if (found.component && found.component->type().is_function()) {
    const Value function = type_reference(cx, name);
    return call_callee(cx, callee_of(function->type->function), function, type_arguments(cx, call));
  }
  if (const Builtin builtin = find_builtin(name)) return builtin(cx, call);
  if (found) {
    const char* advice = !found.component              ? ""
                         : found.component->rank() > 0 ? "; subscripts are written in square brackets"
                                                       : "; a product is written with '*'";
    throw Error(Code::Function, call.place, "'{}' is not a function{}", syntax::to_string(name), advice);
  }
  if (!name.global && instance::lookup(cx.scope, name.parts[0].name, name.parts[0].place)) {
    throw Error(Code::Lookup, call.place,
                "'{}' is not a function; one can be reached through a component only if that is a scalar, or one "
                "element that is known at compile time",
                syntax::to_string(name));
  }
  throw instance::unknown_name(cx.scope, name.parts[0].name, name.parts[0].place, builtin_names());
}

Values type_outputs(const Context& cx, const syntax::Expr& call, std::size_t count) {
  if (count == 2 && is_transport(cx, call)) return type_transport(cx, call.as<syntax::Call>());
  const Value first = call.kind == syntax::ExprKind::Call ? type_call(cx, call.as<syntax::Call>()) : nullptr;
  if (first && count == 1 && first->type->kind != TypeKind::Nothing) return {first};
  if (!first || (first->op != Op::Call && first->op != Op::Invoke)) {
    throw Error(Code::Arguments, call.place,
                "a list in parentheses needs one call of a function with several outputs on its right");
  }
  const Callee& callee = callee_of(first->op == Op::Call ? first->function : first->operand(0)->type->function);
  if (count > callee.outputs.size()) {
    throw Error(Code::Arguments, call.place, "'{}' has {} output{}, but the list on the left has {} places",
                callee.name.str(), callee.outputs.size(), callee.outputs.size() == 1 ? "" : "s", count);
  }
  cx.typer.functions.take_outputs(callee, count);
  CallSizes sizes(cx, callee, first->operands().subspan(first->op == Op::Call ? 0 : 1));
  Values outputs{first};
  for (std::size_t i = 1; i < count; ++i) {
    warn_of_unassigned_fields(cx, callee, i);
    outputs.push_back(cx.build.output(first, i, sizes.type_of(callee.outputs[i], true)));
  }
  return outputs;
}

}  // namespace sheave::typing
