#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/ir/function.h"

namespace sheave::codegen {

/// Whether its elements are Reals, Integers, Booleans or of an enumeration.
bool is_numeric(const ir::Type& type);

/// Whether each call must be made. A function that is impure only because of what it calls has no effects of its own.
inline bool has_effects(const ir::Function& function) {
  return function.external || (function.impure && !function.only_presumed_impure);
}

/// How many cells an input of this type takes when a call is remembered, or nothing if it cannot be. An array has its
/// sizes and its elements; if its size is not known, there is room for a few.
std::optional<std::int64_t> key_cells(const ir::Type& type);

/// What is known of a function from its body and those of the functions that it calls.
class CallGraph {
 public:
  struct Summary {
    std::size_t own_nodes = 0;     ///< Of the expressions in its body.
    std::size_t nodes = 0;         ///< With those of all that it calls.
    std::size_t looped_nodes = 0;  ///< Those of its own that are in `for` loops.
    bool recursive = false;        ///< It may be called while it runs.
  };

  Summary summary(const ir::Function& function);
  /// These functions, and all that they call.
  std::unordered_set<const ir::Function*> reached_from(std::vector<const ir::Function*> functions);
  /// Whether the runtime is to remember its calls: its inputs and outputs are few, and computing them costs much more
  /// than looking them up. The runtime leaves out each call that turns out to have effects.
  bool is_remembered(const ir::Function& function) { return price(function).remembered; }

 private:
  struct Body {
    std::size_t nodes = 0, looped_nodes = 0;
    double cost = 0;  ///< Of one run, in operations, without its calls.
    bool invokes = false;
    std::vector<const ir::Function*> callees;
    std::vector<double> turns;  ///< How often each of those is taken to be called.
  };
  struct Price {
    double cost;  ///< To its caller.
    bool remembered = false;
  };
  class Scan;

  const Body& body(const ir::Function& function);
  Price price(const ir::Function& function);

  std::unordered_map<const ir::Function*, Body> bodies_;
  std::unordered_map<const ir::Function*, Summary> summaries_;
  std::unordered_map<const ir::Function*, Price> prices_;
};

}  // namespace sheave::codegen
