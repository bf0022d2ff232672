// The relations that make events: frozen in between, with a narrow band of hysteresis round each threshold.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/experiment.h"
#include "runtime/engine/machine.h"

namespace sheave::runtime {

class Relations {
 public:
  /// What is remembered of each relation that is searched for.
  struct Memory {
    double widening = 1;            ///< Of its band, once rounding noise has made it switch to and fro.
    double size = 1;                ///< Of its operands, as far as the model tells.
    double greatest_size = kNever;  ///< Less than `size` while an operand is a state that has proved very small.
    double allowance = 0;           ///< Added to its margin, if the last event left it outside its band.
    double flip_gap = kNever;       ///< How far it was from its threshold when it last switched in this event.
    bool was_on_threshold = false;  ///< Within its band, when this event began.
  };

  explicit Relations(Machine& machine);
  void configure(const Experiment& experiment);

  /// Those that are searched for are numbered from 0 to size() - 1.
  std::size_t size() const { return searched_.size(); }
  const Relation& operator[](std::size_t i) const { return *searched_[i]; }
  /// Those that are scheduled.
  std::span<const Relation* const> timed() const { return timed_; }

  /// The half width of the band, at the present operands.
  double band(std::size_t i) const;
  /// How far the operands are from the far side of the band, where the frozen result ceases to hold.
  double margin(std::size_t i) const;
  void margins(std::span<double> values) const;
  /// The frozen results of those that are searched for.
  std::vector<double> results() const;
  /// Appends the sites of those whose result no longer holds.
  void add_causes(std::vector<SiteId>& sites) const;

  /// Has the next event switch a relation that is at its threshold but has not passed it. False if it is not there.
  bool force(std::size_t i);
  void unforce() { forced_.clear(); }

  /// Whether a `time > t` is false, and only waits for the present instant to pass.
  bool awaits_passing() const;

  void begin_event();
  /// Updates the result of Description::relations[index].
  void compare(std::uint32_t index);
  /// Leaves every margin positive.
  void end_event();

  std::vector<Memory> memory;
  /// While not zero, every relation keeps its result within this many bands of its threshold.
  double slack = 0;
  /// A loop through discrete variables is being solved.
  bool in_loop = false;
  /// No time event has been handled yet.
  bool starting = true;
  /// The present instant has been dealt with, so `time > t` holds for a t that has come.
  bool just_after = false;
  /// The last instant at which that was so.
  double passed_instant = -kNever;
  /// The run does not get past this time.
  double last_instant = kNever;

 private:
  double size_of(const Relation& relation) const;
  bool has_passed(const Relation& relation) const;
  bool holds(std::size_t i) const;
  double depth(const Relation& relation) const;
  double literal(const Relation& relation) const;

  Machine& machine_;
  std::vector<const Relation*> searched_, timed_;
  std::vector<std::uint32_t> numbers_;  ///< Of each of the description's relations, in `searched_`; or kNone.
  std::vector<std::size_t> forced_;
  double relative_band_ = 0;
  bool iterates_;  ///< Some values come from Newton's method, and have more than rounding errors.
};

}  // namespace sheave::runtime
