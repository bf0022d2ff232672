// Which operations report a signal to the solver, so that it can see what happens inside a step. They are the ones that
// can make a pulse, a corner or a pole out of operands that are smooth. runtime/model.h lists the kinds.
#pragma once

#include <optional>

#include "compiler/ir/function.h"
#include "runtime/model.h"

namespace sheave::codegen {

struct Watch {
  SheaveWatch kind;
  int first;        ///< The operand to report.
  int second = -1;  ///< The one that goes with it, if any.
};

/// Whether an expression of an equation may change between events.
inline bool may_vary(const ir::Expr* expr) {
  return expr->has_locals || expr->variability == ir::Variability::Continuous;
}

/// In an equation, only operands that change between events count. In a function, any may.
std::optional<Watch> watch_of(const ir::Expr* expr, bool in_function);

/// Whether a loop refines a Real value until that passes a test. Its turns then mean nothing for the result, and would
/// look like corners.
bool is_iteration(const ir::Statement& loop);

}  // namespace sheave::codegen
