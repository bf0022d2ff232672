// The results of recent calls of costly pure functions, for one running model.
//
// A call is answered only for the very same bits of input, and it then reports the signals that it did before. So
// nothing that a run computes depends on what is remembered, and none of it is part of a model's state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "runtime/model.h"

namespace sheave::runtime {

class Machine;

class Memo {
 public:
  explicit Memo(Machine& machine) : machine_(machine) {}

  // As the functions of model.h.
  const void* recall(SheaveCall& call) noexcept;
  void* remember(const SheaveCall& call) noexcept;

  /// The runtime begins an evaluation. A table has room for the new calls of about two.
  void begin_evaluation() { ++evaluation_; }
  /// The machine's trace keeps only this many of its signals.
  void cut_trace(std::size_t size);

 private:
  /// The calls of one function. A new one takes the place of the oldest, so that little memory is in use at a time.
  struct Table {
    std::vector<std::uint64_t> cells;  ///< For each place: a tag, a Stretch's stamp, the inputs and the outputs.
    std::vector<std::uint32_t> index;  ///< By a hash of the inputs: some more of its bits, and a place.
    std::uint32_t places = 0;          ///< In use; a power of two.
    std::uint32_t next = 0;
    std::uint32_t evaluation = 0, new_calls = 0;
    std::uint32_t roomy = 0;  ///< For how many evaluations most places have been of no use.
    std::uint32_t tries = 0, hits = 0;
    std::uint32_t rest = 0;  ///< How many more calls are passed over, because too few were found.
  };

  /// Where a call's signals are in the trace, and which of its inputs varied. The stamp tells it from others, and holds
  /// its number.
  struct Stretch {
    std::uint64_t stamp, varying;
    std::uint32_t first, end;
  };

  bool may_allocate() const;
  void make_room(Table& table, const SheaveCall& call);
  bool retrace(std::uint64_t stamp, std::uint64_t varying);

  Machine& machine_;
  std::vector<Table> tables_;
  std::vector<Stretch> stretches_;  ///< By their ends.
  std::uint32_t evaluation_ = 0;
  std::uint64_t stamps_ = 0;
};

}  // namespace sheave::runtime
