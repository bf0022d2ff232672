// Notices events that come so often that the run would never end, or that pile up and are then lost.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/engine.h"

namespace sheave::runtime {

class ChatterGuard {
 public:
  explicit ChatterGuard(Engine& engine);

  // Each call takes the signals of a reading, which begin with the margins of Relations::watched.

  /// The margins at a time that is final.
  void watch(std::span<const Signal> margins);
  /// The margins at a state event, before it is handled. Widens a band that noise crosses, or throws a Failure.
  void count(std::span<const Signal> margins);
  /// After a time event. Throws a Failure if there is no end of them.
  void count_scheduled();
  /// The margins after any event, whether it changed a state, and Lookout::band_time. It leaves the engine as it was.
  void conclude(std::span<const Signal> margins, bool jumped, double band_time);

 private:
  /// Of a relation's latest crossings.
  struct Record {
    double since = 0, lowest = 0, highest = 0;  ///< The first one's time, and the range of the results.
    double deepest = 0;                         ///< The greatest margin.
    int crossings = 0;
  };

  /// Of the events at which a relation made a state jump and stayed at its threshold, as an impact does.
  struct Impacts {
    double last = -kNever, gap = 0;
    double result_before = 0;  ///< Of the relation, before its latest crossing.
  };

  /// Of a relation's switches to and fro, two to a cycle.
  struct Cycles {
    double last = -kNever, length = 0;  ///< The end and the length of the last one.
    double deepest = 0;                 ///< The greatest margin since.
    int hastening = 0;                  ///< How many in a row were shorter than the one before.
    bool is_halfway = false, have_piled_up = false;
  };

  /// Of the latest time events.
  struct Ticks {
    double since = -kNever, last = -kNever, gap = 0;
    int count = 0;
    int hastening = 0;  ///< How many gaps in a row were a fraction of the one before.
  };

  Signal margin_of(std::size_t i, std::span<const Signal> margins) const;
  void judge(std::size_t i);
  void count_cycle(std::size_t i, double band);
  void find_rebounds(std::span<const Signal> margins, double band_time);

  Engine& engine_;
  std::vector<Record> records_;
  std::vector<Impacts> impacts_;
  std::vector<Cycles> cycles_;
  Ticks ticks_;
  std::uint64_t readings_ = 0;            ///< How many have been watched.
  std::vector<std::uint64_t> last_seen_;  ///< The last of those that had each relation.
  std::vector<std::size_t> crossed_;      ///< At this event.
  std::vector<std::size_t> suspects_;     ///< They are due to switch again at once, and have not yet done so.
};

}  // namespace sheave::runtime
