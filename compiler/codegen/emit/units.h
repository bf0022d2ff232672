#pragma once

#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/codegen/emit/unit.h"
#include "compiler/codegen/llvm/machine.h"
#include "compiler/support/function_ref.h"

namespace sheave::codegen {

/// Deals a model's code out to units, and has other threads assemble those that are full while more is written. How it
/// is dealt does not depend on the number of processors.
class Units {
 public:
  Units(Context& shared, Processor processor) : context(shared), processor_(processor) {}

  Context& context;

  /// Has `work` write code of about this many nodes into a unit.
  void write(Effort effort, std::size_t nodes, FunctionRef<void(Unit&)> work);
  /// Starts to assemble what has been written with this effort.
  void close(Effort effort);
  /// The object files of all units.
  std::vector<std::string> finish();

 private:
  struct Open {
    std::unique_ptr<Unit> unit;
    std::size_t nodes = 0;
  };

  Processor processor_;
  std::map<Effort, Open> open_;
  std::vector<std::future<std::string>> objects_;
};

}  // namespace sheave::codegen
