// The one table of scalar built-in functions: type rule, value, domain, derivative and lowering.
#pragma once

#include <optional>
#include <string_view>

#include "compiler/ir/builder.h"

namespace sheave::ir {

struct BuiltinInfo {
  enum class Result : std::uint8_t { Real, Integer, LikeArguments };
  /// Of the first argument, or for NonZeroDivisor the second.
  enum class Domain : std::uint8_t { Any, NonNegative, Positive, UnitInterval, NonZeroDivisor, Equal };
  enum class Shape : std::uint8_t {
    Smooth,    ///< None of the others.
    Choice,    ///< It only compares, and picks a value or a sign.
    Steps,     ///< It is constant between its events.
    Sawtooth,  ///< It jumps at its events, and varies in between.
  };

  bool may_have_events() const { return shape == Shape::Steps || shape == Shape::Sawtooth; }

  std::string_view name;
  int arity;
  Result result;
  Domain domain;
  double (*value)(double, double);
  /// The partial derivative of `call` by its argument number `argument`.
  const Expr* (*partial)(Builder& builder, const Expr* call, int argument);
  /// The C library's function, or empty where code generation writes instructions.
  std::string_view c_function;
  Shape shape = Shape::Smooth;
};

const BuiltinInfo& info(Builtin function);
std::optional<Builtin> find_builtin(std::string_view name);

/// Whether the function is defined for these arguments.
bool in_domain(Builtin function, double a, double b);
/// The exact value of a function whose arguments and result are not Real; nothing outside its domain or on overflow.
std::optional<std::int64_t> integer_value(Builtin function, std::int64_t a, std::int64_t b);
/// A whole Real as an Integer, if it fits.
std::optional<std::int64_t> to_integer(double whole);
/// Whether a power is defined (specification 10.6.7).
bool power_is_defined(double base, double exponent);
/// Whether a relation holds.
template <class T>
bool holds(Op relation, const T& a, const T& b) {
  switch (relation) {
    case Op::Less:
      return a < b;
    case Op::LessEqual:
      return a <= b;
    case Op::Greater:
      return a > b;
    case Op::GreaterEqual:
      return a >= b;
    case Op::Equal:
      return a == b;
    default:
      return a != b;
  }
}
/// The value of a reduction over no elements (specification 10.3.4.1).
double empty_value(Reduction reduction, const Type& type);

}  // namespace sheave::ir
