// Rewrites a flat model in the few forms that structural analysis knows.
#pragma once

#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/differentiate.h"

namespace sheave::lower {

struct Equation {
  const ir::Expr* left = nullptr;
  const ir::Expr* right = nullptr;
  ir::Origin origin;
  /// From a when-clause or an algorithm: `left` is a Variable, and the equation can be solved for nothing else.
  bool assignment = false;
};

/// Something done rather than solved, whenever its guard holds.
struct Action {
  enum class Kind : std::uint8_t {
    Assert,     ///< (condition, message, whether it is only a warning)
    Terminate,  ///< (message)
    Reinit,     ///< (variable, value)
    Call,       ///< (call), for its effects
  };

  Kind kind;
  const ir::Expr* guard = nullptr;  ///< Never null.
  std::vector<const ir::Expr*> operands;
  ir::Origin origin;
  bool in_when = false;
};

/// The variables are those of `model`, to which lowering adds some without a path; its sections are now empty.
///
/// A when-clause's condition is a Boolean variable c of its own, and `when c then x = e` is x = if Edge(c) then e else
/// Pre(x), with Initial for the condition `initial()`; x is now Discrete. An algorithm is an assignment for each value
/// that it computes. Calls are inlined where that is allowed and useful, and no Local occurs outside a Generate, Reduce
/// or Let.
struct Dae {
  ir::Model model;
  std::vector<Equation> equations;
  std::vector<Equation> initial_equations;
  std::vector<Action> actions;  ///< In the order written.
  std::vector<Action> initial_actions;
  /// The added variables that initial algorithms compute, which exist only during initialisation.
  std::vector<ir::VariableId> initial_variables;
};

Dae lower(ir::Model model, ir::Builder& builder, symbolic::Differentiator& differentiator, Diagnostics& diagnostics);

}  // namespace sheave::lower
