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

  std::string_view name;
  int arity;
  Result result;
  Domain domain;
  double (*value)(double, double);
  /// The partial derivative of `call` by its argument number `argument`.
  const Expr* (*partial)(Builder& builder, const Expr* call, int argument);
  /// The C library's function, or empty where code generation writes instructions.
  std::string_view c_function;
};

const BuiltinInfo& info(Builtin function);
std::optional<Builtin> find_builtin(std::string_view name);

}  // namespace sheave::ir
