// The relations that make events: frozen in between, with a narrow band of hysteresis round each threshold.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/experiment.h"
#include "runtime/engine/ladders.h"
#include "runtime/engine/machine.h"

namespace sheave::runtime {

class Relations {
 public:
  /// What is remembered of each relation that is searched for.
  struct Memory {
    double widening = 1;            ///< Of its band, once rounding noise has made it switch to and fro.
    double peak = 0;                ///< The greatest size of its operands, unless they have died away since.
    double terms = kNever;          ///< The size of what they are made of; unknown until it has been gauged.
    double gauged_gap = 0;          ///< How far it was past its threshold when it was gauged, since the last event.
    double allowance = 0;           ///< Added to its margin, if the last event left it outside its band.
    double first_depth = 0;         ///< When the last event ended.
    double flip_gap = kNever;       ///< How far it was from its threshold when it last switched in this event.
    bool was_on_threshold = false;  ///< Within its band, when this event began.
    bool was_forced = false;        ///< At the start of this event.
    bool was_right = false;         ///< The last event left its result literally right.
  };

  explicit Relations(Machine& machine);
  void configure(const Experiment& experiment);

  /// Those that are searched for are numbered from 0 to size() - 1.
  std::size_t size() const { return searched_.size(); }
  const Relation& operator[](std::size_t i) const { return *searched_[i]; }
  /// Those that are scheduled.
  std::span<const Relation* const> timed() const { return timed_; }
  /// Of those that are searched for, in rising order: no other can switch before one of these does. They stay the same
  /// until the next event ends.
  std::span<const std::uint32_t> watched() const { return watched_; }
  /// The same of those that are scheduled.
  std::span<const Relation* const> watched_timed() const { return watched_timed_; }
  Ladders& ladders() { return ladders_; }

  /// The half width of the band, at the present operands.
  double band(std::size_t i) const;
  /// How far the operands are from the far side of the band, where the frozen result ceases to hold. It is negative too
  /// where they rest exactly on the threshold, and the result is wrong there.
  double margin(std::size_t i) const { return margin(i, band(i)); }
  double margin(std::size_t i, double band) const;
  void margins(std::span<double> values) const;
  /// The margins of those that are watched as signals, with their bands as noise.
  void trace(std::span<Signal> signals);
  /// How far the operands are inside the range where each frozen result is literally right; negative outside it.
  std::vector<double> depths() const;
  /// The frozen results of those that are searched for.
  std::vector<double> results() const;
  /// Appends the sites of those whose result no longer holds.
  void add_causes(std::vector<SiteId>& sites);

  /// Widens the band of a relation that noise makes switch to and fro. False if it is as wide as it may be.
  bool widen(std::size_t i);

  /// After `trace`. Notes the size of the operands. Returns true if some that are far smaller than their nominal size
  /// have passed their threshold. The caller then changes every state by `share` of its size, computes the operands
  /// again, and calls `end_gauging`, with zero if that failed. Their bands narrow, unless they answer as larger values
  /// would.
  bool begin_gauging();
  void end_gauging(double share);

  /// Has the next event switch the relations that have come up to their thresholds, or that are on them and have passed
  /// them in `beyond`, which holds the `depths` a moment later. False if there are none.
  bool force_arrivals(std::span<const double> beyond);

  /// Whether a `time > t` is false, and only waits for the present instant to pass.
  bool awaits_passing() const;

  void begin_event();
  /// Updates the result of Description::relations[index].
  void compare(std::uint32_t index);
  /// Leaves every margin positive.
  void end_event();

  /// Takes back an earlier `memory`, and what was watched then.
  void restore(const std::vector<Memory>& earlier, std::span<const std::uint32_t> watched);

  std::vector<Memory> memory;
  /// While not zero, every relation keeps its result within this many bands of its threshold.
  double slack = 0;
  /// A loop through discrete variables is being solved.
  bool in_loop = false;
  bool deadlocked = false;  ///< That loop has found no results that are literally right.
  /// No time event has been handled yet.
  bool starting = true;
  /// The present instant has been dealt with, so `time > t` holds for a t that has come.
  bool just_after = false;
  /// The last instant at which that was so.
  double passed_instant = -kNever;
  /// The run does not get past this time.
  double last_instant = kNever;

 private:
  struct Gauging {
    std::size_t relation;
    double depth, operand_size;
  };

  double operand_size(std::size_t i) const;
  double band_for(std::size_t i, double size) const;
  double usual_band(std::size_t i) const { return band_for(i, machine_.nominal(searched_[i]->nominal)); }
  bool has_passed(const Relation& relation) const;
  void list_watched();
  void list_small();
  void note_outcome(std::size_t i);
  bool holds(std::size_t i) const;
  double depth(const Relation& relation) const;
  double literal(const Relation& relation) const;

  Machine& machine_;
  Ladders ladders_;
  std::vector<const Relation*> searched_, timed_, watched_timed_;
  std::vector<std::uint32_t> watched_;
  std::vector<std::uint32_t> numbers_;  ///< Of each of the description's relations, in `searched_`; or kNone.
  std::vector<std::size_t> forced_;
  std::vector<std::size_t> passed_;  ///< Those that were past their thresholds when last traced.
  std::vector<Gauging> gauging_;
  std::vector<double> bands_;       ///< As they were when last traced near their thresholds.
  std::vector<std::size_t> small_;  ///< Those whose operands may still be far smaller than their nominal size.
  double relative_band_ = 0;
};

}  // namespace sheave::runtime
