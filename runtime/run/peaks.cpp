#include "runtime/run/peaks.h"

#include <algorithm>
#include <utility>

namespace sheave::runtime {

PeakFinder::PeakFinder(Engine& engine, std::span<Peak> peaks, Stage stage)
    : engine_(engine), peaks_(peaks), stage_(stage), lowest_(peaks.size(), HUGE_VAL), seen_(peaks.size()) {}

/// False where the model has a fault, which is the solver's to deal with.
bool PeakFinder::look(double time, Path& path) {
  path.place(time);
  if (!engine_.try_compute(stage_)) return false;
  const double* const slots = engine_.slots().data();
  for (std::size_t i = 0; i < peaks_.size(); ++i) {
    const double seen = seen_[i] = peaks_[i].sign * slots[peaks_[i].slot];
    if (!std::isfinite(seen)) continue;
    peaks_[i].value = std::max(peaks_[i].value, seen);
    lowest_[i] = std::min(lowest_[i], seen);
  }
  return true;
}

/// The solver does not follow a variable that nothing depends on, so the looks are also no further apart than the rows.
void PeakFinder::add(double from, double to, Path& path) {
  constexpr double kLeastParts = 2, kMostParts = 64;
  const double interval = std::max(engine_.experiment().interval, time_rounding(to));
  while (from < to) {
    const double end = std::min(to, from + kMostParts * interval);
    search(from, end, static_cast<int>(std::max(kLeastParts, std::ceil((end - from) / interval))), path);
    from = end;
  }
}

/// A look just inside each end puts every peak between two lower values, unless it is as good as at the end.
void PeakFinder::search(double from, double to, int parts, Path& path) {
  constexpr double kInside = 1e-3;  // Of a part.
  const std::size_t count = peaks_.size();
  // The last look of the search before serves again.
  const std::ptrdiff_t kept = !times_.empty() && times_.back() == from ? 1 : 0;
  times_.erase(times_.begin(), times_.end() - kept);
  values_.erase(values_.begin(), values_.end() - kept * std::ssize(peaks_));
  const auto take = [&](double part) {
    const double time = std::lerp(from, to, part / parts);
    if ((!times_.empty() && time <= times_.back()) || !look(time, path)) return;
    times_.push_back(time);
    values_.insert(values_.end(), seen_.begin(), seen_.end());
  };
  take(0);
  take(kInside);
  for (int part = 1; part < parts; ++part) take(part);
  take(parts - kInside);
  take(parts);
  for (std::size_t k = 1; k + 1 < times_.size(); ++k) {
    for (std::size_t i = 0; i < count; ++i) {
      const double before = values_[(k - 1) * count + i], top = values_[k * count + i];
      const double after = values_[(k + 1) * count + i];
      if (top >= before && top > after)
        climb(i, {times_[k - 1], before}, {times_[k], top}, {times_[k + 1], after}, path);
    }
  }
}

/// Narrows the three points by parabolas, and by halving where a corner defeats those, until nothing between them can
/// be higher than the peak so far. A concave curve stays below the straight line through `top` and either neighbour.
void PeakFinder::climb(std::size_t i, Point before, Point top, Point after, Path& path) {
  constexpr double kOfTolerance = 0.1, kRounding = 1e-13, kCaution = 2, kDent = 0.1;
  constexpr int kMostLooks = 60, kMostDents = 2;
  const double& peak = peaks_[i].value;
  const double goal = kOfTolerance * engine_.experiment().tolerance * (peak - lowest_[i]) + kRounding * std::abs(peak);
  // Rounding noise has dents everywhere, and no top to find.
  for (int looks = 0, dents = 0; looks < kMostLooks && dents < kMostDents; ++looks) {
    const double left = top.time - before.time, right = after.time - top.time;
    const double rise = (top.value - before.value) / left, fall = (top.value - after.value) / right;
    if (!(top.value + kCaution * std::max(rise * right, fall * left) > peak + goal)) return;
    const double bend = (rise + fall) / (left + right), wider = right > left ? right : -left;
    const double least = std::min(std::sqrt(goal / bend), std::abs(wider)) / 2;
    double move = looks % 3 == 2 ? wider / 2 : (rise / bend - left) / 2;
    if (std::abs(move) < least) move = std::copysign(least, wider);
    const double time = top.time + move;
    if (!(time > before.time && time < after.time) || time == top.time || !look(time, path)) return;
    const Point seen{time, seen_[i]};
    const double chord = top.value - (move > 0 ? fall : -rise) * move;
    if (chord - seen.value > kDent * (top.value - std::min(before.value, after.value))) ++dents;
    if (seen.value > top.value) {
      (move > 0 ? before : after) = std::exchange(top, seen);
    } else {
      (move > 0 ? after : before) = seen;
    }
  }
}

}  // namespace sheave::runtime
