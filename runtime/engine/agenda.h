// Runs the routines of an event, and updates pre(). Where the description divides those routines into parts, it keeps
// track of what has changed, and does only the work that follows from that.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/ladders.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/validity.h"

namespace sheave::runtime {

/// It must be told of each change of a discrete value that it has not made itself. Only the constructor allocates.
class Agenda {
 public:
  /// All three must outlive it. At first everything is due.
  Agenda(Machine& machine, Ladders& ladders, Validity& validity);

  /// Has the effect of running `event`, `event_actions` or `checks`. Throws a Failure.
  void run(RoutineId whole);
  /// Sets each pre(v) to v. Returns true if that has changed a discrete one.
  bool update_previous();

  /// These samples have become true or false.
  void note_samples(std::span<const Slot> slots);
  /// Any slot has been set from outside.
  void note_setting(Slot slot);
  /// Any value may have changed, so that everything is due.
  void forget();

 private:
  /// A slot that some part reads, and its bits when it was last looked at.
  struct Result {
    Slot slot;
    std::uint64_t bits;
  };

  struct Account {
    std::vector<Result> results;
    std::vector<Previous> previous;  ///< Of the values that can change only when the part runs.
    bool has_run = false;            ///< Since pre() was updated.
  };

  void index_readers();
  std::span<const std::uint32_t> readers_of(Slot slot) const;
  void make_due(std::uint32_t part);
  void call_readers(Slot slot);
  std::uint32_t next_due(std::uint32_t from, std::uint32_t end) const;
  void run_part(std::uint32_t part);
  void note_run(std::uint32_t part);
  bool update(std::span<const Previous> previous);

  Machine& machine_;
  Ladders& ladders_;
  Validity& validity_;
  std::span<const Part> parts_;
  std::vector<Account> accounts_;                       ///< Of each part.
  std::vector<std::uint32_t> writers_;                  ///< The part of each slot, or kNone.
  std::vector<std::uint32_t> reader_starts_, readers_;  ///< The parts that read each slot.
  std::vector<Previous> loose_;                         ///< Those that are in no account.
  std::vector<std::uint64_t> due_;                      ///< A bit for each part.
  std::vector<std::uint32_t> have_run_;
  bool forgotten_ = false;  ///< Nothing has been done since `forget`.
};

}  // namespace sheave::runtime
