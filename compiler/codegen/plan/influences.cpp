#include "compiler/codegen/plan/influences.h"

#include <utility>

namespace sheave::codegen {

using ir::StatementKind;

Influences::Influences(const ir::Function& function) {
  for (std::size_t i = 0; i < function.inputs.size(); ++i) add(function.inputs[i].local, input_bit(i));
  while (std::exchange(outdated_, false)) {
    known_.clear();
    for (const auto* list : {&function.locals, &function.outputs}) {
      for (const ir::FunctionVariable& variable : *list) add(variable.local, on(variable.binding));
    }
    follow(function.body, false, 0);
  }
}

void Influences::add(const ir::Local* local, Inputs inputs) {
  Variable& variable = variables_[local];
  outdated_ |= variable.read && (inputs & ~variable.inputs) != 0;
  variable.inputs |= inputs;
}

Inputs Influences::on(const ir::Expr* expr) {
  if (!expr || !expr->has_locals || expr->op == ir::Op::Size) return 0;
  if (expr->op == ir::Op::Local) {
    Variable& variable = variables_[expr->local];
    variable.read = true;
    return variable.inputs;
  }
  if (const auto entry = known_.find(expr); entry != known_.end()) return entry->second;
  if (expr->op == ir::Op::Let) add(expr->operand(0)->local, on(expr->operand(1)));
  Inputs inputs = 0;
  for (const ir::Expr* operand : expr->operands()) inputs |= on(operand);
  return known_[expr] = inputs;
}

Inputs Influences::on_course(const ir::Statement& statement) {
  Inputs inputs = 0;
  if (statement.kind == StatementKind::For) {
    for (const ir::Expr* bound : statement.operands) inputs |= on(bound);
  }
  for (const ir::Statement::Branch& branch : statement.branches) {
    inputs |= on(branch.condition);
    for (const ir::Statement& inner : branch.body) inputs |= on_course(inner);
  }
  return inputs;
}

void Influences::follow(const ir::Statements& statements, bool in_loop, Inputs control) {
  for (const ir::Statement& statement : statements) {
    const bool loops = statement.kind == StatementKind::For || statement.kind == StatementKind::While;
    const Inputs inner = loops && !in_loop ? on_course(statement) : control;
    Inputs inputs = inner;
    for (const ir::Expr* operand : statement.operands) inputs |= on(operand);
    for (const ir::Expr* target : statement.targets) {
      if (!target) continue;
      Inputs subscripts = 0;
      for (; target->op != ir::Op::Local; target = target->operand(0)) {
        for (const ir::Expr* subscript : target->operands().subspan(1)) subscripts |= on(subscript);
      }
      add(target->local, inputs | subscripts);
    }
    for (const ir::Statement::Branch& branch : statement.branches) {
      on(branch.condition);  // It may bind names of its own.
      follow(branch.body, in_loop || loops, inner);
    }
  }
}

}  // namespace sheave::codegen
