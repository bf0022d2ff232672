#include "runtime/units.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

namespace sheave::runtime {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
constexpr std::array<std::string_view, 7> kBaseUnits = {"m", "kg", "s", "A", "K", "mol", "cd"};

struct Symbol {
  std::string_view name, definition;
  double scale = 1, offset = 0;
};

constexpr Symbol kSymbols[] = {
    {"g", "kg", 1e-3},
    {"rad", "1"},
    {"sr", "1"},
    {"Hz", "1/s"},
    {"N", "kg.m/s2"},
    {"Pa", "N/m2"},
    {"J", "N.m"},
    {"W", "J/s"},
    {"C", "A.s"},
    {"V", "W/A"},
    {"F", "C/V"},
    {"Ohm", "V/A"},
    {"S", "A/V"},
    {"Wb", "V.s"},
    {"T", "Wb/m2"},
    {"H", "Wb/A"},
    {"lm", "cd"},
    {"lx", "cd/m2"},
    {"Bq", "1/s"},
    {"Gy", "J/kg"},
    {"Sv", "J/kg"},
    {"kat", "mol/s"},
    {"min", "s", 60},
    {"h", "s", 3600},
    {"d", "s", 86400},
    {"l", "m3", 1e-3},
    {"L", "m3", 1e-3},
    {"eV", "J", 1.602176634e-19},
    {"deg", "1", kTurn / 360},
    {"rev", "1", kTurn},
    {"rpm", "rev/min"},
    {"bar", "Pa", 1e5},
    {"var", "W"},
    {"VA", "W"},
    {"Wh", "W.h"},
    {"Ah", "A.h"},
    {"degC", "K", 1, 273.15},
    {"degF", "K", 5.0 / 9, 459.67 * 5 / 9},
    {"degRk", "K", 5.0 / 9},
};

struct Prefix {
  std::string_view name;
  double scale;
};

constexpr Prefix kPrefixes[] = {
    {"Q", 1e30}, {"R", 1e27},  {"Y", 1e24},  {"Z", 1e21},  {"E", 1e18},  {"P", 1e15},  {"T", 1e12},  {"G", 1e9},
    {"M", 1e6},  {"k", 1e3},   {"h", 1e2},   {"da", 1e1},  {"d", 1e-1},  {"c", 1e-2},  {"m", 1e-3},  {"u", 1e-6},
    {"n", 1e-9}, {"p", 1e-12}, {"f", 1e-15}, {"a", 1e-18}, {"z", 1e-21}, {"y", 1e-24}, {"r", 1e-27}, {"q", 1e-30},
};

std::optional<Unit> find_symbol(std::string_view name) {
  for (std::size_t i = 0; i < kBaseUnits.size(); ++i) {
    if (kBaseUnits[i] != name) continue;
    Unit unit;
    unit.exponents[i] = 1;
    return unit;
  }
  for (const Symbol& symbol : kSymbols) {
    if (symbol.name != name) continue;
    const Unit base = parse_unit(symbol.definition).value_or(Unit{});
    return Unit{base.scale * symbol.scale, symbol.offset, base.exponents};
  }
  return std::nullopt;
}

/// A whole symbol comes before a prefix and a symbol (19.1).
std::optional<Unit> find_operand(std::string_view name) {
  if (std::optional<Unit> unit = find_symbol(name)) return unit;
  for (const Prefix& prefix : kPrefixes) {
    if (!name.starts_with(prefix.name)) continue;
    if (std::optional<Unit> unit = find_symbol(name.substr(prefix.name.size()))) {
      unit->scale *= prefix.scale;
      return unit;
    }
  }
  return std::nullopt;
}

/// In a product, a temperature is a difference, and has no offset.
Unit times(Unit unit, const Unit& factor, int power) {
  unit.scale *= std::pow(factor.scale, power);
  unit.offset = 0;
  for (std::size_t i = 0; i < unit.exponents.size(); ++i) unit.exponents[i] += power * factor.exponents[i];
  return unit;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  std::optional<Unit> whole() {
    const Unit unit = expression();
    return valid_ && text_.empty() ? std::optional(unit) : std::nullopt;
  }

 private:
  bool accept(char c) {
    if (!text_.starts_with(c)) return false;
    text_.remove_prefix(1);
    return true;
  }

  Unit expression() {
    const Unit unit = numerator();
    if (!accept('/')) return unit;
    return times(unit, accept('(') ? group() : factor(), -1);
  }

  Unit numerator() {
    if (accept('1')) return {};
    if (accept('(')) return group();
    Unit unit = factor();
    while (accept('.')) unit = times(unit, factor(), 1);
    return unit;
  }

  Unit group() {
    const Unit unit = expression();
    if (!accept(')')) valid_ = false;
    return unit;
  }

  Unit factor() {
    const std::size_t length = std::min(text_.find_first_of("./()+-0123456789"), text_.size());
    const std::optional<Unit> operand = find_operand(text_.substr(0, length));
    text_.remove_prefix(length);
    if (!operand) {
      valid_ = false;
      return {};
    }
    const bool has_plus = accept('+');
    signed char power = 1;
    const auto [end, error] = std::from_chars(text_.data(), text_.data() + text_.size(), power);
    if (error != std::errc()) {
      if (has_plus) valid_ = false;
      return *operand;
    }
    text_.remove_prefix(static_cast<std::size_t>(end - text_.data()));
    return times({}, *operand, power);
  }

  std::string_view text_;
  bool valid_ = true;
};

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return text.size() > kLongest ? std::nullopt : Parser(text).whole();
}

std::optional<Conversion> find_conversion(std::string_view from, std::string_view to) {
  if (from == to) return Conversion{};
  std::optional<Unit> source = parse_unit(from), target = parse_unit(to);
  if (!source || !target || source->exponents != target->exponents) return std::nullopt;
  // Beside an angular speed, 1/min and Hz count turns.
  const auto has_angle = [](std::string_view text) {
    return std::ranges::any_of(std::array{"rad/", "deg/", "rev/", "rpm"},
                               [&](std::string_view angle) { return text.starts_with(angle); });
  };
  if (has_angle(from) != has_angle(to) && source->exponents == parse_unit("Hz").value_or(Unit{}).exponents) {
    (has_angle(from) ? target : source)->scale *= kTurn;
  }
  return Conversion{source->scale / target->scale, (source->offset - target->offset) / target->scale};
}

}  // namespace sheave::runtime
