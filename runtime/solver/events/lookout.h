// Walks along a step, in strides so short that nothing can hide between two readings, and finds the first event.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/experiment.h"
#include "runtime/solver/backoff.h"
#include "runtime/solver/events/channels.h"
#include "runtime/solver/events/corner_record.h"
#include "runtime/solver/events/crossing_search.h"

namespace sheave::runtime {

/// What the lookout watches: a model, on the polynomial of the last step.
class Subject {
 public:
  /// Replaces `signals` by those at `time`, in the model's own order. False if the model has a fault there.
  virtual bool read(double time, std::vector<Signal>& signals) = 0;
  /// The next reading is of states and guesses that are off by this share of the errors that they may have.
  virtual void shake(double /*share*/) {}
  /// One number for all the instances of an equation of the source text.
  virtual std::uint32_t text_of(SiteId site) const { return site; }
  /// A signal of this equation moves too fast to be followed to the end of the run. It throws.
  virtual void give_up(SiteId site) = 0;

 protected:
  ~Subject() = default;
};

class Lookout {
 public:
  enum class Finding : std::uint8_t {
    Clear,
    Corner,  ///< It is just past one.
    Event,   ///< A margin is negative.
    Fault,   ///< The model cannot be evaluated any later.
  };

  /// `subject` must outlive it. Code that reports no signals is looked at every `blind_stride`.
  Lookout(Subject& subject, const Experiment& experiment, double blind_stride);

  /// The equations may have changed. Reads the subject, which must have no fault at `time`.
  void restart(double time);
  /// Moves on by one stride, to no later than `end`. Unless it finds a fault, the subject was last read at `time()`.
  Finding move(double end);
  /// Moves to `end` without a reading, if the model has no signals and that is within one stride.
  bool skip(double end);
  /// The step had overlooked something where the last move ended.
  void note_overlooked() { record_.convict(true); }

  double time() const { return time_; }
  /// Where the next stride would end, if nothing cut it short.
  double next_time() const { return time_ + std::min(stride_, longest_stride()); }
  /// At `time()`.
  std::span<const Signal> signals() const { return signals_; }
  /// After an event: the time in which the margin that set it off crosses its band.
  double band_time() const { return band_time_; }

 private:
  using Crossings = std::vector<Channels::Crossing>;
  enum class Search : std::uint8_t { Found, Jumps, Fault };

  double longest_stride() const;
  double grain(double time) const;
  bool leaps_from_corner(double time) const;
  double plan(double end) const;
  bool stop_at(std::span<const double> shares, double time);
  bool read(double time);
  Finding accept(double time, bool afresh, bool event);
  Search find_corner(const Crossings& found, double time, bool is_resolved);
  std::optional<double> find_event(const Crossings& found, double time);
  bool probe(CrossingSearch& search, double time, double resolution);
  void measure_errors(double time);
  void check_pace(std::uint32_t objector);

  Subject& subject_;
  Experiment experiment_;  ///< Its interval is the blind stride.
  Channels channels_;
  CornerRecord record_;
  std::vector<Signal> signals_;
  double time_;
  std::optional<double> read_time_;       ///< Where the subject still is.
  double step_ = 0, step_end_ = -kNever;  ///< The length and the end of the step that it walks along.
  double usual_step_ = 0;                 ///< The longest, in a memory that fades.
  double fresh_time_ = 0;                 ///< Of the last corner or restart.
  double stride_;
  std::optional<Bracket> corner_;  ///< The next one, once it has been located.
  std::vector<double> stops_;      ///< Times at which strides are to end, in falling order.
  double band_time_ = 0;
  Backoff shake_backoff_{3};
  std::uint64_t strides_ = 0;  ///< That a signal has cut short, since `paced_time_`.
  double paced_time_;
};

}  // namespace sheave::runtime
