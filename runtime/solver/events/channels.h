// The recent history of each signal, and what that says of the stretch of time up to a new reading.
//
// Between two readings a signal is taken to follow the parabola through its last three values, give or take how far the
// new value is from where the three before it were heading. That holds for a signal that is smooth over the stretch,
// and every corner is made the end of a stretch. The innermost operands are polynomials in the time, so they are
// smooth; each operator's result is smooth too if its operand keeps to the rule of its kind; and so on outwards.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/solver/events/history.h"

namespace sheave::runtime {

class Channels {
 public:
  /// A signal has passed a level. `direction*(value - level)` was not negative at the last reading, and is now.
  struct Crossing {
    std::uint32_t channel;
    SiteId site;           ///< As in its Signal.
    std::uint32_t source;  ///< As in its Signal.
    double level, direction;
    double before, after;  ///< That distance, at the two readings.
    double earlier;        ///< At the reading before them; NaN if there is none.
    double noise;
    bool branches;  ///< Other operations follow it now, and what their signals did in between is not known.
    bool turns;     ///< It has also turned in between, as at the top of an arch.
  };

  struct Verdict {
    /// How many times too long the stretch is, for the signal that moves furthest.
    double load = 0;
    /// Some signal may have reached its level and come back.
    bool doubtful = false;
    /// If all such signals are sure to turn near their levels: the share of the stretch up to just before that.
    /// Otherwise zero.
    double clear_share = 1;
    /// The objection is from a margin, an exponent or a loop's branch. Those are followed however short the stride.
    bool insistent = false;
    std::uint32_t objector = 0;  ///< A channel that is to blame for `load` or `doubtful`.
    /// Across a corner: about how soon a signal that slows down there will be back at its level.
    double return_time = kNever;
    std::vector<Crossing> corners, events;
  };

  /// Stretches shorter than `fine` are never refused only to follow a value more closely.
  Channels(double tolerance, double fine);

  /// The calls below are about the last reading that was given here, which must outlive them.
  void take(std::span<const Signal> reading);
  /// NaN if the channel's operation was not reached.
  double value(std::uint32_t channel) const { return history_.value(channel); }
  /// The same of every channel.
  std::vector<double> values() const { return history_.values(); }
  /// Where a stretch lies. Across a corner that has been located, any signal may jump. In a crowd, like corners of
  /// many parts follow one another.
  enum class Stride : std::uint8_t { Plain, InCrowd, UpToCorner, AcrossCorner };
  /// Of the stretch from the last reading that was accepted.
  const Verdict& judge(double time, Stride stride);
  /// The time of the crossings' `earlier` values.
  double earlier_time() const { return times_[1]; }
  /// The stride ends at the last reading. `afresh` forgets the earlier readings, which lie before a corner.
  void accept(double time, bool afresh);

  /// The signal has come down to its level, as noise does not.
  void trust(std::uint32_t channel) { channels_[channel].troubles = 0; }
  /// It has made a move that looks like rounding noise. After several, moves of that size are ignored.
  void suspect(std::uint32_t channel, double move);
  /// Changes below this level are known to mean nothing. Returns whether that is news.
  bool ignore(std::uint32_t channel, double level);
  /// Stops following a channel, if it is an angle; otherwise returns false. A sine is never narrow by itself: error
  /// control sees it wherever it counts, and whatever could make pulses of it has a signal of its own.
  bool mute(std::uint32_t channel);
  /// The equation of a channel that has objected.
  SiteId site(std::uint32_t channel) const { return channels_[channel].site; }

  std::size_t size() const { return channels_.size(); }
  /// Whether the model calls code that reports no signals of its own.
  bool has_opaque() const { return history_.has(Signal::Kind::Opaque); }

 private:
  struct Channel {
    double noise = 0;         ///< Changes below this level have been found to mean nothing.
    double trouble = 0;       ///< By how much it moved, if it held up a very short stride.
    double trouble_time = 0;  ///< The end of that stride. A corner before it may yet explain the move.
    double lowest = kNever, highest = -kNever;
    SiteId site = kNone;
    std::uint8_t troubles = 0;  ///< How often it has lately looked like noise.
    std::uint8_t relapses = 0;  ///< How often its noise has had to be raised.
    std::uint32_t streak = 0;   ///< For how many strides it has kept its direction.
    /// The histories are short, or reach back past its last corner, until `accepted_` has come to this.
    std::uint64_t fresh_until = 0;
    bool muted = false, listed = false;
  };

  /// The weights of the last two differences in an extrapolation, by how many values are known.
  struct Stretch {
    double linear, last_linear, bow;
    std::array<double, 4> newer, older;
    Stride stride;
  };

  /// What a signal may have done since the last reading.
  struct Course {
    double earlier, from, to, low, high;
    double miss;  ///< Of the extrapolation.
    double pace;  ///< Its greater change, in this stretch or the one before.
    double noise;
    double turn;  ///< The share of the stretch at which its likeliest parabola turns.
    /// How far the bend of its history would take it towards zero, as a share of its distance.
    double pull;
    bool has_history;

    bool turns() const { return turn > 0 && turn < 1; }
    void include(double value) { low = std::min(low, value), high = std::max(high, value); }
    bool is_noise() const { return std::max(std::abs(from), std::abs(to)) <= noise; }
  };

  Course course_of(std::uint32_t place, const Stretch& stretch) const;
  void judge_course(std::uint32_t index, const Signal& signal, const Course& course, bool fine);
  void foresee_returns(double span, double last);
  void object(std::uint32_t index, double load);
  void doubt(std::uint32_t index, double clear_share = 0);
  void list(std::uint32_t index);
  void review(std::uint32_t index);

  double recording_share_, fine_;
  History history_;
  std::vector<Channel> channels_;
  std::vector<std::uint32_t> suspects_;  ///< The channels that are `listed`: they have noise or troubles.
  std::vector<std::uint32_t> thrown_;    ///< Those that noise has made jump, at the last reading that was judged.
  std::span<const Signal> reading_;
  std::array<double, 3> times_{};
  std::uint64_t accepted_ = 0;  ///< Readings.
  Verdict verdict_;
  bool replaced_ = false;   ///< The last reading took the place of the one before.
  bool is_across_ = false;  ///< The last stretch that was judged is across a corner.
  bool holds_up_ = false;   ///< The signal that is being judged.
};

}  // namespace sheave::runtime
