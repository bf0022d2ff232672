#include "compiler/typing/assignments.h"

#include <unordered_set>

#include <algorithm>

#include "compiler/ir/expand.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/calls.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/padded_calls.h"
#include "compiler/typing/references.h"
#include "compiler/typing/statements.h"
#include "compiler/typing/temporaries.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::Op;
using ir::StatementKind;

Error unassignable(const syntax::Reference& name, std::string_view what) {
  return Error(Code::Variability, name.place, "'{}' cannot be assigned: it is {}", syntax::to_string(name), what);
}

void check_function_target(const Context& cx, const syntax::Reference& name) {
  const instance::Found found =
      instance::lookup(name.global ? cx.typer.tree.top_level() : cx.scope, name.parts[0].name, name.place);
  if (!found.component || found.component->owner() != cx.function->root)
    throw unassignable(name, "not a variable of this function");
  if (found.component->causality() == syntax::Causality::Input) {
    throw Error(Code::Function, name.place,
                "'{}' is an input, so it cannot be assigned; copy it to a protected variable",
                name.parts[0].name.str());
  }
  if (found.component->variability() >= syntax::Variability::Parameter)
    throw unassignable(name, "a constant or a parameter");
}

/// In a model, the parameters and constants in a record variable keep their values.
Value assigned_part(const Context& cx, Value target) {
  if (cx.function || target->type->kind != ir::TypeKind::Record || target->variability <= ir::Variability::Parameter)
    return target;
  return convert(cx, target, cx.typer.types.varying_part(target->type->element));
}

void check_model_target(const Context& cx, const syntax::Reference& name, Value target) {
  const Value whole = target->op == Op::Index ? target->operand(0) : target;
  if (target->variability == ir::Variability::Constant && element_count(whole->type) != 0)
    throw unassignable(name, "a constant");
  Components& components = cx.typer.components;
  for_each_target_variable(target, [&](Value variable) {
    if (variable->variability > ir::Variability::Parameter) return;
    if (!cx.initial || components.is_fixed(components.element_of(variable->variable))) {
      throw unassignable(name, "a parameter; only one with 'fixed = false' can be, in an initial algorithm");
    }
  });
}

Value type_target(const Context& cx, const syntax::Expr& written) {
  const auto* name = written.get_if<syntax::Reference>();
  if (!name)
    throw Error(Code::Misplaced, written.place, "only a variable can be assigned, not '{}'",
                syntax::to_string(written));
  for (const Iterator* iterator = cx.iterators; iterator; iterator = iterator->outer) {
    if (iterator->name == name->parts[0].name) throw unassignable(*name, "an iterator");
  }
  const Value target = type_expression(cx, written);
  if (cx.function) {
    check_function_target(cx, *name);
  } else {
    check_model_target(cx, *name, assigned_part(cx, target));
  }
  return target;
}

Value checked_value(const Context& cx, const syntax::Expr& written, Value target, Value value) {
  const auto subject = [&] { return fmt::format("the value assigned to '{}'", syntax::to_string(written)); };
  value = convert_checked(cx, value, target->type, subject);
  if (cx.function) return value;
  if (target->type->kind == ir::TypeKind::Record) value = with_events(cx, value);
  if (target->type->kind != ir::TypeKind::Real && target->type->kind != ir::TypeKind::Record)
    require_discrete(cx, value, subject);
  return has_known_sizes(target->type) ? written_out(cx, value, target->type->dims) : value;
}

void assign(const Context& cx, Value target, Value value, ir::Statements& statements);

std::unordered_set<Value> variables_of(Value target) {
  std::unordered_set<Value> assigned;
  for_each_target_variable(target, [&](Value variable) { assigned.insert(variable); });
  return assigned;
}

bool reads_any_of(Value value, Value target) {
  const std::unordered_set<Value> assigned = variables_of(target);
  return ir::any_node(value, [&](Value node) { return assigned.contains(node); });
}

/// One loop for each iterator of a Generate of targets, from number `dimension` on.
void assign_elements(const Context& cx, Value targets, Value values, std::size_t dimension,
                     ir::Statements& statements) {
  if (dimension == targets->count / 2) {
    Values indices;
    for (std::size_t i = 0; i < dimension; ++i) indices.push_back(targets->operand(2 * i));
    return assign(cx, targets->operands().back(), at(cx, values, indices), statements);
  }
  const Value one = cx.build.integer(1);
  const Value size =
      cx.build.builtin(ir::Builtin::SameSize, targets->operand(2 * dimension + 1), cx.build.size(values, dimension));
  ir::Statement loop{StatementKind::For, cx.place(), {targets->operand(2 * dimension)}, {one, one, size}, {{}}};
  assign_elements(cx, targets, values, dimension + 1, loop.branches[0].body);
  statements.push_back(std::move(loop));
}

void assign(const Context& cx, Value target, Value value, ir::Statements& statements) {
  if (target->op == Op::Array && element_count(target->type) == 0) return;
  if (const Value part = assigned_part(cx, target); part != target) {
    assign(cx, part, convert(cx, value, part->type->element), statements);
  } else if (cx.function && target->op == Op::Let) {
    cx.function->add_temporary(cx.build, target->operand(0));
    assign(cx, target->operand(0), target->operand(1), statements);
    assign(cx, target->operand(2), value, statements);
  } else if (target->op == Op::Generate) {
    // The value may read the elements that are about to change.
    value = cx.function ? store(cx, value, statements) : frozen(cx, value, variables_of(target), statements);
    assign_elements(cx, target, value, 0, statements);
  } else {
    statements.push_back({StatementKind::Assign, cx.place(), {target}, {value}});
  }
}

/// Has a call statement put an output of varying size into variables that are enough for its target. Returns its value.
Value take_padded(const Context& cx, ir::Statement& statement, std::size_t output, const ir::Type* type) {
  std::vector<std::int64_t> dims(type->dims.begin(), type->dims.end());
  std::ranges::replace(dims, ir::kUnknownSize, std::ssize(variables_of(statement.targets[output])));
  const Value held = statement.targets[output] = new_temporary(cx, cx.build.array_type(type->element, dims));
  statement.targets.resize(statement.operands[0]->function->outputs.size());
  statement.operands[0] = padded_call(cx, statement.operands[0], output, held->type);
  Values sizes(dims.size());
  for (Value& size : sizes) statement.targets.push_back(size = new_temporary(cx, cx.build.type(ir::TypeKind::Integer)));
  return generate(cx, sizes, [&](ir::Exprs indices) { return at(cx, held, indices); });
}

void type_multiple_assignment(const Context& cx, syntax::Exprs written, const syntax::Expr& call,
                              ir::Statements& statements) {
  const Values outputs = type_outputs(cx, call, written.size());
  if (outputs[0]->op != Op::Call && outputs[0]->op != Op::Invoke) {
    for (std::size_t i = 0; i < written.size(); ++i) {
      if (!written[i]) continue;
      const Value target = type_target(cx, *written[i]);
      assign(cx, target, checked_value(cx, *written[i], target, outputs[i]), statements);
    }
    return;
  }
  ir::Statement statement{StatementKind::Call, cx.place(), Values(written.size()), {outputs[0]}};
  ir::Statements afterwards;
  std::unordered_set<Value> changing;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (written[i]) changing.merge(variables_of(statement.targets[i] = type_target(cx, *written[i])));
  }
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (!written[i]) continue;
    const Value target = statement.targets[i];
    const Value watched = with_events(cx, outputs[i]);
    const Value value = checked_value(cx, *written[i], target, watched);
    if (watched != outputs[i]) {
      // It is assigned first, from a call of its own, which must not change the arguments of the others.
      if (reads_any_of(outputs[0], target)) {
        throw Error(Code::Variability, written[i]->place,
                    "'{}' may change only at events, but it follows continuous arguments; pass 'pre' of it to the call",
                    syntax::to_string(*written[i]));
      }
      assign(cx, target, value, statements);
      statement.targets[i] = nullptr;
      continue;
    }
    const bool is_slice = target->op == Op::Let || target->op == Op::Generate;
    const bool direct = cx.function ? target->type->element == outputs[i]->type->element && target->op != Op::Array
                                    : assigned_part(cx, target) == target;
    if (direct && !is_slice) continue;
    if (!cx.function && !has_known_sizes(outputs[i]->type)) {
      if (outputs[0]->is_impure_call()) {
        assign(cx, target, convert(cx, take_padded(cx, statement, i, outputs[i]->type), target->type->element),
               afterwards);
        continue;
      }
      // No variable of a model can hold it, so it comes from a call of its own, with the same arguments.
      assign(cx, target, frozen(cx, value, changing, statements), afterwards);
      statement.targets[i] = nullptr;
      continue;
    }
    statement.targets[i] = new_temporary(cx, outputs[i]->type);
    assign(cx, target, convert(cx, statement.targets[i], target->type->element), afterwards);
  }
  statements.push_back(std::move(statement));
  statements.insert(statements.end(), afterwards.begin(), afterwards.end());
}

}  // namespace

void type_assignment(const Context& cx, const syntax::Assignment& assignment, ir::Statements& statements) {
  if (const auto* list = assignment.target->get_if<syntax::Tuple>())
    return type_multiple_assignment(cx, list->elements, *assignment.value, statements);
  const Value target = type_target(cx, *assignment.target);
  assign(cx, target, checked_value(cx, *assignment.target, target, type_expression(cx, *assignment.value)), statements);
}

}  // namespace sheave::typing
