#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "compiler/ir/function.h"

namespace sheave::codegen {

/// What is known of a function from its body and those of the functions that it calls.
class CallGraph {
 public:
  struct Summary {
    std::size_t own_nodes = 0;  ///< Of the expressions in its body.
    std::size_t nodes = 0;      ///< With those of all that it calls.
    bool loops = false;         ///< It, or one that it calls, has a loop.
    bool recursive = false;     ///< It may be called while it runs.
  };

  Summary summary(const ir::Function& function);

 private:
  struct Body {
    std::size_t nodes = 0;
    bool loops = false;
    bool invokes = false;
    std::vector<const ir::Function*> callees;
  };
  class Scan;

  const Body& body(const ir::Function& function);

  std::unordered_map<const ir::Function*, Body> bodies_;
  std::unordered_map<const ir::Function*, Summary> summaries_;
};

}  // namespace sheave::codegen
