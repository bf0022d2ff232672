#pragma once

#include <vector>

#include "compiler/codegen/llvm/writer.h"
#include "compiler/ir/function.h"

namespace sheave::codegen {

/// A function that divides by one variable again and again, or takes many powers of it, reports it once for each value
/// that it is given. Which report is made depends on the branches taken, and never on values that happen to be equal.
class Divisors {
 public:
  /// Writes the code that clears the flags, at the start of the function.
  Divisors(Writer& writer, const ir::Function& function);

  /// The address of a word that is not zero once this operand has been reported; null if it has none.
  Register flag_of(const ir::Expr* operand) const;
  /// Clears the flags of what an assignment to this target may change.
  void note_assignment(const ir::Expr* target);
  /// Clears all flags.
  void forget();

 private:
  /// A variable of the function, or a field of one.
  struct Path {
    const ir::Local* variable;
    std::vector<std::int64_t> fields;
    bool whole = true;  ///< Otherwise it stands for some element of that.

    bool operator==(const Path&) const = default;
  };
  struct Entry {
    Path path;
    Register flag;
  };

  static Path path_of(const ir::Expr* expr);

  Writer& writer_;
  std::vector<Entry> entries_;
};

}  // namespace sheave::codegen
