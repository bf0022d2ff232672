#include "runtime/solver/events/channels.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sheave::runtime {
namespace {

using Kind = Signal::Kind;

// How far a signal may move between two readings.
constexpr double kWaveRadians = 1;
constexpr double kWholeShare = 0.5;   // Of the distance between whole numbers.
constexpr double kExponent = 4;       // Besides its distance below the greatest exponent that matters.
constexpr double kKneeWidth = 2;      // Besides its distance from zero.
constexpr double kDivisorGrowth = 3;  // Times its distance from zero.
constexpr double kFlankShare = 0.5;
/// The bulge of a signal's parabola is uncertain by this many times the miss of its last extrapolation.
constexpr double kBulgeMisses = 3;
/// A signal is on a tail if it cannot have come nearer to zero than this share of its nearer end.
constexpr double kTailShare = 0.8;
/// A signal that ends this near zero, as a share of its change, has been followed up to its corner.
constexpr double kArrivalShare = 1e-4;
/// It must also have come there as its history said, missing by less than this share of its change.
constexpr double kArrivalMiss = 0.3;
/// The miss at a stretch's end is small by chance now and then. So a signal whose zero matters must end this many
/// misses away from it.
constexpr double kClearMisses = 2;
/// And the bend of its history may take it this share of the way there, since a parabola tells little beyond that.
constexpr double kMostPull = 0.25;
/// Without a history, it may have gone beyond its ends by this share of its change.
constexpr double kBlindShare = 0.3;
/// The same across a corner. A margin gets more, since the tip of a tent may be a whole event.
constexpr double kKinkShare = 0.5, kMarginKinkShare = 3;

/// A parabola tells where a signal turns, if it missed by no more than this share of the signal's pace.
constexpr double kSureShare = 0.2;
/// A stride towards such a turn covers this share of the way.
constexpr double kApproach = 0.9;

/// A signal makes an arch if it may have been this many times as far from zero as at either reading.
constexpr double kArchHeight = 2;

/// exp() of less than this is taken to be nothing.
constexpr double kLeastExponent = -100;
/// A margin that rests within so many bands of zero moves by noise.
constexpr double kRestingBands = 100;

/// Whether a signal decays, or runs to or from a pole, which no parabola can follow. Its logarithm is then straight or
/// convex, and on the way to a zero it is concave. `linear` and `last_linear` are the ratios of the spacings.
bool keeps_off_zero(const History::Past& past, double to, double linear, double last_linear) {
  constexpr double kSlack = 0.02, kPlunge = -7;
  const auto [from, second, third] = past.values;
  const double rate = std::log(to / from) / linear, last_rate = std::log(from / second);
  if (!(rate * last_rate > 0 && rate >= last_rate - kSlack * std::abs(last_rate))) return false;
  // Two values prove it only if so steep a fall would have reached any zero by now.
  if (past.known == 2) return last_rate < kPlunge && linear >= 1;
  const double first_rate = std::log(second / third) * last_linear;
  return last_rate * first_rate > 0 && last_rate >= first_rate - kSlack * std::abs(first_rate);
}

}  // namespace

/// A parabola's extrapolation misses by the cube of the spacing, and a cubic's interpolation by its fourth power.
Channels::Channels(double tolerance, double fine) : recording_share_(10 * std::pow(tolerance, 0.75)), fine_(fine) {}

void Channels::take(std::span<const Signal> reading) {
  reading_ = reading;
  history_.take(reading);
  channels_.resize(history_.channels());
}

const Channels::Verdict& Channels::judge(double time, Stride stride) {
  verdict_.load = 0;
  verdict_.clear_share = 1;
  verdict_.doubtful = verdict_.insistent = false;
  verdict_.corners.clear();
  verdict_.events.clear();
  thrown_.clear();
  const double span = time - times_[0], last = times_[0] - times_[1], before = times_[1] - times_[2];
  const double linear = last > 0 ? span / last : 0;
  const double bend = before > 0 ? span * (span + last) / (last + before) : 0;
  const Stretch stretch{linear,
                        before > 0 ? last / before : 0,
                        span / (span + last),
                        {0, 0, linear, bend > 0 ? linear + bend / last : linear},
                        {0, 0, 0, bend > 0 ? bend / before : 0},
                        stride};
  is_across_ = stride == Stride::AcrossCorner;
  SiteId flipped = kNone;
  // The margins come first in a reading, but they are judged last, when the corners that they follow from are known.
  const std::span<std::uint32_t> places = history_.find_restless(stretch.newer.back(), stretch.older.back());
  const auto is_margin = [this](std::uint32_t place) { return reading_[place].kind() == Kind::Margin; };
  std::ranges::rotate(places, std::ranges::find_if_not(places, is_margin));
  for (const std::uint32_t place : places) {
    const Course course = course_of(place, stretch);
    if (!std::isfinite(course.high - course.low + course.miss)) continue;
    const std::uint32_t index = history_.channel_at(place);
    Channel& channel = channels_[index];
    channel.site = reading_[place].site;
    channel.lowest = std::min(channel.lowest, course.from);
    channel.highest = std::max(channel.highest, course.from);
    // Noise that flips a branch, as round a flow of zero, makes the later operands of that equation jump.
    const Kind kind = reading_[place].kind();
    if (kind == Kind::Corner && course.is_noise()) {
      if (course.from * course.to <= 0) flipped = channel.site;
    } else if (channel.site == flipped && (kind == Kind::Divisor || kind == Kind::Corner) &&
               course.from * course.to > 0) {
      thrown_.push_back(index);
      continue;
    }
    holds_up_ = false;
    judge_course(index, reading_[place], course, span <= fine_);
    verdict_.insistent |= holds_up_ && (kind == Kind::Margin || kind == Kind::Growth || kind == Kind::Branch);
    if (!holds_up_ || span > fine_ || is_across_) continue;
    channel.trouble = std::max(std::abs(course.to - course.from), course.noise);
    channel.trouble_time = time;
    list(index);
  }
  verdict_.return_time = kNever;
  if (is_across_) foresee_returns(span, last);
  return verdict_;
}

/// By the parabola that has the slope across the corner, and passes through the reading before.
void Channels::foresee_returns(double span, double last) {
  constexpr double kLeastShare = 1.0 / 16;  // A sooner return would have cast doubt on the stretch before.
  for (const Crossing& corner : verdict_.corners) {
    const double slope = (corner.before - corner.after) / span, lost = (corner.earlier - corner.before) / last - slope;
    if (lost > 0) verdict_.return_time = std::min(verdict_.return_time, last * std::max(slope / lost, kLeastShare));
  }
}

Channels::Course Channels::course_of(std::uint32_t place, const Stretch& stretch) const {
  const Signal& signal = reading_[place];
  const Kind kind = signal.kind();
  const auto [values, known] = history_.past(place);
  const auto [from, second, third] = values;
  const double to = signal.value, change = to - from;
  const double noise = std::max(channels_[history_.channel_at(place)].noise, kind == Kind::Margin ? 0 : signal.noise);
  Course course{.earlier = known > 1 ? second : std::numeric_limits<double>::quiet_NaN(),
                .from = from,
                .to = to,
                .low = std::min(from, to),
                .high = std::max(from, to),
                .miss = 0,
                .pace = std::max(std::abs(change), std::abs(from - second)),
                .noise = noise,
                .turn = 0,
                .pull = 0,
                .has_history = known > 1};
  const bool avoids_zero = (kind == Kind::Corner || kind == Kind::Margin) && from * to > 0;
  if (!course.has_history) {
    constexpr double kAtZero = 0.01;  // Of its change. Such a signal is just leaving its own corner or event.
    if (kind == Kind::Recorded) course.miss = std::max(0.0, std::abs(change) - noise);
    if (avoids_zero && std::abs(from) > std::max(noise, kAtZero * std::abs(change)))
      course.include((from > 0 ? course.low : course.high) - std::copysign(kBlindShare * change, from));
    return course;
  }
  const double blur = noise * (1 + stretch.newer[known] + stretch.older[known]);
  const double expected = stretch.newer[known] * (from - second) - stretch.older[known] * (second - third);
  course.miss = std::max(0.0, std::abs(change - expected) - blur);
  if (avoids_zero) {
    const double bend = expected - stretch.linear * (from - second);
    course.pull = std::max(0.0, (from > 0 ? -bend : bend) - blur) / std::max(std::abs(from), std::abs(to));
  }
  const double rest = std::abs(kind == Kind::Whole ? to - std::round(to) : to);
  const bool arrives = stretch.stride == Stride::UpToCorner && rest < kArrivalShare * std::abs(change) &&
                       course.miss < kArrivalMiss * std::abs(change);
  const double doubt = arrives ? 0 : course.miss, curve = stretch.bow * (change - stretch.linear * (from - second));
  course.turn = (curve - change) / (2 * curve);
  const bool may_dip = std::abs(curve) + kBulgeMisses * doubt > std::abs(change) || doubt > std::abs(to);
  if (may_dip && (kind == Kind::Corner || kind == Kind::Divisor || kind == Kind::Knee) &&
      keeps_off_zero(history_.past(place), to, stretch.linear, stretch.last_linear)) {
    return course;
  }
  // The parabolas are from + change*s - bulge*s*(1 - s), for s from 0 to 1.
  for (const double bulge : {curve - kBulgeMisses * doubt, curve + kBulgeMisses * doubt}) {
    if (std::abs(bulge) <= std::abs(change) + blur) continue;
    const double s = (bulge - change) / (2 * bulge);
    course.include(from - bulge * s * s);
  }
  // A corner that is passed over may lie anywhere up to the end, and so may one in a delay or external code.
  const bool is_kinked = !verdict_.corners.empty();
  double reach = is_kinked || history_.has(Kind::Opaque) || history_.has(Kind::Replayed) ? doubt : 0;
  if (avoids_zero && !arrives) {
    const bool nears = is_kinked && std::abs(to) < std::abs(from);
    // In a crowd of corners, the next one is always near.
    const double share = kind == Kind::Margin ? kMarginKinkShare : stretch.stride == Stride::InCrowd ? 0 : kKinkShare;
    reach = std::max(kClearMisses * doubt, nears ? share * (std::abs(change) - blur) : 0);
  }
  course.include(to - reach);
  course.include(to + reach);
  return course;
}

void Channels::object(std::uint32_t index, double load) {
  holds_up_ |= load > 1;
  if (load <= verdict_.load) return;
  verdict_.load = load;
  if (!verdict_.doubtful) verdict_.objector = index;
}

void Channels::doubt(std::uint32_t index, double clear_share) {
  verdict_.clear_share = std::min(verdict_.clear_share, clear_share);
  verdict_.doubtful = holds_up_ = true;
  verdict_.objector = index;
}

void Channels::judge_course(std::uint32_t index, const Signal& signal, const Course& course, bool fine) {
  const Channel& channel = channels_[index];
  const auto [earlier, from, to, low, high, miss, pace, noise, turn, pull, has_history] = course;
  const double width = high - low, change = std::abs(to - from), distance = std::max({low, -high, 0.0});
  const double range = std::max(channel.highest, to) - std::min(channel.lowest, to);
  const auto crossing = [&](double level, double direction) {
    const auto from_level = [=](double value) { return direction * (value - level); };
    return Crossing{index,          signal.site,
                    signal.source,  level,
                    direction,      from_level(from),
                    from_level(to), from_level(earlier),
                    signal.noise,   history_.has_branched(history_.place_of(index)),
                    course.turns()};
  };
  // Nothing hides on a tail that was read where it is greatest.
  const bool is_on_tail = distance >= kTailShare * std::min(std::abs(from), std::abs(to));
  // Three crossings would look like one, unless the signal goes as its history says.
  const bool is_erratic = has_history && 2 * miss > change;
  // A signal that only touches zero is approached in few strides, if each ends just before it turns.
  const bool turns = miss < kSureShare * pace && turn > 0 && turn < 1 / kApproach && std::abs(from) < std::abs(earlier);
  const double clear_share = turns ? kApproach * std::min(turn, 1.0) : 0;
  const Kind kind = signal.kind();
  if (kind == Kind::Margin && to < 0) verdict_.events.push_back(crossing(0, 1));
  switch (kind) {
    case Kind::Margin:
      if (std::max(from, std::abs(to)) < std::max(noise, kRestingBands * signal.noise)) return;
      if (to < 0 ? is_erratic : low < 0) doubt(index, clear_share);
      if (!fine) object(index, std::sqrt(pull / kMostPull));
      return;
    case Kind::Corner:
    case Kind::Divisor:
      if (course.is_noise()) return;
      if (!fine) object(index, std::sqrt(pull / kMostPull));
      // What a corner sets off is greatest where its signal turns, and can be followed there only with a full history.
      if (accepted_ < channel.fresh_until && course.turns() && width > change + noise) doubt(index);
      // Between two corners that are passed over, only a reading near the top shows what the arch sets off.
      if (const double end = std::max(from, to); end > 0 && high > kArchHeight * end + noise) doubt(index);
      if (const double end = std::min(from, to); end < 0 && low < kArchHeight * end - noise) doubt(index);
      if (to != 0 && from * std::copysign(1.0, to) <= 0) {
        verdict_.corners.push_back(crossing(0, -std::copysign(1.0, to)));
      } else if (from > 0 ? low < -noise : high > noise) {
        doubt(index, clear_share);
      } else if (kind == Kind::Divisor && distance > noise && !is_on_tail) {
        object(index, width / (kDivisorGrowth * distance));
      }
      return;
    case Kind::Whole:
      object(index, width / kWholeShare);
      if (const double level = std::floor(from) + (to > from ? 1 : 0); std::floor(to) != std::floor(from)) {
        if (change > noise && to != level) verdict_.corners.push_back(crossing(level, to > from ? -1 : 1));
      } else if (std::floor(low + noise) != std::floor(high - noise) && width > 2 * noise) {
        doubt(index);
      }
      return;
    case Kind::Wave:
      return object(index, channel.muted ? 0 : width / kWaveRadians);
    case Kind::Growth: {
      const double top = std::clamp(channel.highest, kLeastExponent, 0.0);
      return object(index, width / (kExponent + std::max(top - high, 0.0)));
    }
    case Kind::Knee:
      return object(index, is_on_tail && distance > kKneeWidth ? 0 : width / (kKneeWidth + distance));
    case Kind::Replayed:
      return object(index, change / kFlankShare);
    case Kind::Unknown: {
      constexpr double kMissShare = 0.3, kRangeShare = 0.02;
      if (!fine && has_history && miss > kMissShare * pace + kRangeShare * range) doubt(index);
      return;
    }
    case Kind::Branch:
      if (from * to < 0 && !course.is_noise()) doubt(index);
      return;
    case Kind::Recorded: {
      constexpr double kOffsetShare = 1e-3;
      if (fine || miss == 0) return;
      return object(index, std::cbrt(miss / (recording_share_ * std::max(range, kOffsetShare * std::abs(to)))));
    }
    case Kind::Power:
    case Kind::Opaque:
      return;
  }
}

/// A reading that is very close to the last takes its place, since the slope between the two would be mostly noise.
/// A second such reading shows that the strides have become that short, and that the earlier ones no longer tell.
void Channels::accept(double time, bool afresh) {
  using Joining = History::Joining;
  constexpr double kTooClose = 1e-3;
  const bool replaces = !afresh && !replaced_ && time - times_[0] < kTooClose * (times_[0] - times_[1]);
  replaced_ = replaces;
  accepted_ += replaces ? 0 : 1;
  for (const Crossing& corner : verdict_.corners) channels_[corner.channel].fresh_until = accepted_ + 2;
  if (!replaces) times_ = afresh ? std::array{time, time, time} : std::array{time, times_[0], times_[1]};
  times_[0] = time;
  std::erase_if(suspects_, [this](std::uint32_t index) {
    review(index);
    Channel& channel = channels_[index];
    return !(channel.listed = channel.noise > 0 || channel.troubles > 0 || channel.trouble > 0);
  });
  history_.accept(afresh ? Joining::Afresh : replaces ? Joining::ReplaceNewest : Joining::Append);
  for (const std::uint32_t index : thrown_) history_.keep_newest(history_.place_of(index));
}

void Channels::list(std::uint32_t index) {
  if (!std::exchange(channels_[index].listed, true)) suspects_.push_back(index);
}

void Channels::suspect(std::uint32_t channel, double move) {
  constexpr std::uint8_t kMostTroubles = 3, kMostRelapses = 6;
  Channel& own = channels_[channel];
  list(channel);
  if (++own.troubles < kMostTroubles) return;
  own.troubles = kMostTroubles - 1;
  own.noise = 2 * std::max(own.noise, move);
  if (own.relapses < kMostRelapses) ++own.relapses;
}

bool Channels::ignore(std::uint32_t channel, double level) {
  if (!(level > channels_[channel].noise)) return false;
  list(channel);
  channels_[channel].noise = level;
  return true;
}

/// Noise makes even the shortest strides fail, and often changes direction. So a signal's level of noise is lowered
/// while it keeps its direction, and later each time that it has had to be raised, since noise may pause for a while.
void Channels::review(std::uint32_t index) {
  constexpr std::uint32_t kStreak = 3;
  constexpr double kFading = 0.25;
  Channel& channel = channels_[index];
  if (is_across_) channel.trouble = 0;
  const double trouble = times_[0] < channel.trouble_time ? 0 : std::exchange(channel.trouble, 0);
  const std::uint32_t place = history_.place_of(index);
  if (place == kNone) return;
  const auto [values, known] = history_.past(place);
  if (known < 2) return;
  if ((reading_[place].value - values[0]) * (values[0] - values[1]) <= 0) {
    channel.streak = 0;
    if (trouble > 0) suspect(index, trouble);
  } else if (++channel.streak % kStreak == 0) {
    channel.troubles = 0;
    if (2 * channel.streak >= kStreak << channel.relapses) channel.noise *= kFading;
  }
}

bool Channels::mute(std::uint32_t channel) {
  const std::uint32_t place = history_.place_of(channel);
  return channels_[channel].muted = place != kNone && reading_[place].kind() == Kind::Wave;
}

}  // namespace sheave::runtime
