#include "compiler/typing/operators.h"

#include <algorithm>
#include <optional>

#include "compiler/typing/accumulation.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::TypeKind;
using syntax::Operator;

bool is_record(Value value) { return value->type->kind == TypeKind::Record; }

Error undefined(const Context& cx, Operator op, Value a, Value b, Code code, std::string_view advice = "") {
  if (code == Code::Type && (is_record(a) || is_record(b))) code = Code::Operator;
  return Error(code, cx.place(), "'{}' is not defined for {} and {}{}", syntax::spelling(op), type_name(a),
               type_name(b), advice);
}

struct OperatorTraits {
  Operator op;
  Operator plain;  ///< Without its dot.
  std::optional<ir::Op> relation;
};

/// Those that have a dot or compare.
constexpr OperatorTraits kOperators[] = {
    {Operator::ElementAdd, Operator::Add},
    {Operator::ElementSubtract, Operator::Subtract},
    {Operator::ElementMultiply, Operator::Multiply},
    {Operator::ElementDivide, Operator::Divide},
    {Operator::ElementPower, Operator::Power},
    {Operator::Less, Operator::Less, ir::Op::Less},
    {Operator::LessEqual, Operator::LessEqual, ir::Op::LessEqual},
    {Operator::Greater, Operator::Greater, ir::Op::Greater},
    {Operator::GreaterEqual, Operator::GreaterEqual, ir::Op::GreaterEqual},
    {Operator::Equal, Operator::Equal, ir::Op::Equal},
    {Operator::NotEqual, Operator::NotEqual, ir::Op::NotEqual},
};

OperatorTraits traits(Operator op) {
  const auto* row = std::ranges::find(kOperators, op, &OperatorTraits::op);
  return row == std::end(kOperators) ? OperatorTraits{op, op} : *row;
}

Operator without_dot(Operator op) { return traits(op).plain; }

Value relation(const Context& cx, Operator op, ir::Op kind, Value a, Value b) {
  const ir::Type* type = cx.typer.types.common_element(a->type, b->type);
  if (!type || !is_comparable(type)) throw undefined(cx, op, a, b, Code::Type);
  const bool varies = std::max(a->variability, b->variability) == ir::Variability::Continuous;
  if ((kind == ir::Op::Equal || kind == ir::Op::NotEqual) && type->kind == TypeKind::Real && varies && cx.events) {
    // Specification 3.5 forbids it, but libraries do it, for values that are set and not computed.
    cx.typer.diagnostics.warning(
        Error(Code::Type, cx.place(),
              "'{}' between Real variables is not Modelica, and misses a value that only passes by; use '>=' or '<='",
              syntax::spelling(op)));
  }
  return cx.build.relation(kind, convert(cx, a, type), convert(cx, b, type), cx.events);
}

Value on_scalars(const Context& cx, Operator op, Value a, Value b) {
  ir::Builder& build = cx.build;
  if (const std::optional<ir::Op> kind = traits(op).relation) return relation(cx, op, *kind, a, b);
  if (is_numeric(a->type) && is_numeric(b->type)) {
    switch (op) {
      case Operator::Add:
        return build.add(a, b);
      case Operator::Subtract:
        return build.subtract(a, b);
      case Operator::Multiply:
        return build.multiply(a, b);
      case Operator::Divide:
        return build.divide(a, b);
      case Operator::Power:
        return build.power(a, b);
      default:
        break;
    }
  } else if (a->type == b->type) {
    if (op == Operator::Add && a->type->is(TypeKind::String)) return build.add(a, b);
    if (op == Operator::And && a->type->is(TypeKind::Boolean)) return build.logical_and(a, b);
    if (op == Operator::Or && a->type->is(TypeKind::Boolean)) return build.logical_or(a, b);
  }
  throw undefined(cx, op, a, b, Code::Type);
}

Value on_elements(const Context& cx, Operator op, Value a, Value b) {
  return elementwise(cx, syntax::spelling(op), a, b,
                     [&](Value x, Value y) { return apply_binary(cx, without_dot(op), x, y); });
}

/// Of vectors and matrices (specification 10.6.4).
Value product(const Context& cx, Value left, Value right) {
  const std::size_t rows = left->type->rank() - 1;
  if (rows > 1 || right->type->rank() > 2 || (rows == 0 && (is_record(left) || is_record(right)))) {
    throw undefined(cx, Operator::Multiply, left, right, Code::Dimension, "; '.*' multiplies element by element");
  }
  return bind(cx, left, right, [&](Value a, Value b) {
    const Value inner = same_size(cx, size_of(cx, a, rows), size_of(cx, b, 0), [&] {
      return undefined(cx, Operator::Multiply, a, b, Code::Dimension,
                       ": the last size of the first must be the first of the second");
    });
    Values sizes;
    if (rows > 0) sizes.push_back(size_of(cx, a, 0));
    if (b->type->rank() > 1) sizes.push_back(size_of(cx, b, 1));
    return generate(cx, sizes, [&](ir::Exprs indices) {
      return reduce(cx, ir::Reduction::Sum, inner, [&](Value k) {
        const Value x = rows > 0 ? at(cx, a, {indices[0], k}) : at(cx, a, {k});
        const Value y = indices.size() > rows ? at(cx, b, {k, indices[rows]}) : at(cx, b, {k});
        return apply_binary(cx, Operator::Multiply, x, y);
      });
    });
  });
}

Value repeated_product(const Context& cx, Value matrix, std::int64_t count) {
  if (count == 1) return matrix;
  const Value square =
      bind(cx, repeated_product(cx, matrix, count / 2), [&](Value half) { return product(cx, half, half); });
  return count % 2 == 0 ? square : product(cx, square, matrix);
}

/// Specification 10.6.8.
Value matrix_power(const Context& cx, Value base, Value exponent) {
  const auto refusal = [&] {
    return undefined(cx, Operator::Power, base, exponent, Code::Dimension,
                     ": it takes a square matrix and an Integer that is not negative; '.^' works element by element");
  };
  if (base->type->rank() != 2 || !is_numeric(base->type) || !exponent->type->is(TypeKind::Integer)) throw refusal();
  const Value count = settled(cx, exponent);
  if (count->is_literal() && count->integer < 0) throw refusal();
  return bind(cx, base, [&](Value matrix) {
    const Value size = same_size(cx, size_of(cx, matrix, 0), size_of(cx, matrix, 1), refusal);
    // Written out, each further squaring would double the size of every element.
    constexpr int kMostWrittenOut = 4;
    if (count->is_literal() && count->integer > 0 && (cx.function || count->integer <= kMostWrittenOut))
      return repeated_product(cx, matrix, count->integer);
    const Value unit = convert(cx, identity(cx, size), base->type->element);
    if (count->equals(0)) return unit;
    return accumulate(
        cx, "matrix power", unit, matrix, count,
        [](const Context& inside, Value total, Value factor, Value) { return product(inside, total, factor); });
  });
}

Value on_arrays(const Context& cx, Operator op, Value a, Value b) {
  const bool both = a->type->is_array() && b->type->is_array();
  if (traits(op).relation) throw undefined(cx, op, a, b, Code::Dimension, ": it compares scalars");
  switch (op) {
    case Operator::Multiply:
      return both ? product(cx, a, b) : on_elements(cx, op, a, b);
    case Operator::Divide:
      if (b->type->is_array()) throw undefined(cx, op, a, b, Code::Dimension, "; './' divides element by element");
      break;
    case Operator::Power:
      return matrix_power(cx, a, b);
    case Operator::Add:
    case Operator::Subtract:
      if (!both) throw undefined(cx, op, a, b, Code::Dimension, "; '.+' and '.-' take a scalar with an array");
      break;
    case Operator::And:
    case Operator::Or:
      if (!both) throw undefined(cx, op, a, b, Code::Dimension);
      break;
    default:
      break;
  }
  return on_elements(cx, op, a, b);
}

}  // namespace

bool is_comparable(const ir::Type* type) {
  return is_numeric(type->element) || type->kind == TypeKind::Boolean || type->kind == TypeKind::String ||
         type->kind == TypeKind::Enumeration;
}

Value apply_unary(const Context& cx, Operator op, Value operand) {
  op = without_dot(op);
  if (instance::Class* record = cx.typer.types.operators(operand->type)) {
    if (op == Operator::Add) return operand;
    const Argument arguments[] = {{operand, cx.place()}};
    if (const Value value = call_overload(cx, *record, op == Operator::Not ? "'not'" : "'-'", arguments)) return value;
  }
  if (operand->type->is_array()) return map(cx, operand, [&](Value scalar) { return apply_unary(cx, op, scalar); });
  if (op == Operator::Not && operand->type->is(TypeKind::Boolean)) return cx.build.logical_not(operand);
  if (op != Operator::Not && is_numeric(operand->type)) return op == Operator::Add ? operand : cx.build.negate(operand);
  throw Error(is_record(operand) ? Code::Operator : Code::Type, cx.place(), "'{}' is not defined for {}",
              syntax::spelling(op), type_name(operand));
}

Value apply_binary(const Context& cx, Operator op, Value a, Value b) {
  const bool scalars = !a->type->is_array() && !b->type->is_array();
  if (scalars) op = without_dot(op);
  if ((is_record(a) || is_record(b)) && op == without_dot(op)) {
    if (const Value value = call_binary_overload(cx, op, a, b)) return value;
  }
  return scalars ? on_scalars(cx, op, a, b) : on_arrays(cx, op, a, b);
}

}  // namespace sheave::typing
