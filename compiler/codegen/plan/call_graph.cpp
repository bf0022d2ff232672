#include "compiler/codegen/plan/call_graph.h"

#include <unordered_set>

namespace sheave::codegen {

class CallGraph::Scan {
 public:
  explicit Scan(Body& body) : body_(body) {}

  void variables(const std::vector<ir::FunctionVariable>& list) {
    for (const ir::FunctionVariable& variable : list) {
      ++body_.nodes;
      for (const ir::Expr* size : variable.sizes) expression(size);
      expression(variable.binding);
    }
  }

  void statements(const ir::Statements& list) {
    for (const ir::Statement& statement : list) {
      body_.loops |= statement.kind == ir::StatementKind::For || statement.kind == ir::StatementKind::While;
      for (const ir::Expr* target : statement.targets) expression(target);
      for (const ir::Expr* operand : statement.operands) expression(operand);
      for (const ir::Statement::Branch& branch : statement.branches) {
        expression(branch.condition);
        statements(branch.body);
      }
    }
  }

 private:
  void expression(const ir::Expr* expr) {
    if (!expr || expr->is_literal() || !seen_.insert(expr).second) return;
    ++body_.nodes;
    body_.invokes |= expr->op == ir::Op::Invoke;
    if (expr->op == ir::Op::Call || expr->op == ir::Op::Closure) body_.callees.push_back(expr->function);
    for (const ir::Expr* operand : expr->operands()) expression(operand);
  }

  Body& body_;
  std::unordered_set<const ir::Expr*> seen_;
};

const CallGraph::Body& CallGraph::body(const ir::Function& function) {
  const auto [entry, added] = bodies_.try_emplace(&function);
  if (added) {
    Scan scan(entry->second);
    scan.variables(function.inputs);
    scan.variables(function.outputs);
    scan.variables(function.locals);
    scan.statements(function.body);
  }
  return entry->second;
}

CallGraph::Summary CallGraph::summary(const ir::Function& function) {
  const auto [entry, added] = summaries_.try_emplace(&function);
  Summary& result = entry->second;
  if (!added) return result;
  result.own_nodes = body(function).nodes;
  result.recursive = body(function).invokes;
  std::unordered_set<const ir::Function*> reached{&function};
  for (std::vector<const ir::Function*> waiting{&function}; !waiting.empty();) {
    const Body& next = body(*waiting.back());
    waiting.pop_back();
    result.nodes += next.nodes;
    result.loops |= next.loops;
    for (const ir::Function* callee : next.callees) {
      result.recursive |= callee == &function;
      if (reached.insert(callee).second) waiting.push_back(callee);
    }
  }
  return result;
}

}  // namespace sheave::codegen
