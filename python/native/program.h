// A compiled model in the form that can be sent to another process.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/compilation.h"

namespace sheave::python {

/// It runs from its object files even where it was compiled, so a run gives the same digits in every process.
class Program {
 public:
  /// All that `Program` needs to be made again.
  struct Parcel {
    std::vector<std::string> objects;
    std::string bundle;                ///< Its external code, if it has any.
    std::vector<std::string> symbols;  ///< What the objects take from the bundle.
  };

  /// Reports to `messages`, and gives a null program unless the status is Done.
  static std::pair<Status, std::unique_ptr<Program>> compile(driver::Request request, MessageSink& messages);
  /// These two throw an Error.
  static std::unique_ptr<Program> unpack(Parcel parcel);
  const Parcel& pack();

  const runtime::Description& description() const { return description_; }
  const SheaveRoutine* routines() const { return code_->model().routines; }

 private:
  void load(const std::vector<void*>& addresses);

  Parcel parcel_;
  /// Kept only if it holds external code, which is then bundled on demand. It reports nothing more.
  std::unique_ptr<driver::Compilation> compilation_;
  std::vector<const ir::Function*> externals_;
  std::mutex packing_;
  std::optional<codegen::Program> code_;
  runtime::Description description_;
};

}  // namespace sheave::python
