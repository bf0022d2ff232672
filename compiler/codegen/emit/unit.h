#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <optional>
#include <unordered_map>

#include "compiler/codegen/llvm/module.h"
#include "compiler/codegen/plan/call_graph.h"
#include "compiler/codegen/plan/constants.h"
#include "compiler/codegen/plan/kernels.h"
#include "compiler/external/externals.h"
#include "compiler/tables/system.h"

namespace sheave::codegen {

inline constexpr const char* kConstantsSymbol = "sheave_constants";

/// What becomes one function of machine code: a function of the model, or else a kernel.
struct Piece {
  const ir::Function* function = nullptr;
  bool checked = true;  ///< Otherwise a value outside a domain gives NaN.
  const Kernel* kernel = nullptr;
  std::size_t nodes = 0;  ///< A measure of its code.
};

/// Of nodes. LLVM would take too long over a larger one.
inline constexpr std::size_t kMostOptimizedPiece = 8000;

/// Where a piece's quick code counts its work, and finds the optimised code that is to be called in its place.
struct Tally {
  Piece piece;
  std::atomic<void*> code = nullptr;
  std::atomic<std::uint64_t> work = 0;  ///< In nodes. Threads may lose each other's counts.
};

/// What all of a model's code shares.
class Context {
 public:
  Context(tables::System& system, const Sources& sources, external::Externals& externals)
      : constants(system.slots), description_(system.description), sources_(sources), externals_(externals) {}

  Constants constants;
  CallGraph calls;
  /// Nothing unless the code is to be upgraded as it runs.
  std::optional<std::deque<Tally>> tallies;

  const Tally& add_tally(const Piece& piece);
  /// Null if the function has none yet.
  const Tally* tally_of(const ir::Function& function, bool checked) const;

  /// The site of a place inside a function.
  runtime::SiteId site(Place place);
  /// The operations that follow are those of this function or kernel. They get the same numbers in each copy of it.
  void begin_watches(const void* owner) { watch_ = first_watches_.try_emplace(owner, watches_).first->second; }
  /// The number of the next operation that reports a signal.
  std::uint32_t next_watch();
  /// The symbol of an external function, which is then among the `imports`.
  std::string import(const ir::Function& function);
  const std::vector<const ir::Function*>& imports() const { return imports_; }

  /// A number for each function, from 0.
  std::uint32_t number(const ir::Function& function);
  /// The symbol of the code for a function that all units share. `next_unwritten` gives each such function once.
  std::string symbol(const ir::Function& function, bool checked);
  std::optional<Piece> next_unwritten();

 private:
  runtime::Description& description_;
  const Sources& sources_;
  external::Externals& externals_;
  std::unordered_map<std::uint32_t, runtime::SiteId> sites_;
  std::vector<const ir::Function*> imports_;
  std::unordered_map<const void*, std::uint32_t> first_watches_;
  std::uint32_t watch_ = 0, watches_ = 0;
  std::unordered_map<const ir::Function*, std::uint32_t> numbers_;
  std::map<std::pair<const ir::Function*, bool>, std::string> symbols_;
  std::map<std::pair<const ir::Function*, bool>, const Tally*> tallies_;
  std::deque<Piece> unwritten_;
};

/// The code that becomes one object file.
class Unit {
 public:
  Unit(Context& shared, Effort wanted) : context(shared), effort(wanted) {}

  Context& context;
  Module module;
  const Effort effort;
  const bool optimized = effort != Effort::Quick;

  /// The code to call for a function.
  Register function(const ir::Function& function, bool checked);
  /// An optimised unit has its own copies of small functions, for the sake of inlining. `finish` writes those.
  bool copies(const ir::Function& function);
  void finish();
  /// The address of the elements of a small array of literals, which the optimiser can see; otherwise null.
  Register literals(const ir::Expr* array);

 private:
  using Copy = std::pair<const ir::Function*, bool>;

  std::map<Copy, Register> copies_;
  std::deque<Copy> unwritten_;
  std::unordered_map<const ir::Expr*, Register, ir::ExprHash, ir::ExprSame> literals_;
};

}  // namespace sheave::codegen
