#include "compiler/symbolic/forms.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"

namespace sheave::symbolic {

using namespace ir;

Statement assignment(Place place, const Expr* target, const Expr* value) {
  return {StatementKind::Assign, place, {target}, {value}};
}

FunctionVariable new_function_variable(Builder& builder, Symbol name, const Type* type) {
  FunctionVariable variable{builder.new_local(name, type)->local};
  for (std::int64_t size : type->dims) variable.sizes.push_back(size == kUnknownSize ? nullptr : builder.integer(size));
  if (type->kind == TypeKind::Record) variable.binding = builder.zero(type);
  return variable;
}

const Expr* add_local(Builder& builder, Function& function, const FunctionVariable& variable) {
  function.locals.push_back(variable);
  function.creation_order.push_back(variable.local);
  return builder.local(variable.local);
}

const Expr* add_output(Builder& builder, Function& function, const FunctionVariable& variable) {
  function.outputs.push_back(variable);
  function.creation_order.push_back(variable.local);
  return builder.local(variable.local);
}

const FunctionVariable& declaration(const Function& function, const Local* local) {
  for (const auto* variables : {&function.outputs, &function.locals, &function.inputs}) {
    for (const FunctionVariable& variable : *variables) {
      if (variable.local == local) return variable;
    }
  }
  throw Error(Code::Internal, local->place, "'{}' is not a variable of '{}'", local->name.str(), function.name.str());
}

const Expr* call_of(Builder& builder, const Function& function, Exprs arguments) {
  const Type* type = function.outputs.empty() ? builder.type(TypeKind::Nothing) : function.outputs[0].local->type;
  return builder.call(&function, arguments, type);
}

const Function& callee(const Expr* call) {
  return call->op == Op::Call ? *call->function : *call->operand(0)->type->function;
}

const Expr* output_of(Builder& builder, const Expr* call, std::size_t number) {
  return builder.output(call, number, callee(call).outputs[number].local->type);
}

double known_elements(const Type* type) {
  double elements = 1;
  for (const std::int64_t size : type->dims) elements *= size == kUnknownSize ? 0 : static_cast<double>(size);
  return elements;
}

const Expr* watched(Builder& builder, const Expr* value) {
  const Type* type = value->type;
  if (value->variability != Variability::Continuous) return value;
  const Expr* half = builder.real(0.5);
  if (type->is(TypeKind::Boolean)) return builder.relation(Op::Greater, builder.to_real(value), half, true);
  if (!type->is(TypeKind::Integer) && !type->is(TypeKind::Enumeration)) return value;
  return builder.convert(builder.builtin(Builtin::Integer, builder.add(builder.to_real(value), half), nullptr, true),
                         type);
}

const Expr* root_of(const Expr* target) {
  while (target->op == Op::Index || target->op == Op::Field) target = target->operand(0);
  return target;
}

const Expr* generate_like(Builder& builder, const Expr* array, FunctionRef<const Expr*(Exprs)> element) {
  std::vector<const Expr*> locals;
  std::vector<const Expr*> sizes;
  for (std::size_t i = 0; i < array->type->rank(); ++i) {
    locals.push_back(builder.new_local(Symbol("i"), builder.type(TypeKind::Integer)));
    sizes.push_back(builder.size(array, i));
  }
  return builder.generate(locals, sizes, element(locals));
}

void for_each_statement(const Statements& statements, FunctionRef<void(const Statement&)> visit) {
  for (const Statement& statement : statements) {
    visit(statement);
    for (const Statement::Branch& branch : statement.branches) for_each_statement(branch.body, visit);
  }
}

void for_each_expression(const Statements& statements, FunctionRef<void(const Expr*)> visit) {
  for_each_statement(statements, [&](const Statement& statement) {
    for (const Expr* target : statement.targets) {
      if (target) visit(target);
    }
    for (const Expr* operand : statement.operands) visit(operand);
    for (const Statement::Branch& branch : statement.branches) {
      if (branch.condition) visit(branch.condition);
    }
  });
}

void for_each_expression(const Function& function, FunctionRef<void(const Expr*)> visit) {
  for_each_expression(function.body, visit);
  for (const auto* variables : {&function.inputs, &function.outputs, &function.locals}) {
    for (const FunctionVariable& variable : *variables) {
      if (variable.binding) visit(variable.binding);
      for (const Expr* size : variable.sizes) {
        if (size) visit(size);
      }
    }
  }
}

bool is_left_out(const Expr* call, std::size_t argument) {
  if (call->op != Op::Call || call->function->derivatives.empty()) return false;
  return std::ranges::all_of(call->function->derivatives, [&](const Derivative& annotation) {
    return annotation.inputs[argument] == Derivative::Input::NoDerivative;
  });
}

bool omits_only_calls(const Derivative& derivative, Exprs arguments) {
  const auto is_given = [&](const Expr* inner) {
    const auto is_it = [&](const Expr* argument) { return same(argument, inner); };
    return inner->type->kind != TypeKind::Real || inner->is_literal() ||
           std::any_of(arguments.begin(), arguments.end(), is_it);
  };
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (derivative.inputs[i] != Derivative::Input::NoDerivative) continue;
    const Exprs inner = arguments[i]->operands();
    if (arguments[i]->op != Op::Call || !std::all_of(inner.begin(), inner.end(), is_given)) return false;
  }
  return true;
}

const Expr* fallback_value(Builder& builder, const Type* type, const Expr* min, const Expr* max) {
  const Expr* value = builder.zero(type);
  if (type->kind == TypeKind::Enumeration) return min ? min : value;
  if (max) value = builder.builtin(Builtin::Min, value, max);
  return min ? builder.builtin(Builtin::Max, value, min) : value;
}

}  // namespace sheave::symbolic
