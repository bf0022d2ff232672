#include "compiler/symbolic/call_execution.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/forms.h"

namespace sheave::symbolic {

using namespace ir;

namespace {

// Cells and turns of loops, in any call and for each scalar of its arguments.
constexpr double kWorkAnyway = 4000;
constexpr double kWorkPerScalar = 16;

}  // namespace

bool CallExecution::can_run(const Function& function) {
  bool can = !function.external && !function.impure && !function.partial_of && !function.outputs.empty();
  for_each_statement(function.body, [&](const Statement& statement) {
    can &= statement.kind != StatementKind::While;
    if (statement.kind != StatementKind::For) return;
    for_each_statement(statement.branches[0].body,
                       [&](const Statement& inner) { can &= inner.kind != StatementKind::Return; });
  });
  return can;
}

CallExecution::CallExecution(Builder& builder, const Expr* call)
    : Execution(builder), function_(*call->function), work_left_(kWorkAnyway) {
  for (std::size_t i = 0; i < call->count; ++i) {
    bound_[function_.inputs[i].local] = call->operand(i);
    work_left_ += kWorkPerScalar * known_elements(call->operand(i)->type);
  }
}

std::vector<const Expr*> CallExecution::results() {
  try {
    for (const FunctionVariable& input : function_.inputs) require_declared_sizes(input, bound_[input.local]);
    for (const Local* local : function_.creation_order) create(declaration(function_, local));
    run(function_.body);
    std::vector<const Expr*> values;
    values.reserve(function_.outputs.size());
    for (const FunctionVariable& output : function_.outputs) values.push_back(read(shapes_[output.local]));
    return values;
  } catch (const Declined&) {
    return {};
  } catch (const Error&) {
    return {};  // The call reports this if it is ever made.
  }
}

void CallExecution::require_declared_sizes(const FunctionVariable& variable, const Expr* value) {
  for (std::size_t i = 0; i < variable.sizes.size(); ++i) {
    if (variable.sizes[i] && !same(read(variable.sizes[i]), builder_.size(value, i))) throw Declined{};
  }
}

void CallExecution::create(const FunctionVariable& variable) {
  if (variable.binding) return give_shape(variable, read(variable.binding));
  std::vector<std::int64_t> dims;
  double elements = 1;
  for (const Expr* declared : variable.sizes) {
    const Expr* size = declared ? read(declared) : builder_.integer(0);
    if (!size->is_literal() || size->integer < 0 || (elements *= size->number()) > work_left_) throw Declined{};
    dims.push_back(size->integer);
  }
  give_shape(variable, builder_.zero(builder_.array_type(variable.local->type->element, dims)));
}

void CallExecution::give_shape(const FunctionVariable& variable, const Expr* value) {
  require_declared_sizes(variable, value);
  std::vector<const Expr*> subscripts;
  if (variable.local->type->kind == TypeKind::Real) value = builder_.to_real(value);
  shapes_[variable.local] = new_cells(variable.local->name, value, subscripts);
}

/// Cells for the part of a value that these first subscripts select.
const Expr* CallExecution::new_cells(Symbol name, const Expr* value, std::vector<const Expr*>& subscripts) {
  const Type* type = value->type;
  std::vector<const Expr*> parts;
  if (subscripts.size() < type->rank()) {
    if (std::count(type->dims.begin(), type->dims.end(), kUnknownSize) > 0) throw Declined{};
    for (std::int64_t i = 1; i <= type->dims[subscripts.size()]; ++i) {
      subscripts.push_back(builder_.integer(i));
      parts.push_back(new_cells(name, value, subscripts));
      subscripts.pop_back();
    }
    return builder_.array(builder_.array_type(type->element, type->dims.subspan(subscripts.size() + 1)), parts);
  }
  value = builder_.index(value, subscripts);
  if (type->kind == TypeKind::Record) {
    std::vector<const Expr*> none;
    for (std::size_t i = 0; i < value->type->fields.size(); ++i) {
      parts.push_back(new_cells(name, builder_.field(value, i), none));
    }
    return builder_.record(value->type, parts);
  }
  if (type->kind == TypeKind::Object || --work_left_ < 0) throw Declined{};
  const Expr* cell = builder_.new_local(name, value->type);
  add_cell(cell, value);
  return cell;
}

void CallExecution::assign(const Expr* target, const Expr* value) {
  if (target->op == Op::Local && guard_->equals(1) && shapes_.at(target->local)->type != value->type) {
    return give_shape(declaration(function_, target->local), value);
  }
  Execution::assign(target, value);
}

bool CallExecution::unrolls(const Statement&, double count) { return (work_left_ -= count) >= 0; }

void CallExecution::require(const Expr* condition, const char*) {
  if (!condition->equals(1)) throw Declined{};
}

}  // namespace sheave::symbolic
