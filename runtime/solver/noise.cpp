#include "runtime/solver/noise.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

namespace sheave::runtime {

double scatter(std::size_t index) {
  // The middle bits of a square, times the golden ratio.
  const std::uint64_t seed = (index + 1) * 0x9e3779b97f4a7c15U, bits = (seed ^ seed >> 29U) * seed >> 32U;
  return ((bits & 1U) != 0 ? 0.5 : -0.5) * (1 + 0x1p-32 * static_cast<double>(bits));
}

std::vector<double> probe_noise(System& system, double time, double resolution, std::span<const double> states) {
  // Each spacing is many roundings, and no whole number of them.
  constexpr double kShare = 1e-11, kResolutions = 4.663;
  std::vector<std::array<double, kNoisePoints>> values(states.size());
  std::vector<double> moved(states.size());
  for (int point = 0; point < kNoisePoints; ++point) {
    for (std::size_t i = 0; i < states.size(); ++i) moved[i] = states[i] + point * kShare * scatter(i) * states[i];
    const double* found = system.evaluate(time - point * kResolutions * resolution, moved);
    for (std::size_t i = 0; i < states.size(); ++i) values[i][point] = found != nullptr ? found[i] : NAN;
  }
  std::ranges::transform(values, moved.begin(), noise_level);
  return moved;
}

/// Stairs keep to the Jacobian's slope over many of them, and not within one. Corners do the opposite.
double probe_stairs(System& system, double time, std::span<const double> states, MatrixView jacobian, std::size_t row,
                    double jump) {
  constexpr double kStairs = 300, kMostShare = 0.1, kPartOfOne = 0.01, kMostMiss = 0.3;
  const Pattern& pattern = *jacobian.pattern;
  std::vector<double> moved(states.size());
  double rise = 0;  // That the Jacobian gives, for the last value.
  const auto value_after = [&](double stairs) {
    std::ranges::copy(states, moved.begin());
    rise = 0;
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      const std::uint32_t column = pattern.columns[k];
      if (column >= moved.size() || jacobian.values[k] == 0) continue;
      const double own = stairs * std::abs(scatter(k)) * jump;
      moved[column] += own / jacobian.values[k];
      rise += own;
    }
    const double* found = system.evaluate(time, moved);
    return found != nullptr ? found[row] : NAN;
  };
  const double here = value_after(0);
  const auto keeps_to_slope = [&](double value) { return std::abs(value - here - rise) <= kMostMiss * rise; };
  if (keeps_to_slope(value_after(kPartOfOne))) return 0;
  std::array<double, kNoisePoints> values{};
  for (int point = 0; point < kNoisePoints; ++point) {
    values[point] = value_after(kStairs * (point + 1));
    if (!keeps_to_slope(values[point])) return 0;
  }
  const double level = noise_level(values);
  return level <= kMostShare * kStairs * jump ? level : 0;
}

double noise_level(const std::array<double, kNoisePoints>& values) {
  std::array<double, kNoisePoints - 2> bends{};
  for (std::size_t i = 0; i < bends.size(); ++i) {
    bends[i] = (values[i] - values[i + 1]) - (values[i + 1] - values[i + 2]);
    if (!std::isfinite(bends[i])) return 0;
  }
  // What bends the same way throughout is a curve, as near a pole.
  const auto [least, greatest] = std::ranges::minmax(bends);
  if (least > 0 || greatest < 0) return 0;
  for (double& bend : bends) bend = std::abs(bend);
  // A single jump makes two of the second differences large, so the third largest is taken.
  std::ranges::sort(bends, std::greater<>());
  return bends[2];
}

}  // namespace sheave::runtime
