#include "compiler/codegen/emit/expressions.h"

#include <algorithm>

#include "compiler/codegen/emit/arithmetic.h"
#include "compiler/codegen/emit/calls.h"
#include "compiler/codegen/plan/shapes.h"
#include "compiler/codegen/plan/watches.h"
#include "compiler/ir/builtins.h"
#include "compiler/support/diagnostics.h"

namespace sheave::codegen {
namespace {

using ir::Expr;
using ir::Op;
using ir::TypeKind;

/// The nodes that may be computed in vain, to save a branch.
constexpr int kCheapNodes = 16;

bool is_call(const Expr* expr) { return expr->op == Op::Call || expr->op == Op::Invoke; }

/// Makes an expression's place the frame's until the end of a scope.
class AtPlace {
 public:
  AtPlace(Frame& frame, const Expr* expr) : frame_(frame), saved_(frame.place) {
    if (expr->place) frame.place = expr->place;
  }
  AtPlace(const AtPlace&) = delete;
  AtPlace& operator=(const AtPlace&) = delete;
  ~AtPlace() { frame_.place = saved_; }

 private:
  Frame& frame_;
  Place saved_;
};

}  // namespace

Value Expressions::value_of(const ir::Local* local) {
  const Binding& binding = bindings_.at(local);
  if (!binding.address) return binding.value;
  Value value = frame_.read(local->type, binding.address);
  for (std::size_t i = 0; i < value.sizes.size(); ++i) {
    if (local->type->dims[i] != ir::kUnknownSize) value.sizes[i] = frame_.integer(local->type->dims[i]);
  }
  return value;
}

Value Expressions::value(const Expr* expr) {
  const AtPlace at(frame_, expr);
  if (is_call(expr) || expr->op == Op::Output) {
    const std::vector<Value> all = outputs(is_call(expr) ? expr : expr->operand(0));
    if (all.empty()) return {expr->type};
    return frame_.conform(all.at(is_call(expr) ? 0 : static_cast<std::size_t>(expr->integer)), expr->type);
  }
  if (const auto entry = known_.find(expr); entry != known_.end()) return entry->second.front();
  Value result = frame_.conform(compute(expr), expr->type);
  if (expr->count > 0) remember(expr, {result});
  return result;
}

std::vector<Value> Expressions::outputs(const Expr* expr) {
  if (const auto entry = known_.find(expr); entry != known_.end()) return entry->second;
  const AtPlace at(frame_, expr);
  const std::vector<Value> operands = values(expr->operands());
  frame_.signals.pass_on(expr->operands());
  std::vector<Value> results = expr->op == Op::Call
                                   ? call(frame_, *expr->function, operands)
                                   : invoke(frame_, operands[0], {operands.begin() + 1, operands.end()});
  remember(expr, results);
  return results;
}

std::vector<Value> Expressions::values(ir::Exprs exprs) {
  std::vector<Value> results;
  results.reserve(exprs.size());
  for (const Expr* expr : exprs) results.push_back(value(expr));
  return results;
}

void Expressions::remember(const Expr* expr, std::vector<Value> values) {
  known_.try_emplace(expr, std::move(values));
  known_order_.push_back(expr);
}

void Expressions::forget_after(std::size_t count) {
  for (; known_order_.size() > count; known_order_.pop_back()) known_.erase(known_order_.back());
}

Value Expressions::conditional_value(const Expr* expr) {
  const std::size_t count = known_order_.size();
  Value result = value(expr);
  forget_after(count);
  return result;
}

Value Expressions::value_with(const Expr* expr, const std::vector<std::pair<const ir::Local*, Value>>& locals) {
  const auto is_bound = [&](const auto& local) { return bindings_.contains(local.first); };
  if (std::any_of(locals.begin(), locals.end(), is_bound)) {
    // What is known may have been computed from the outer value.
    Expressions inner(frame_);
    inner.bindings_ = bindings_;
    for (const auto& [local, content] : locals) inner.bind(local, content);
    return inner.value(expr);
  }
  for (const auto& [local, content] : locals) bind(local, content);
  Value result = conditional_value(expr);
  for (const auto& local : locals) bindings_.erase(local.first);
  return result;
}

Value Expressions::compute(const Expr* expr) {
  switch (expr->op) {
    case Op::Local:
      return value_of(expr->local);
    case Op::If:
      return choice(expr);
    case Op::Array:
      return array(expr);
    case Op::Generate:
      return generate(expr);
    case Op::Reduce:
      return reduce(expr);
    case Op::Index:
      return index(expr);
    case Op::Let:
      return value_with(expr->operand(2), {{expr->operand(0)->local, value(expr->operand(1))}});
    case Op::Record:
      return record(expr);
    case Op::Field:
      return frame_.read(expr->type, address(expr));
    case Op::Closure: {
      std::vector<Value> bound;
      for (std::size_t i = 1; i < expr->count; i += 2) bound.push_back(value(expr->operand(i)));
      return closure(frame_, expr, bound);
    }
    default:
      return {expr->type, frame_.convert(compute_simple(expr), register_type(frame_.types, *expr->type))};
  }
}

Register Expressions::compute_simple(const Expr* expr) {
  const std::optional<Watch> watch = frame_.checked ? watch_of(expr, !frame_.step) : std::nullopt;
  // An operation that is written twice in an equation is reported once.
  constexpr std::size_t kRecent = 32;
  const auto is_twin = [&](const Expr* known) { return known->hash == expr->hash && ir::same(known, expr); };
  if (watch && std::ranges::none_of(std::span(known_order_).last(std::min(kRecent, known_order_.size())), is_twin)) {
    Register first = simple(expr->operand(watch->first));
    // A small exponent is part of the code, and no operand of the step.
    const std::optional<int> exponent = expr->op == Op::Power ? small_exponent(expr) : std::nullopt;
    Register second = watch->second < 0 ? nullptr
                      : exponent        ? frame_.real(*exponent)
                                        : simple(expr->operand(watch->second));
    frame_.signals.report(watch->kind, expr->operand(watch->first), first,
                          second ? expr->operand(watch->second) : nullptr, second);
  }
  switch (expr->op) {
    case Op::Literal: {
      const bool is_operand = !expr->type->is(TypeKind::String) && !expr->type->is(TypeKind::Boolean);
      return frame_.step && is_operand ? frame_.step->literal(expr) : frame_.constant(expr);
    }
    case Op::Variable:
      return frame_.load_slot(expr->type, frame_.step->slot(expr));
    case Op::Time:
      return frame_.load(frame_.types.real, frame_.cell(frame_.step->slots(), runtime::kTimeSlot));
    case Op::Unset:
      return frame_.compare(Comparison::Equal, frame_.load(frame_.types.integer, frame_.step->slot(expr->operand(0))),
                            frame_.integer(SHEAVE_UNSET));
    case Op::Add:
      return sum(expr);
    case Op::And:
    case Op::Or:
      return logical(expr);
    case Op::Power:
      if (const auto exponent = small_exponent(expr)) return power(frame_, simple(expr->operand(0)), *exponent);
      break;
    default:
      break;
  }
  const std::vector<Value> operands = values(expr->operands());
  if (expr->is_relation()) return relation(frame_, expr->op, operands[0], operands[1]);
  switch (expr->op) {
    case Op::Negate:
      return negation(frame_, operands[0].data);
    case Op::Multiply:
      return product(frame_, operands[0].data, operands[1].data);
    case Op::Divide:
      return quotient(frame_, operands[0].data, operands[1].data);
    case Op::Power:
      return power(frame_, operands[0].data, operands[1].data);
    case Op::Not:
      return frame_.invert(operands[0].data);
    case Op::Convert:
      return conversion(frame_, operands[0].data, *expr->type);
    case Op::Builtin:
      return builtin(frame_, expr->builtin, operands[0], operands.size() > 1 ? operands[1] : Value{});
    case Op::Text:
      return text(frame_, operands);
    case Op::Size:
      return operands[0].sizes.at(static_cast<std::size_t>(expr->integer));
    default:
      throw Error(Code::Internal, expr->place, "an operator of models is left in the sorted system");
  }
}

Register Expressions::sum(const Expr* expr) {
  if (frame_.unit.context.constants.table(expr).kind == Table::Kind::Variables) return table_sum(expr);
  Register total = simple(expr->operand(0));
  for (const Expr* term : expr->operands().subspan(1)) {
    if (expr->type->kind == TypeKind::String) {
      total = frame_.text("sheave_join", {total, simple(term)});
      continue;
    }
    const bool subtract = term->op == Op::Negate;
    Register next = simple(subtract ? term->operand(0) : term);
    total = checked_sum(frame_, total, next, subtract);
  }
  return total;
}

bool Expressions::is_cheap(const Expr* expr, int& budget) const {
  if (known_.contains(expr)) return expr->type->is_simple();
  if (--budget < 0 || !expr->type->is_simple() || expr->type->kind == TypeKind::String) return false;
  if (may_overflow(expr)) return false;
  switch (expr->op) {
    case Op::Divide:
      if (frame_.checked && !frame_.step) return false;
      break;
    case Op::Power:
      return small_exponent(expr).value_or(-1) >= 0 && is_cheap(expr->operand(0), budget);
    case Op::Convert:
      if (expr->type->kind == TypeKind::Enumeration) return false;
      break;
    case Op::Builtin:
      if (ir::info(expr->builtin).shape != ir::BuiltinInfo::Shape::Choice) return false;
      break;
    default:
      if (!ir::is_elementary(expr->op)) return false;
  }
  return std::all_of(expr->operands().begin(), expr->operands().end(),
                     [&](const Expr* operand) { return is_cheap(operand, budget); });
}

Register Expressions::logical(const Expr* expr) {
  const bool is_and = expr->op == Op::And;
  Register first = simple(expr->operand(0));
  if (int budget = kCheapNodes; is_cheap(expr->operand(1), budget)) {
    Register second = simple(expr->operand(1));
    return is_and ? frame_.both(first, second) : frame_.either(first, second);
  }
  const auto second = [&] { return Registers{conditional_value(expr->operand(1)).data}; };
  const auto decided = [&] { return Registers{frame_.boolean(!is_and)}; };
  return (is_and ? frame_.choose(first, second, decided) : frame_.choose(first, decided, second))[0];
}

Value Expressions::choice(const Expr* expr) {
  Register condition = simple(expr->operand(0));
  if (int budget = kCheapNodes; is_cheap(expr->operand(1), budget) && is_cheap(expr->operand(2), budget)) {
    Register then = simple(expr->operand(1));
    return {expr->type, frame_.select(condition, then, simple(expr->operand(2)))};
  }
  const auto branch = [&](std::size_t operand) {
    Value result = conditional_value(expr->operand(operand));
    result.sizes.push_back(result.data);
    return result.sizes;
  };
  Registers merged = frame_.choose(condition, [&] { return branch(1); }, [&] { return branch(2); });
  Register data = merged.back();
  merged.pop_back();
  return {expr->type, data, std::move(merged)};
}

}  // namespace sheave::codegen
