#pragma once

#include "compiler/symbolic/execution.h"

namespace sheave::symbolic {

/// The execution of one Call, with a cell for each simple part of the function's variables.
class CallExecution : protected Execution {
 public:
  /// False for a function without a body or a result, an impure one, and one with `while` or with `return` in a loop.
  static bool can_run(const ir::Function& function);

  /// The outputs, written out; or nothing if a size or a loop's range is unknown, or the work is too much.
  std::vector<const ir::Expr*> results();

 protected:
  /// Thrown to give up.
  struct Declined {};

  CallExecution(ir::Builder& builder, const ir::Expr* call);

  void require(const ir::Expr* condition, const char* message) override;

  const ir::Function& function_;

 private:
  void assign(const ir::Expr* target, const ir::Expr* value) override;
  bool unrolls(const ir::Statement& loop, double count) override;

  void require_declared_sizes(const ir::FunctionVariable& variable, const ir::Expr* value);
  void create(const ir::FunctionVariable& variable);
  void give_shape(const ir::FunctionVariable& variable, const ir::Expr* value);
  const ir::Expr* new_cells(Symbol name, const ir::Expr* value, std::vector<const ir::Expr*>& subscripts);

  double work_left_;
};

}  // namespace sheave::symbolic
