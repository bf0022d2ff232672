#include "compiler/codegen/emit/divisors.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <unordered_set>

#include "compiler/codegen/plan/watches.h"
#include "compiler/ir/expand.h"
#include "compiler/symbolic/forms.h"

namespace sheave::codegen {

Divisors::Path Divisors::path_of(const ir::Expr* expr) {
  if (expr->op == ir::Op::Local) return {expr->local};
  if (expr->op != ir::Op::Field && expr->op != ir::Op::Index) return {nullptr};
  Path path = path_of(expr->operand(0));
  path.whole &= expr->op == ir::Op::Field;
  if (path.whole) path.fields.push_back(expr->integer);
  return path;
}

Divisors::Divisors(Writer& writer, const ir::Function& function) : writer_(writer) {
  constexpr std::size_t kMostFlags = 64;
  // The names that expressions bind get new values without an assignment.
  std::unordered_set<const ir::Local*> variables(function.creation_order.begin(), function.creation_order.end());
  for (const ir::FunctionVariable& input : function.inputs) variables.insert(input.local);
  llvm::DenseSet<const ir::Expr*> seen;
  const auto visit = [&](const ir::Expr* node) {
    if (!node->has_locals || !seen.insert(node).second) return false;
    const std::optional<Watch> watch = watch_of(node, true);
    if (!watch || (watch->kind != SheaveDivisor && watch->kind != SheavePowerOf)) return true;
    const ir::Expr* operand = node->operand(static_cast<std::size_t>(watch->first));
    const Path path = path_of(operand);
    if (path.whole && variables.contains(path.variable) && entries_.size() < kMostFlags && !flag_of(operand)) {
      entries_.push_back({path, writer.stack(writer.types.word)});
      writer.store(writer.word(0), entries_.back().flag);
    }
    return true;
  };
  symbolic::for_each_expression(function, [&](const ir::Expr* expr) { ir::walk(expr, visit); });
}

Register Divisors::flag_of(const ir::Expr* operand) const {
  const auto found = std::ranges::find(entries_, path_of(operand), &Entry::path);
  return found == entries_.end() ? nullptr : found->flag;
}

void Divisors::forget() {
  for (const Entry& entry : entries_) writer_.store(writer_.word(0), entry.flag);
}

void Divisors::note_assignment(const ir::Expr* target) {
  const Path changed = path_of(target);
  for (const auto& [path, flag] : entries_) {
    const auto [own, other] = std::ranges::mismatch(path.fields, changed.fields);
    if (path.variable == changed.variable && (own == path.fields.end() || other == changed.fields.end())) {
      writer_.store(writer_.word(0), flag);
    }
  }
}

}  // namespace sheave::codegen
