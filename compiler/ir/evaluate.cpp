#include "compiler/ir/evaluate.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/power.h"
#include "compiler/ir/builtins.h"
#include "compiler/ir/interpreter.h"
#include "compiler/ir/print.h"

namespace sheave::ir {
namespace {

bool is_real(const Expr* expr) { return expr->type->kind == TypeKind::Real; }

[[noreturn]] void overflow(Place place) {
  throw Error(Code::Evaluation, place, "the result is too large for an Integer; compute it as a Real");
}

[[noreturn]] void outside_domain(Builtin function, Place place, double a, double b) {
  const BuiltinInfo& row = info(function);
  const char* needs = "between -1 and 1";
  switch (row.domain) {
    case BuiltinInfo::Domain::Equal:
      throw Error(Code::Dimension, place, "the arrays have the sizes {} and {}, which must be equal", a, b);
    case BuiltinInfo::Domain::NonZeroDivisor:
      throw Error(Code::Evaluation, place, "division by zero in {}({}, 0)", row.name, a);
    case BuiltinInfo::Domain::NonNegative:
      needs = "at least 0";
      break;
    case BuiltinInfo::Domain::Positive:
      needs = "greater than 0";
      break;
    default:
      break;
  }
  throw Error(Code::Evaluation, place, "the argument of '{}' is {}, but must be {}", row.name, a, needs);
}

/// An array without elements, before its first one tells the sizes that its type does not.
Compound empty_array(const Type* type) {
  Compound array{.dims = {type->dims.begin(), type->dims.end()}};
  std::replace(array.dims.begin(), array.dims.end(), kUnknownSize, std::int64_t{0});
  return array;
}

}  // namespace

const Expr* evaluate(Builder& builder, const Expr* expr, Environment& environment) {
  if (expr->is_literal()) return expr;
  const Builder::At at(builder, expr->place);
  return to_expr(builder, Interpreter(builder, environment).value(expr), expr->type);
}

void destroy_last_object(Builder& builder, Environment& environment) {
  const Expr* object = environment.objects.back();
  environment.objects.pop_back();
  const Function* destructor = object->type->function;
  const Builder::At at(builder, destructor->place);
  Interpreter(builder, environment).value(builder.call(destructor, {&object, 1}, builder.type(TypeKind::Nothing)));
}

Value Interpreter::value(const Expr* expr) {
  --work_left_;
  switch (expr->op) {
    case Op::Literal:
      if (expr->type->kind == TypeKind::String) return compound(expr);
      return is_real(expr) ? Value::of_real(expr->real) : Value::of_integer(expr->integer);
    case Op::Local:
      return bound_slot(expr).value;
    case Op::Negate:
    case Op::Add:
    case Op::Multiply:
    case Op::Divide:
      return arithmetic(expr);
    case Op::Power:
      return power(expr);
    case Op::Not:
      return Value::of_integer(!integer(expr->operand(0)));
    case Op::And:
      return Value::of_integer(integer(expr->operand(0)) && integer(expr->operand(1)));
    case Op::Or:
      return Value::of_integer(integer(expr->operand(0)) || integer(expr->operand(1)));
    case Op::If:
      return value(expr->operand(integer(expr->operand(0)) ? 1 : 2));
    case Op::Convert:
      return convert(expr);
    case Op::Builtin: {
      const Value a = value(expr->operand(0));
      return apply(expr->builtin, expr, expr->operand(0)->type, a, expr->count > 1 ? value(expr->operand(1)) : a);
    }
    case Op::Index:
      return index(expr);
    case Op::Call:
    case Op::Invoke: {
      Values results = outputs(expr);
      return results.empty() ? Value() : std::move(results[0]);
    }
    default:
      return expr->is_relation() ? compare(expr) : compound(expr);
  }
}

/// The rarer operations, kept apart so that `value` has a small stack frame.
Value Interpreter::compound(const Expr* expr) {
  const auto number = [&] { return static_cast<std::size_t>(expr->integer); };
  switch (expr->op) {
    case Op::Literal:
      charge_elements(2 + std::ssize(*expr->text) / 16);
      return Value::of({.text = *expr->text});
    case Op::Variable:
      return value(environment_.value_of(expr->variable, builder_.place));
    case Op::Text:
      return text(expr);
    case Op::Array:
    case Op::Record:
      return written_out(expr);
    case Op::Generate:
      return generate(expr);
    case Op::Reduce:
      return reduce(expr);
    case Op::Size:
      return Value::of_integer(value(expr->operand(0)).compound->dims[number()]);
    case Op::Field:
      return value(expr->operand(0)).compound->items[number()];
    case Op::Output:
      return std::move(outputs(expr->operand(0))[number()]);
    case Op::Closure:
      return Value::of({.items = values(expr->operands()), .function = expr->function});
    case Op::Homotopy:
      return value(expr->operand(0));
    case Op::Let: {
      Slot inner{.value = value(expr->operand(1)), .bound = true};
      Slot& slot = slots_[expr->operand(0)->local];
      std::swap(slot, inner);
      Value result = value(expr->operand(2));
      slot = std::move(inner);
      return result;
    }
    default:
      throw Error(Code::Variability, expr->place ? expr->place : builder_.place,
                  "this value is needed before the simulation starts, but it depends on '{}'",
                  expr->count == 0 ? to_string(expr, {}) : "a value that varies");
  }
}

Interpreter::Values Interpreter::values(Exprs exprs) {
  Values results;
  results.reserve(exprs.size());
  for (const Expr* expr : exprs) results.push_back(value(expr));
  return results;
}

Interpreter::Slot& Interpreter::bound_slot(const Expr* local) {
  const auto found = slots_.find(local->local);
  if (found != slots_.end() && found->second.bound) return found->second;
  throw Error(Code::Variability, local->place ? local->place : builder_.place,
              "'{}' has no value yet where it is needed", local->local->name.str());
}

Value Interpreter::arithmetic(const Expr* expr) {
  Value result = value(expr->operand(0));
  if (expr->op == Op::Negate) {
    return is_real(expr) ? Value::of_real(-result.real) : combine(Op::Multiply, expr, result, Value::of_integer(-1));
  }
  for (const Expr* operand : expr->operands().subspan(1)) result = combine(expr->op, expr, result, value(operand));
  return result;
}

/// Adds, multiplies or divides two values of the type of `expr`.
Value Interpreter::combine(Op op, const Expr* expr, const Value& a, const Value& b) {
  if (is_real(expr)) {
    if (op != Op::Divide) return Value::of_real(op == Op::Add ? a.real + b.real : a.real * b.real);
    if (b.real == 0) throw Error(Code::Evaluation, expr->place, "division by zero");
    return Value::of_real(a.real / b.real);
  }
  if (a.compound) return join(a, b);
  std::int64_t result = 0;
  if (op == Op::Add ? __builtin_add_overflow(a.integer, b.integer, &result)
                    : __builtin_mul_overflow(a.integer, b.integer, &result)) {
    overflow(expr->place);
  }
  return Value::of_integer(result);
}

Value Interpreter::join(const Value& a, const Value& b) {
  charge_elements(2 + (std::ssize(a.compound->text) + std::ssize(b.compound->text)) / 16);
  return Value::of({.text = a.compound->text + b.compound->text});
}

Value Interpreter::power(const Expr* expr) {
  const double base = real(expr->operand(0));
  const Expr* second = expr->operand(1);
  const double exponent = is_real(second) ? real(second) : static_cast<double>(integer(second));
  if (!power_is_defined(base, exponent)) {
    throw Error(Code::Evaluation, expr->place, "{} to the power {} is not defined", base, exponent);
  }
  return Value::of_real(sheave::power(base, exponent));
}

Value Interpreter::compare(const Expr* expr) {
  const Value a = value(expr->operand(0));
  const Value b = value(expr->operand(1));
  if (a.compound) return Value::of_integer(holds(expr->op, a.compound->text, b.compound->text));
  return Value::of_integer(is_real(expr->operand(0)) ? holds(expr->op, a.real, b.real)
                                                     : holds(expr->op, a.integer, b.integer));
}

Value Interpreter::convert(const Expr* expr) {
  const std::int64_t number = integer(expr->operand(0));
  const Type& type = *expr->type;
  if (type.kind == TypeKind::Real) return Value::of_real(static_cast<double>(number));
  if (type.kind == TypeKind::Enumeration && (number < 1 || number > std::ssize(type.literals))) {
    throw Error(Code::Evaluation, expr->place, "'{}' has no literal number {}; it has {}", type.name.str(), number,
                type.literals.size());
  }
  return Value::of_integer(type.kind == TypeKind::Boolean ? number != 0 : number);
}

Value Interpreter::apply(Builtin function, const Expr* expr, const Type* argument_type, const Value& a,
                         const Value& b) {
  if (a.compound) return (a.compound->text < b.compound->text) == (function == Builtin::Min) ? a : b;
  const bool real_arguments = argument_type->kind == TypeKind::Real;
  const double x = real_arguments ? a.real : static_cast<double>(a.integer);
  const double y = real_arguments ? b.real : static_cast<double>(b.integer);
  if (!in_domain(function, x, y)) outside_domain(function, expr->place, x, y);
  if (is_real(expr)) return Value::of_real(info(function).value(x, y));
  const auto result =
      real_arguments ? to_integer(info(function).value(x, y)) : integer_value(function, a.integer, b.integer);
  if (!result) overflow(expr->place);
  return Value::of_integer(*result);
}

Value Interpreter::text(const Expr* expr) {
  charge_elements(16);
  std::vector<const Expr*> literals;
  for (const Expr* operand : expr->operands()) literals.push_back(to_expr(builder_, value(operand), operand->type));
  const Expr* result = builder_.text(literals);
  if (result->is_literal()) return value(result);
  throw Error(Code::Evaluation, expr->place, "the format of {} is not valid", to_string(result, {}));
}

Value Interpreter::written_out(const Expr* expr) {
  const bool constant = depth_ > 0 && expr->closed && !expr->has_locals && !expr->has_impure;
  if (constant) {
    if (const auto found = constants_.find(expr); found != constants_.end()) return found->second;
  }
  charge_elements(2);
  Compound parts = empty_array(expr->type);
  for (const Expr* operand : expr->operands()) {
    if (expr->op == Op::Record) {
      parts.items.push_back(value(operand));
    } else {
      append_item(parts, 1, value(operand), expr);
    }
  }
  Value result = Value::of(std::move(parts));
  if (constant) constants_[expr] = result;
  return result;
}

/// Appends one of the parts that the first `own_rank` dimensions select.
void Interpreter::append_item(Compound& array, std::size_t own_rank, Value item, const Expr* source) {
  if (array.dims.size() == own_rank) {
    charge_elements(1);
    return array.items.push_back(std::move(item));
  }
  const Compound& part = *item.compound;
  const auto inner = array.dims.begin() + static_cast<std::ptrdiff_t>(own_rank);
  if (!array.items.empty() && !std::equal(part.dims.begin(), part.dims.end(), inner)) {
    throw Error(Code::Dimension, source->place, "the elements of this array differ in size");
  }
  std::copy(part.dims.begin(), part.dims.end(), inner);
  charge_elements(1 + std::ssize(part.items));
  array.items.insert(array.items.end(), part.items.begin(), part.items.end());
}

std::int64_t Interpreter::size(const Expr* expr, Place place) {
  const std::int64_t result = integer(expr);
  if (result < 0) throw Error(Code::Dimension, place, "the size of an array cannot be negative, but is {}", result);
  return result;
}

Value Interpreter::generate(const Expr* expr) {
  Compound array = empty_array(expr->type);
  std::vector<std::int64_t> sizes;
  for (std::size_t i = 1; i < expr->count; i += 2) sizes.push_back(size(expr->operand(i), expr->place));
  std::copy(sizes.begin(), sizes.end(), array.dims.begin());
  generate_items(expr->operands(), sizes, array);
  return Value::of(std::move(array));
}

void Interpreter::generate_items(Exprs operands, Dims sizes, Compound& array) {
  const Expr* body = operands.back();
  if (sizes.empty()) return append_item(array, array.dims.size() - body->type->rank(), value(body), body);
  Slot& slot = slots_[operands[0]->local];
  Slot outer = std::exchange(slot, {.bound = true});
  for (std::int64_t i = 1; i <= sizes[0]; ++i) {
    charge(1);
    slot.value.integer = i;
    generate_items(operands.subspan(2), sizes.subspan(1), array);
  }
  slot = std::move(outer);
}

Value Interpreter::reduce(const Expr* expr) {
  const std::int64_t count = integer(expr->operand(1));
  const Reduction how = expr->reduction;
  if (count <= 0) return value(builder_.reduce(how, expr->operand(0), builder_.integer(0), expr->operand(2)));
  Slot& slot = slots_[expr->operand(0)->local];
  Slot outer = std::exchange(slot, {.value = Value::of_integer(1), .bound = true});
  Value result = value(expr->operand(2));
  for (std::int64_t i = 2; i <= count; ++i) {
    charge(1);
    slot.value.integer = i;
    const Value next = value(expr->operand(2));
    result = how == Reduction::Sum || how == Reduction::Product
                 ? combine(how == Reduction::Sum ? Op::Add : Op::Multiply, expr, result, next)
                 : apply(how == Reduction::Min ? Builtin::Min : Builtin::Max, expr, expr->type, result, next);
  }
  slot = std::move(outer);
  return result;
}

Value Interpreter::index(const Expr* expr) { return select(expr, expr->operand(0), expr->operands().subspan(1)); }

/// Of an array that is written out, only the selected element is evaluated.
Value Interpreter::select(const Expr* index, const Expr* array, Exprs subscripts) {
  if (subscripts.empty()) return value(array);
  if (array->op == Op::Array) {
    const auto position = static_cast<std::size_t>(subscript(index, subscripts[0], array->count));
    return select(index, array->operand(position), subscripts.subspan(1));
  }
  const Value whole = value(array);
  return whole.compound->items[offset(index, subscripts, whole.compound->dims)];
}

/// Its value, checked, from 0.
std::int64_t Interpreter::subscript(const Expr* index, const Expr* subscript, std::int64_t size) {
  const std::int64_t position = integer(subscript);
  if (position >= 1 && position <= size) return position - 1;
  const Expr* array = index->operand(0);
  throw Error(Code::Subscript, index->place, "the subscript {} is out of range: {} has size {} there", position,
              array->op == Op::Local ? "'" + array->local->name.str() + "'" : "the array", size);
}

std::size_t Interpreter::offset(const Expr* index, Exprs subscripts, Dims dims) {
  std::int64_t result = 0;
  for (std::size_t i = 0; i < dims.size(); ++i) result = result * dims[i] + subscript(index, subscripts[i], dims[i]);
  return static_cast<std::size_t>(result);
}

}  // namespace sheave::ir
