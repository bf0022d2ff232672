// Units of measure (specification 19) and their arithmetic.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

namespace sheave::units {

/// A product of powers of symbols, such as `N.m.s/rad`. It keeps the symbols as they were written, for messages.
class Unit {
 public:
  /// The unit of a pure number.
  Unit() = default;
  /// Nothing for text that is no unit, or that has a symbol which is not known.
  static std::optional<Unit> parse(const std::string& text);

  Unit times(const Unit& other) const;
  /// Nothing if a dimension's exponent would not be a small whole number.
  std::optional<Unit> to_the(double exponent) const;

  /// Angles have no dimension.
  bool same_dimension(const Unit& other) const { return dimension_ == other.dimension_; }
  /// Whether a number means the same in both. The offsets of temperature scales are left out.
  bool same_size(const Unit& other) const;

  std::string text() const;

 private:
  std::map<std::string, int> factors_;
  std::array<int, 7> dimension_{};  ///< The exponents of the SI's base units.
  double scale_ = 1;                ///< Its size in those.
};

/// Modelica's spelling of a unit that is written as on paper, such as `m/s^2` or `Nm`. Empty for any other text.
std::string respelt(const std::string& text);

}  // namespace sheave::units
