#include "runtime/solver/headway.h"

#include <cmath>
#include <utility>

#include "base/text.h"

namespace sheave::runtime {

/// On the way to a pole the steps shrink to the time's rounding, and a derivative grows ever faster. The steps shrink
/// at a jump too, but the derivative then changes only once; and in noise, but it then grows no faster than before.
bool Headway::nears_pole(double time, double length, std::span<const double> slopes, std::span<const double> sizes) {
  constexpr double kMarks[] = {1e7, 1e4, 10};  // Lengths of a step, in resolutions of the time.
  constexpr double kGrowth = 5, kHastening = 2, kSteadiness = 10;
  const double resolutions = length / experiment_.resolution(time);
  if (resolutions > kMarks[0]) level_ = 0;
  for (; level_ < slopes_.size() && resolutions <= kMarks[level_]; ++level_) {
    slopes_[level_].assign(slopes.begin(), slopes.end());
    last_slopes_ = slopes_[level_];
    fastest_.assign(slopes.size(), 0);
    since_mark_ = -length;
  }
  if (level_ != slopes_.size()) return false;
  since_mark_ += length;
  for (std::size_t i = 0; i < slopes.size() && !culprit_; ++i) {
    const double first = std::abs(slopes_[0][i]), second = std::abs(slopes_[1][i]), now = std::abs(slopes[i]);
    const double rate = std::log(now / std::abs(last_slopes_[i])) / length, fastest = fastest_[i];
    fastest_[i] = std::fmax(fastest, rate);
    // Behind a kink, growth is fastest at once.
    if (resolutions > kMarks[level_] || kHastening * rate < fastest) continue;
    if (second <= kGrowth * first || now <= kGrowth * second) continue;
    // What sets out from rest grows by any factor, but most at first. It may also be too small to matter.
    if (second > first * std::pow(now / second, kSteadiness)) continue;
    // A jump from rounding noise grows most at last.
    if (now > second * std::pow(second / first, kSteadiness / 2)) continue;
    if (now * experiment_.duration() < experiment_.tolerance * sizes[i]) continue;
    if (rate > kHastening * std::log(now / second) / since_mark_) culprit_ = i;
  }
  last_slopes_.assign(slopes.begin(), slopes.end());
  return culprit_.has_value();
}

/// Where a derivative jumps to and fro without events, as with sign(), the steps are tiny and most are laboured.
std::optional<std::string> Headway::check(double time, double length, std::span<const double> slopes,
                                          std::span<const double> sizes, bool laboured) {
  constexpr std::uint64_t kCheckedSteps = 50'000;
  constexpr double kMostSteps = 1e11, kMostLabouredSteps = 2e7;  // For the whole run, at this pace.
  if (nears_pole(time, length, slopes, sizes)) return "a derivative grows without bound";
  laboured_ += laboured ? 1 : 0;
  if (++steps_ < kCheckedSteps) return std::nullopt;
  const double progress = time - std::exchange(checked_time_, time);
  const double most = 2 * std::exchange(laboured_, 0) > std::exchange(steps_, 0) ? kMostLabouredSteps : kMostSteps;
  if (kCheckedSteps * experiment_.duration() <= most * progress) return std::nullopt;
  return "its last " + std::to_string(kCheckedSteps) + " steps covered only " + number_text(progress, 2) + " s";
}

}  // namespace sheave::runtime
