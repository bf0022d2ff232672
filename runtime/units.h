// Unit expressions (specification 19).
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace sheave::runtime {

struct Unit {
  /// A value in this unit is scale*value + offset in the base units.
  double scale = 1, offset = 0;
  /// Of m, kg, s, A, K, mol and cd. Angles have none.
  std::array<int, 7> exponents{};
};

/// Nothing if the text is empty, is not a unit expression, or has an unknown symbol.
std::optional<Unit> parse_unit(std::string_view text);

struct Conversion {
  double scale = 1, offset = 0;
  double operator()(double value) const { return scale * value + offset; }
};

/// Nothing if the two differ and are not known units of one kind.
std::optional<Conversion> find_conversion(std::string_view from, std::string_view to);

}  // namespace sheave::runtime
