#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/ir/expr.h"
#include "runtime/description.h"

namespace sheave::codegen {

/// The elements of a large array that is written out in the model, or the terms of a long sum, kept as data.
struct Table {
  enum class Kind : std::uint8_t {
    None,       ///< It is computed element by element.
    Literals,   ///< A cell for each element.
    Variables,  ///< Two cells for each: a slot and the factor of its value, or -1 and the value itself.
  };

  Kind kind = Kind::None;
  std::uint32_t first = 0;  ///< Its first cell.
};

/// The cells of an array's elements, if it is written out in literals that are not Strings; otherwise none.
std::vector<std::uint64_t> literal_cells(const ir::Expr* array);

/// The read-only data of generated code, in cells of 8 bytes. A Real is a double, and anything else an integer.
class Constants {
 public:
  explicit Constants(std::span<const runtime::Slot> slots) : slots_(slots) {}

  /// The cell of a literal that is not a String.
  std::uint32_t literal(const ir::Expr* literal);
  /// The table for an Op::Array or an Op::Add; equal ones share it.
  Table table(const ir::Expr* expr);
  /// The slots in the table that starts at this cell.
  std::span<const runtime::Slot> reads(std::uint32_t first) const;
  /// The first of the cells that hold these variables' slots, with -1 for kNoVariable.
  std::uint32_t slot_list(std::span<const ir::VariableId> variables);

  const std::vector<std::uint64_t>& cells() const { return cells_; }

 private:
  Table make_table(const ir::Expr* expr);
  std::uint32_t next_cell() const { return static_cast<std::uint32_t>(cells_.size()); }

  std::span<const runtime::Slot> slots_;
  std::vector<std::uint64_t> cells_;
  std::unordered_map<std::uint64_t, std::uint32_t> literals_;
  std::unordered_map<const ir::Expr*, Table, ir::ExprHash, ir::ExprSame> tables_;
  std::unordered_map<std::uint32_t, std::vector<runtime::Slot>> reads_;
};

}  // namespace sheave::codegen
