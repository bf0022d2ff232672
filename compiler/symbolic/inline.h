#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/builder.h"

namespace sheave::symbolic {

/// Whether a function is inlined only after index reduction, because its derivative comes from elsewhere than the
/// inputs that its body reads: as when a position is given together with its speed.
bool waits_for_index_reduction(const ir::Function& function);

/// Replaces calls by what their functions compute, so that the equations show what is linear and what is zero.
///
/// It inlines the functions that ask for it (specification 12.8), and two kinds without a `derivative` or `inverse`
/// annotation: small ones without loops, and those that map a long array to another. A call stays if it is recursive or
/// impure, if a size or a loop's range is unknown, if an assertion would be lost, or if the result would be too large.
class Inliner {
 public:
  enum class Stage : std::uint8_t { BeforeIndexReduction, AfterIndexReduction };

  explicit Inliner(ir::Builder& builder, Stage stage = Stage::BeforeIndexReduction)
      : builder_(builder), stage_(stage) {}

  /// The expression with its calls inlined.
  const ir::Expr* rewrite(const ir::Expr* expr);
  /// The outputs of a Call whose arguments are already rewritten, or nothing if it stays a call.
  ir::Exprs outputs(const ir::Expr* call);

 private:
  class Body;
  enum class Verdict : std::uint8_t { Inline, OnLongArrays, Leave, InProgress };
  template <class Value>
  using ByStructure = std::unordered_map<const ir::Expr*, Value, ir::ExprHash, ir::ExprSame>;

  ir::Exprs stays(const ir::Expr* call);
  Verdict& verdict(const ir::Function& function);
  /// How many nodes a walk of the expression visits.
  std::size_t weight(const ir::Expr* expr);
  std::size_t heaviest_part(const ir::Expr* expr);

  ir::Builder& builder_;
  Stage stage_;
  std::unordered_map<const ir::Function*, Verdict> verdicts_;
  ByStructure<const ir::Expr*> with_new_arguments_;
  ByStructure<std::vector<const ir::Expr*>> outputs_;
  std::unordered_map<const ir::Expr*, std::size_t> weights_;
};

}  // namespace sheave::symbolic
