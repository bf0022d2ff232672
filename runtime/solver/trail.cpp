#include "runtime/solver/trail.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sheave::runtime {

Trail::Trail(std::size_t size)
    : size_(size), now_{.differences = std::vector<double>(kMostPoints * size)}, before_(now_) {}

void Trail::add(double time, std::span<const double> values, bool afresh) {
  std::swap(now_, before_);
  if (afresh) before_.points = 0;
  now_.points = 1;
  now_.times[0] = time;
  std::ranges::copy(values, now_.differences.begin());
  for (std::size_t k = 0; k < before_.points && k + 1 < kMostPoints; ++k) {
    const double per_span = 1 / (time - before_.times[k]);
    if (!std::isfinite(per_span)) break;
    now_.times[now_.points++] = before_.times[k];
    for (std::size_t i = k * size_; i < (k + 1) * size_; ++i)
      now_.differences[i + size_] = (now_.differences[i] - before_.differences[i]) * per_span;
  }
}

void Trail::drop() {
  if (before_.points > 0) std::swap(now_, before_);
  now_.points = std::min<std::size_t>(now_.points, 1);
  before_.points = 0;
}

bool Trail::guess(double time, std::span<double> values) const {
  constexpr double kFurthest = 6;  // In spacings of the newest two points, from the older of them.
  // A term may be small by chance, as at an inflection, so the next is also compared with this share of the one before.
  constexpr double kCarried = 0.25;
  const auto& times = now_.times;
  if (now_.points < 2 || !(std::abs(time - times[1]) <= kFurthest * std::abs(times[0] - times[1]))) return false;
  std::array<double, kMostPoints> products{1};
  for (std::size_t k = 1; k < now_.points; ++k) products[k] = products[k - 1] * (time - times[k - 1]);
  const double* differences = now_.differences.data();
  double* guesses = values.data();
#pragma omp simd
  for (std::size_t i = 0; i < size_; ++i) {
    double move = products[1] * differences[size_ + i], limit = std::abs(move);
#pragma GCC unroll 8
    for (std::size_t k = 2; k < kMostPoints; ++k) {
      const double term = products[k] * differences[k * size_ + i];
      const bool shrinks = std::abs(term) < limit;
      move += shrinks ? term : 0;
      limit = shrinks ? std::max(std::abs(term), kCarried * limit) : 0;
    }
    guesses[i] = differences[i] + move;
  }
  return true;
}

}  // namespace sheave::runtime
