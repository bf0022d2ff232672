#include "runtime/engine/delay.h"

#include <algorithm>
#include <array>

#include "runtime/engine/experiment.h"
#include "runtime/messages/text.h"

namespace sheave::runtime {
namespace {

/// A neighbouring point serves for interpolation only if it is this share of the gap away, or it would magnify noise.
constexpr double kLeastSpacing = 0.2;
constexpr std::size_t kMostSkipped = 8;

}  // namespace

bool DelayLine::look_back(Machine& machine) const {
  const double delay = machine[delay_->delay], longest = machine.value_or(delay_->longest, delay);
  if (!(delay >= 0 && delay <= longest)) {
    const std::string fault = delay > longest ? "longer than its maximum, " + number_text(longest) : "negative";
    return machine.fail(
        machine.message_at(Code::Domain, delay_->site, "the delay, " + number_text(delay) + ", is " + fault));
  }
  if (delay == 0 && !delay_->varies) {  // The input is not yet known here, and could only be guessed.
    return machine.fail(machine.message_at(
        Code::Domain, delay_->site,
        "a delay of zero changes the order of the equations; give that value when the model is compiled"));
  }
  double& result = machine[delay_->result];
  if (points_.empty() || delay == 0) {
    result = machine[delay_->input];
    return true;
  }
  const double time = std::max(machine.time() - delay, last_jump_);
  const auto before = [](const Point& point, double limit) { return point.time < limit; };
  const auto later = [](double limit, const Point& point) { return limit < point.time; };
  if (!jumps_.empty() && time >= jumps_.front()) {
    result = std::lower_bound(points_.begin(), points_.end(), jumps_.front(), before)->value;
  } else if (const auto after = std::upper_bound(points_.begin(), points_.end(), time, later);
             after == points_.begin()) {
    result = after->value;
  } else if (after != points_.end()) {
    result = interpolate(after - points_.begin(), time);
  } else if (const Point& last = points_.back(); delay_->varies && machine.time() > last.time) {
    result = std::lerp(last.value, machine[delay_->input], (time - last.time) / (machine.time() - last.time));
  } else {
    const bool sloped = points_.size() > 1 && points_[points_.size() - 2].time < last.time;
    result = sloped ? interpolate(points_.size() - 1, time) : last.value;
  }
  return true;
}

/// By the polynomial through the points on both sides and one more beyond each, but never across an event.
double DelayLine::interpolate(std::size_t after, double time) const {
  std::array<Point, 4> nodes = {points_[after - 1], points_[after]};
  std::size_t count = 2;
  const double spacing = kLeastSpacing * (nodes[1].time - nodes[0].time);
  for (const std::size_t side : {0, 1}) {
    std::size_t at = after - 1 + side;
    for (std::size_t skipped = 0; skipped < kMostSkipped; ++skipped) {
      const std::size_t next = side == 0 ? at - 1 : at + 1;
      if (next >= points_.size() || points_[next].time == points_[at].time) break;
      at = next;
      if (std::abs(points_[at].time - nodes[side].time) < spacing) continue;
      nodes[count++] = points_[at];
      break;
    }
  }
  for (std::size_t order = 1; order < count; ++order) {
    for (std::size_t i = count - 1; i >= order; --i) {
      nodes[i].value = (nodes[i].value - nodes[i - 1].value) / (nodes[i].time - nodes[i - order].time);
    }
  }
  double value = 0;
  for (std::size_t i = count; i-- > 0;) value = value * (time - nodes[i].time) + nodes[i].value;
  return value;
}

void DelayLine::record(const Machine& machine) {
  if (!points_.empty() && machine.time() <= points_.back().time) return;
  points_.push_back({machine.time(), machine[delay_->input]});
  const double oldest = machine.time() - machine.value_or(delay_->longest, machine[delay_->delay]);
  while (points_.size() > kMostSkipped + 2 && points_[kMostSkipped + 2].time < oldest) points_.pop_front();
  while (!kinks_.empty() && kinks_.front() < oldest) kinks_.pop_front();
  note_kink();
}

/// If the last point but one is an event's, and the slope has changed sharply there.
void DelayLine::note_kink() {
  constexpr double kLeastShare = 1e-3;  // A closer point may be a row at the same instant, but for rounding.
  const auto slope = [](const Point& a, const Point& b) { return (b.value - a.value) / (b.time - a.time); };
  const auto last = points_.rbegin();
  if (!constant() || points_.size() < 3 || last[1].time != last[2].time) return;
  const double limit = last[1].time - kLeastShare * (last[0].time - last[1].time);
  const auto earlier = std::find_if(last + 2, points_.rend(), [&](const Point& point) { return point.time < limit; });
  const double before = earlier == points_.rend() ? 0 : slope(*earlier, last[2]), after = slope(last[1], last[0]);
  if (std::abs(after - before) > std::max(std::abs(before), std::abs(after)) / 2) kinks_.push_back(last[1].time);
}

double DelayLine::next_kink(const Machine& machine, double time) const {
  const double delay = machine[delay_->delay];
  const auto next = std::ranges::partition_point(kinks_, [&](double kink) { return kink + delay <= time; });
  return next == kinks_.end() ? kNever : *next + delay;
}

double DelayLine::next_jump(const Machine& machine) const {
  return jumps_.empty() ? kNever : jumps_.front() + machine[delay_->delay];
}

void DelayLine::begin_event(const Machine& machine) {
  record(machine);
  while (is_due(next_jump(machine), machine.time())) {
    last_jump_ = jumps_.front();
    jumps_.pop_front();
  }
}

void DelayLine::end_event(const Machine& machine) {
  constexpr double kNoise = 1e-9;
  const double before = points_.back().value, value = machine[delay_->input], time = machine.time();
  points_.push_back({time, value});
  const bool jumped = std::abs(value - before) > kNoise * (std::abs(value) + std::abs(before));
  const bool known = !jumps_.empty() && jumps_.back() == time;
  if (jumped && !known && constant() && !is_due(time + machine[delay_->delay], time)) jumps_.push_back(time);
}

}  // namespace sheave::runtime
