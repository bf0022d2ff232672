// Sorted system -> machine code, in memory or as an object file.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/external/externals.h"
#include "compiler/tables/system.h"

namespace sheave::codegen {

struct Options {
  /// False leaves every step to the code that is quickest to compile. The results are the same.
  bool optimize = true;
  /// Code in memory is optimised as its runs show it to be hot. True does that to all of it, before any run.
  bool upgrade_at_once = false;
};

/// The address in this process of an external function that generated code calls.
struct Import {
  std::string symbol;
  void* address = nullptr;
};

/// Machine code in this process. No run leaves a trace in another's results, so any number of threads can run it.
class Program {
 public:
  struct State;

  explicit Program(std::unique_ptr<State> state);
  Program(Program&& other) noexcept;
  Program& operator=(Program&& other) noexcept;
  ~Program();

  /// Only a program that was loaded from an object file has the serialised description.
  const SheaveModel& model() const;

 private:
  std::unique_ptr<State> state_;
};

/// Position-independent ELF objects for any x86-64 processor, which together export `sheave_model`.
struct Object {
  std::vector<std::string> files;              ///< The bytes of each.
  std::vector<const ir::Function*> externals;  ///< The external functions that it calls.
};

/// Compiles for this processor. Sites for the places inside functions are appended to the system's description, which
/// is to be used from then on. All three must outlive the program. Throws an Error if external code cannot be found.
Program compile(tables::System& system, const Sources& sources, external::Externals& externals,
                const Options& options = {});

/// The same code as object files, with the description in them.
Object compile_object(tables::System& system, const Sources& sources, external::Externals& externals,
                      const Options& options = {});

/// Links an Object's files into this process. They are trusted, as any program is. Throws an Error if one is not an
/// object file, or a symbol is missing.
Program load(const std::vector<std::string>& files, const std::vector<Import>& imports = {});

}  // namespace sheave::codegen
