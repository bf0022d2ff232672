// Small ways to make and take apart expressions and functions, which symbolic work and lowering share.
#pragma once

#include <vector>

#include "compiler/ir/builder.h"

namespace sheave::symbolic {

ir::Statement assignment(Place place, const ir::Expr* target, const ir::Expr* value);

/// A new variable of a function. An array is as large as its type says, and otherwise flexible.
ir::FunctionVariable new_function_variable(ir::Builder& builder, Symbol name, const ir::Type* type);
/// Declares a protected variable or an output after those that there are, and returns a reference to it.
const ir::Expr* add_local(ir::Builder& builder, ir::Function& function, const ir::FunctionVariable& variable);
const ir::Expr* add_output(ir::Builder& builder, ir::Function& function, const ir::FunctionVariable& variable);
const ir::FunctionVariable& declaration(const ir::Function& function, const ir::Local* local);

/// A call whose type is the declared one.
const ir::Expr* call_of(ir::Builder& builder, const ir::Function& function, ir::Exprs arguments);
/// The function of a Call, or the signature of an Invoke.
const ir::Function& callee(const ir::Expr* call);
/// Output `number` of a Call or Invoke, with its declared type unless it is the first.
const ir::Expr* output_of(ir::Builder& builder, const ir::Expr* call, std::size_t number);

/// How many elements a value of this type has: 1 for a scalar, and 0 if a size is unknown.
double known_elements(const ir::Type* type);

/// The same simple value, with an event wherever it changes if it is an Integer, Boolean or enumeration that follows
/// continuous ones. It stands in for the events of relations that are hidden in a call.
const ir::Expr* watched(ir::Builder& builder, const ir::Expr* value);

/// What a target selects from, through any Index and Field.
const ir::Expr* root_of(const ir::Expr* target);

/// An array with the sizes of `array`, whose elements `element` makes from their subscripts.
const ir::Expr* generate_like(ir::Builder& builder, const ir::Expr* array,
                              FunctionRef<const ir::Expr*(ir::Exprs)> element);

/// Calls `visit` on each statement, nested ones included.
void for_each_statement(const ir::Statements& statements, FunctionRef<void(const ir::Statement&)> visit);
/// Calls `visit` on each target, operand and condition, those of nested statements included.
void for_each_expression(const ir::Statements& statements, FunctionRef<void(const ir::Expr*)> visit);
/// The same for a function's body, sizes and bindings.
void for_each_expression(const ir::Function& function, FunctionRef<void(const ir::Expr*)> visit);

/// Whether a call has `derivative` annotations, and all leave this argument out as `noDerivative`.
bool is_left_out(const ir::Expr* call, std::size_t argument);
/// Whether the inputs that this annotation leaves out as `noDerivative` are calls on the other arguments. They then
/// only save work, and the annotation holds in any direction and not just along a solution.
bool omits_only_calls(const ir::Derivative& derivative, ir::Exprs arguments);

/// What stands in for a missing start value: the one closest to zero within the bounds, which may be null
/// (specification 4.8).
const ir::Expr* fallback_value(ir::Builder& builder, const ir::Type* type, const ir::Expr* min, const ir::Expr* max);

}  // namespace sheave::symbolic
