#include "compiler/typing/literal_tables.h"

#include <algorithm>

#include "compiler/ir/expand.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using instance::Attribute;

constexpr std::int64_t kMostVariables = 100'000;

bool is_numbers(const syntax::Expr* expr) {
  if (const auto* matrix = expr->get_if<syntax::Matrix>())
    return std::ranges::all_of(matrix->rows, [](syntax::Exprs row) { return std::ranges::all_of(row, is_numbers); });
  if (const auto* array = expr->get_if<syntax::Array>())
    return array->iterators.empty() && std::ranges::all_of(array->elements, is_numbers);
  if (const auto* unary = expr->get_if<syntax::Unary>()) return is_numbers(unary->operand);
  return expr->kind == syntax::ExprKind::Real || expr->kind == syntax::ExprKind::Integer;
}

/// A connection needs variables, and so does a tap at an input or an output.
bool may_be_joined(instance::Instance& leaf) {
  for (instance::Instance* part = &leaf; part->parent(); part = part->owner()) {
    if (part->type().is_connector()) return true;
  }
  return leaf.causality() != syntax::Causality::None;
}

}  // namespace

Value literal_table(Typer& typer, instance::Instance& leaf) {
  if (leaf.rank() == 0 || leaf.variability() < syntax::Variability::Parameter || leaf.size() <= kMostVariables)
    return nullptr;
  // Any other binding may read the table's own elements, and must wait for its variables.
  const instance::Binding written = leaf.binding();
  if (!written || (written.expr->kind != syntax::ExprKind::Reference && !is_numbers(written.expr))) return nullptr;
  if (may_be_joined(leaf) || leaf.attribute(Attribute::Fixed)) return nullptr;
  const Value table = typer.components.binding(leaf);
  const Value min = typer.components.attribute(leaf, Attribute::Min);
  const Value max = typer.components.attribute(leaf, Attribute::Max);
  // Only a variable gets the warning about its bounds.
  const auto needs_variable = [&](Value node) {
    if (!node->is_literal()) return node->op != ir::Op::Array;
    return (min && !(min->is_literal() && min->number() <= node->number())) ||
           (max && !(max->is_literal() && max->number() >= node->number()));
  };
  return ir::any_node(table, needs_variable) ? nullptr : table;
}

}  // namespace sheave::typing
