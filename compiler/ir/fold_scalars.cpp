// The builder's scalar operators.
#include <algorithm>
#include <array>
#include <cmath>

#include "base/power.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/builtins.h"
#include "compiler/ir/text.h"

namespace sheave::ir {
namespace {

/// A longer sum is not copied into another, so that adding term by term takes linear time.
constexpr std::size_t kLongestFlattenedSum = 32;

bool is_real(const Expr* a) { return a->type->kind == TypeKind::Real; }
bool is_string(const Expr* a) { return a->type->kind == TypeKind::String; }

// These give null for a result that is not representable.

const Expr* finite(Builder& builder, double value) { return std::isfinite(value) ? builder.real(value) : nullptr; }

const Expr* add_literals(Builder& builder, const Expr* a, const Expr* b) {
  if (is_real(a)) return finite(builder, a->real + b->real);
  if (is_string(a)) return builder.string(*a->text + *b->text);
  std::int64_t result = 0;
  return __builtin_add_overflow(a->integer, b->integer, &result) ? nullptr : builder.integer(result);
}

const Expr* multiply_literals(Builder& builder, const Expr* a, const Expr* b) {
  if (is_real(a)) return finite(builder, a->real * b->real);
  std::int64_t result = 0;
  return __builtin_mul_overflow(a->integer, b->integer, &result) ? nullptr : builder.integer(result);
}

const Expr* apply_to_literals(Builder& builder, Builtin function, const Type* type, const Expr* a, const Expr* b) {
  if (!is_real(a)) {
    const auto value = integer_value(function, a->integer, b->integer);
    if (!value) return nullptr;
    return type->kind == TypeKind::Integer ? builder.integer(*value)
                                           : builder.literal(type, static_cast<double>(*value));
  }
  if (!in_domain(function, a->real, b->real)) return nullptr;
  const double value = info(function).value(a->real, b->real);
  if (type->kind == TypeKind::Real) return finite(builder, value);
  const auto whole = to_integer(value);
  return whole ? builder.integer(*whole) : nullptr;
}

/// Whether it is known never to vary more than this. A Local may stand for anything.
bool varies_at_most(const Expr* a, Variability variability) { return a->variability <= variability && !a->has_locals; }

}  // namespace

const Expr* Builder::promote(const Expr* value, const Type* wanted) {
  return wanted->kind == TypeKind::Real && value->type->kind == TypeKind::Integer ? to_real(value) : value;
}

void Builder::unify(const Expr*& a, const Expr*& b) {
  a = promote(a, b->type);
  b = promote(b, a->type);
}

const Expr* Builder::negate(const Expr* a) {
  if (a->op == Op::Negate) return a->operand(0);
  if (a->is_literal()) {
    if (const Expr* value = multiply_literals(*this, a, literal(a->type, -1))) return value;
  }
  return make(Op::Negate, a->type, std::array{a});
}

const Expr* Builder::add(const Expr* a, const Expr* b) { return sum(std::array{a, b}); }

const Expr* Builder::subtract(const Expr* a, const Expr* b) {
  unify(a, b);
  return add(a, negate(b));
}

void Builder::append_term(std::vector<const Expr*>& terms, const Expr* term) {
  if (term->op == Op::Add && term->count < kLongestFlattenedSum && (terms.empty() || !is_real(term))) {
    for (const Expr* inner : term->operands()) append_term(terms, inner);
    return;
  }
  if (term->is_literal()) {
    if (is_string(term) ? term->text->empty() : term->equals(0)) return;
    if (!terms.empty() && terms.back()->is_literal() && (terms.size() == 1 || !is_real(term))) {
      if (const Expr* merged = add_literals(*this, terms.back(), term)) {
        terms.pop_back();
        return append_term(terms, merged);
      }
    }
  }
  terms.push_back(term);
}

const Expr* Builder::sum(Exprs terms) {
  if (terms.empty()) return real(0);
  const Type* result = std::any_of(terms.begin(), terms.end(), is_real) ? type(TypeKind::Real) : terms[0]->type;
  std::vector<const Expr*> kept;
  kept.reserve(terms.size() + terms[0]->count % kLongestFlattenedSum);
  for (const Expr* term : terms) append_term(kept, promote(term, result));
  if (kept.empty()) return zero(result);
  return kept.size() == 1 ? kept[0] : make(Op::Add, result, kept);
}

const Expr* Builder::multiply(const Expr* a, const Expr* b) {
  unify(a, b);
  if (a->is_literal() && b->is_literal()) {
    if (const Expr* value = multiply_literals(*this, a, b)) return value;
  }
  if (a->equals(0) || b->equals(1)) return a;
  if (b->equals(0) || a->equals(1)) return b;
  if (a->equals(-1)) return negate(b);
  if (b->equals(-1)) return negate(a);
  return make(Op::Multiply, a->type, std::array{a, b});
}

const Expr* Builder::divide(const Expr* a, const Expr* b) {
  a = to_real(a);
  b = to_real(b);
  if (a->is_literal() && b->is_literal() && b->real != 0) {
    if (const Expr* value = finite(*this, a->real / b->real)) return value;
  }
  if (b->equals(1)) return a;
  if (b->equals(-1)) return negate(a);
  return make(Op::Divide, a->type, std::array{a, b});
}

const Expr* Builder::power(const Expr* base, const Expr* exponent) {
  base = to_real(base);
  if (base->is_literal() && exponent->is_literal() && power_is_defined(base->real, exponent->number())) {
    if (const Expr* value = finite(*this, sheave::power(base->real, exponent->number()))) return value;
  }
  if (exponent->equals(1)) return base;
  if (exponent->equals(0)) return real(1);
  return make(Op::Power, base->type, std::array{base, exponent});
}

const Expr* Builder::logical_not(const Expr* a) {
  if (a->is_literal()) return boolean(a->integer == 0);
  return a->op == Op::Not ? a->operand(0) : make(Op::Not, a->type, std::array{a});
}

const Expr* Builder::logical_and(const Expr* a, const Expr* b) {
  if (a->is_literal()) return a->integer ? b : a;
  if (b->is_literal()) return b->integer ? a : b;
  return make(Op::And, a->type, std::array{a, b});
}

const Expr* Builder::logical_or(const Expr* a, const Expr* b) {
  if (a->is_literal()) return a->integer ? a : b;
  if (b->is_literal()) return b->integer ? b : a;
  return make(Op::Or, a->type, std::array{a, b});
}

const Expr* Builder::relation(Op op, const Expr* a, const Expr* b, bool events) {
  unify(a, b);
  if (a->is_literal() && b->is_literal()) {
    if (is_string(a)) return boolean(holds(op, *a->text, *b->text));
    return boolean(is_real(a) ? holds(op, a->real, b->real) : holds(op, a->integer, b->integer));
  }
  return make(op, type(TypeKind::Boolean), std::array{a, b}, 0, 0, events);
}

const Expr* Builder::if_else(const Expr* condition, const Expr* then, const Expr* otherwise) {
  unify(then, otherwise);
  if (condition->is_literal()) return condition->integer ? then : otherwise;
  if (then == otherwise || (then->is_literal() && same(then, otherwise))) return then;
  std::vector<std::int64_t> dims(then->type->dims.begin(), then->type->dims.end());
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] != otherwise->type->dims[i]) dims[i] = kUnknownSize;
  }
  return make(Op::If, array_type(then->type->element, dims), std::array{condition, then, otherwise});
}

const Expr* Builder::convert(const Expr* a, const Type* type) {
  const TypeKind from = a->type->kind;
  const TypeKind to = type->kind;
  if (from == to && (to != TypeKind::Enumeration || a->type->element == type->element || type->is_array())) return a;
  if (a->type->is_array()) return array_to_real(a);
  if (from != TypeKind::Integer && to != TypeKind::Integer) {
    return convert(convert(a, this->type(TypeKind::Integer)), type);
  }
  if (a->is_literal() &&
      (to != TypeKind::Enumeration || (a->integer >= 1 && a->integer <= std::ssize(type->literals)))) {
    return literal(type, a->number());
  }
  if (a->op == Op::Convert && from == TypeKind::Integer && a->operand(0)->type == type) return a->operand(0);
  return make(Op::Convert, type, std::array{a});
}

const Expr* Builder::to_real(const Expr* a) { return is_real(a) ? a : convert(a, type(TypeKind::Real)); }

const Expr* Builder::builtin(Builtin function, const Expr* a, const Expr* b, bool events) {
  const BuiltinInfo& row = info(function);
  if (row.arity == 1) b = a;
  if (function == Builtin::Integer && !is_real(a)) return a;
  if (row.result == BuiltinInfo::Result::Real) a = to_real(a);
  unify(a, b);
  const Type* result = row.result == BuiltinInfo::Result::Integer ? type(TypeKind::Integer) : a->type;
  if (a->is_literal() && b->is_literal()) {
    if (is_string(a)) return (*a->text < *b->text) == (function == Builtin::Min) ? a : b;
    if (const Expr* value = apply_to_literals(*this, function, result, a, b)) return value;
  }
  if (function == Builtin::SameSize && same(a, b)) return a;
  const std::array both{a, b};
  const auto code = static_cast<std::uint8_t>(function);
  return make(Op::Builtin, result, Exprs(both).first(static_cast<std::size_t>(row.arity)), code, code,
              events && row.may_have_events());
}

const Expr* Builder::text(Exprs operands) {
  if (std::all_of(operands.begin(), operands.end(), [](const Expr* operand) { return operand->is_literal(); })) {
    if (const auto value = text_of_literals(operands)) return string(*value);
  }
  return make(Op::Text, type(TypeKind::String), operands);
}

const Expr* Builder::special(Op op, Exprs operands) {
  const Type* real_type = type(TypeKind::Real);
  const Type* boolean_type = type(TypeKind::Boolean);
  switch (op) {
    case Op::Der:
      if (operands[0]->op == Op::Time) return real(1);
      if (!is_real(operands[0]) || varies_at_most(operands[0], Variability::Discrete)) return real(0);
      return make(op, real_type, operands);
    case Op::Pre:
    case Op::Previous:
    case Op::Hold:
      return varies_at_most(operands[0], Variability::Parameter) ? operands[0] : make(op, operands[0]->type, operands);
    case Op::Sample:
      return make(op, boolean_type, std::array{to_real(operands[0]), to_real(operands[1])});
    case Op::Delay:
      return make(op, real_type, std::array{to_real(operands[0]), to_real(operands[1]), to_real(operands.back())});
    case Op::Homotopy:
      if (same(operands[0], operands[1])) return to_real(operands[0]);
      return make(op, real_type, std::array{to_real(operands[0]), to_real(operands[1])});
    case Op::ClockedSample:
      return make(op, operands[0]->type, operands);
    case Op::Transport:
    case Op::Interval:
    case Op::TimeInState:
      return make(op, real_type, operands);
    case Op::TicksInState:
      return make(op, type(TypeKind::Integer), operands);
    default:
      if (traits(op).family == OpFamily::SubClock) return make(op, operands[0]->type, operands);
      return make(op, traits(op).family == OpFamily::ClockConstructor ? type(TypeKind::Clock) : boolean_type, operands);
  }
}

}  // namespace sheave::ir
