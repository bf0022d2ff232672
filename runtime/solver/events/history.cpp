#include "runtime/solver/events/history.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/algebra/lanes.h"

namespace sheave::runtime {

void History::take(std::span<const Signal> reading) {
  if (reading.size() != origins_.size()) return lay_out(reading);
  std::uint64_t differences = 0;
  for (std::size_t place = 0; place < reading.size(); ++place) {
    differences |= reading[place].origin() ^ origins_[place];
    values_[place] = reading[place].value;
  }
  if (differences != 0) lay_out(reading);
}

void History::lay_out(std::span<const Signal> reading) {
  using Kind = Signal::Kind;
  constexpr float kFree = 0.5;
  for (std::uint32_t place = 0; stored_ != accepted_ && place < assigned_.size(); ++place) {
    Channel& channel = channels_[assigned_[place]];
    channel.past = past(place);
    channel.accepted = accepted_;
    channel.accepted_successor = successor(place);
    channel.accepted_last_turn = channel.last_turn;
  }
  stored_ = accepted_;
  ++layout_;
  kinds_ = 0;
  const auto resize = [size = reading.size()](auto&... vectors) { (vectors.resize(size), ...); };
  resize(origins_, assigned_, restless_, values_, excess_, past_[0], past_[1], past_[2], known_, free_move_,
         free_share_);
  std::uint32_t first = kNone;
  for (std::uint32_t place = 0; place < reading.size(); ++place) {
    const Signal& signal = reading[place];
    first = first_turn(origins_[place] = signal.origin(), first);
    Channel& channel = channels_[assigned_[place] = next_turn(first)];
    channel.place = place;
    values_[place] = signal.value;
    const Past own = channel.accepted == accepted_ ? channel.past : Past{};
    for (std::size_t age = 0; age < past_.size(); ++age) past_[age][place] = own.values[age];
    known_[place] = own.known;
    const Kind kind = signal.kind();
    kinds_ |= 1U << static_cast<unsigned>(kind);
    free_move_[place] = kind == Kind::Wave || kind == Kind::Growth || kind == Kind::Knee ? kFree : 0;
    free_share_[place] =
        kind == Kind::Corner || kind == Kind::Margin || kind == Kind::Divisor || kind == Kind::Knee ? kFree : 0;
  }
  forget_shifted(reading);
}

/// An operation in a loop has a channel for each pass. If the number of passes has changed, a channel's past may belong
/// to another pass, and is dropped. Only a corner can cause that, so signals that show corners keep their last value.
void History::forget_shifted(std::span<const Signal> reading) {
  for (std::uint32_t place = 0; place < reading.size(); ++place) {
    const Channel& first = channels_[channels_[assigned_[place]].first];
    if (first.last_turn == first.accepted_last_turn) continue;
    const Signal::Kind kind = reading[place].kind();
    keep_newest(place);
    if (kind != Signal::Kind::Corner && kind != Signal::Kind::Whole) known_[place] = 0;
  }
}

void History::keep_newest(std::uint32_t place) {
  if (place == kNone || known_[place] == 0) return;
  past_[1][place] = past_[2][place] = past_[0][place];
  known_[place] = 1;
}

std::uint32_t History::add_channel() {
  channels_.emplace_back();
  return static_cast<std::uint32_t>(channels_.size() - 1);
}

/// The channel of an operation's first turn. It is usually the one that came after `before` the last time.
std::uint32_t History::first_turn(std::uint64_t origin, std::uint32_t before) {
  const std::uint32_t guess = before == kNone ? kNone : channels_[before].follower;
  if (guess != kNone && channels_[guess].origin == origin) return guess;
  const auto [entry, is_new] = first_turns_.try_emplace(origin, 0);
  if (is_new) channels_[entry->second = add_channel()].origin = origin;
  if (before != kNone) channels_[before].follower = entry->second;
  return entry->second;
}

std::uint32_t History::next_turn(std::uint32_t first) {
  std::uint32_t index = first;
  if (channels_[first].layout == layout_) {
    const std::uint32_t last = channels_[first].last_turn;
    index = channels_[last].next != kNone ? channels_[last].next : add_channel();
    channels_[last].next = index;
  }
  channels_[first].last_turn = index;
  channels_[index].first = first;
  channels_[index].layout = layout_;
  return index;
}

std::uint32_t History::place_of(std::uint32_t channel) const {
  return channels_[channel].layout == layout_ ? channels_[channel].place : kNone;
}

double History::value(std::uint32_t channel) const {
  const std::uint32_t place = place_of(channel);
  return place != kNone ? values_[place] : std::numeric_limits<double>::quiet_NaN();
}

std::vector<double> History::values() const {
  std::vector<double> all(channels_.size(), std::numeric_limits<double>::quiet_NaN());
  for (std::size_t place = 0; place < values_.size(); ++place) all[assigned_[place]] = values_[place];
  return all;
}

std::span<std::uint32_t> History::find_restless(double newer, double older) {
  const double *to = values_.data(), *from = past_[0].data(), *second = past_[1].data(), *third = past_[2].data();
  const float *free_move = free_move_.data(), *free_share = free_share_.data();
  double* excess = excess_.data();
  const std::size_t size = values_.size();
  // This bounds every course that Channels::course_of can give, so a signal without an excess need not be judged.
  in_lanes(size, [=](std::size_t i) {
    const double trend = newer * std::abs(from[i] - second[i]) + older * std::abs(second[i] - third[i]);
    excess[i] = 2 * std::abs(to[i] - from[i]) + 2 * trend - free_move[i] - free_share[i] * std::abs(from[i]);
  });
  std::size_t count = 0;
  for (std::uint32_t place = 0; place < size; ++place) {
    if (excess[place] > 0 && known_[place] > 0) restless_[count++] = place;
  }
  return {restless_.data(), count};
}

void History::accept(Joining joining) {
  const bool is_new_layout = stored_ == accepted_++;
  if (joining == Joining::Afresh) {
    past_.fill(values_);
    std::ranges::fill(known_, 1);
    return;
  }
  if (joining == Joining::Append) std::ranges::rotate(past_, past_.end() - 1);
  past_[0] = values_;
  for (std::size_t place = 0; is_new_layout && place < known_.size(); ++place) {
    if (known_[place] > 0) continue;
    past_[1][place] = past_[2][place] = values_[place];
    known_[place] = joining == Joining::Append ? 0 : 1;
  }
  if (joining != Joining::Append) return;
  std::ranges::transform(known_, known_.begin(),
                         [](std::uint8_t known) { return std::min<std::uint8_t>(known + 1, 3); });
}

}  // namespace sheave::runtime
