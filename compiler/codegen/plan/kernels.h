// Kernels are the pieces of code; a routine is a stream of words that names kernels and gives their operands.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/codegen/plan/shapes.h"

namespace sheave::codegen {

/// Where a kernel gets one operand of one of its steps. In a loop, `stride` is added for each row.
struct Column {
  enum class Source : std::uint8_t {
    Fixed,   ///< It is `offset` in every use.
    Given,   ///< It is `offset` more than the given word number `word`.
    Listed,  ///< It is in the list number `word`, which has a word for each row.
  };

  Source source = Source::Fixed;
  std::uint32_t word = 0;
  std::int64_t offset = 0;
  std::int64_t stride = 0;
};

struct Kernel {
  std::vector<ShapeId> pattern;  ///< The steps of one row.
  std::vector<Column> columns;   ///< Their operands.
  bool loop = false;             ///< Otherwise there is one row. Loops are optimised.
  bool independent = false;      ///< No row touches a slot that another row sets.
  bool watched = false;          ///< Some routine that uses it may run while the solver watches signals.
  std::uint32_t rows = 0;        ///< Of a loop, if they are the same in every use; otherwise 0.
  std::uint32_t given_words = 0;
  std::uint32_t lists = 0;
};

/// A step with this many nodes is a function of its own, which all routines share: beside its work a call costs little.
inline constexpr std::size_t kLargeStep = 48;

/// In a stream, each use of a kernel is its number, the number of rows if it is a loop, its given words, and its lists.
/// kEndOfRoutine follows the last use.
inline constexpr std::uint32_t kEndOfRoutine = 0;
inline constexpr std::uint32_t kFirstKernel = 1;

struct Plan {
  std::vector<Kernel> kernels;
  std::vector<std::uint32_t> stream;
  std::vector<std::size_t> routine_starts;        ///< In the stream.
  std::vector<const ir::Function*> often_called;  ///< By the steps that run often.
};

/// Collects the uses of kernels. What all uses of one have in common goes into its code, and the rest into the stream.
class PlanWriter {
 public:
  /// `kernel` has only its pattern and flags, and for a loop its strides and which columns are Listed. `first_row` has
  /// a value for every column.
  void use(const Kernel& kernel, std::uint32_t rows, std::span<const std::uint32_t> first_row,
           std::span<const std::uint32_t> lists);
  /// `watched` is for the kernels that it uses.
  void begin_routine(bool watched) { watched_ = watched; }
  void end_routine();
  Plan finish() &&;

 private:
  /// How a kernel's uses differ so far. Columns that have always moved together have the same leader.
  struct Uses {
    std::vector<std::uint32_t> first;    ///< The operands of the first use.
    std::vector<std::uint32_t> leaders;  ///< kNone for a column that has never moved.
  };

  static void compare(Uses& uses, std::span<const std::uint32_t> row);
  static void settle(Kernel& kernel, const Uses& uses);

  Plan plan_;  ///< Until `finish`, the stream has whole first rows.
  std::vector<Uses> uses_;
  Numbering numbering_;
  Numbering::Key key_;
  bool watched_ = true;
};

}  // namespace sheave::codegen
