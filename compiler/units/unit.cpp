#include "compiler/units/unit.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numbers>

namespace sheave::units {
namespace {

constexpr int kLargestExponent = 1000;
constexpr std::size_t kLongestText = 200;

constexpr std::string_view kBaseUnits[] = {"kg", "m", "s", "A", "K", "mol", "cd"};

/// A symbol stands for `scale` times the unit `meaning`.
struct Definition {
  std::string_view symbol;
  std::string_view meaning;
  double scale = 1;
};

// clang-format off
constexpr Definition kSymbols[] = {
    {"g", "kg", 1e-3}, {"rad", "1"}, {"sr", "1"}, {"Hz", "1/s"}, {"N", "kg.m/s2"}, {"Pa", "N/m2"}, {"J", "N.m"},
    {"W", "J/s"}, {"C", "A.s"}, {"V", "W/A"}, {"F", "C/V"}, {"Ohm", "V/A"}, {"S", "A/V"}, {"Wb", "V.s"},
    {"T", "Wb/m2"}, {"H", "Wb/A"}, {"degC", "K"}, {"lm", "cd"}, {"lx", "lm/m2"}, {"Bq", "1/s"}, {"Gy", "J/kg"},
    {"Sv", "J/kg"}, {"kat", "mol/s"},
    // Outside the SI
    {"min", "s", 60}, {"h", "s", 3600}, {"d", "s", 86400}, {"deg", "1", std::numbers::pi / 180},
    {"rev", "1", 2 * std::numbers::pi}, {"rpm", "rev/min"}, {"l", "m3", 1e-3}, {"L", "l"}, {"t", "kg", 1e3},
    {"bar", "Pa", 1e5}, {"eV", "J", 1.602176634e-19}, {"var", "W"}, {"degF", "K", 5.0 / 9}, {"degRk", "K", 5.0 / 9},
};
constexpr std::pair<std::string_view, double> kPrefixes[] = {
    {"Y", 1e24}, {"Z", 1e21}, {"E", 1e18}, {"P", 1e15}, {"T", 1e12}, {"G", 1e9}, {"M", 1e6}, {"k", 1e3}, {"h", 1e2},
    {"da", 1e1}, {"d", 1e-1}, {"c", 1e-2}, {"m", 1e-3}, {"u", 1e-6}, {"n", 1e-9}, {"p", 1e-12}, {"f", 1e-15},
    {"a", 1e-18}, {"z", 1e-21}, {"y", 1e-24},
};
// clang-format on

bool multiply_exactly(int& value, double factor) {
  const double product = value * factor;
  if (product != std::round(product) || std::fabs(product) > kLargestExponent) return false;
  value = static_cast<int>(product);
  return true;
}

}  // namespace

/// The grammar of specification 19.1.
class Unit::Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::optional<Unit> whole() {
    const auto unit = expression();
    return rest_.empty() ? unit : std::nullopt;
  }

 private:
  bool accept(char mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<Unit> expression() {
    const auto above = accept('1') ? Unit() : accept('(') ? enclosed() : factors();
    if (!above || !accept('/')) return above;
    const auto below = accept('(') ? enclosed() : factor();
    const auto inverse = below ? below->to_the(-1) : std::nullopt;
    return inverse ? std::optional(above->times(*inverse)) : std::nullopt;
  }

  std::optional<Unit> enclosed() {
    const auto unit = expression();
    return accept(')') ? unit : std::nullopt;
  }

  std::optional<Unit> factors() {
    const auto first = factor();
    if (!first || !accept('.')) return first;
    const auto others = factors();
    return others ? std::optional(first->times(*others)) : std::nullopt;
  }

  std::optional<Unit> factor() {
    std::size_t length = 0;
    while (length < rest_.size() && std::isalpha(static_cast<unsigned char>(rest_[length]))) ++length;
    auto unit = operand(rest_.substr(0, length));
    if (!unit) return unit;
    unit->factors_ = {{std::string(rest_.substr(0, length)), 1}};
    rest_.remove_prefix(length);

    const bool negative = accept('-');
    const bool has_sign = negative || accept('+');
    unsigned exponent = 1;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), exponent);
    if (error != std::errc() && has_sign) return std::nullopt;
    if (error == std::errc()) rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return unit->to_the((negative ? -1.0 : 1.0) * exponent);
  }

  /// A whole symbol comes before a prefix: `min` is no milli-inch.
  static std::optional<Unit> operand(std::string_view name) {
    if (auto unit = symbol(name)) return unit;
    for (const auto& [prefix, scale] : kPrefixes) {
      auto unit = name.starts_with(prefix) ? symbol(name.substr(prefix.size())) : std::nullopt;
      if (!unit) continue;
      unit->scale_ *= scale;
      return unit;
    }
    return std::nullopt;
  }

  static std::optional<Unit> symbol(std::string_view name) {
    for (std::size_t i = 0; i < std::size(kBaseUnits); ++i) {
      if (kBaseUnits[i] != name) continue;
      Unit unit;
      unit.dimension_[i] = 1;
      return unit;
    }
    for (const Definition& definition : kSymbols) {
      auto unit = definition.symbol == name ? parse(definition.meaning) : std::nullopt;
      if (!unit) continue;
      unit->scale_ *= definition.scale;
      return unit;
    }
    return std::nullopt;
  }

  std::string_view rest_;
};

std::optional<Unit> Unit::parse(std::string_view text) {
  return text.size() <= kLongestText ? Parser(text).whole() : std::nullopt;
}

Unit Unit::times(const Unit& other) const {
  Unit product = *this;
  for (const auto& [symbol, exponent] : other.factors_) {
    if ((product.factors_[symbol] += exponent) == 0) product.factors_.erase(symbol);
  }
  for (std::size_t i = 0; i < dimension_.size(); ++i) product.dimension_[i] += other.dimension_[i];
  product.scale_ *= other.scale_;
  return product;
}

std::optional<Unit> Unit::to_the(double exponent) const {
  if (exponent == 0) return Unit();
  Unit power = *this;
  power.scale_ = std::pow(scale_, exponent);
  const auto raise = [&](int& value) { return multiply_exactly(value, exponent); };
  if (!std::all_of(power.dimension_.begin(), power.dimension_.end(), raise)) return std::nullopt;
  if (std::all_of(power.factors_.begin(), power.factors_.end(), [&](auto& factor) { return raise(factor.second); })) {
    return power;
  }
  // The root of N/(kg.m) can be written only in base units.
  if (scale_ != 1) return std::nullopt;
  power.factors_.clear();
  for (std::size_t i = 0; i < dimension_.size(); ++i) {
    if (power.dimension_[i] != 0) power.factors_.emplace(kBaseUnits[i], power.dimension_[i]);
  }
  return power;
}

bool Unit::same_size(const Unit& other) const {
  constexpr double kRounding = 1e-9;
  return same_dimension(other) && std::fabs(scale_ - other.scale_) <= kRounding * scale_;
}

std::string Unit::text() const {
  std::string above;
  std::string below;
  for (const auto& [symbol, exponent] : factors_) {
    std::string& side = exponent > 0 ? above : below;
    side += (side.empty() ? "" : ".") + symbol + (std::abs(exponent) == 1 ? "" : std::to_string(std::abs(exponent)));
  }
  if (above.empty()) above = "1";
  if (below.empty()) return above;
  return below.find('.') == std::string::npos ? above + "/" + below : above + "/(" + below + ")";
}

}  // namespace sheave::units
