#include "compiler/flatten/equations.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/flatten/branches.h"
#include "compiler/flatten/state_machines.h"
#include "compiler/flatten/walk.h"
#include "compiler/ir/expand.h"
#include "compiler/ir/print.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/calls.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/statements.h"
#include "compiler/typing/typer.h"

namespace sheave::flatten {
namespace {

using ir::TypeKind;
using syntax::ClauseKind;
using typing::Context;
using typing::Value;

void flatten_clauses(const Context& cx, syntax::Clauses clauses, Block& block);

ir::Origin origin_of(const Context& cx) { return {cx.place(), cx.typer.components.path(*cx.scope.instance)}; }

void equate_scalars(const Context& cx, Value left, Value right, Block& block) {
  if (cx.in_when && left->op == ir::Op::Variable && left->variability == ir::Variability::Parameter) {
    throw Error(Code::When, cx.place(), "'{}' is a parameter, so it cannot change in a when-clause",
                ir::to_string(left, cx.typer.model))
        .note(cx.typer.model.variables[left->variable].place,
              "declare it without 'parameter', and give its first value as (start = ..., fixed = true)");
  }
  if (cx.in_when && (left->op != ir::Op::Variable || left->variability <= ir::Variability::Parameter)) {
    throw Error(Code::When, cx.place(), "an equation in a when-clause must have a variable alone on its left, not '{}'",
                ir::to_string(left, cx.typer.model));
  }
  const ir::Type* type = cx.typer.types.common_element(left->type, right->type);
  const bool is_data =
      type->kind != TypeKind::Object && type->kind != TypeKind::Function && type->kind != TypeKind::Nothing;
  if (!is_data || (cx.in_when && type != left->type)) {
    throw Error(Code::Type, cx.place(), "this equation cannot be between {} and {}", typing::type_name(left),
                typing::type_name(right));
  }
  if (!cx.only_at_events()) {
    left = cx.typer.sums.with_variables(cx, left);
    right = cx.typer.sums.with_variables(cx, right);
  }
  block.equations.push_back({typing::convert(cx, left, type), typing::convert(cx, right, type), origin_of(cx)});
}

Error mismatch(const Context& cx, Code code, Value left, Value right) {
  return Error(code, cx.place(), "the sides of this equation are {} and {}, which differ in {}",
               typing::type_name(left), typing::type_name(right), code == Code::Type ? "type" : "size");
}

/// The sizes that both sides have. One side may leave a size to the other.
std::vector<std::int64_t> common_dims(const Context& cx, Value left, Value right) {
  if (left->type->rank() != right->type->rank()) throw mismatch(cx, Code::Dimension, left, right);
  std::vector<std::int64_t> dims;
  for (std::size_t i = 0; i < left->type->rank(); ++i) {
    const Value a = cx.build.size(left, i);
    const Value b = cx.build.size(right, i);
    if (a->is_literal() && b->is_literal() && a->integer != b->integer)
      throw mismatch(cx, Code::Dimension, left, right);
    dims.push_back(cx.typer.evaluation.require(b->is_literal() ? b : a, "the size of an equation")->integer);
  }
  return dims;
}

/// For sides whose elements have a common type.
void equate(const Context& cx, Value left, Value right, Block& block) {
  if (left->type->is_simple() && right->type->is_simple()) return equate_scalars(cx, left, right, block);
  if (left->type->is_array() || right->type->is_array()) {
    const std::vector<std::int64_t> dims = common_dims(cx, left, right);
    left = typing::written_out(cx, left, dims);
    right = typing::written_out(cx, right, dims);
    for (std::size_t i = 0; i < left->count; ++i) equate(cx, left->operand(i), right->operand(i), block);
    return;
  }
  for (const ir::Field& field : left->type->fields) {
    const Value a = cx.build.field(left, typing::field_number(left->type, field.name));
    const Value b = cx.build.field(right, typing::field_number(right->type, field.name));
    // A record's parameters and constants have their values already.
    const auto most = cx.initial ? ir::Variability::Constant : ir::Variability::Parameter;
    const auto is_given = [&](Value record, Value part) {
      return part->variability <= most && cx.typer.types.is_fixed_field(record->type, field.name);
    };
    if (is_given(left, a) || (is_given(right, b) && left->op != ir::Op::Record)) continue;
    equate(cx, a, b, block);
  }
}

void equate_checked(const Context& cx, Value left, Value right, Block& block) {
  if (!cx.typer.types.common_element(left->type, right->type)) throw mismatch(cx, Code::Type, left, right);
  const std::size_t first = block.equations.size();
  equate(cx, left, right, block);
  for (ir::Equation& equation : std::span(block.equations).subspan(first)) {
    if (equation.left->type->kind == TypeKind::Real) continue;
    for (Value* side : {&equation.left, &equation.right}) {
      if (left->type->kind == TypeKind::Record) *side = typing::with_events(cx, *side);
      typing::require_discrete(cx, *side, [&] {
        return fmt::format("each side of an equation between {} values", typing::type_name(*side));
      });
    }
  }
}

void flatten_equality(const Context& cx, const syntax::Equality& equality, Block& block) {
  const auto* list = equality.left->get_if<syntax::Tuple>();
  if (!list) {
    const Value left = typing::type_expression(cx, *equality.left);
    return equate_checked(cx, left, typing::type_expression(cx, *equality.right), block);
  }
  const typing::Values outputs = typing::type_outputs(cx, *equality.right, list->elements.size());
  for (std::size_t i = 0; i < list->elements.size(); ++i) {
    const syntax::Expr* target = list->elements[i];
    if (!target) continue;
    if (target->kind != syntax::ExprKind::Reference) {
      throw Error(Code::Misplaced, target->place, "the list on the left may hold only variables, not '{}'",
                  syntax::to_string(*target));
    }
    equate_checked(cx, typing::type_expression(cx, *target), typing::with_events(cx, outputs[i]), block);
  }
}

/// Whether it is a parameter expression with a Real parameter that nothing has made structural.
bool is_tunable(const Context& cx, Value condition) {
  return condition->variability == ir::Variability::Parameter && ir::any_node(condition, [&](Value node) {
           return node->op == ir::Op::Variable && node->type->kind == TypeKind::Real &&
                  !cx.typer.model.variables[node->variable].structural;
         });
}

/// The branches of an if-equation on Real parameters, if the choice can be left to the run; otherwise none. So a
/// parameter does not become structural by choosing between formulas or guarding an assertion.
std::vector<FlatBranch> tunable_branches(const Context& cx, const syntax::IfClause& clause) {
  const auto is_plain = [](const syntax::Clause* inner) {
    return inner->kind == ClauseKind::Equality || inner->kind == ClauseKind::Call;
  };
  std::vector<FlatBranch> branches;
  try {
    for (const syntax::Branch& branch : clause.branches) {
      if (!std::all_of(branch.body.begin(), branch.body.end(), is_plain)) return {};
      branches.push_back({branch.condition ? type_condition(cx, branch) : nullptr});
      if (branch.condition && !is_tunable(cx, branches.back().condition)) return {};
    }
    for (std::size_t i = 0; i < branches.size(); ++i) flatten_clauses(cx, clause.branches[i].body, branches[i].block);
  } catch (const Error&) {
    // It counts only if it is in the branch that is taken, where it will be met again.
    return {};
  }
  if (branches.back().condition) branches.emplace_back();
  return have_same_structure(branches) ? branches : std::vector<FlatBranch>();
}

void flatten_if(const Context& cx, const syntax::IfClause& clause, Block& block) {
  const std::size_t uses = cx.typer.discrete_uses.size();
  if (std::vector<FlatBranch> tunable = tunable_branches(cx, clause); !tunable.empty())
    return merge_branches(cx, std::move(tunable), block);
  cx.typer.discrete_uses.resize(uses);
  const std::vector<OpenBranch> open = open_branches(cx, clause);
  if (open.size() == 1) return flatten_clauses(cx, open[0].body, block);
  std::vector<FlatBranch> branches;
  bool varies = false;
  for (const OpenBranch& branch : open) {
    varies = varies || (branch.condition && branch.condition->variability > ir::Variability::Parameter);
    branches.push_back({branch.condition});
    flatten_clauses(cx, branch.body, branches.back().block);
    if (const ir::Section& clocked = branches.back().block.clocked;
        !clocked.equations.empty() || !clocked.clauses.empty()) {
      throw Error(Code::Clock, cx.place(),
                  "a clocked when-clause cannot be inside an if-equation whose condition is not known at compile time");
    }
    for (const ir::Statement& action : branches.back().block.actions) {
      if (varies && has_when(action))
        throw Error(Code::When, action.place, "a when-equation cannot be inside an if-equation whose condition varies");
    }
  }
  merge_branches(cx, std::move(branches), block);
}

/// `n = n + 1` has no solution, and the run would only say so.
void warn_of_missing_pre(const Context& cx, const ir::Equation& equation) {
  if (equation.left->op != ir::Op::Variable) return;
  bool reads_itself = false;
  ir::walk(equation.right, [&](Value node) {
    reads_itself = reads_itself || node == equation.left;
    return node->op != ir::Op::Pre && node->op != ir::Op::If && node->op != ir::Op::Index;
  });
  if (!reads_itself) return;
  const std::string name = ir::to_string(cx.typer.model.variables[equation.left->variable].path);
  cx.typer.diagnostics.warning(
      Error(Code::When, equation.origin.place,
            "'{}' is computed from its own new value; its value before the event is written pre(...)", name));
}

/// Its equations are general ones, which have a clock (specification 16.6).
void flatten_clocked_when(const Context& cx, const syntax::WhenClause& clause, Value clock, Block& block) {
  if (clause.branches.size() > 1)
    throw Error(Code::Clock, clause.place, "a clocked when-clause cannot have 'elsewhen'");
  if (clock->op != ir::Op::Variable) {
    const Value variable = cx.build.new_variable(cx.typer.model, clock->type, ir::Variability::Discrete).node;
    cx.typer.model.equations.equations.push_back({variable, std::exchange(clock, variable), origin_of(cx)});
  }
  Context inside = cx;
  inside.clocked = true;
  Block body;
  flatten_clauses(inside, clause.branches[0].body, body);
  for (const ir::Equation& equation : body.equations)
    block.clocked.equations.push_back({equation.left, equation.right, equation.origin, clock});
  for (ir::Statement& action : body.actions)
    block.clocked.clauses.push_back({std::move(action), origin_of(cx).instance, clock});
}

void flatten_when(const Context& cx, const syntax::WhenClause& clause, Block& block) {
  const Context inside = typing::inside_when(cx, clause.place);
  ir::Statement when{ir::StatementKind::When, clause.place};
  std::vector<ir::Equation> first;
  for (const syntax::Branch& branch : clause.branches) {
    const Value condition = typing::type_when_condition(cx, *branch.condition);
    if (condition->type->is(TypeKind::Clock)) return flatten_clocked_when(cx, clause, condition, block);
    when.branches.push_back({condition});
    Block body;
    flatten_clauses(inside, branch.body, body);
    if (when.branches.size() == 1) first = body.equations;
    require_same_variables(cx, first, body.equations);
    ir::Statements& statements = when.branches.back().body;
    for (const ir::Equation& equation : body.equations) {
      warn_of_missing_pre(cx, equation);
      statements.push_back({ir::StatementKind::Assign, equation.origin.place, {equation.left}, {equation.right}});
    }
    statements.insert(statements.end(), body.actions.begin(), body.actions.end());
  }
  block.actions.push_back(std::move(when));
}

void flatten_clause(const Context& cx, const syntax::Clause& clause, Block& block) {
  const ir::Builder::At at(cx.build, clause.place);
  if (const auto* equality = clause.get_if<syntax::Equality>()) {
    flatten_equality(cx, *equality, block);
  } else if (const auto* loop = clause.get_if<syntax::ForClause>()) {
    unroll(cx, *loop, [&](const Context& iteration) { flatten_clauses(iteration, loop->body, block); });
  } else if (const auto* choice = clause.get_if<syntax::IfClause>()) {
    flatten_if(cx, *choice, block);
  } else if (const auto* when = clause.get_if<syntax::WhenClause>()) {
    flatten_when(cx, *when, block);
  } else if (clause.kind == ClauseKind::Call && !is_graph_call(clause) && !is_state_machine_call(cx, clause)) {
    typing::type_call_clause(cx, *clause.as<syntax::CallClause>().call, block.actions);
  }
}

void flatten_clauses(const Context& cx, syntax::Clauses clauses, Block& block) {
  for (const syntax::Clause* clause : clauses) flatten_clause(cx, *clause, block);
}

/// An algorithm determines the whole of each array that it assigns to (specification 11.1.2).
std::vector<ir::VariableId> outputs_of(typing::Typer& typer, const ir::Statements& body) {
  typing::Components& components = typer.components;
  std::vector<ir::VariableId> outputs;
  std::unordered_set<instance::Instance*> seen;
  typing::for_each_assigned_variable(body, [&](Value variable, bool) {
    if (!typer.model.variables[variable->variable].path) return;
    instance::Instance& leaf = *components.element_of(variable->variable).leaf;
    if (!seen.insert(&leaf).second) return;
    for (std::int64_t i = 0; i < leaf.size(); ++i) outputs.push_back(components.variable(leaf, i)->variable);
  });
  return outputs;
}

std::int64_t flatten_algorithm(const Context& cx, const syntax::Section& section, ir::Section& flat) {
  const ir::Builder::At at(cx.build, section.place);
  const auto first_added = static_cast<ir::VariableId>(cx.typer.model.variables.size());
  ir::Algorithm algorithm{typing::type_statements(cx, section.clauses), {}, origin_of(cx)};
  if (algorithm.body.empty()) return 0;
  algorithm.outputs = outputs_of(cx.typer, algorithm.body);
  const std::int64_t count = std::ssize(algorithm.outputs);
  // Its temporaries are no part of the class's balance.
  for (ir::VariableId id = first_added; id < cx.typer.model.variables.size(); ++id) {
    if (!cx.typer.model.variables[id].path) algorithm.outputs.push_back(id);
  }
  flat.algorithms.push_back(std::move(algorithm));
  return count;
}

}  // namespace

std::int64_t flatten_section(const Context& cx, const syntax::Section& section) {
  ir::Section& flat = section.initial ? cx.typer.model.initial : cx.typer.model.equations;
  std::int64_t count = 0;
  if (section.algorithm) {
    cx.typer.diagnostics.attempt([&] { count = flatten_algorithm(cx, section, flat); });
    return count;
  }
  Block block;
  for (const syntax::Clause* clause : section.clauses) {
    if (cx.scope.instance->type().repeats(*clause)) continue;
    cx.typer.diagnostics.attempt([&] { flatten_clause(cx, *clause, block); });
  }
  block.equations.insert(block.equations.end(), block.clocked.equations.begin(), block.clocked.equations.end());
  flat.equations.insert(flat.equations.end(), block.equations.begin(), block.equations.end());
  flat.clauses.insert(flat.clauses.end(), block.clocked.clauses.begin(), block.clocked.clauses.end());
  for (ir::Statement& action : block.actions) {
    for_each_when_variable(action, [&](Value) { ++count; });
    flat.clauses.push_back({std::move(action), origin_of(cx).instance});
  }
  return count + std::ssize(block.equations);
}

}  // namespace sheave::flatten
