#include "runtime/engine/transport.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

/// A change by this share of a value's size is rounding, or the error of a loop.
constexpr double kNoise = 1e-9;
/// So many points beyond the contents still serve for interpolation.
constexpr std::size_t kSpare = 8;

/// Labels that differ by less are one.
double rounding(double label) { return 1e-14 * (1 + std::abs(label)); }

/// Whether a jump has come out once this label has. Jumps that are very close come out together.
bool is_out(double jump, double label) {
  constexpr double kThin = 1e-9;
  return jump >= label - kThin - rounding(label);
}

/// The polynomial through up to four points.
class Cubic {
 public:
  bool is_full() const { return count_ == times_.size(); }

  void add(double time, double value) {
    double basis = 1;
    for (std::size_t i = 0; i < count_; ++i) basis *= time - times_[i];
    factors_[count_] = (value - (*this)(time)) / basis;
    times_[count_++] = time;
  }

  double operator()(double time) const {
    double value = 0;
    for (std::size_t i = count_; i-- > 0;) value = value * (time - times_[i]) + factors_[i];
    return value;
  }

 private:
  std::array<double, 4> times_{}, factors_{};
  std::size_t count_ = 0;
};

}  // namespace

TransportLine::Operands TransportLine::operands(const Machine& machine) const {
  return {machine.time(), machine[table_->position], machine[table_->input], machine[table_->far_input],
          machine[table_->inward] != 0};
}

bool TransportLine::has_moved(const Operands& now) const {
  return (now.inward ? 1 : -1) * (now.position - last_.position) > rounding(last_.position);
}

TransportLine::Point TransportLine::entering(const Operands& operands, bool inward) {
  return {operands.time, operands.position - (inward ? 0 : 1), inward ? operands.input : operands.far_input};
}

void TransportLine::look(Machine& machine, bool between_events) {
  double& result = machine[table_->result];
  used_ = operands(machine);
  overlaps_ = false;
  if (stretches_.empty()) return;
  const bool moved = has_moved(used_);
  // Without an event, the direction may have changed since its slot was last computed.
  overlaps_ = used_.inward || used_.position > last_.position;
  if (moved && used_.inward) {
    result = used_.input;
    return;
  }
  double label = moved ? used_.position : last_.position;
  // A loop may try any position, so the jumps that come out are dropped only when the event ends.
  auto next = jumps_.rbegin();
  for (const double reached = label;
       !between_events && !used_.inward && next != jumps_.rend() && is_out(*next, reached); ++next)
    label = std::min(label, *next - rounding(label));
  if (next != jumps_.rend()) label = std::max(label, *next + rounding(label));
  const Point far = entering(last_, false), present = entering(used_, false);
  if (label < far.label) {
    // All that was recorded has passed within one step.
    overlaps_ = true;
    result = std::lerp(far.value, present.value, (far.label - label) / (far.label - present.label));
    variation_ = stretches_.front().front().variation;
    return;
  }
  const Point found = at(label);
  result = found.value;
  variation_ = found.variation;
}

/// An input that the result feeds at once need not converge. The specification lets the result lag then.
bool TransportLine::settle(const Machine& machine, int iteration) const {
  constexpr int kMostIterations = 8;
  constexpr double kTolerance = 1e-12;
  if (!overlaps_ || iteration >= kMostIterations) return true;
  const Operands now = operands(machine);
  const double value = entering(now, now.inward).value;
  return now.inward == used_.inward &&
         std::abs(value - entering(used_, now.inward).value) <= kTolerance * std::abs(value);
}

/// Of the stretch that has this label, or the upper one where two meet.
TransportLine::Point TransportLine::at(double label) const {
  const auto above = std::ranges::upper_bound(stretches_, label, {}, [](const Stretch& each) { return each[0].label; });
  return interpolate(above == stretches_.begin() ? *above : above[-1], label);
}

/// Label and value are both smooth in the time of entry, although the value is not in the label where the flow stops.
TransportLine::Point TransportLine::interpolate(const Stretch& stretch, double label) {
  constexpr double kLeastSpacing = 0.2;  // Of the gap. A point that is nearer would magnify noise.
  constexpr int kMostIterations = 60;
  if (label <= stretch.front().label) return stretch.front();
  if (label >= stretch.back().label) return stretch.back();
  const auto above =
      static_cast<std::size_t>(std::ranges::upper_bound(stretch, label, {}, &Point::label) - stretch.begin());
  const Point &lower = stretch[above - 1], &upper = stretch[above];
  // The cubics are in the share of the gap, which is 0 at `lower` and 1 at `upper`.
  Cubic labels, values;
  const auto use = [&](const Point& point, double share) {
    labels.add(share, point.label - label);
    values.add(share, point.value);
  };
  use(lower, 0);
  use(upper, 1);
  std::array<std::size_t, 2> ends = {above - 1, above};
  std::array<double, 2> reached = {0, 1};
  for (const std::size_t side : {0, 1, 0, 1}) {
    for (std::size_t skipped = 0; skipped < kSpare && !labels.is_full(); ++skipped) {
      const std::size_t next = side == 0 ? ends[0] - 1 : ends[1] + 1;
      if (next >= stretch.size()) break;
      const double share = (stretch[ends[side] = next].time - lower.time) / (upper.time - lower.time);
      if (!(std::abs(share - reached[side]) >= kLeastSpacing) || !std::isfinite(share)) continue;
      use(stretch[next], reached[side] = share);
      break;
    }
  }
  // By the rule of false position, which halves the weight of an end that stays.
  double a = 0, b = 1, miss_a = lower.label - label, miss_b = upper.label - label;
  const double tolerance = 1e-14 * (upper.label - lower.label);
  for (int i = 0; i < kMostIterations && std::abs(miss_b) > tolerance; ++i) {
    const double share = b - miss_b * (b - a) / (miss_b - miss_a), miss = labels(share);
    if ((miss < 0) == (miss_b < 0)) {
      miss_a /= 2;
    } else {
      a = b, miss_a = miss_b;
    }
    b = share, miss_b = miss;
  }
  return {std::lerp(lower.time, upper.time, b), label, values(b), std::lerp(lower.variation, upper.variation, b)};
}

/// The profile is linear between its points, and constant beyond them.
void TransportLine::fill(Machine& machine) {
  const std::vector<Slot>& profile = table_->profile;
  for (std::size_t i = 1; i < profile.size(); i += 2) {
    lowest_ = std::min(lowest_, machine[profile[i]]);
    highest_ = std::max(highest_, machine[profile[i]]);
  }
  Point upper{0, last_.position, machine[profile[1]]};
  double reached = 0;
  for (std::size_t i = 0; i <= profile.size(); i += 2) {
    const bool is_end = i == profile.size();
    const double distance = is_end ? 1 : machine[profile[i]];
    if (!(distance >= reached)) {
      throw Failure(machine.message_at(Code::Domain, table_->site,
                                       "the initial points must lie between 0 and 1, in rising order"));
    }
    const Point lower{-distance, last_.position - distance, is_end ? upper.value : machine[profile[i + 1]]};
    if (std::exchange(reached, distance) < distance) {
      if (!stretches_.empty()) note_jump(upper, stretches_[0][0], false);
      upper.variation = stretches_.empty() ? 0 : stretches_[0][0].variation;
      stretches_.push_front({upper});
      extend(lower, false);
    }
    upper = lower;
  }
}

void TransportLine::record(Machine& machine) {
  Operands now = operands(machine);
  if (stretches_.empty()) {
    last_ = now;
    return fill(machine);
  }
  if (now.time <= last_.time && now.position == last_.position) return;
  if (!has_moved(now)) {
    now.position = last_.position;
    open_ = false;
    last_ = now;
    return;
  }
  if (!open_ || now.inward != last_.inward) begin_stretch(now.inward);
  extend(entering(now, now.inward), now.inward);
  if (now.time > last_.time) speed_ = std::abs(now.position - last_.position) / (now.time - last_.time);
  last_ = now;
  open_ = true;
  drop_outside();
}

void TransportLine::end_event(const Machine& machine) {
  const double position = last_.position;
  last_ = operands(machine);
  open_ = false;
  if (!last_.inward) pass_jumps(std::min(position, last_.position));
  // If the position itself has jumped, the contents move with it before the next record.
  last_.position = position;
}

/// What has left at the end where the flow now enters does not come back.
void TransportLine::begin_stretch(bool inward) {
  Point first = entering(last_, inward);
  const double edge = first.label, margin = rounding(edge);
  if (inward) {
    while (stretches_.size() > 1 && stretches_.back().front().label >= edge - margin) stretches_.pop_back();
    while (!jumps_.empty() && jumps_.back() >= edge - margin) jumps_.pop_back();
    Stretch& top = stretches_.back();
    const Point end = interpolate(top, edge);
    while (top.size() > 1 && top.back().label >= end.label) top.pop_back();
    top.push_back(end);
    note_jump(end, first, true);
    first.variation = end.variation;
    stretches_.push_back({first});
  } else {
    while (stretches_.size() > 1 && stretches_.front().back().label <= edge + margin) stretches_.pop_front();
    while (!jumps_.empty() && jumps_.front() <= edge + margin) jumps_.pop_front();
    Stretch& bottom = stretches_.front();
    const Point end = interpolate(bottom, edge);
    while (bottom.size() > 1 && bottom.front().label <= end.label) bottom.pop_front();
    bottom.push_front(end);
    note_jump(first, end, false);
    first.variation = end.variation;
    stretches_.push_front({first});
  }
}

void TransportLine::extend(Point point, bool inward) {
  constexpr double kLeastRange = 1e-4;  // Of the values' size.
  Stretch& stretch = inward ? stretches_.back() : stretches_.front();
  const Point& neighbour = inward ? stretch.back() : stretch.front();
  lowest_ = std::min({lowest_, point.value, neighbour.value});
  highest_ = std::max({highest_, point.value, neighbour.value});
  const double range = std::max(highest_ - lowest_, kLeastRange * std::abs(point.value));
  const double change = range > 0 ? std::abs(point.value - neighbour.value) / range : 0;
  point.variation = neighbour.variation + (inward ? change : -change);
  inward ? stretch.push_back(point) : stretch.push_front(point);
}

void TransportLine::note_jump(const Point& lower, const Point& upper, bool at_top) {
  // Less than this is within the error of interpolation, and needs no event.
  constexpr double kLeastJump = 1e-7;
  if (std::abs(upper.value - lower.value) <=
      kLeastJump * std::max(highest_ - lowest_, 0.0) + kNoise * std::abs(upper.value))
    return;
  at_top ? jumps_.push_back(upper.label) : jumps_.push_front(upper.label);
}

void TransportLine::pass_jumps(double label) {
  for (; !jumps_.empty() && is_out(jumps_.back(), label); jumps_.pop_back()) {
    while (stretches_.size() > 1 && stretches_.back().front().label >= jumps_.back()) stretches_.pop_back();
  }
}

/// A jump that is due at this end keeps what lies before it, until its event.
void TransportLine::drop_outside() {
  const double bottom = last_.position - 1,
               top = jumps_.empty() ? last_.position : std::max(last_.position, jumps_.back());
  while (!jumps_.empty() && jumps_.front() < bottom - rounding(bottom)) jumps_.pop_front();
  while (stretches_.size() > 1 && stretches_.front().back().label < bottom) stretches_.pop_front();
  while (stretches_.size() > 1 && stretches_.back().front().label > top) stretches_.pop_back();
  Stretch &low = stretches_.front(), &high = stretches_.back();
  while (low.size() > kSpare && low[kSpare].label < bottom) low.pop_front();
  while (high.size() > kSpare && high.end()[-1 - static_cast<std::ptrdiff_t>(kSpare)].label > top) high.pop_back();
}

Signal TransportLine::margin(const Machine& machine) const {
  const Operands now = operands(machine);
  const double band = 4 * rounding(now.position);
  const double distance = now.inward || jumps_.empty() ? 1 : now.position - jumps_.back();
  return {Signal::Kind::Margin, table_->site, 0, distance + band, band};
}

void TransportLine::add_signals(const Machine& machine, std::vector<Signal>& signals) const {
  const Operands now = operands(machine);
  const double input = entering(now, now.inward).value;
  signals.push_back(margin(machine));
  signals.emplace_back(Signal::Kind::Recorded, table_->site, 0, input, kNoise * std::abs(input));
  signals.emplace_back(Signal::Kind::Recorded, table_->site, 1, now.position, rounding(now.position));
  if (!now.inward) signals.emplace_back(Signal::Kind::Replayed, table_->site, 0, variation_, 0);
}

}  // namespace sheave::runtime
