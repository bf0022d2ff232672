#pragma once

#include <llvm/ADT/DenseMap.h>

#include <algorithm>
#include <cstdint>

#include "compiler/ir/function.h"

namespace sheave::codegen {

/// A set of a function's inputs, with a bit for each. All from the 64th on share the last.
using Inputs = std::uint64_t;
inline constexpr Inputs kAllInputs = ~Inputs{0};

inline Inputs input_bit(std::size_t number) { return Inputs{1} << std::min<std::size_t>(number, 63); }

/// Which inputs may move the values in a function. An input that only chooses among branches does not count, since the
/// choice is a corner that is seen by itself. In a loop it does, as the end of a bisection moves with what is sought.
class Influences {
 public:
  explicit Influences(const ir::Function& function);

  Inputs on(const ir::Expr* expr);

 private:
  struct Variable {
    Inputs inputs = 0;
    bool read = false;
  };

  void add(const ir::Local* local, Inputs inputs);
  void follow(const ir::Statements& statements, bool in_loop, Inputs control);
  /// On all that decides which way a loop's turns go.
  Inputs on_course(const ir::Statement& statement);

  llvm::DenseMap<const ir::Local*, Variable> variables_;
  llvm::DenseMap<const ir::Expr*, Inputs> known_;
  bool outdated_ = true;  ///< A variable has gained an input since it was read.
};

}  // namespace sheave::codegen
