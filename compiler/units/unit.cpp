#include "compiler/units/unit.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "runtime/units.h"

namespace sheave::units {
namespace {

constexpr int kLargestExponent = 1000;
/// In the order of runtime::Unit::exponents.
constexpr const char* kBaseUnits[] = {"m", "kg", "s", "A", "K", "mol", "cd"};

bool multiply_exactly(int& value, double factor) {
  const double product = value * factor;
  if (product != std::round(product) || std::fabs(product) > kLargestExponent) return false;
  value = static_cast<int>(product);
  return true;
}

/// Each symbol of a well-formed unit, with its exponent. A denominator runs to the end of its parentheses.
std::map<std::string, int> factors_of(const std::string& text) {
  std::map<std::string, int> factors;
  std::vector<int> signs{1};
  for (const char* at = text.c_str(); *at != 0;) {
    const char* first = at;
    while (std::isalpha(static_cast<unsigned char>(*at))) ++at;
    if (at > first) {
      char* end = nullptr;
      const auto exponent = static_cast<int>(std::strtol(at, &end, 10));
      factors[std::string(first, at)] += signs.back() * (end == at ? 1 : exponent);
      at = end;
      continue;
    }
    if (*at == '/') signs.back() = -signs.back();
    if (*at == '(') signs.push_back(int{signs.back()});
    if (*at == ')') signs.pop_back();
    ++at;
  }
  std::erase_if(factors, [](const auto& factor) { return factor.second == 0; });
  return factors;
}

}  // namespace

std::optional<Unit> Unit::parse(const std::string& text) {
  const auto meaning = runtime::parse_unit(text);
  if (!meaning) return std::nullopt;
  Unit unit;
  unit.factors_ = factors_of(text);
  unit.dimension_ = meaning->exponents;
  unit.scale_ = meaning->scale;
  return unit;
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

std::string respelt(const std::string& text) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"**", ""},       {"^", ""},       {"*", "."},          {" ", "."},        {"\u00B7", "."},
      {"\u00B2", "2"},  {"\u00B3", "3"}, {"\u00B0C", "degC"}, {"\u00B0", "deg"}, {"sec", "s"},
      {"Nms", "N.m.s"}, {"Nm", "N.m"},   {"Ns", "N.s"},       {"kgm", "kg.m"},   {"ohm", "Ohm"}};
  std::string meant = text;
  for (const auto& [written, right] : kSpellings) {
    for (std::size_t at = 0; (at = meant.find(written, at)) != std::string::npos; at += right.size())
      meant.replace(at, written.size(), right);
  }
  return !runtime::parse_unit(text) && runtime::parse_unit(meant) ? meant : "";
}

}  // namespace sheave::units
