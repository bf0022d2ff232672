// Lets the relations of a ladder sleep while their operand is far from them, so that nothing need look at them.
//
// A relation sleeps only while its result is literally right. After each event, those near the operand are awake, and
// so are the nearest beyond them on each side. The operand cannot reach one that sleeps without setting off an event.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/engine/machine.h"
#include "runtime/engine/tournament.h"

namespace sheave::runtime {

/// Relations are given by their index in the description. At first all are awake. Only the constructor allocates.
class Ladders {
 public:
  explicit Ladders(Machine& machine);
  /// No band of a relation that may sleep is wider than this share of its nominal size plus its threshold.
  void configure(double relative_band) { relative_band_ = relative_band; }

  bool empty() const { return ladders_.empty(); }
  /// That includes every relation that is on no ladder.
  template <class Visit>
  void for_each_awake(const Visit& visit) const {
    for (const std::uint32_t relation : loose_) visit(relation);
    for (const State& ladder : ladders_) {
      for (const std::uint32_t relation : ladder.awake) visit(relation);
    }
  }

  /// Wakes the relations of Description::ladders[index] that its operand has passed or come near. Gives all of them
  /// that are awake.
  std::span<const std::uint32_t> follow(std::uint32_t index);
  void follow_all();
  /// Wakes a relation if its threshold has moved.
  void check_threshold(std::uint32_t relation) {
    const Rung& rung = rungs_[relation];
    if (rung.sleeps && machine_[rung.threshold] != rung.height) wake(ladders_[rung.ladder], rung.place);
  }
  void wake_all();
  /// At the end of an event: of the relations that may sleep, leaves only those awake that must be.
  void rest(const std::function<bool(std::uint32_t)>& may_sleep);

 private:
  struct Rung {
    std::uint32_t ladder = kNone, place = 0;  ///< Its place is its index in Ladder::relations.
    Slot threshold = kNone;
    bool sleeps = false;
    double height = 0;  ///< The threshold, when it fell asleep.
  };

  struct State {
    const Ladder* table;
    bool timed;
    /// Those that sleep, by their places. The keys are the distances from zero, in the direction of each side.
    Tournament above, below;
    std::vector<std::uint32_t> awake;
    double nominal = 0;  ///< The greatest of its relations'.
  };

  void wake(State& ladder, std::size_t place);
  void wake_all(State& ladder);
  void wake_up_to(State& ladder, const Tournament& side, double key);
  void put_to_sleep(State& ladder, std::uint32_t relation);

  Machine& machine_;
  std::vector<State> ladders_;
  std::vector<Rung> rungs_;           ///< Of each relation.
  std::vector<std::uint32_t> loose_;  ///< Those on no ladder.
  double relative_band_ = 0;
};

}  // namespace sheave::runtime
