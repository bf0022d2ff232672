#include "compiler/typing/assigned_outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compiler/typing/typer.h"
#include "compiler/typing/unassigned_parts.h"

namespace sheave::typing {
namespace {

using ir::Statement;
using ir::StatementKind;
using ir::Statements;

bool assigns(const Statement& statement, const ir::Local* local) {
  return std::ranges::any_of(statement.targets, [&](Value target) {
    while (target && (target->op == ir::Op::Index || target->op == ir::Op::Field)) target = target->operand(0);
    return target && target->op == ir::Op::Local && target->local == local;
  });
}

bool always_fails(const Statement& statement) {
  return statement.kind == StatementKind::Assert && statement.operands[0]->equals(0) &&
         statement.operands[2]->equals(0);
}

/// Follows every path through a body, to spare most functions the check.
class Paths {
 public:
  explicit Paths(const ir::Local* output) : output_(output) {}

  bool all_assign(const Statements& body) { return follow(body) && !returns_early_; }

 private:
  /// Whether no path comes out at the end without having assigned it.
  bool follow(const Statements& body) {
    for (const Statement& statement : body) {
      returns_early_ |= statement.kind == StatementKind::Return;
      if (statement.kind == StatementKind::Return || statement.kind == StatementKind::Break) return true;
      if (assigns(statement, output_) || always_fails(statement) || follow_branches(statement)) return true;
    }
    return false;
  }

  bool follow_branches(const Statement& statement) {
    bool all = true;
    for (const Statement::Branch& branch : statement.branches) all &= follow(branch.body);
    if (statement.kind == StatementKind::If) return all && statement.branches.back().condition == nullptr;
    // A loop may not run at all, but then an array that it fills is most likely empty.
    return all && statement.kind == StatementKind::For && !output_->type->dims.empty();
  }

  const ir::Local* output_;
  bool returns_early_ = false;
};

void instrument(Statements& body, const ir::Local* output, const Statement& mark, const Statement& check) {
  for (Statement& statement : std::exchange(body, {})) {
    for (Statement::Branch& branch : statement.branches) instrument(branch.body, output, mark, check);
    if (assigns(statement, output)) body.push_back(mark);
    if (statement.kind == StatementKind::Return) body.push_back(check);
    body.push_back(std::move(statement));
  }
}

void guard(ir::Builder& build, Callee& callee, const ir::FunctionVariable& output) {
  const ir::Local* local = output.local;
  const bool starts_empty = std::ranges::count(output.sizes, nullptr) > 0;
  const bool has_no_parts = local->type->element->kind == ir::TypeKind::Record && local->type->element->fields.empty();
  if (output.binding || starts_empty || has_no_parts) return;
  const std::optional<std::string> gap =
      local->type->kind == ir::TypeKind::Record ? std::nullopt : never_assigned_part(callee, local);
  if (!gap && Paths(local).all_assign(callee.body)) return;
  const ir::Builder::At at(build, local->place);
  const Value flag = build.new_local(Symbol("assigned"), build.type(ir::TypeKind::Boolean));
  callee.add_temporary(build, flag);
  callee.locals.back().binding = build.boolean(false);
  Value fine = gap ? build.boolean(false) : flag;
  for (std::size_t i = 0; i < output.sizes.size(); ++i) {
    fine = build.logical_or(fine, build.relation(ir::Op::Equal, build.size(build.local(local), i), build.integer(0)));
  }
  const Value message = build.string(fmt::format("'{}' returns without having assigned its output '{}'",
                                                 callee.name.str(), gap.value_or(local->name.str())));
  const Statement check{StatementKind::Assert, local->place, {}, {fine, message, build.boolean(false)}};
  instrument(callee.body, local, {StatementKind::Assign, local->place, {flag}, {build.boolean(true)}}, check);
  callee.body.push_back(check);
}

}  // namespace

void guard_outputs(ir::Builder& build, Callee& callee, std::size_t count) {
  callee.taken_outputs = std::max(callee.taken_outputs, std::min(count, callee.outputs.size()));
  for (; callee.has_algorithm && callee.guarded_outputs < callee.taken_outputs; ++callee.guarded_outputs) {
    guard(build, callee, callee.outputs[callee.guarded_outputs]);
  }
}

void warn_of_unassigned_fields(const Context& cx, const Callee& callee, std::size_t output) {
  if (cx.function || output >= callee.outputs.size()) return;
  const ir::Local* local = callee.outputs[output].local;
  const std::optional<std::string> field =
      local->type->kind == ir::TypeKind::Record ? never_assigned_part(callee, local) : std::nullopt;
  if (!field || *field == local->name.str()) return;
  cx.typer.diagnostics.warning(
      Error(Code::Function, local->place, "'{}' never assigns '{}', so that is zero", callee.name.str(), *field)
          .note(cx.place(), "it is called here"));
}

}  // namespace sheave::typing
