// Takes out of a loop's equations what does not depend on its variables, so that it is computed once for each solution.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "compiler/tables/slots.h"

namespace sheave::tables {

class Hoister {
 public:
  /// It appends the steps that compute those parts to `steps`. All four must outlive it.
  Hoister(ir::Builder& builder, Slots& slots, const structure::Loop& loop, std::vector<Step>& steps)
      : build_(builder), slots_(slots), loop_(loop), steps_(steps) {}

  /// The step, with a temporary for each such part. One in a branch is computed only if that is taken, so one stays if
  /// the loop decides that.
  Step operator()(Step step);
  /// Whether it has a variable of the loop.
  bool is_moved(const Expr* expr);

 private:
  const Expr* rewrite(const Expr* expr, const Expr* guard);
  const Expr* rewrite_operands(const Expr* expr, const Expr* guard);

  ir::Builder& build_;
  Slots& slots_;
  const structure::Loop& loop_;
  std::vector<Step>& steps_;
  runtime::SiteId site_ = kNone;
  std::unordered_map<const Expr*, bool> moved_;
  std::unordered_map<const Expr*, const Expr*, ir::ExprHash, ir::ExprSame> temporaries_;
  /// By call and guard, so that a call which equations share stays shared.
  std::map<std::pair<const Expr*, const Expr*>, const Expr*> calls_;
};

}  // namespace sheave::tables
