// What has come of the corners that were located, so that those which never matter are located ever more seldom.
//
// A corner matters if the step had overlooked something there, or if another signal turns out to have a feature beside
// it. Without this record, a model of N parts whose corners come one after another would cost N readings of N parts.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/solver/events/channels.h"

namespace sheave::runtime {

class CornerRecord {
 public:
  using Crossings = std::vector<Channels::Crossing>;

  /// `text_of` gives one number to all the instances of an equation of the source text.
  explicit CornerRecord(std::function<std::uint32_t(SiteId)> text_of) : text_of_(std::move(text_of)) {}

  /// Those of a stride's corners that must be located. It `follows_corner` if it starts at about the last one. The
  /// result lasts until the next call.
  const Crossings& sift(const Crossings& corners, bool follows_corner);
  /// Shares of that stride, in falling order. With readings there, some of the corners to be located would be alone in
  /// their strides, and could be passed over.
  std::span<const double> partings() const { return partings_; }
  /// Whether the last corners were all of one equation, whose corners have been harmless in many instances.
  bool is_in_crowd() const { return is_in_crowd_; }
  /// That stride has been accepted, and so its other corners have been passed over.
  void pass();

  /// The corners that `sift` last gave are being located, in a stride that ends at `until`.
  void begin_trial(double until);
  /// Looks for news in the verdict on a stretch that ends at `time`.
  void hear(const Channels::Verdict& verdict, double time);
  /// These have been located, and are taken not to matter unless `convict` follows.
  void acquit(const Crossings& corners);
  /// Those on trial matter. They are `felt` if that has shown in the derivatives.
  void convict(bool felt);
  /// These matter, without a trial.
  void distrust(const Crossings& corners);
  bool was_ever_felt(std::uint32_t channel) const { return channel < entries_.size() && entries_[channel].felt; }

 private:
  struct Standing {
    std::uint64_t harmless = 0;  ///< Corners in a row that were located for nothing.
    std::uint64_t passed = 0;    ///< Those that have been passed over since the last of them.

    bool spares(std::uint64_t least) const {
      return harmless > least && (harmless - least) * (harmless - least) > passed;
    }
  };
  /// A channel has its own standing, and one that it shares with the other instances of its operation.
  struct Entry {
    Standing own;
    Standing* shared = nullptr;
    std::uint64_t seen = 0;  ///< The last trial whose stride showed a corner of it.
    bool felt = false;
  };

  Entry& entry_of(const Channels::Crossing& corner);
  void find_partings(bool follows_corner);

  std::function<std::uint32_t(SiteId)> text_of_;
  std::vector<Entry> entries_;  ///< By channel.
  std::unordered_map<std::uint64_t, Standing> operations_;
  Crossings kept_;
  std::vector<double> partings_;
  std::vector<std::uint32_t> spared_, tried_;  ///< Channels.
  std::uint64_t trial_ = 0;
  double trial_end_ = -kNever;
  bool is_in_crowd_ = false;
};

}  // namespace sheave::runtime
