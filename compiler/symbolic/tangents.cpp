// The rules of differentiation for each operator.
#include "compiler/symbolic/tangents.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/builtins.h"
#include "compiler/symbolic/forms.h"

namespace sheave::symbolic {

using namespace ir;

namespace {

bool all_zero(const std::vector<const Expr*>& tangents) {
  return std::all_of(tangents.begin(), tangents.end(), [](const Expr* tangent) { return tangent == nullptr; });
}

bool has_several_parts(const Expr* call) { return !call->type->is_simple() || callee(call).outputs.size() > 1; }

const Expr* unless_zero(const Expr* tangent) { return tangent && tangent->equals(0) ? nullptr : tangent; }

}  // namespace

bool has_tangent(const Type* type) {
  if (type->kind != TypeKind::Record) return type->kind == TypeKind::Real || type->kind == TypeKind::Function;
  const std::vector<Field>& fields = type->element->fields;
  return std::any_of(fields.begin(), fields.end(), [](const Field& field) { return has_tangent(field.type); });
}

const Expr* Tangents::of(const Expr* expr) {
  if ((expr->closed && !expr->has_locals) || !has_tangent(expr->type)) return nullptr;
  switch (expr->op) {
    case Op::Local:
      if (const auto found = lets_.find(expr->local); found != lets_.end()) return found->second;
      [[fallthrough]];
    case Op::Variable:
    case Op::Time:
    case Op::Der:
    case Op::Pre:
    case Op::Delay:
    case Op::Transport:
      return unless_zero(seed_(expr));
    default:
      if (is_idle_product(expr)) return nullptr;
      if (const auto found = done_.find(expr); found != done_.end()) return found->second;
      const Builder::At at(builder_, expr->place);
      const Expr* tangent = unless_zero(of_operation(expr));
      return done_[expr] = tangent;
  }
}

/// A long sum is differentiated by each of its variables, so most of its terms are best dismissed without a record.
bool Tangents::is_idle_product(const Expr* expr) {
  const auto is_idle = [&](const Expr* factor) {
    return (factor->is_literal() || factor->op == Op::Variable) && of(factor) == nullptr;
  };
  return expr->op == Op::Multiply && std::ranges::all_of(expr->operands(), is_idle);
}

const Expr* Tangents::derived_call(const Expr* call) {
  if (const auto found = calls_.find(call); found != calls_.end()) return found->second;
  auto& partials = derivations_.partial_calls();
  if (const auto found = leaf_ ? partials.find({call, leaf_}) : partials.end(); found != partials.end()) {
    return found->second;
  }
  const Builder::At at(builder_, call->place);
  const auto tangent_of = [&](const Expr* operand) { return of(operand); };
  const auto varies = [&](std::size_t i) {
    const Expr* operand = call->operand(i);
    const bool unasked = mode_ == Mode::AlongSolution && !operand->has_locals && is_left_out(call, i);
    return unasked ? operand->variability == Variability::Continuous : of(operand) != nullptr;
  };
  std::size_t first = 0;
  while (first < call->count && !varies(first)) ++first;
  const Expr* derived = first < call->count ? derivations_.call(call, tangent_of, mode_) : nullptr;
  if (leaf_ && has_several_parts(call)) partials[{call, leaf_}] = derived;
  return calls_[call] = derived;
}

const Expr* Tangents::of_operation(const Expr* expr) {
  const Expr* a = expr->count > 0 ? expr->operand(0) : nullptr;
  switch (expr->op) {
    case Op::Negate:
    case Op::Index:
    case Op::Field:
      return of_parts(expr, 0, 1);
    case Op::Add:
      return of_sum(expr);
    case Op::Multiply: {
      const Expr* first = times(expr->operand(1), of(a));
      return plus(first, times(a, of(expr->operand(1))));
    }
    case Op::Divide: {
      const Expr* above = of(a);
      const Expr* below = of(expr->operand(1));
      const Expr* numerator = plus(above, below ? builder_.negate(times(expr, below)) : nullptr);
      return numerator ? builder_.divide(numerator, expr->operand(1)) : nullptr;
    }
    case Op::Power:
      return of_power(expr);
    case Op::Builtin:
      return of_builtin(expr);
    case Op::If:
      return of_parts(expr, 1, 3);
    case Op::Array:
    case Op::Record:
    case Op::Homotopy:
      return of_parts(expr, 0, expr->count);
    case Op::Generate:
      return of_parts(expr, expr->count - 1, expr->count);
    case Op::Reduce:
      return of_reduction(expr);
    case Op::Let:
      return of_let(expr);
    case Op::Call:
    case Op::Invoke:
    case Op::Output: {
      const Expr* derived = derived_call(expr->op == Op::Output ? a : expr);
      return derived ? derivations_.result(expr, derived) : nullptr;
    }
    case Op::Closure: {
      const std::vector<const Expr*> tangents = of_operands(expr);
      return all_zero(tangents) ? nullptr : derivations_.closure(expr, tangents, mode_);
    }
    default:
      return nullptr;
  }
}

std::vector<const Expr*> Tangents::of_operands(const Expr* expr) {
  std::vector<const Expr*> tangents;
  tangents.reserve(expr->count);
  for (const Expr* operand : expr->operands()) tangents.push_back(of(operand));
  return tangents;
}

const Expr* Tangents::of_sum(const Expr* expr) {
  std::vector<const Expr*> terms = of_operands(expr);
  std::erase(terms, nullptr);
  return builder_.sum(terms);
}

/// For an operation that is linear in these operands together, and holds the others fixed.
const Expr* Tangents::of_parts(const Expr* expr, std::size_t first, std::size_t end) {
  const Exprs parts = expr->operands().subspan(first, end - first);
  if (std::none_of(parts.begin(), parts.end(), [&](const Expr* part) { return of(part); })) return nullptr;
  std::vector<const Expr*> operands(expr->operands().begin(), expr->operands().end());
  for (std::size_t i = first; i < end; ++i) operands[i] = written_out(operands[i]);
  return builder_.rebuild(expr, operands);
}

const Expr* Tangents::of_power(const Expr* expr) {
  const Expr* base = expr->operand(0);
  const Expr* exponent = expr->operand(1);
  const Expr* by_base = of(base);
  if (by_base) {
    const Expr* lower = builder_.power(base, builder_.subtract(exponent, builder_.integer(1)));
    const Expr* slope = builder_.multiply(exponent, lower);
    const Expr* is_flat = builder_.relation(Op::Equal, exponent, builder_.integer(0));
    by_base = times(builder_.if_else(is_flat, builder_.real(0), slope), by_base);
  }
  const Expr* by_exponent = of(exponent);
  if (by_exponent) {
    const Expr* slope = builder_.multiply(expr, builder_.builtin(Builtin::Log, base));
    const Expr* has_log = builder_.relation(Op::Greater, base, builder_.real(0));
    by_exponent = times(builder_.if_else(has_log, slope, builder_.real(0)), by_exponent);
  }
  return plus(by_base, by_exponent);
}

const Expr* Tangents::of_builtin(const Expr* expr) {
  const Expr* total = nullptr;
  for (int i = 0; i < static_cast<int>(expr->count); ++i) {
    const Expr* tangent = of(expr->operand(static_cast<std::size_t>(i)));
    if (!tangent) continue;
    const Expr* slope = info(expr->builtin).partial(builder_, expr, i);
    if (slope->op == Op::If) {
      // The tangent of the argument that min or max passes over need not exist, so it goes inside the branches.
      const Expr* then = builder_.multiply(slope->operand(1), tangent);
      total = plus(total, builder_.if_else(slope->operand(0), then, builder_.multiply(slope->operand(2), tangent)));
    } else {
      total = plus(total, times(slope, tangent));
    }
  }
  return total;
}

const Expr* Tangents::of_reduction(const Expr* expr) {
  const Expr* index = expr->operand(0);
  const Expr* size = expr->operand(1);
  const Expr* body = expr->operand(2);
  const Expr* tangent = of(body);
  if (!tangent) return nullptr;
  if (expr->reduction == Reduction::Sum) return builder_.reduce(Reduction::Sum, index, size, tangent);
  if (expr->reduction == Reduction::Product) {
    const Expr* chosen = derivations_.local_for(expr, index->type);
    const Expr* factor = builder_.if_else(builder_.relation(Op::Equal, index, chosen), tangent, body);
    return builder_.reduce(Reduction::Sum, chosen, size, builder_.reduce(Reduction::Product, index, size, factor));
  }
  const Expr* extreme = derivations_.local_for(expr, expr->type);
  const Expr* candidate = builder_.if_else(builder_.relation(Op::Equal, body, extreme), index, size);
  const Expr* first = builder_.let(extreme, expr, builder_.reduce(Reduction::Min, index, size, candidate));
  const Expr* has_elements = builder_.relation(Op::Greater, size, builder_.integer(0));
  return builder_.if_else(has_elements, builder_.let(index, first, tangent), builder_.real(0));
}

const Expr* Tangents::of_let(const Expr* expr) {
  const Expr* name = expr->operand(0);
  const Expr* value = of(expr->operand(1));
  const Expr* tangent_name = value ? derivations_.local_for(expr, derivations_.tangent_type(name->type)) : nullptr;
  // What is known outside may not hold inside, since a Let can be shared with another value.
  Tangents inside(derivations_, mode_, seed_);
  inside.lets_ = lets_;
  inside.lets_[name->local] = tangent_name;
  const Expr* body = inside.of(expr->operand(2));
  if (!body) return nullptr;
  body = builder_.let(name, expr->operand(1), body);
  return value ? builder_.let(tangent_name, value, body) : body;
}

const Expr* Tangents::plus(const Expr* a, const Expr* b) { return a && b ? builder_.add(a, b) : a ? a : b; }

const Expr* Tangents::times(const Expr* factor, const Expr* tangent) {
  return tangent ? unless_zero(builder_.multiply(factor, tangent)) : nullptr;
}

}  // namespace sheave::symbolic
