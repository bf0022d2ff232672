#include "compiler/codegen/emit/arithmetic.h"

#include <cmath>

#include "compiler/ir/builtins.h"

namespace sheave::codegen {
namespace {

using ir::Builtin;
using ir::TypeKind;

constexpr double kIntegerLimit = 0x1p63;

/// An operation on Integers that faults if its result, which is `estimate` in Reals, does not fit.
Register exactly(Frame& frame, const std::string& operation, Register a, Register b,
                 FunctionRef<Register(Register, Register)> estimate) {
  const auto [result, overflow] = frame.overflowing(operation, a, b);
  frame.fail_if(overflow, [&] {
    frame.fault(SheaveIntegerRange, estimate(frame.convert(a, frame.types.real), frame.convert(b, frame.types.real)));
  });
  return result;
}

Register magnitude(Frame& frame, Register x) {
  return frame.is_real(x) ? frame.intrinsic("fabs", x) : frame.select(frame.is_negative(x), negation(frame, x), x);
}

Register sign(Frame& frame, Register x) {
  Register positive = frame.compare(Comparison::Greater, x, Frame::zero(LLVMTypeOf(x)));
  return frame.subtract(frame.convert(positive, frame.types.integer),
                        frame.convert(frame.is_negative(x), frame.types.integer));
}

/// The one of two values that `order` puts first, or the one that is NaN.
Register extreme(Frame& frame, ir::Op order, const Value& a, const Value& b) {
  Register first = relation(frame, order, a, b);
  if (frame.is_real(a.data)) first = frame.either(first, frame.compare(Comparison::NotEqual, a.data, a.data));
  return frame.select(first, a.data, b.data);
}

Register to_integer(Frame& frame, Register x) {
  if (!frame.is_real(x)) return x;
  Register fits = frame.compare(Comparison::Less, magnitude(frame, x), frame.real(kIntegerLimit));
  if (frame.checked) {
    frame.fault_if(frame.invert(fits), SheaveIntegerRange, x);
  } else {
    x = frame.select(fits, x, frame.real(0));
  }
  return frame.convert(frame.round("floor", x), frame.types.integer);
}

Register integer_division(Frame& frame, Builtin function, Register a, Register b) {
  frame.fault_if(frame.is_zero(b), SheaveDivisionByZero, a);
  // The processor traps on the least Integer divided by -1.
  Register reverses = frame.compare(Comparison::Equal, b, frame.integer(-1));
  Register whole =
      frame.select(reverses, frame.negate(a), frame.divide(a, frame.select(reverses, frame.integer(1), b)));
  if (function == Builtin::Div) {
    frame.when(reverses, [&] { negation(frame, a); });
    return whole;
  }
  Register rest = frame.subtract(a, frame.multiply(whole, b));
  if (function == Builtin::Rem) return rest;
  Register signs_differ = frame.compare(Comparison::NotEqual, frame.is_negative(rest), frame.is_negative(b));
  return frame.select(frame.both(frame.invert(frame.is_zero(rest)), signs_differ), frame.add(rest, b), rest);
}

/// div, mod and rem, by specification 3.7.2.
Register division(Frame& frame, Builtin function, Register a, Register b) {
  if (!frame.is_real(a)) return integer_division(frame, function, a, b);
  if (frame.checked) frame.fault_if(frame.is_zero(b), SheaveDivisionByZero, a);
  Register whole = frame.round(function == Builtin::Mod ? "floor" : "trunc", frame.divide(a, b));
  return function == Builtin::Div ? whole : frame.subtract(a, frame.multiply(whole, b));
}

void check_domain(Frame& frame, ir::BuiltinInfo::Domain domain, Register x) {
  using Domain = ir::BuiltinInfo::Domain;
  if (domain == Domain::NonNegative) {
    frame.fault_if(frame.is_negative(x), SheaveSquareRoot, x);
  } else if (domain == Domain::Positive) {
    frame.fault_if(frame.compare(Comparison::LessEqual, x, frame.real(0)), SheaveLogarithm, x);
  } else if (domain == Domain::UnitInterval) {
    frame.fault_if(frame.compare(Comparison::Greater, magnitude(frame, x), frame.real(1)), SheaveArcSine, x);
  }
}

Register elementary(Frame& frame, Builtin function, const Value& a, const Value& b) {
  const ir::BuiltinInfo& info = ir::info(function);
  Registers arguments{frame.convert(a.data, frame.types.real)};
  if (b.type) arguments.push_back(frame.convert(b.data, frame.types.real));
  if (frame.checked) check_domain(frame, info.domain, arguments[0]);
  if (function == Builtin::Sqrt) return frame.intrinsic("sqrt", arguments[0]);
  if (function == Builtin::Floor || function == Builtin::Ceil) return frame.round(std::string(info.name), arguments[0]);
  return frame.call_pure(std::string(info.c_function), arguments);
}

Register literal_name(Frame& frame, const Value& value) {
  Registers names;
  for (const Symbol literal : value.type->literals) names.push_back(frame.module.string(literal.str()));
  Register table = frame.module.constant("", frame.module.structure(names), Module::Linkage::Private);
  Register index = frame.subtract(conversion(frame, value.data, *value.type), frame.integer(1));
  return frame.load(frame.types.pointer, frame.cell(table, index));
}

Register unpadded_text(Frame& frame, const Value& value, Register digits) {
  switch (value.type->kind) {
    case TypeKind::Real:
      return frame.text("sheave_real_text", {value.data, digits});
    case TypeKind::Integer:
      return frame.text("sheave_integer_text", {value.data});
    case TypeKind::Boolean:
      return frame.select(value.data, frame.module.string("true"), frame.module.string("false"));
    case TypeKind::Enumeration:
      return literal_name(frame, value);
    default:
      return value.data;
  }
}

constexpr std::pair<ir::Op, Comparison> kComparisons[] = {
    {ir::Op::Less, Comparison::Less},       {ir::Op::LessEqual, Comparison::LessEqual},
    {ir::Op::Greater, Comparison::Greater}, {ir::Op::GreaterEqual, Comparison::GreaterEqual},
    {ir::Op::Equal, Comparison::Equal},     {ir::Op::NotEqual, Comparison::NotEqual}};

}  // namespace

Register relation(Frame& frame, ir::Op op, const Value& a, const Value& b) {
  const Comparison comparison = std::ranges::find(kComparisons, op, &std::pair<ir::Op, Comparison>::first)->second;
  if (a.type->kind != TypeKind::String) return frame.compare(comparison, a.data, b.data);
  return frame.compare(comparison, frame.call("strcmp", frame.types.word, {a.data, b.data}), frame.word(0));
}

Register checked_sum(Frame& frame, Register a, Register b, bool subtract) {
  const auto combine = [&](Register x, Register y) { return subtract ? frame.subtract(x, y) : frame.add(x, y); };
  return frame.is_real(a) ? combine(a, b) : exactly(frame, subtract ? "ssub" : "sadd", a, b, combine);
}

Register negation(Frame& frame, Register a) {
  return frame.is_real(a) ? frame.negate(a) : checked_sum(frame, frame.integer(0), a, true);
}

Register product(Frame& frame, Register a, Register b) {
  if (frame.is_real(a)) return frame.multiply(a, b);
  return exactly(frame, "smul", a, b, [&](Register x, Register y) { return frame.multiply(x, y); });
}

Register quotient(Frame& frame, Register a, Register b) {
  // In an equation the runtime finds a division by zero afterwards, from the value that is not finite.
  if (frame.checked && !frame.step) frame.fault_if(frame.is_zero(b), SheaveDivisionByZero, a);
  return frame.divide(a, b);
}

Register power(Frame& frame, Register base, Register exponent) {
  Register real_exponent = frame.convert(exponent, frame.types.real);
  if (frame.checked) {
    Register undefined = frame.both(frame.is_zero(base), frame.is_negative(real_exponent));
    if (frame.is_real(exponent)) {
      const std::optional<double> known = Frame::known_real(exponent);
      Register whole = known ? frame.real(std::floor(*known)) : frame.round("floor", exponent);
      Register fractional = frame.compare(Comparison::Less, whole, exponent);
      undefined = frame.either(undefined, frame.both(frame.is_negative(base), fractional));
    }
    frame.fault_if(undefined, SheavePower, base, exponent);
  }
  return frame.call_pure("sheave_power", {base, real_exponent});
}

Register power(Frame& frame, Register base, int exponent) {
  if (exponent < 0) {
    if (frame.checked) frame.fault_if(frame.is_zero(base), SheavePower, base, frame.real(exponent));
    return frame.divide(frame.real(1), power(frame, base, -exponent));
  }
  if (exponent <= 1) return exponent == 0 ? frame.real(1) : base;
  Register half = power(frame, base, exponent / 2);
  Register square = frame.multiply(half, half);
  return exponent % 2 == 0 ? square : frame.multiply(square, base);
}

Register conversion(Frame& frame, Register value, const ir::Type& type) {
  value = frame.convert(value, register_type(frame.types, type));
  if (type.kind == TypeKind::Enumeration) {
    Register literals = frame.integer(static_cast<std::int64_t>(type.literals.size()));
    frame.fault_if(frame.is_outside(frame.subtract(value, frame.integer(1)), literals), SheaveEnumeration, value,
                   literals);
  }
  return value;
}

Register builtin(Frame& frame, Builtin function, const Value& a, const Value& b) {
  switch (function) {
    case Builtin::Abs:
      return magnitude(frame, a.data);
    case Builtin::Sign:
      return sign(frame, a.data);
    case Builtin::Min:
      return extreme(frame, ir::Op::Less, a, b);
    case Builtin::Max:
      return extreme(frame, ir::Op::Greater, a, b);
    case Builtin::Integer:
      return to_integer(frame, a.data);
    case Builtin::Div:
    case Builtin::Mod:
    case Builtin::Rem:
      return division(frame, function, a.data, b.data);
    case Builtin::SameSize:
      frame.check_size(a.data, b.data);
      return a.data;
    default:
      return elementary(frame, function, a, b);
  }
}

Register text(Frame& frame, const std::vector<Value>& operands) {
  const Value& value = operands[0];
  if (operands.size() == 2) {
    return frame.text("sheave_format", {frame.site(), frame.convert(value.data, frame.types.real), operands[1].data});
  }
  Register unpadded = unpadded_text(frame, value, operands[3].data);
  if (operands[1].data == frame.integer(0)) return unpadded;
  return frame.text("sheave_pad", {unpadded, operands[1].data, frame.convert(operands[2].data, frame.types.word)});
}

}  // namespace sheave::codegen
