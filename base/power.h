// Modelica's `^`, the same to the last bit whether it is folded, evaluated or run.
#pragma once

#include <cmath>

namespace sheave {

/// Up to this exponent, squaring errs by no more than the base's own rounding does to the power.
inline constexpr int kLargestProductPower = 64;

/// As pow(), but far quicker for a small exponent that is a whole number of quarters.
/// compiler/codegen/llvm/powers.cpp writes out the same operations for a constant exponent.
inline double power(double base, double exponent) {
  const double size = std::abs(exponent);
  if (!(size <= kLargestProductPower)) return std::pow(base, exponent);
  const auto quarters = static_cast<unsigned>(4 * size);
  if (quarters != 4 * size) return std::pow(base, exponent);
  double result = 1, square = base;
  for (unsigned bits = quarters / 4; bits != 0; bits /= 2, square *= square) {
    if (bits % 2 != 0) result *= square;
  }
  if (quarters % 4 != 0) {
    const double root = std::sqrt(base);
    if (quarters % 4 >= 2) result *= root;
    if (quarters % 2 != 0) result *= std::sqrt(root);
  }
  if (!std::isnormal(result)) return std::pow(base, exponent);
  return exponent < 0 ? 1 / result : result;
}

}  // namespace sheave
