#include "runtime/engine/delay.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "runtime/engine/experiment.h"

namespace sheave::runtime {
namespace {

/// A neighbouring point serves for interpolation only if it is this share of the gap away, or it would magnify noise.
constexpr double kLeastSpacing = 0.2;
constexpr std::size_t kMostSkipped = 8;
/// A change of the input by this share of its size is rounding, or the error of a loop.
constexpr double kNoise = 1e-9;

}  // namespace

bool DelayLine::look_back(Machine& machine, bool between_events) {
  const double delay = machine[delay_->delay], longest = machine.value_or(delay_->longest, delay);
  if (!(delay >= 0 && delay <= longest)) {
    return machine.fail(machine.message_at(Code::Domain, delay_->site,
                                           delay > longest
                                               ? "the delay is longer than its maximum, " + number_text(longest)
                                               : "the delay, " + number_text(delay) + ", is negative"));
  }
  if (delay == 0 && !delay_->varies) {  // The input is not yet known here, and could only be guessed.
    return machine.fail(machine.message_at(
        Code::Domain, delay_->site,
        "a delay of zero changes the order of the equations; give that value when the model is compiled"));
  }
  double& result = machine[delay_->result];
  const Point present{machine.time(), machine[delay_->input]};
  overlaps_ = false;
  if (points_.empty() || delay == 0) {
    result = present.value;
    return true;
  }
  if (!between_events) pass_jumps(machine);
  const double time = passed_ > 0 ? std::max(present.time - delay, jumps_[passed_ - 1]) : present.time - delay;
  const bool waits = passed_ < jumps_.size() && time >= jumps_[passed_];
  const Point* found = waits ? std::ranges::lower_bound(points_, jumps_[passed_], {}, &Point::time)
                             : std::ranges::upper_bound(points_, time, {}, &Point::time);
  const auto after = static_cast<std::size_t>(found - points_.begin());
  if (waits || after == 0) {
    result = found->value;
  } else if (found == points_.end() && time <= points_.back().time) {
    result = points_.back().value;
  } else {
    overlaps_ = found == points_.end();
    guess_ = present.value;
    result = interpolate(after, time, present);
  }
  position_ = position(found == points_.end() ? points_.back() : *found, result);
  return true;
}

/// By the cubic through the points on both sides and two more beyond them, but never across an event. Past the last
/// record the present is the next point: an extrapolation would be unstable where the result feeds back to the input.
double DelayLine::interpolate(std::size_t after, double time, Point present) const {
  std::array<Point, 4> nodes = {points_[after - 1], after < points_.size() ? points_[after] : present};
  std::size_t count = 2;
  const double spacing = kLeastSpacing * (nodes[1].time - nodes[0].time);
  std::array<std::size_t, 2> ends = {after - 1, after};
  std::array<double, 2> reached = {nodes[0].time, nodes[1].time};
  for (const std::size_t side : {0, 1, 0, 1}) {
    std::size_t& at = ends[side];
    for (std::size_t skipped = 0; skipped < kMostSkipped && count < nodes.size(); ++skipped) {
      const std::size_t next = side == 0 ? at - 1 : at + 1;
      if (next >= points_.size() || points_[next].time == points_[at].time) break;
      at = next;
      if (std::abs(points_[at].time - reached[side]) < spacing) continue;
      reached[side] = points_[at].time;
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

/// By the secant method. An input that no delay feeds at once is right the second time, and is never written.
bool DelayLine::settle(Machine& machine, int iteration) {
  constexpr double kTolerance = 1e-12, kLooseAfter = 4;
  if (!overlaps_) return true;
  double& input = machine[delay_->input];
  const double miss = input - guess_, size = std::max({highest_, -lowest_, std::abs(input)});
  const double slope = iteration > 0 ? (miss - last_miss_) / (guess_ - last_guess_) : 0;
  last_guess_ = guess_;
  last_miss_ = miss;
  if (std::abs(miss) <= (iteration < kLooseAfter ? kTolerance : kNoise) * size) return true;
  if (slope < 0 && std::isfinite(slope)) input = guess_ - miss / slope;
  return false;
}

/// A new flank begins once the input has turned back by more than the solver's errors.
void DelayLine::append(Point point) {
  constexpr double kTurnShare = 1e-4;  // Of the range.
  lowest_ = std::min(lowest_, point.value);
  highest_ = std::max(highest_, point.value);
  while (turns_.size() < 2) turns_.push_back(point.value);
  const double flank = turns_.back() - turns_.end()[-2], change = point.value - turns_.back();
  const bool matters = std::abs(change) > kTurnShare * (highest_ - lowest_) + kNoise * std::abs(point.value);
  if (flank == 0 ? matters : (change > 0) == (flank > 0)) {
    turns_.back() = point.value;
  } else if (matters) {
    turns_.push_back(point.value);
  }
  point.flank = first_flank_ + turns_.size() - 2;
  points_.push_back(point);
}

/// The number of the point's flank, plus the share of it that `value` has covered.
double DelayLine::position(const Point& point, double value) const {
  const double from = turns_[point.flank - first_flank_], to = turns_[point.flank - first_flank_ + 1];
  return static_cast<double>(point.flank) + (from == to ? 0 : std::clamp((value - from) / (to - from), 0.0, 1.0));
}

void DelayLine::record(const Machine& machine) {
  if (!points_.empty() && machine.time() <= points_.back().time) return;
  append({machine.time(), machine[delay_->input]});
  const double oldest = machine.time() - machine.value_or(delay_->longest, machine[delay_->delay]);
  constexpr std::size_t kSpare = 2 * kMostSkipped + 2;
  while (points_.size() > kSpare && points_[kSpare].time < oldest) points_.pop_front();
  for (; first_flank_ < points_.front().flank; ++first_flank_) turns_.pop_front();
  for (; passed_ > 1 && jumps_[1] < oldest; --passed_) jumps_.pop_front();
}

void DelayLine::reserve(const Machine& machine, double step) {
  // An event adds two records, and a host may make one at each step. A delay that never ends must not fill the memory.
  constexpr double kRecordsPerStep = 8, kSpareSteps = 32, kMostRecords = 1e7;
  const double steps = machine.value_or(delay_->longest, machine[delay_->delay]) / step + kSpareSteps;
  const auto size = static_cast<std::size_t>(std::min(kRecordsPerStep * steps, kMostRecords));
  points_.reserve(size);
  turns_.reserve(size);
  jumps_.reserve(size);
}

double DelayLine::next_jump(const Machine& machine) const {
  return is_constant() && passed_ < jumps_.size() ? jumps_[passed_] + machine[delay_->delay] : kNever;
}

/// A delay that grows faster than the time goes back over a jump.
Signal DelayLine::margin(const Machine& machine) const {
  const double delay = machine[delay_->delay], time = machine.time() - delay;
  const double band = 2 * time_rounding(std::abs(machine.time()) + machine.value_or(delay_->longest, delay));
  double distance = machine.value_or(delay_->longest, delay);
  if (passed_ < jumps_.size()) distance = std::min(distance, jumps_[passed_] - time);
  if (passed_ > 0) distance = std::min(distance, time - jumps_[passed_ - 1]);
  return {Signal::Kind::Margin, delay_->site, 0, distance + band, band};
}

void DelayLine::add_signals(const Machine& machine, std::vector<Signal>& signals) const {
  const double input = machine[delay_->input];
  if (!is_constant()) signals.push_back(margin(machine));
  signals.emplace_back(Signal::Kind::Recorded, delay_->site, 0, input, kNoise * std::abs(input));
  signals.emplace_back(Signal::Kind::Replayed, delay_->site, 0, position_, 0);
}

void DelayLine::pass_jumps(const Machine& machine) {
  const auto has_come_out = [&](double jump) { return is_due(jump + machine[delay_->delay], machine.time()); };
  passed_ = static_cast<std::size_t>(std::ranges::partition_point(jumps_, has_come_out) - jumps_.begin());
}

void DelayLine::end_event(const Machine& machine) {
  const double before = points_.back().value, value = machine[delay_->input], time = machine.time();
  append({time, value});
  const bool jumped = std::abs(value - before) > kNoise * (std::abs(value) + std::abs(before));
  if (jumped && (jumps_.empty() || jumps_.back() != time)) jumps_.push_back(time);
  pass_jumps(machine);
}

}  // namespace sheave::runtime
