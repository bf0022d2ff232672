#pragma once

#include <optional>

#include "compiler/ir/evaluate.h"
#include "compiler/structure/workspace.h"

namespace sheave::structure {

/// Fills Workspace::parameters. Eliminates the parameters that cannot be set and are only a literal or another
/// parameter, and leaves to initialisation those that need its results. Throws an Error for a cycle.
void order_parameters(Workspace& work, bool tunable);

/// The values that parameters have unless the user sets others. They are computed when first asked for.
class ParameterValues : ir::Environment {
 public:
  ParameterValues(Workspace& work, bool tunable);

  /// Whether the model is compiled for runs with other values too.
  bool tunable() const { return tunable_; }

  /// Of a resolved simple expression. Nothing if it varies, fails, or needs initialisation or external code.
  std::optional<double> operator()(const Expr* expr);
  /// The same, but nothing if a run may have another value.
  std::optional<double> certain(const Expr* expr) { return tunable_ && !expr->closed ? std::nullopt : (*this)(expr); }

  /// The expression without the branches that parameters rule out, and the terms that they make zero.
  const Expr* prune(const Expr* expr) { return pruner_(expr); }
  /// The same, and the parameters that decided can no longer be set.
  const Expr* prune_and_freeze(const Expr* expr) { return freezing_pruner_(expr); }
  /// The parameters that a parameter expression rests on can no longer be set.
  void freeze(const Expr* expr);

 private:
  const Expr* value_of(VariableId variable, Place use) override;
  const Expr* call_external(const ir::Function& function, std::vector<const Expr*>& arguments, Place use) override;

  const Expr* evaluate(const Expr* expr, Row reads);
  void find_values(Row wanted);
  const Expr* prune_node(const Expr* expr, Rewriter& inner, bool freezes);

  Workspace& work_;
  bool tunable_;
  std::vector<const Expr*> values_;
  std::vector<bool> tried_;
  Rewriter pruner_, freezing_pruner_;
};

}  // namespace sheave::structure
