#include "benchmarks/by_hand.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace sheave::benchmarks {
namespace {

double bearing_torque(double speed) {
  constexpr double kBreakaway = 2, kCoulomb = 1, kThreshold = 0.001, kDecay = 1, kViscous = 0.1;
  const double size = std::max(std::abs(speed), kThreshold);
  return (kCoulomb + (kBreakaway - kCoulomb) * std::exp(-kDecay * size)) * speed / size + kViscous * speed;
}

double heating(double diffusivity, double here, double neighbours) {
  constexpr double kAmbient = 300.0 * 300 * 300 * 300;
  return diffusivity * (neighbours - 4 * here) - 1e-11 * ((here * here) * (here * here) - kAmbient);
}

template <class Above>
void heat_row(int n, Above above, const double* __restrict row, const double* __restrict below,
              double* __restrict rate) {
  const double diffusivity = 1e-3 * n * n;
  rate[0] = heating(diffusivity, row[0], above(0) + below[0] + row[0] + row[1]);
  for (int j = 1; j < n - 1; ++j) rate[j] = heating(diffusivity, row[j], above(j) + below[j] + row[j - 1] + row[j + 1]);
  rate[n - 1] = heating(diffusivity, row[n - 1], above(n - 1) + below[n - 1] + row[n - 2] + row[n - 1]);
}

}  // namespace

void shaft_line(int n, double time, const double* __restrict x, double* __restrict rate) {
  constexpr double kInertia = 0.1;
  const double stiffness = 1e3 * n, damping = 10.0 * n;
  const double* angle = x;
  const double* speed = x + n;
  double driving = 5.0 * n + 20 * std::sin(10 * time);
  for (int i = 0; i < n; ++i) {
    const double driven = i + 1 < n ? stiffness * (angle[i] - angle[i + 1]) + damping * (speed[i] - speed[i + 1]) : 0;
    rate[i] = speed[i];
    rate[n + i] = (driving - driven - bearing_torque(speed[i])) / kInertia;
    driving = driven;
  }
}

void brake_disk(int n, double time, const double* __restrict x, double* __restrict rate) {
  heat_row(n, [&](int j) { return 600 + 200 * std::sin(0.1 * time + (j + 1.0) / n); }, x, x + n, rate);
  for (std::ptrdiff_t i = 1; i < n; ++i) {
    const double* row = x + i * n;
    heat_row(n, [&](int j) { return row[j - n]; }, row, i + 1 < n ? row + n : row, rate + i * n);
  }
}

}  // namespace sheave::benchmarks
