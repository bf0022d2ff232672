#include "compiler/lower/calls.h"

#include "compiler/symbolic/forms.h"

namespace sheave::lower {

using namespace ir;

bool Calls::define(const Expr* expr) {
  bool has_call = expr->op == Op::Call || expr->op == Op::Closure;
  if (has_call) {
    if (!seen_calls_.insert(expr).second) return true;
    define(*expr->function);
  }
  for (const Expr* operand : expr->operands()) has_call |= define(operand);
  return has_call;
}

void Calls::define(const Function& function) {
  if (!seen_functions_.insert(&function).second) return;
  // In place, so that the functions and closures that refer to it need not be copied.
  if (function.partial_of) const_cast<Function&>(function) = *differentiator_.define_partial(function);
  symbolic::for_each_expression(function, [&](const Expr* expr) { define(expr); });
  for (const Derivative& derivative : function.derivatives) define(*derivative.function);
  for (const Inverse& inverse : function.inverses) define(inverse.value);
}

}  // namespace sheave::lower
