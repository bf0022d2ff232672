#include "runtime/solver/events/corner_record.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

namespace sheave::runtime {
namespace {

/// So many of a channel's corners must have been harmless before any is passed over; or one of each of so many others.
constexpr std::uint64_t kLeastOwn = 8, kLeastShared = 200;

/// About where in its stride a corner lies.
double share_of(const Channels::Crossing& corner) { return corner.before / (corner.before - corner.after); }

/// Two corners at different times may be the edges of a pulse, which a factor of zero has hidden so far.
bool are_apart(const Channels::Crossing& a, const Channels::Crossing& b) {
  constexpr double kSameShare = 1e-12;
  return std::abs(share_of(a) - share_of(b)) > kSameShare;
}

/// Past a whole number anything may start afresh, and a branch may have a corner of its own just behind its first.
/// At the top of an arch, what its corners set off is greatest.
bool is_plain(const Channels::Crossing& corner) {
  return Signal::kind_of(corner.source) == Signal::Kind::Corner && !corner.branches && !corner.turns;
}

bool is_window(const Channels::Crossing& a, const Channels::Crossing& b) { return a.site == b.site && are_apart(a, b); }

}  // namespace

CornerRecord::Entry& CornerRecord::entry_of(const Channels::Crossing& corner) {
  if (corner.channel >= entries_.size()) entries_.resize(corner.channel + 1);
  Entry& entry = entries_[corner.channel];
  if (entry.shared == nullptr) entry.shared = &operations_[std::uint64_t{corner.source} << 32U | text_of_(corner.site)];
  return entry;
}

const CornerRecord::Crossings& CornerRecord::sift(const Crossings& corners, bool follows_corner) {
  kept_.clear();
  spared_.clear();
  const bool is_lone = !follows_corner && std::ranges::adjacent_find(corners, are_apart) == corners.end();
  const auto differ = [this](const auto& a, const auto& b) { return text_of_(a.site) != text_of_(b.site); };
  const bool is_crowd = std::ranges::adjacent_find(corners, differ) == corners.end();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Channels::Crossing& corner = corners[i];
    const Entry& entry = entry_of(corner);
    // The corners of one equation are neighbours.
    const bool may_hide = !is_plain(corner) || (i > 0 && is_window(corners[i - 1], corner)) ||
                          (i + 1 < corners.size() && is_window(corners[i + 1], corner));
    if (!may_hide && ((is_lone && entry.own.spares(kLeastOwn)) || (is_crowd && entry.shared->spares(kLeastShared)))) {
      spared_.push_back(corner.channel);
    } else {
      kept_.push_back(corner);
    }
  }
  if (!corners.empty()) is_in_crowd_ = is_crowd && entry_of(corners.front()).shared->harmless > kLeastShared;
  find_partings(follows_corner);
  return kept_;
}

void CornerRecord::find_partings(bool follows_corner) {
  constexpr double kLeastGap = 0.01;  // The shares are not known more closely.
  partings_.clear();
  const auto may_pass = [this](const Channels::Crossing& corner) {
    return is_plain(corner) && entry_of(corner).own.spares(kLeastOwn);
  };
  if (std::ranges::none_of(kept_, may_pass)) return;
  std::vector<double> shares(follows_corner ? 1 : 0);
  std::ranges::transform(kept_, std::back_inserter(shares), share_of);
  std::ranges::sort(shares, std::greater());
  for (std::size_t i = 1; i < shares.size(); ++i) {
    if (shares[i - 1] - shares[i] > kLeastGap) partings_.push_back(std::midpoint(shares[i - 1], shares[i]));
  }
}

void CornerRecord::pass() {
  for (const std::uint32_t channel : spared_) {
    ++entries_[channel].own.passed;
    ++entries_[channel].shared->passed;
  }
  spared_.clear();
}

void CornerRecord::begin_trial(double until) {
  ++trial_;
  trial_end_ = until;
  tried_.clear();
  for (const Channels::Crossing& corner : kept_) tried_.push_back(corner.channel);
  for (const auto* channels : {&tried_, &spared_}) {
    for (const std::uint32_t channel : *channels) entries_[channel].seen = trial_;
  }
}

/// A signal that crosses within the stride, and did not show it at the stride's end, has crossed twice.
void CornerRecord::hear(const Channels::Verdict& verdict, double time) {
  const auto is_new = [this](const Channels::Crossing& corner) { return entry_of(corner).seen != trial_; };
  if (time < trial_end_ && (verdict.insistent || std::ranges::any_of(verdict.corners, is_new))) convict(false);
}

void CornerRecord::acquit(const Crossings& corners) {
  spared_.clear();
  for (const Channels::Crossing& corner : corners) {
    if (std::ranges::find(tried_, corner.channel) == tried_.end()) continue;
    Entry& entry = entries_[corner.channel];
    entry.own.passed = entry.shared->passed = 0;
    if (entry.own.harmless++ == 0) ++entry.shared->harmless;
  }
}

void CornerRecord::distrust(const Crossings& corners) {
  for (const Channels::Crossing& corner : corners) {
    Entry& entry = entry_of(corner);
    entry.own = *entry.shared = {};
  }
}

void CornerRecord::convict(bool felt) {
  for (const std::uint32_t channel : tried_) {
    Entry& entry = entries_[channel];
    entry.own = *entry.shared = {};
    entry.felt |= felt;
  }
}

}  // namespace sheave::runtime
