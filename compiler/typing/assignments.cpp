#include "compiler/typing/assignments.h"

#include <unordered_set>

#include <algorithm>

#include "compiler/ir/expand.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/calls.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/references.h"
#include "compiler/typing/statements.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::Op;
using ir::StatementKind;

Error unassignable(const syntax::Reference& name, std::string_view what) {
  return Error(Code::Variability, name.place, "'{}' cannot be assigned: it is {}", syntax::to_string(name), what);
}

void check_function_target(const Context& cx, const syntax::Reference& name, Value target) {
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
  while (target->count > 0 && target->op != Op::Array)
    target = target->op == Op::Let || target->op == Op::Generate ? target->operands().back() : target->operand(0);
  if (target->op == Op::Local && !cx.function->variable(target->local)) {
    throw Error(Code::Unsupported, name.place,
                "an assignment to a field of a slice with such subscripts as in '{}' is not supported",
                syntax::to_string(name));
  }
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
    check_function_target(cx, *name, target);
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

bool reads_any_of(Value value, Value target) {
  std::unordered_set<Value> assigned;
  for_each_target_variable(target, [&](Value variable) { assigned.insert(variable); });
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

/// Whether the subscripts of an Index are in range.
Value is_within(ir::Builder& build, Value element) {
  Value within = build.boolean(true);
  for (std::size_t i = 1; i < element->count; ++i) {
    within = build.logical_and(within, build.relation(Op::GreaterEqual, element->operand(i), build.integer(1)));
    within = build.logical_and(
        within, build.relation(Op::LessEqual, element->operand(i), build.size(element->operand(0), i - 1)));
  }
  return within;
}

/// A model has no temporary for a slice of varying length that overlaps its value. So the whole array is assigned at
/// once, each element from its place in the slice if it has one.
void assign_whole_array(const Context& cx, Value slice, Value values, ir::Statements& statements) {
  ir::Builder& build = cx.build;
  const Value element = slice->operands().back();
  if (slice->type->rank() != 1 || element->op != Op::Index) {
    throw Error(Code::Unsupported, cx.place(),
                "an assignment to a slice that varies in several dimensions, from the same array, is not supported");
  }
  const Value turn = slice->operand(0), whole = element->operand(0);
  const Value length = build.builtin(ir::Builtin::SameSize, slice->operand(1), build.size(values, 0));
  const auto last_turn = [&](Value holds) {
    return build.reduce(ir::Reduction::Max, turn, length, build.if_else(holds, turn, build.integer(0)));
  };
  const Value outside = build.logical_not(is_within(build, element));
  statements.push_back({StatementKind::Assert,
                        cx.place(),
                        {},
                        {build.relation(Op::LessEqual, last_turn(outside), build.integer(0)),
                         build.string("a subscript of this slice is out of range"), build.boolean(false)}});
  const Value changed = generate(cx, sizes_of(cx, whole), [&](ir::Exprs indices) {
    Value here = build.boolean(true);
    for (std::size_t i = 0; i < indices.size(); ++i)
      here = build.logical_and(here, build.relation(Op::Equal, element->operand(i + 1), indices[i]));
    const Value from = last_turn(here);
    return build.if_else(build.relation(Op::Greater, from, build.integer(0)), at(cx, values, {from}),
                         at(cx, whole, indices));
  });
  statements.push_back({StatementKind::Assign, cx.place(), {whole}, {changed}});
}

void assign(const Context& cx, Value target, Value value, ir::Statements& statements) {
  if (target->op == Op::Array && element_count(target->type) == 0) return;
  if (const Value part = assigned_part(cx, target); part != target) {
    assign(cx, part, convert(cx, value, part->type->element), statements);
  } else if (cx.function && target->op == Op::Let) {
    cx.function->add_temporary(cx.build, target->operand(0));
    assign(cx, target->operand(0), target->operand(1), statements);
    assign(cx, target->operand(2), value, statements);
  } else if (cx.function && target->op == Op::Generate) {
    // The value may read the elements that are about to change.
    assign_elements(cx, target, store(cx, value, statements), 0, statements);
  } else if (target->op == Op::Generate && !reads_any_of(value, target)) {
    assign_elements(cx, target, value, 0, statements);
  } else if (target->op == Op::Generate) {
    assign_whole_array(cx, target, value, statements);
  } else {
    statements.push_back({StatementKind::Assign, cx.place(), {target}, {value}});
  }
}

void type_multiple_assignment(const Context& cx, syntax::Exprs written, const syntax::Expr& call,
                              ir::Statements& statements) {
  const Values outputs = type_outputs(cx, call, written.size());
  if (outputs[0]->op != Op::Call && outputs[0]->op != Op::Invoke) {
    if (!written[0]) return;
    const Value target = type_target(cx, *written[0]);
    return assign(cx, target, checked_value(cx, *written[0], target, outputs[0]), statements);
  }
  ir::Statement statement{StatementKind::Call, cx.place(), Values(written.size()), {outputs[0]}};
  ir::Statements afterwards;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (!written[i]) continue;
    const Value target = statement.targets[i] = type_target(cx, *written[i]);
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
    if (assigned_part(cx, target) != target || (!cx.function && target->op == Op::Generate)) {
      throw Error(Code::Unsupported, written[i]->place,
                  "a slice of varying length, or a record with parameters or constants, in a list of assigned "
                  "variables, is not supported");
    }
    const bool direct = target->type->element == outputs[i]->type->element && target->op != Op::Let &&
                        target->op != Op::Generate && target->op != Op::Array;
    if (!cx.function || direct) continue;
    statement.targets[i] = cx.build.new_local(Symbol("result"), outputs[i]->type);
    cx.function->add_temporary(cx.build, statement.targets[i]);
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

Value store(const Context& cx, Value value, ir::Statements& statements) {
  const Value local = cx.build.new_local(Symbol("value"), value->type);
  cx.function->add_temporary(cx.build, local);
  statements.push_back({StatementKind::Assign, cx.place(), {local}, {value}});
  return local;
}

}  // namespace sheave::typing
