// A function's inputs, outputs and protected variables (specification 12.2 and 12.4.4).
#pragma once

#include "compiler/typing/functions.h"

namespace sheave::typing {

/// The frame in which a function's own text is read. It declares each variable when that is first needed.
class FunctionVariables final : public Frame {
 public:
  FunctionVariables(Typer& typer, Callee& callee);

  /// Fills in the function's inputs, outputs and protected variables.
  void declare_all();
  Value value(instance::Instance& component) override;
  /// For the text of the function's class or of one of its bases.
  Context context(instance::Class& written_in) const { return cx_.reading({callee_.root, &written_in}); }

 private:
  Value declare(instance::Instance& component);
  Value first_value(instance::Instance& component, const ir::FunctionVariable& variable);
  ir::FunctionVariable& slot(instance::Instance& component);

  Context cx_;
  Callee& callee_;
  std::vector<instance::Instance*> outputs_;
  std::vector<instance::Instance*> declaring_;
};

}  // namespace sheave::typing
