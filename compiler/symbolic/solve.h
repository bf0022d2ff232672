#pragma once

#include <optional>

#include "compiler/ir/builder.h"

namespace sheave::symbolic {

/// coefficient*x + rest, where neither part contains x.
struct Linear {
  const ir::Expr* coefficient;
  const ir::Expr* rest;
};

/// Splits a numeric expression that is linear in a variable, through if-expressions whose conditions do not contain it.
/// Terms that cancel give a literal zero coefficient.
std::optional<Linear> split_linear(ir::Builder& builder, const ir::Expr* expr, ir::VariableId variable);

/// The coefficient that split_linear would give, or null. It builds no rest, which is most of the cost in a long sum.
const ir::Expr* coefficient_in(ir::Builder& builder, const ir::Expr* expr, ir::VariableId variable);

/// The one value of a variable, of any simple type, that satisfies left = right; or null if there is no closed form.
/// It handles what is linear, `not`, and `inverse` annotations. It never picks one root of several.
const ir::Expr* solve(ir::Builder& builder, const ir::Expr* left, const ir::Expr* right, ir::VariableId variable);

}  // namespace sheave::symbolic
