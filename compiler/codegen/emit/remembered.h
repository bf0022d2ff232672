#pragma once

#include "compiler/codegen/emit/frame.h"

namespace sheave::codegen {

/// The code at the two ends of a function whose calls the runtime remembers; see CallGraph::is_remembered.
class RememberedCall {
 public:
  /// Writes code that returns if the runtime knows the outputs for these inputs.
  RememberedCall(Frame& frame, const ir::Function& function, const std::vector<Value>& inputs);

  /// For when the results have been written. `returned` is what the function returns, or null.
  void remember(Register returned);

 private:
  void put(const Value& input);
  void return_outputs(Register known);

  Frame& frame_;
  const ir::Function& function_;
  std::int64_t outputs_ = 0;  ///< In cells.
  Register call_ = nullptr;   ///< The address of the SheaveCall.
  std::int64_t next_cell_;
  Register fits_;  ///< Whether each array has had room.
};

}  // namespace sheave::codegen
