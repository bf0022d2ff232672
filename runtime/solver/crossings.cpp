#include "runtime/solver/crossings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

constexpr double kFirstReach = 1e-3;  // Of the interval between rows.
/// A margin that rests within so many bands of zero moves by rounding noise, which would look sharply bent.
constexpr double kRestingBands = 100;

}  // namespace

CrossingSearch::CrossingSearch(Instance& instance, Integrator& integrator)
    : instance_(instance),
      integrator_(integrator),
      time_(instance.time()),
      reach_(kFirstReach * instance.experiment().interval) {
  for (auto* vector : {&low_, &high_, &middle_, &aims_, &slopes_}) vector->resize(instance.relations().size());
}

void CrossingSearch::restart() {
  time_ = instance_.time();
  if (low_.empty()) return;
  instance_.margins(low_);
  first_ = low_;
  spacing_ = 0;
  // The next event is likely to be about as far off as the last one was.
  constexpr double kShare = 0.25, kLeastShare = 1.0 / 64;
  reach_ = std::max(kShare * std::min(reach_, time_ - last_restart_), kLeastShare * reach_);
  last_restart_ = time_;
}

double CrossingSearch::furthest() const {
  constexpr double kLeastReach = 1e-9;
  if (low_.empty()) return kNever;
  return time_ + std::max({reach_, kLeastReach * instance_.experiment().interval, 4 * time_rounding(time_)});
}

CrossingSearch::Finding CrossingSearch::probe(double time, std::vector<double>& margins, Instance::Stage stage) {
  integrator_.place(time);
  if (!instance_.try_compute(stage)) {
    try {
      instance_.compute(stage);
    } catch (const Failure&) {
      return Finding::Fault;
    }
  }
  instance_.relations().margins(margins);
  return std::any_of(margins.begin(), margins.end(), [](double margin) { return margin < 0; }) ? Finding::Crossed
                                                                                               : Finding::Clear;
}

bool CrossingSearch::visit(double time) {
  if (low_.empty()) {
    integrator_.place(time);
    return false;
  }
  const Finding finding = approach(time);
  if (finding == Finding::Clear) {
    // A row may fall between a threshold and the far side of its band.
    constexpr double kArrived = 1e-4;
    const auto is_on_its_way = [](double low, double high) { return high >= kArrived * low; };
    if (!std::equal(low_.begin(), low_.end(), high_.begin(), is_on_its_way) && outputs_are_undefined()) {
      locate(retreat(time, Instance::Stage::Outputs));
      return true;
    }
    move_to(time, high_);
    return false;
  }
  const double from = time_;
  before_ = low_;
  locate(finding == Finding::Fault ? retreat(time, Instance::Stage::Roots) : time);
  if (outputs_are_undefined()) {
    low_.swap(before_);
    locate(retreat(std::exchange(time_, from), Instance::Stage::Outputs));
  }
  return true;
}

/// Probes `time`, and then each earlier time at which a margin was heading for zero, since it may have been there and
/// come back. If one of those is not clear, it becomes `time`.
CrossingSearch::Finding CrossingSearch::approach(double& time) {
  constexpr int kMostLooks = 30;
  if (const Finding finding = probe(time, high_); finding != Finding::Clear) return finding;
  int looks = 0;
  for (; looks < kMostLooks; ++looks) {
    const double suspect = first_suspect(time);
    if (suspect >= time) break;
    if (const Finding finding = probe(suspect, middle_); finding != Finding::Clear) {
      high_.swap(middle_);
      time = suspect;
      return finding;
    }
    const double last = time_;
    move_to(suspect, middle_);
    if (spacing_ != suspect - last) looks = kMostLooks;  // Too close to give new slopes.
  }
  return looks == 0 ? Finding::Clear : probe(time, high_);
}

/// Where the first margin would be a band below zero if it went straight on; or `time`, if that is about as early.
double CrossingSearch::first_suspect(double time) const {
  constexpr double kAlmostAll = 1 - 1e-6;
  const double whole = kAlmostAll * (time - time_);
  double span = whole;
  for (std::size_t i = 0; spacing_ > 0 && i < low_.size(); ++i) {
    if (low_[i] + slopes_[i] * span >= 0) continue;
    const double band = instance_.relations().band(i);
    if (std::max(low_[i], high_[i]) >= kRestingBands * band) span = std::min(span, (low_[i] + band) / -slopes_[i]);
  }
  return span < whole ? time_ + std::max(span, time_rounding(time_)) : time;
}

void CrossingSearch::move_to(double time, std::vector<double>& margins) {
  foresee(time, margins);
  low_.swap(margins);
  time_ = time;
}

/// As with `y = if x > 0 then sqrt(x) else 0` just past the threshold, where no state or relation needs `y`.
bool CrossingSearch::outputs_are_undefined() {
  try {
    instance_.compute(Instance::Stage::Outputs);
  } catch (const Failure& failure) {
    if (failure.message().code != Code::Domain) throw;
    return true;
  }
  return false;
}

/// A fault at `time` may lie beyond an event that would prevent it. Returns a time with a crossing and no fault.
double CrossingSearch::retreat(double time, Instance::Stage stage) {
  constexpr int kMostHalvings = 50;
  const Message fault = instance_.machine().failure();
  for (int count = 0; count < kMostHalvings && !is_due(time, time_); ++count) {
    const double middle = std::midpoint(time_, time);
    const Finding finding = probe(middle, high_, stage);
    if (finding == Finding::Crossed) return middle;
    if (finding == Finding::Fault) {
      time = middle;
    } else {
      low_.swap(high_);
      time_ = middle;
    }
  }
  throw Failure(fault);
}

bool CrossingSearch::force_arrivals() {
  if (low_.empty() || probe(time_, low_) != Finding::Clear) return false;
  bool forced = false;
  for (std::size_t i = 0; i < low_.size(); ++i) forced |= low_[i] < first_[i] && instance_.relations().force(i);
  return forced;
}

/// Where, between the ends, the first margin reaches its aim by the secant rule; 1 if all are close enough at the end.
double CrossingSearch::crossing_share(double low_weight, double high_weight) const {
  double share = 1;
  for (std::size_t i = 0; i < low_.size(); ++i) {
    if (high_[i] >= -2 * aims_[i]) continue;
    const double above = low_weight * (low_[i] + aims_[i]), below = high_weight * (high_[i] + aims_[i]);
    share = std::min({share, above / (above - below), std::nextafter(1.0, 0.0)});
  }
  return share;
}

/// The Illinois method, aimed a little past zero so that one probe there ends it.
void CrossingSearch::locate(double high_time) {
  constexpr double kAim = 0.05;
  constexpr int kMostOnOneSide = 4;
  const double resolution = time_rounding(std::abs(high_time) + high_time - time_);
  double low_weight = 1, high_weight = 1;
  int run = 0;  // How many probes in a row have fallen past (positive) or before (negative) the crossing.
  for (;;) {
    for (std::size_t i = 0; run >= 0 && i < aims_.size(); ++i) {
      if (high_[i] < 0) aims_[i] = kAim * instance_.relations().band(i);
    }
    const double share = crossing_share(low_weight, high_weight), width = high_time - time_;
    if (share == 1 || width <= resolution) break;
    const bool stuck = std::abs(run) >= kMostOnOneSide;
    const double time = time_ + std::clamp(width * (stuck ? 0.5 : share), resolution / 2, width - resolution / 2);
    const Finding finding = probe(time, middle_);
    if (finding == Finding::Fault) throw Failure(instance_.machine().failure());
    if (finding == Finding::Crossed) {
      high_.swap(middle_);
      high_time = time;
      high_weight = 1;
      run = std::max(run, 0) + 1;
      if (run > 1) low_weight /= 2;
    } else {
      low_.swap(middle_);
      time_ = time;
      low_weight = 1;
      run = std::min(run, 0) - 1;
      if (run < -1) high_weight /= 2;
    }
  }
  if (run < 0) integrator_.place(high_time);
  low_.swap(high_);
  time_ = high_time;
}

/// Sets the reach to where the first margin would be a band below zero, if each went on as its last three values did.
/// A margin that bends away from zero is taken as straight.
void CrossingSearch::foresee(double time, std::span<const double> margins) {
  constexpr double kGrowth = 2, kLeastShare = 0.125, kTooClose = 1e-3, kTrust = 0.5;
  const double spacing = time - time_;
  if (spacing <= kTooClose * std::min(reach_, spacing_) || spacing <= 0) return;
  const double longest = std::max(reach_, kGrowth * spacing), per_spacing = 1 / spacing;
  const double per_span = spacing_ > 0 ? 1 / (spacing + spacing_) : 0;
  double reach = longest;
  for (std::size_t i = 0; i < low_.size(); ++i) {
    const double margin = margins[i], secant = (margin - low_[i]) * per_spacing;
    const double curve = (secant - slopes_[i]) * per_span, bend = std::min(curve, 0.0), slope = secant + bend * spacing;
    slopes_[i] = secant;
    const auto clear = [&] { return margin + (slope + bend * reach) * reach >= 0; };
    // A parabola is trusted only while its square term is small beside the margin.
    const bool trusted = std::abs(curve) * reach * reach <= kTrust * margin;
    if (trusted && clear()) continue;
    const double band = instance_.relations().band(i);
    if (std::max(margin, low_[i]) < kRestingBands * band) continue;
    if (!trusted) reach = std::sqrt(kTrust * margin / std::abs(curve));
    if (clear()) continue;
    const double fall = margin + band, root = std::sqrt(slope * slope - 4 * bend * fall);
    reach = slope < 0 ? 2 * fall / (root - slope) : (slope + root) / (-2 * bend);
  }
  reach_ = std::min(longest, std::max(kLeastShare * spacing, reach));
  spacing_ = spacing;
}

}  // namespace sheave::runtime
