#pragma once

#include <chrono>
#include <thread>
#include <vector>

#include "compiler/codegen/emit/unit.h"
#include "compiler/codegen/llvm/machine.h"

namespace sheave::codegen {

/// Optimises the pieces of a program that its runs show to be hot, and has their quick code call the new. Both do the
/// same operations in the same order, so no result depends on when that happens.
class Upgrader {
 public:
  /// It has the sole use of these from now on. The context must have tallies.
  Upgrader(Context& context, const Shapes& shapes, Linker& linker)
      : context_(context), shapes_(shapes), linker_(linker) {}

  /// Works in a thread of its own, until it is destroyed.
  void start();
  /// Upgrades every piece now, hot or not.
  void upgrade_all();

 private:
  struct Choice {
    Tally* tally;
    std::uint64_t calls = 0;
  };

  void work(const std::stop_token& stop);
  std::vector<Choice> called_at_least(std::uint64_t calls) const;
  std::size_t unrolled_nodes(const Piece& piece) const;
  std::vector<Choice> hottest(std::chrono::nanoseconds age) const;
  void upgrade(const std::vector<Choice>& choices);

  Context& context_;
  const Shapes& shapes_;
  Linker& linker_;
  std::size_t symbols_ = 0;
  std::jthread thread_;
};

}  // namespace sheave::codegen
