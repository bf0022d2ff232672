#include "compiler/codegen/plan/constants.h"

#include <algorithm>
#include <bit>

#include "compiler/codegen/plan/call_graph.h"
#include "compiler/ir/builtins.h"

namespace sheave::codegen {
namespace {

constexpr std::int64_t kSmallestTable = 8;
constexpr std::uint32_t kFewestTerms = 64;
constexpr std::uint64_t kNoSlot = ~std::uint64_t{0};

std::uint64_t cell_of(const ir::Expr* literal) {
  if (literal->type->kind == ir::TypeKind::Real) return std::bit_cast<std::uint64_t>(literal->real);
  return static_cast<std::uint64_t>(literal->integer);
}

bool is_large_and_numeric(const ir::Type& type) {
  std::int64_t count = 1;
  for (const std::int64_t size : type.dims) count *= std::max<std::int64_t>(size, 0);
  return is_numeric(type) && count >= kSmallestTable;
}

/// What an element is once a conversion to Real and the sign of an alias are taken off.
const ir::Expr* core_of(const ir::Expr* element) {
  if (element->op == ir::Op::Negate) element = element->operand(0);
  if (element->op == ir::Op::Convert && element->type->is(ir::TypeKind::Real)) element = element->operand(0);
  return element;
}

/// False if an element is neither a literal nor a variable.
bool collect_elements(const ir::Expr* expr, std::vector<const ir::Expr*>& elements) {
  return std::all_of(expr->operands().begin(), expr->operands().end(), [&](const ir::Expr* part) {
    if (part->op == ir::Op::Array) return collect_elements(part, elements);
    elements.push_back(part);
    return part->is_literal() || core_of(part)->op == ir::Op::Variable;
  });
}

}  // namespace

std::vector<std::uint64_t> literal_cells(const ir::Expr* array) {
  std::vector<const ir::Expr*> elements;
  if (array->op != ir::Op::Array || !is_numeric(*array->type) || !collect_elements(array, elements)) return {};
  if (!std::ranges::all_of(elements, &ir::Expr::is_literal)) return {};
  std::vector<std::uint64_t> cells(elements.size());
  std::ranges::transform(elements, cells.begin(), cell_of);
  return cells;
}

std::uint32_t Constants::literal(const ir::Expr* literal) {
  const auto [entry, added] = literals_.try_emplace(cell_of(literal), next_cell());
  if (added) cells_.push_back(entry->first);
  return entry->second;
}

std::span<const runtime::Slot> Constants::reads(std::uint32_t first) const {
  const auto entry = reads_.find(first);
  if (entry == reads_.end()) return {};
  return entry->second;
}

Table Constants::table(const ir::Expr* expr) {
  const bool is_long_sum = expr->count >= kFewestTerms && expr->type->is(ir::TypeKind::Real) && !expr->closed;
  if (!is_long_sum && !is_large_and_numeric(*expr->type)) return {};
  const auto [entry, added] = tables_.try_emplace(expr);
  if (added) entry->second = make_table(expr);
  return entry->second;
}

Table Constants::make_table(const ir::Expr* expr) {
  std::vector<const ir::Expr*> elements;
  if (!collect_elements(expr, elements)) return {};
  Table table{Table::Kind::Literals, next_cell()};
  if (std::all_of(elements.begin(), elements.end(), [](const ir::Expr* element) { return element->is_literal(); })) {
    for (const ir::Expr* element : elements) cells_.push_back(cell_of(element));
    return table;
  }
  // Among variables a literal is kept as a double, like them.
  const auto is_rounded = [](const ir::Expr* element) {
    return element->is_literal() && element->type->kind == ir::TypeKind::Integer &&
           ir::to_integer(element->number()) != element->integer;
  };
  if (std::ranges::any_of(elements, is_rounded)) return {};
  table.kind = Table::Kind::Variables;
  std::vector<runtime::Slot>& reads = reads_[table.first];
  for (const ir::Expr* element : elements) {
    if (element->is_literal()) {
      cells_.insert(cells_.end(), {kNoSlot, std::bit_cast<std::uint64_t>(element->number())});
      continue;
    }
    reads.push_back(slots_[core_of(element)->variable]);
    const double factor = element->op == ir::Op::Negate ? -1 : 1;
    cells_.insert(cells_.end(), {reads.back(), std::bit_cast<std::uint64_t>(factor)});
  }
  return table;
}

std::uint32_t Constants::slot_list(std::span<const ir::VariableId> variables) {
  const std::uint32_t first = next_cell();
  for (const ir::VariableId variable : variables) {
    cells_.push_back(variable == ir::kNoVariable ? kNoSlot : slots_[variable]);
  }
  return first;
}

}  // namespace sheave::codegen
