#include "compiler/ir/builtins.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sheave::ir {
namespace {

using Result = BuiltinInfo::Result;
using Domain = BuiltinInfo::Domain;
using Shape = BuiltinInfo::Shape;

const Expr* x_of(const Expr* call) { return call->operand(0); }
const Expr* y_of(const Expr* call) { return call->operand(1); }
const Expr* square(Builder& b, const Expr* a) { return b.multiply(a, a); }
const Expr* inverse(Builder& b, const Expr* a) { return b.divide(b.real(1), a); }

const Expr* flat(Builder& b, const Expr*, int) { return b.real(0); }

const Expr* abs_partial(Builder& b, const Expr* call, int) {
  return b.if_else(b.relation(Op::GreaterEqual, x_of(call), b.integer(0)), b.real(1), b.real(-1));
}

const Expr* extremum_partial(Builder& b, const Expr* call, int argument) {
  const Expr* first = b.relation(call->builtin == Builtin::Min ? Op::Less : Op::Greater, x_of(call), y_of(call));
  return b.if_else(first, b.real(1 - argument), b.real(argument));
}

const Expr* asin_partial(Builder& b, const Expr* call, int) {
  return inverse(b, b.builtin(Builtin::Sqrt, b.subtract(b.real(1), square(b, x_of(call)))));
}

const Expr* atan2_partial(Builder& b, const Expr* call, int argument) {
  return b.divide(argument == 0 ? y_of(call) : b.negate(x_of(call)),
                  b.add(square(b, x_of(call)), square(b, y_of(call))));
}

const Expr* remainder_partial(Builder& b, const Expr* call, int argument) {
  if (argument == 0) return b.real(1);
  // The quotient, from the call itself, so that it changes at the call's own events.
  return b.divide(b.subtract(call, x_of(call)), y_of(call));
}

// In the order of Builtin.
// clang-format off
constexpr BuiltinInfo kBuiltins[] = {
    {"abs", 1, Result::LikeArguments, Domain::Any, [](double x, double) { return std::fabs(x); },
     abs_partial, "", Shape::Choice},
    {"sign", 1, Result::Integer, Domain::Any, [](double x, double) { return x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0; },
     flat, "", Shape::Choice},
    {"min", 2, Result::LikeArguments, Domain::Any, [](double x, double y) { return x < y ? x : y; },
     extremum_partial, "", Shape::Choice},
    {"max", 2, Result::LikeArguments, Domain::Any, [](double x, double y) { return x > y ? x : y; },
     extremum_partial, "", Shape::Choice},
    {"sqrt", 1, Result::Real, Domain::NonNegative, [](double x, double) { return std::sqrt(x); },
     [](Builder& b, const Expr* call, int) { return b.divide(b.real(0.5), call); }, "sqrt"},
    {"exp", 1, Result::Real, Domain::Any, [](double x, double) { return std::exp(x); },
     [](Builder&, const Expr* call, int) { return call; }, "exp"},
    {"log", 1, Result::Real, Domain::Positive, [](double x, double) { return std::log(x); },
     [](Builder& b, const Expr* call, int) { return inverse(b, x_of(call)); }, "log"},
    {"log10", 1, Result::Real, Domain::Positive, [](double x, double) { return std::log10(x); },
     [](Builder& b, const Expr* call, int) { return b.divide(b.real(1 / std::log(10.0)), x_of(call)); }, "log10"},
    {"sin", 1, Result::Real, Domain::Any, [](double x, double) { return std::sin(x); },
     [](Builder& b, const Expr* call, int) { return b.builtin(Builtin::Cos, x_of(call)); }, "sin"},
    {"cos", 1, Result::Real, Domain::Any, [](double x, double) { return std::cos(x); },
     [](Builder& b, const Expr* call, int) { return b.negate(b.builtin(Builtin::Sin, x_of(call))); }, "cos"},
    {"tan", 1, Result::Real, Domain::Any, [](double x, double) { return std::tan(x); },
     [](Builder& b, const Expr* call, int) { return b.add(b.real(1), square(b, call)); }, "tan"},
    {"asin", 1, Result::Real, Domain::UnitInterval, [](double x, double) { return std::asin(x); },
     asin_partial, "asin"},
    {"acos", 1, Result::Real, Domain::UnitInterval, [](double x, double) { return std::acos(x); },
     [](Builder& b, const Expr* call, int) { return b.negate(asin_partial(b, call, 0)); }, "acos"},
    {"atan", 1, Result::Real, Domain::Any, [](double x, double) { return std::atan(x); },
     [](Builder& b, const Expr* call, int) { return inverse(b, b.add(b.real(1), square(b, x_of(call)))); }, "atan"},
    {"atan2", 2, Result::Real, Domain::Any, [](double y, double x) { return std::atan2(y, x); },
     atan2_partial, "atan2"},
    {"sinh", 1, Result::Real, Domain::Any, [](double x, double) { return std::sinh(x); },
     [](Builder& b, const Expr* call, int) { return b.builtin(Builtin::Cosh, x_of(call)); }, "sinh"},
    {"cosh", 1, Result::Real, Domain::Any, [](double x, double) { return std::cosh(x); },
     [](Builder& b, const Expr* call, int) { return b.builtin(Builtin::Sinh, x_of(call)); }, "cosh"},
    {"tanh", 1, Result::Real, Domain::Any, [](double x, double) { return std::tanh(x); },
     [](Builder& b, const Expr* call, int) { return b.subtract(b.real(1), square(b, call)); }, "tanh"},
    {"floor", 1, Result::Real, Domain::Any, [](double x, double) { return std::floor(x); }, flat, "floor", Shape::Steps},
    {"ceil", 1, Result::Real, Domain::Any, [](double x, double) { return std::ceil(x); }, flat, "ceil", Shape::Steps},
    {"integer", 1, Result::Integer, Domain::Any, [](double x, double) { return std::floor(x); },
     flat, "", Shape::Steps},
    {"div", 2, Result::LikeArguments, Domain::NonZeroDivisor, [](double x, double y) { return std::trunc(x / y); },
     flat, "", Shape::Steps},
    {"mod", 2, Result::LikeArguments, Domain::NonZeroDivisor,
     [](double x, double y) { return x - std::floor(x / y) * y; }, remainder_partial, "", Shape::Sawtooth},
    {"rem", 2, Result::LikeArguments, Domain::NonZeroDivisor,
     [](double x, double y) { return x - std::trunc(x / y) * y; }, remainder_partial, "", Shape::Sawtooth},
    {"same size", 2, Result::LikeArguments, Domain::Equal, [](double x, double) { return x; }, flat, ""},
};
// clang-format on
static_assert(std::size(kBuiltins) == static_cast<std::size_t>(Builtin::SameSize) + 1);

}  // namespace

const BuiltinInfo& info(Builtin function) { return kBuiltins[static_cast<std::size_t>(function)]; }

std::optional<Builtin> find_builtin(std::string_view name) {
  for (const BuiltinInfo& row : kBuiltins) {
    if (row.name == name) return static_cast<Builtin>(&row - kBuiltins);
  }
  return std::nullopt;
}

bool in_domain(Builtin function, double a, double b) {
  switch (info(function).domain) {
    case Domain::NonNegative:
      return a >= 0;
    case Domain::Positive:
      return a > 0;
    case Domain::UnitInterval:
      return std::fabs(a) <= 1;
    case Domain::NonZeroDivisor:
      return b != 0;
    case Domain::Equal:
      return a == b;
    default:
      return true;
  }
}

std::optional<std::int64_t> integer_value(Builtin function, std::int64_t a, std::int64_t b) {
  if (!in_domain(function, static_cast<double>(a), static_cast<double>(b))) return std::nullopt;
  const bool negates = function == Builtin::Abs || (info(function).domain == Domain::NonZeroDivisor && b == -1);
  if (negates && a == std::numeric_limits<std::int64_t>::min()) return std::nullopt;
  switch (function) {
    case Builtin::Abs:
      return a < 0 ? -a : a;
    case Builtin::Sign:
      return (a > 0) - (a < 0);
    case Builtin::Min:
      return std::min(a, b);
    case Builtin::Max:
      return std::max(a, b);
    case Builtin::Div:
      return a / b;
    case Builtin::Rem:
      return a % b;
    case Builtin::Mod:
      return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b;
    default:
      return a;
  }
}

std::optional<std::int64_t> to_integer(double whole) {
  if (std::fabs(whole) < 0x1p63) return static_cast<std::int64_t>(whole);
  return std::nullopt;
}

bool power_is_defined(double base, double exponent) {
  return base > 0 || (base == 0 ? exponent >= 0 : exponent == std::floor(exponent));
}

double empty_value(Reduction reduction, const Type& type) {
  if (reduction == Reduction::Sum) return 0;
  if (reduction == Reduction::Product) return 1;
  const bool greatest = reduction == Reduction::Min;
  switch (type.kind) {
    case TypeKind::Real:
      return (greatest ? 1 : -1) * std::numeric_limits<double>::max();
    case TypeKind::Integer:
      return (greatest ? 1 : -1) * std::numeric_limits<std::int32_t>::max();
    case TypeKind::Enumeration:
      return greatest ? static_cast<double>(type.literals.size()) : 1;
    default:
      return greatest;
  }
}

}  // namespace sheave::ir
