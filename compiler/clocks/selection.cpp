#include "compiler/clocks/selection.h"

namespace sheave::clocks {

std::vector<const Expr*> choose_states(std::vector<const Expr*> matrix, std::size_t candidates, ir::Origin origin,
                                       Ticks& ticks, ir::Builder& build) {
  const ir::Builder::At at(build, origin.place);
  const std::size_t rows = matrix.size() / candidates;
  const auto named = [&](const Expr* value) { return value->count == 0 ? value : ticks.remember(value, origin); };
  const auto number = [&](std::size_t index) { return build.integer(static_cast<std::int64_t>(index)); };
  std::vector<const Expr*> is_free(candidates, build.boolean(true));
  for (std::size_t row = 0; row < rows; ++row) {
    const Expr *pivot = number(0), *largest = build.real(-1);
    for (std::size_t column = 0; column < candidates; ++column) {
      const Expr* size = build.builtin(ir::Builtin::Abs, matrix[row * candidates + column]);
      const Expr* better = named(build.logical_and(is_free[column], build.relation(Op::Greater, size, largest)));
      pivot = build.if_else(better, number(column), pivot);
      largest = named(build.if_else(better, size, largest));
    }
    pivot = named(pivot);
    const auto is_pivot = [&](std::size_t column) { return build.relation(Op::Equal, pivot, number(column)); };
    const auto at_pivot = [&](std::size_t of) {
      const Expr* entry = build.real(0);
      for (std::size_t column = 0; column < candidates; ++column)
        entry = build.if_else(is_pivot(column), matrix[of * candidates + column], entry);
      return entry;
    };
    for (std::size_t below = row + 1; below < rows; ++below) {
      const Expr* factor = named(build.divide(at_pivot(below), at_pivot(row)));
      for (std::size_t column = 0; column < candidates; ++column) {
        const Expr*& entry = matrix[below * candidates + column];
        entry = named(build.subtract(entry, build.multiply(factor, matrix[row * candidates + column])));
      }
    }
    for (std::size_t column = 0; column < candidates; ++column)
      is_free[column] = named(build.logical_and(is_free[column], build.logical_not(is_pivot(column))));
  }
  std::vector<const Expr*> selection((candidates - rows) * candidates);
  const Expr* before = number(0);
  for (std::size_t column = 0; column < candidates; ++column) {
    for (std::size_t state = 0; state < candidates - rows; ++state) {
      const Expr* chosen = build.logical_and(is_free[column], build.relation(Op::Equal, before, number(state)));
      selection[state * candidates + column] = named(build.if_else(chosen, build.real(1), build.real(0)));
    }
    before = named(build.add(before, build.if_else(is_free[column], number(1), number(0))));
  }
  return selection;
}

}  // namespace sheave::clocks
