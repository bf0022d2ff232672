#include "compiler/symbolic/solve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <vector>

#include "compiler/ir/expand.h"

namespace sheave::symbolic {

using namespace ir;

namespace {

bool is_negative(const Expr* expr) {
  if (expr->op == Op::Add) return std::all_of(expr->operands().begin(), expr->operands().end(), is_negative);
  if (expr->op == Op::Multiply || expr->op == Op::Divide) return is_negative(expr->operand(0));
  return expr->op == Op::Negate || (expr->is_literal() && expr->number() < 0);
}

/// The negation, with the sign taken in where it cancels another.
const Expr* negated(Builder& builder, const Expr* expr) {
  const Exprs operands = expr->operands();
  if (expr->op == Op::Add && std::any_of(operands.begin(), operands.end(), is_negative)) {
    return builder.map(expr, [&](const Expr* term) { return negated(builder, term); });
  }
  if ((expr->op == Op::Multiply || expr->op == Op::Divide) && is_negative(operands[0])) {
    return builder.rebuild(expr, std::array{negated(builder, operands[0]), operands[1]});
  }
  return builder.negate(expr);
}

const Expr* difference(Builder& builder, const Expr* a, const Expr* b) { return builder.add(a, negated(builder, b)); }

/// A sum of such literals could be rounded in a double.
bool is_long_integer(const Expr* literal) {
  constexpr double kLong = 0x1p32;
  return literal->type->kind == ir::TypeKind::Integer && std::abs(literal->number()) > kLong;
}

/// Adds up terms, counting those that are the same but for their sign.
class Collector {
 public:
  explicit Collector(Builder& builder) : builder_(builder) {}

  void add(const Expr* term, std::int64_t sign) {
    if (term->op == Op::Negate) return add(term->operand(0), -sign);
    if (term->op == Op::Add) {
      for (const Expr* inner : term->operands()) add(inner, sign);
    } else if (term->is_literal() && !is_long_integer(term)) {
      number_ += static_cast<double>(sign) * term->number();
    } else if (const auto [entry, is_new] = counts_.try_emplace(term, sign); is_new) {
      terms_.push_back(term);
    } else {
      entry->second += sign;
    }
  }

  const Expr* total(const Type* type) {
    std::vector<const Expr*> terms;
    for (const Expr* term : terms_) terms.push_back(builder_.multiply(builder_.integer(counts_[term]), term));
    terms.push_back(builder_.literal(type, number_));
    return builder_.sum(terms);
  }

 private:
  Builder& builder_;
  std::vector<const Expr*> terms_;
  std::unordered_map<const Expr*, std::int64_t, ExprHash, ExprSame> counts_;
  double number_ = 0;
};

class Solver {
 public:
  /// Unless it `keeps_rests`, the rest of an expression that has the variable is not to be used.
  Solver(Builder& builder, VariableId variable, bool keeps_rests = true)
      : builder_(builder), variable_(variable), keeps_rests_(keeps_rests) {}

  /// The coefficient is null where the variable does not occur.
  std::optional<Linear> split(const Expr* expr) {
    if (expr->closed) return Linear{nullptr, expr};
    const Builder::At at(builder_, expr->place);
    switch (expr->op) {
      case Op::Variable:
        if (expr->variable != variable_) return Linear{nullptr, expr};
        return Linear{builder_.literal(expr->type, 1), builder_.literal(expr->type, 0)};
      case Op::Negate:
        return scale(expr, 0, [&](const Expr* part) { return negated(builder_, part); });
      case Op::Add:
        return split_sum(expr);
      case Op::Multiply:
        return split_product(expr);
      case Op::Divide:
        if (occurs(expr->operand(1))) return std::nullopt;
        return scale(expr, 0, [&](const Expr* part) {
          return part->equals(0) ? part : builder_.divide(part, expr->operand(1));
        });
      case Op::If:
        return occurs(expr->operand(0)) ? std::nullopt : split_choice(expr);
      case Op::Homotopy:
        return split_choice(expr);
      default:
        return occurs(expr) ? std::nullopt : std::optional(Linear{nullptr, expr});
    }
  }

  const Expr* solve(const Expr* left, const Expr* right) {
    if (is_variable(left) && !occurs(right)) return right;
    if (is_variable(right) && !occurs(left)) return left;
    if (left->op == Op::If && right->op == Op::If && same(left->operand(0), right->operand(0))) {
      const Expr* value = solve_branches(left, right->operand(1), right->operand(2));
      if (value) return value;
    }
    if (left->type->is(TypeKind::Real) || left->type->is(TypeKind::Integer)) {
      const auto a = split(left);
      const auto b = a ? split(right) : std::nullopt;
      if (b) return solve_linear(*a, *b, left->type);
    }
    if (occurs(left) == occurs(right)) return nullptr;
    return occurs(left) ? isolate(left, right) : isolate(right, left);
  }

 private:
  bool is_variable(const Expr* expr) const { return expr->op == Op::Variable && expr->variable == variable_; }

  /// pre(x) and der(x) are unknowns of their own.
  bool occurs(const Expr* expr) const {
    if (expr->closed || expr->op == Op::Pre || expr->op == Op::Unset) return false;
    if (expr->op == Op::Der && expr->operand(0)->op == Op::Variable) return false;
    const Exprs operands = expr->operands();
    return is_variable(expr) ||
           std::any_of(operands.begin(), operands.end(), [&](const Expr* operand) { return occurs(operand); });
  }

  std::optional<Linear> scale(const Expr* expr, std::size_t operand, FunctionRef<const Expr*(const Expr*)> by) {
    const auto inner = split(expr->operand(operand));
    if (!inner) return inner;
    return inner->coefficient ? Linear{by(inner->coefficient), by(inner->rest)} : Linear{nullptr, expr};
  }

  std::optional<Linear> split_product(const Expr* expr) {
    const auto a = split(expr->operand(0));
    const auto b = a ? split(expr->operand(1)) : std::nullopt;
    if (!b || (a->coefficient && b->coefficient)) return std::nullopt;
    const Expr* rest = keeps_rests_ && (a->coefficient || b->coefficient) ? builder_.multiply(a->rest, b->rest) : expr;
    if (a->coefficient) return Linear{builder_.multiply(a->coefficient, b->rest), rest};
    return Linear{b->coefficient ? builder_.multiply(a->rest, b->coefficient) : nullptr, rest};
  }

  std::optional<Linear> split_sum(const Expr* expr) {
    std::vector<const Expr*> coefficients;
    std::vector<const Expr*> rests;
    rests.reserve(keeps_rests_ ? expr->count : 0);
    for (const Expr* term : expr->operands()) {
      const auto parts = split(term);
      if (!parts) return parts;
      if (parts->coefficient) coefficients.push_back(parts->coefficient);
      if (keeps_rests_) rests.push_back(parts->rest);
    }
    if (coefficients.empty()) return Linear{nullptr, expr};
    return Linear{collect(coefficients, expr->type), keeps_rests_ ? builder_.sum(rests) : expr};
  }

  const Expr* collect(Exprs coefficients, const Type* type) {
    if (coefficients.size() == 1) return coefficients[0];
    Collector collector(builder_);
    for (const Expr* coefficient : coefficients) collector.add(coefficient, 1);
    return collector.total(type);
  }

  /// For an operation that is linear in its last two operands together.
  std::optional<Linear> split_choice(const Expr* expr) {
    const auto a = split(expr->operand(expr->count - 2));
    const auto b = a ? split(expr->operand(expr->count - 1)) : std::nullopt;
    if (!b) return b;
    if (!a->coefficient && !b->coefficient) return Linear{nullptr, expr};
    const auto choose = [&](const Expr* first, const Expr* second) {
      const Expr* zero = builder_.zero(expr->type);
      const std::array operands{expr->operand(0), first ? first : zero, second ? second : zero};
      return builder_.rebuild(expr, Exprs(operands).last(expr->count));
    };
    return Linear{choose(a->coefficient, b->coefficient), choose(a->rest, b->rest)};
  }

  const Expr* solve_linear(Linear left, Linear right, const Type* type) {
    if (!left.coefficient) std::swap(left, right);
    if (!left.coefficient) return nullptr;
    const Expr* coefficient = left.coefficient;
    if (right.coefficient) coefficient = collect(std::array{coefficient, negated(builder_, right.coefficient)}, type);
    if (coefficient->equals(0)) return nullptr;
    if (is_negative(coefficient)) {
      coefficient = negated(builder_, coefficient);
      std::swap(left, right);
    }
    const Expr* value = difference(builder_, right.rest, left.rest);
    if (coefficient->equals(1)) return value;
    return type->kind == TypeKind::Real ? builder_.divide(value, coefficient) : nullptr;
  }

  const Expr* solve_branches(const Expr* choice, const Expr* then, const Expr* otherwise) {
    if (occurs(choice->operand(0))) return nullptr;
    const Expr* a = solve(choice->operand(1), then);
    const Expr* b = a ? solve(choice->operand(2), otherwise) : nullptr;
    return b ? builder_.if_else(choice->operand(0), a, b) : nullptr;
  }

  /// Undoes the outermost operation of `expr`, which alone contains the variable and equals `value`.
  const Expr* isolate(const Expr* expr, const Expr* value) {
    if (expr->op == Op::If) return solve_branches(expr, value, value);
    const Exprs operands = expr->operands();
    const auto contains = [&](const Expr* operand) { return occurs(operand); };
    if (std::count_if(operands.begin(), operands.end(), contains) != 1) return nullptr;
    const auto at =
        static_cast<std::size_t>(std::find_if(operands.begin(), operands.end(), contains) - operands.begin());
    const Expr* inner = undo(expr, at, value);
    return inner && operands[at]->type->is_simple() ? solve(operands[at], inner) : nullptr;
  }

  /// What operand `at` is if the operation's result is `value`.
  const Expr* undo(const Expr* expr, std::size_t at, const Expr* value) {
    if (expr->op == Op::Not) return builder_.logical_not(value);
    if (expr->op == Op::Call) return invert(expr, at, value);
    if (expr->type->kind != TypeKind::Real) return nullptr;
    switch (expr->op) {
      case Op::Negate:
        return negated(builder_, value);
      case Op::Add: {
        std::vector<const Expr*> others(expr->operands().begin(), expr->operands().end());
        others[at] = builder_.real(0);
        return difference(builder_, value, builder_.sum(others));
      }
      case Op::Multiply:
        return builder_.divide(value, expr->operand(1 - at));
      case Op::Divide:
        return at == 0 ? builder_.multiply(value, expr->operand(1)) : nullptr;
      default:
        return nullptr;
    }
  }

  /// By an `inverse` annotation (specification 12.7.3).
  const Expr* invert(const Expr* call, std::size_t at, const Expr* value) {
    const Function& function = *call->function;
    for (const Inverse& inverse : function.inverses) {
      if (inverse.input != function.inputs[at].local) continue;
      Substitution values{{function.outputs[0].local, value}};
      for (std::size_t i = 0; i < call->count; ++i) values[function.inputs[i].local] = call->operand(i);
      return expand(builder_, inverse.value, values);
    }
    return nullptr;
  }

  Builder& builder_;
  VariableId variable_;
  bool keeps_rests_;
};

}  // namespace

std::optional<Linear> split_linear(Builder& builder, const Expr* expr, VariableId variable) {
  auto parts = Solver(builder, variable).split(expr);
  if (parts && !parts->coefficient) parts->coefficient = builder.zero(expr->type);
  return parts;
}

const Expr* coefficient_in(Builder& builder, const Expr* expr, VariableId variable) {
  const auto parts = Solver(builder, variable, false).split(expr);
  return !parts ? nullptr : parts->coefficient ? parts->coefficient : builder.zero(expr->type);
}

const Expr* solve(Builder& builder, const Expr* left, const Expr* right, VariableId variable) {
  return Solver(builder, variable).solve(left, right);
}

}  // namespace sheave::symbolic
