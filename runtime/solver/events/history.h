// The last three values of each signal. A reading has only the operations that were reached, so each has a channel,
// which it keeps from one reading to the next. Most readings have the same operations as the one before, and most
// signals hardly move; that case costs a few vectorised loops.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/engine/experiment.h"
#include "runtime/engine/signal.h"

namespace sheave::runtime {

class History {
 public:
  /// Of one signal.
  struct Past {
    std::array<double, 3> values{};  ///< The newest first. The oldest that is known stands in for the rest.
    std::uint8_t known = 0;          ///< How many are from accepted readings in a row.
  };

  /// A place is an index into this reading, until the next one is taken.
  void take(std::span<const Signal> reading);
  /// How the present reading joins the past.
  enum class Joining : std::uint8_t { Append, ReplaceNewest, Afresh };
  void accept(Joining joining);
  /// Forgets a signal's earlier values. The place may be kNone.
  void keep_newest(std::uint32_t place);

  /// The places of the signals that may break the rule of their kind. `newer` and `older` are the greatest weights of
  /// the last two differences in an extrapolation.
  std::span<std::uint32_t> find_restless(double newer, double older);

  Past past(std::uint32_t place) const { return {{past_[0][place], past_[1][place], past_[2][place]}, known_[place]}; }
  /// Whether the operation after this one is another than in the last accepted reading.
  bool has_branched(std::uint32_t place) const {
    return stored_ == accepted_ && channels_[assigned_[place]].accepted_successor != successor(place);
  }
  std::uint32_t channel_at(std::uint32_t place) const { return assigned_[place]; }
  /// kNone if the present reading lacks it.
  std::uint32_t place_of(std::uint32_t channel) const;
  /// NaN if the present reading lacks it.
  double value(std::uint32_t channel) const;
  /// The same of every channel.
  std::vector<double> values() const;
  std::size_t channels() const { return channels_.size(); }
  bool has(Signal::Kind kind) const { return (kinds_ >> static_cast<unsigned>(kind) & 1U) != 0; }

 private:
  struct Channel {
    Past past;                                 ///< While `past_` is in some other layout.
    std::uint64_t accepted = 0;                ///< The number of the accepted reading that `past` ends with.
    std::uint64_t layout = 0;                  ///< The number of the last layout that had it.
    std::uint32_t accepted_successor = kNone;  ///< The channel after it in the reading that `past` ends with.
    std::uint32_t place = 0;                   ///< In that layout.
    std::uint32_t next = kNone;                ///< The channel of the same operation's next turn, as in a loop.
    std::uint32_t first = 0;                   ///< That of its first turn.
    /// In a first turn's channel: the latest turn's, in the present layout and in the last that was accepted.
    std::uint32_t last_turn = 0, accepted_last_turn = 0;
    std::uint32_t follower = kNone;  ///< Likewise: the first turn of the operation that last came after it.
    std::uint64_t origin = 0;        ///< Likewise: its Signal::origin.
  };

  std::uint32_t successor(std::uint32_t place) const {
    return place + 1 < assigned_.size() ? assigned_[place + 1] : kNone;
  }
  void lay_out(std::span<const Signal> reading);
  std::uint32_t add_channel();
  std::uint32_t first_turn(std::uint64_t origin, std::uint32_t before);
  std::uint32_t next_turn(std::uint32_t first);
  void forget_shifted(std::span<const Signal> reading);

  std::vector<Channel> channels_;
  std::unordered_map<std::uint64_t, std::uint32_t> first_turns_;  ///< By Signal::origin.
  std::uint64_t layout_ = 0, accepted_ = 1, stored_ = 1;
  std::uint32_t kinds_ = 0;

  // The layout: one entry for each place.
  std::vector<std::uint64_t> origins_;
  std::vector<std::uint32_t> assigned_, restless_;
  std::vector<double> values_, excess_;
  std::array<std::vector<double>, 3> past_;
  std::vector<std::uint8_t> known_;
  std::vector<float> free_move_, free_share_;  ///< It keeps to its rule within this, plus this share of its value.
};

}  // namespace sheave::runtime
