#include "compiler/codegen/plan/call_graph.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

#include "compiler/ir/builtins.h"

namespace sheave::codegen {
namespace {

// Rough costs, in arithmetic operations.
constexpr double kLibraryCall = 25, kLookUp = 40, kLookUpForEachCell = 2, kLeastRemembered = 100;
constexpr double kTurnsOfLoop = 8;
constexpr std::int64_t kMostKeyCells = 32, kMostOutputCells = 48, kShortArray = 4;

double cost_of(const ir::Expr* expr) {
  if (expr->op == ir::Op::Builtin) return ir::info(expr->builtin).c_function.empty() ? 1 : kLibraryCall;
  if (expr->op == ir::Op::Power) return expr->operand(1)->equals(2) ? 1 : kLibraryCall;
  return expr->op == ir::Op::Local || expr->op == ir::Op::Field ? 0 : 1;
}

bool holds_array(const ir::Type& type) {
  return type.is_array() ||
         std::ranges::any_of(type.fields, [](const ir::Field& field) { return holds_array(*field.type); });
}

/// The cells of a list of variables, or more than any limit if one cannot be remembered.
std::int64_t cells_of(const std::vector<ir::FunctionVariable>& list) {
  std::int64_t total = 0;
  for (const ir::FunctionVariable& variable : list) {
    total += key_cells(*variable.local->type).value_or(kMostKeyCells + kMostOutputCells);
  }
  return total;
}

}  // namespace

bool is_numeric(const ir::Type& type) {
  return type.kind == ir::TypeKind::Real || type.kind == ir::TypeKind::Integer || type.kind == ir::TypeKind::Boolean ||
         type.kind == ir::TypeKind::Enumeration;
}

std::optional<std::int64_t> key_cells(const ir::Type& type) {
  if (type.is(ir::TypeKind::Record)) {
    std::int64_t total = 0;
    for (const ir::Field& field : type.fields) {
      const std::optional<std::int64_t> own = key_cells(*field.type);
      if (!own) return std::nullopt;
      total += *own;
    }
    return total;
  }
  if (!is_numeric(type)) return std::nullopt;
  std::int64_t elements = 1;
  for (const std::int64_t size : type.dims) {
    if (size > kMostKeyCells || elements > kMostKeyCells) return std::nullopt;
    elements *= size == ir::kUnknownSize ? kShortArray : size;
  }
  return std::ssize(type.dims) + elements;
}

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
      const double outer = turns_;
      const std::size_t nodes = body_.nodes, looped_nodes = body_.looped_nodes;
      if (statement.kind == ir::StatementKind::For || statement.kind == ir::StatementKind::While)
        turns_ *= kTurnsOfLoop;
      if (statement.kind == ir::StatementKind::Assert) turns_ = 0;  // Most of it is the message.
      for (const ir::Expr* target : statement.targets) expression(target);
      for (const ir::Expr* operand : statement.operands) expression(operand);
      for (const ir::Statement::Branch& branch : statement.branches) {
        expression(branch.condition);
        statements(branch.body);
      }
      turns_ = outer;
      if (statement.kind == ir::StatementKind::For) body_.looped_nodes = looped_nodes + body_.nodes - nodes;
    }
  }

 private:
  void expression(const ir::Expr* expr) {
    if (!expr || expr->is_literal() || !seen_.insert(expr).second) return;
    ++body_.nodes;
    body_.invokes |= expr->op == ir::Op::Invoke;
    body_.cost += turns_ * cost_of(expr);
    if (expr->op == ir::Op::Call || expr->op == ir::Op::Closure) {
      body_.callees.push_back(expr->function);
      body_.turns.push_back(expr->op == ir::Op::Call ? turns_ : turns_ * kTurnsOfLoop);
    }
    for (const ir::Expr* operand : expr->operands()) expression(operand);
  }

  Body& body_;
  double turns_ = 1;
  llvm::DenseSet<const ir::Expr*> seen_;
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
  result.looped_nodes = body(function).looped_nodes;
  result.recursive = body(function).invokes;
  std::unordered_set<const ir::Function*> reached = reached_from(body(function).callees);
  result.recursive |= !reached.insert(&function).second;
  for (const ir::Function* each : reached) result.nodes += body(*each).nodes;
  return result;
}

std::unordered_set<const ir::Function*> CallGraph::reached_from(std::vector<const ir::Function*> functions) {
  std::unordered_set<const ir::Function*> reached;
  while (!functions.empty()) {
    const ir::Function* next = functions.back();
    functions.pop_back();
    if (reached.insert(next).second)
      functions.insert(functions.end(), body(*next).callees.begin(), body(*next).callees.end());
  }
  return reached;
}

CallGraph::Price CallGraph::price(const ir::Function& function) {
  if (const auto known = prices_.find(&function); known != prices_.end()) return known->second;
  if (summary(function).recursive) return {kLeastRemembered};
  const Body& own = body(function);
  Price result{own.cost};
  for (std::size_t i = 0; i < own.callees.size(); ++i) result.cost += own.turns[i] * price(*own.callees[i]).cost;
  const std::int64_t inputs = cells_of(function.inputs), outputs = cells_of(function.outputs);
  const double look_up = kLookUpForEachCell * static_cast<double>(inputs + outputs);
  const auto has_array = [](const ir::FunctionVariable& output) { return holds_array(*output.local->type); };
  if (!has_effects(function) && inputs <= kMostKeyCells && outputs > 0 && outputs <= kMostOutputCells &&
      std::ranges::none_of(function.outputs, has_array) && result.cost >= kLeastRemembered + look_up) {
    result = {kLookUp + look_up, true};
  }
  return prices_[&function] = result;
}

}  // namespace sheave::codegen
