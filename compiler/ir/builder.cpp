// The builder's storage, types and leaves, and rebuilding. fold_*.cpp make the other nodes.
#include "compiler/ir/builder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <unordered_map>

#include "compiler/ir/builtins.h"
#include "compiler/ir/value.h"

namespace sheave::ir {
namespace {

constexpr std::int64_t kLeastShared = -16;
constexpr std::int64_t kSharedLiterals = 1040;

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 29U);
}

std::uint64_t digest_of(std::string_view text) { return std::hash<std::string_view>{}(text); }

/// Whether an event-generating node changes only at its events (specification 3.8.5).
bool is_held_between_events(const Expr& expr) {
  return expr.op != Op::Builtin || info(expr.builtin).shape == BuiltinInfo::Shape::Steps;
}

Variability variability_of(const Expr& expr, Variability of_operands) {
  switch (expr.op) {
    case Op::Time:
    case Op::Der:
    case Op::Delay:
    case Op::Transport:
      return Variability::Continuous;
    case Op::Pre:
    case Op::Edge:
    case Op::Initial:
    case Op::Terminal:
    case Op::Sample:
      return Variability::Discrete;
    case Op::Unset:
      return Variability::Parameter;
    default:
      if (is_synchronous(expr.op)) return Variability::Discrete;
      return expr.events && is_held_between_events(expr) ? std::min(of_operands, Variability::Discrete) : of_operands;
  }
}

bool is_impure_closure(const Expr* expr) {
  return expr->op == Op::Closure &&
         (expr->function->impure || std::ranges::any_of(expr->operands(), is_impure_closure));
}

using Rewritten = std::unordered_map<const Expr*, const Expr*>;

const Expr* clear_events(Builder& builder, const Expr* expr, Rewritten& done) {
  if (!expr->has_events) return expr;
  if (const auto found = done.find(expr); found != done.end()) return found->second;
  const auto clear = [&](const Expr* operand) { return clear_events(builder, operand, done); };
  if (!expr->events) return done[expr] = builder.map(expr, clear);
  const Builder::At at(builder, expr->place);
  const Expr* a = clear(expr->operand(0));
  const Expr* b = expr->count > 1 ? clear(expr->operand(1)) : nullptr;
  return done[expr] = expr->is_relation() ? builder.relation(expr->op, a, b) : builder.builtin(expr->builtin, a, b);
}

}  // namespace

struct Builder::Tables {
  std::array<const Type*, static_cast<std::size_t>(TypeKind::Nothing) + 1> basic_types{};
  std::unordered_multimap<std::uint64_t, const Type*> array_types;
  /// By kind (Real, Integer, Boolean) and value.
  std::array<std::array<const Expr*, kSharedLiterals>, 3> literals{};
  /// Numbered as they are first called, for hashes: names repeat, and addresses differ between runs.
  std::unordered_map<const Function*, std::uint64_t> functions;
  std::uint64_t occurrences = 0;
  const Expr* time = nullptr;
  Attributes no_attributes;
  CallCache call_cache;

  const Expr*& shared_literal(TypeKind kind, std::int64_t value) {
    return literals[static_cast<std::size_t>(kind)][static_cast<std::size_t>(value - kLeastShared)];
  }
};

Builder::Builder() : tables_(std::make_unique<Tables>()) {
  for (TypeKind kind :
       {TypeKind::Real, TypeKind::Integer, TypeKind::Boolean, TypeKind::String, TypeKind::Clock, TypeKind::Nothing}) {
    tables_->basic_types[static_cast<std::size_t>(kind)] = new_type(kind);
  }
  tables_->time = make(Op::Time, type(TypeKind::Real), {});
}

Builder::~Builder() = default;

CallCache& Builder::call_cache() { return tables_->call_cache; }

const Type* Builder::type(TypeKind kind) const { return tables_->basic_types[static_cast<std::size_t>(kind)]; }

Type* Builder::new_type(TypeKind kind) {
  Type* made = arena_.make<Type>();
  made->kind = kind;
  made->element = made;
  return made;
}

const Type* Builder::array_type(const Type* element, Dims dims) {
  if (dims.empty()) return element;
  if (element->is_array()) {
    std::vector<std::int64_t> all(dims.begin(), dims.end());
    all.insert(all.end(), element->dims.begin(), element->dims.end());
    return array_type(element->element, all);
  }
  auto key = reinterpret_cast<std::uint64_t>(element);
  for (std::int64_t size : dims) key = mix(mix(key, 1), static_cast<std::uint64_t>(size));
  for (auto [it, end] = tables_->array_types.equal_range(key); it != end; ++it) {
    const Type* known = it->second;
    if (known->element == element && std::equal(dims.begin(), dims.end(), known->dims.begin(), known->dims.end())) {
      return known;
    }
  }
  Type* made = new_type(element->kind);
  made->element = element;
  made->dims = arena_.copy(dims);
  tables_->array_types.emplace(key, made);
  return made;
}

Expr* Builder::make(Op op, const Type* type, Exprs operands, std::int64_t payload, std::uint64_t digest, bool events) {
  const std::size_t occurrence_bytes = op == Op::Call ? sizeof(std::uint64_t) : 0;
  Expr* expr = new (arena_.allocate(sizeof(Expr) + operands.size_bytes() + occurrence_bytes)) Expr{};
  expr->op = op;
  expr->events = events;
  expr->count = static_cast<std::uint32_t>(operands.size());
  expr->type = type;
  expr->integer = payload;
  if (op != Op::Literal && op != Op::Variable) expr->place = place;
  std::copy(operands.begin(), operands.end(), reinterpret_cast<const Expr**>(expr + 1));

  bool closed = op != Op::Variable && op != Op::Time && !is_model_operator(op);
  bool has_locals = op == Op::Local;
  bool has_events = events;
  Variability variability = Variability::Constant;
  std::uint64_t hash =
      mix(mix(static_cast<std::uint64_t>(op) << 8U | static_cast<std::uint64_t>(type->kind), 1), digest);
  for (const Expr* operand : operands) {
    closed &= operand->closed;
    has_locals |= operand->has_locals;
    has_events |= operand->has_events;
    expr->has_impure |= operand->has_impure;
    variability = std::max(variability, operand->variability);
    hash = mix(hash, operand->hash);
  }
  expr->closed = closed;
  expr->has_locals = has_locals;
  expr->has_events = has_events;
  expr->variability = variability_of(*expr, variability);
  expr->hash = static_cast<std::uint32_t>(hash ^ (hash >> 32U));
  return expr;
}

const Expr* Builder::make_literal(const Type* type, std::int64_t bits) {
  return make(Op::Literal, type, {}, bits, static_cast<std::uint64_t>(bits));
}

const Expr* Builder::make_call(Op op, const Function* function, Exprs operands, const Type* type,
                               std::uint64_t occurrence) {
  const std::uint64_t number = tables_->functions.try_emplace(function, tables_->functions.size()).first->second;
  if (op == Op::Call && occurrence == 0 && (function->impure || std::ranges::any_of(operands, is_impure_closure))) {
    occurrence = ++tables_->occurrences;
  }
  Expr* made = make(op, type, operands, reinterpret_cast<std::int64_t>(function), number + (occurrence << 20U));
  if (op == Op::Call) new (reinterpret_cast<const Expr**>(made + 1) + made->count) std::uint64_t(occurrence);
  made->has_impure |= occurrence != 0;
  return made;
}

const Expr* Builder::real(double value) {
  const bool shared = value >= kLeastShared && value < kLeastShared + kSharedLiterals && value == std::floor(value);
  if (!shared) return make_literal(type(TypeKind::Real), std::bit_cast<std::int64_t>(value));
  const auto whole = static_cast<std::int64_t>(value);  // The language has one zero.
  const Expr*& known = tables_->shared_literal(TypeKind::Real, whole);
  if (!known) known = make_literal(type(TypeKind::Real), std::bit_cast<std::int64_t>(static_cast<double>(whole)));
  return known;
}

const Expr* Builder::integer(std::int64_t value) {
  if (value < kLeastShared || value >= kLeastShared + kSharedLiterals) {
    return make_literal(type(TypeKind::Integer), value);
  }
  const Expr*& known = tables_->shared_literal(TypeKind::Integer, value);
  if (!known) known = make_literal(type(TypeKind::Integer), value);
  return known;
}

const Expr* Builder::boolean(bool value) {
  const Expr*& known = tables_->shared_literal(TypeKind::Boolean, value);
  if (!known) known = make_literal(type(TypeKind::Boolean), value);
  return known;
}

const Expr* Builder::string(std::string_view value) {
  const std::string* text = arena_.make<std::string>(value);
  return make(Op::Literal, type(TypeKind::String), {}, reinterpret_cast<std::int64_t>(text), digest_of(value));
}

const Expr* Builder::literal(const Type* type, double value) {
  switch (type->kind) {
    case TypeKind::Real:
      return real(value);
    case TypeKind::Integer:
      return integer(static_cast<std::int64_t>(value));
    case TypeKind::Boolean:
      return boolean(value != 0);
    default:
      return make_literal(type, static_cast<std::int64_t>(value));
  }
}

const Expr* Builder::zero(const Type* type) {
  std::vector<const Expr*> parts;
  if (type->is_array()) {
    std::vector<std::int64_t> inner(type->dims.begin() + 1, type->dims.end());
    std::replace(inner.begin(), inner.end(), kUnknownSize, std::int64_t{0});
    const Type* row = array_type(type->element, inner);
    if (type->dims[0] > 0) parts.assign(static_cast<std::size_t>(type->dims[0]), zero(row));
    return array(row, parts);
  }
  if (type->kind == TypeKind::Record) {
    for (const Field& member : type->fields) parts.push_back(zero(member.type));
    return record(type, parts);
  }
  if (type->kind == TypeKind::String) return string("");
  return literal(type, type->kind == TypeKind::Enumeration ? 1 : 0);
}

const Expr* Builder::time() { return tables_->time; }

const Expr* Builder::local(const Local* local) {
  return make(Op::Local, local->type, {}, reinterpret_cast<std::int64_t>(local), digest_of(local->name.str()));
}

const Expr* Builder::new_local(Symbol name, const Type* type) { return local(arena_.make<Local>(name, type, place)); }

Variable& Builder::new_variable(Model& model, const Type* type, Variability variability, const Path* path) {
  const auto id = static_cast<VariableId>(model.variables.size());
  if (type->kind != TypeKind::Real) variability = std::min(variability, Variability::Discrete);
  Expr* node = make(Op::Variable, type, {}, 0, id);
  node->variable = id;
  node->variability = variability;

  Variable& variable = model.variables.emplace_back();
  variable.path = path;
  variable.node = node;
  variable.attributes = &tables_->no_attributes;
  variable.place = place;
  variable.variability = variability;
  return variable;
}

void Builder::retype(Variable& variable, const Type* type) {
  Expr* node = make(Op::Variable, type, {}, 0, variable.node->variable);
  node->variable = variable.node->variable;
  node->variability = variable.node->variability;
  variable.node = node;
}

const Expr* Builder::rebuild(const Expr* expr, Exprs operands) {
  if (expr->count == 0) return expr;
  const At at(*this, expr->place);
  const Expr* a = operands[0];
  const Expr* b = operands.size() > 1 ? operands[1] : nullptr;
  const auto number = [&] { return static_cast<std::size_t>(expr->integer); };
  switch (expr->op) {
    case Op::Negate:
      return negate(a);
    case Op::Add:
      return sum(operands);
    case Op::Multiply:
      return multiply(a, b);
    case Op::Divide:
      return divide(a, b);
    case Op::Power:
      return power(a, b);
    case Op::Not:
      return logical_not(a);
    case Op::And:
      return logical_and(a, b);
    case Op::Or:
      return logical_or(a, b);
    case Op::If:
      return if_else(a, b, operands[2]);
    case Op::Convert:
      return convert(a, expr->type);
    case Op::Builtin:
      return builtin(expr->builtin, a, b, expr->events);
    case Op::Text:
      return text(operands);
    case Op::Array:
      return array(array_type(expr->type->element, expr->type->dims.subspan(1)), operands);
    case Op::Generate: {
      std::vector<const Expr*> locals;
      std::vector<const Expr*> sizes;
      for (std::size_t i = 0; i + 1 < operands.size(); i += 2) {
        locals.push_back(operands[i]);
        sizes.push_back(operands[i + 1]);
      }
      return generate(locals, sizes, operands.back());
    }
    case Op::Reduce:
      return reduce(expr->reduction, a, b, operands[2]);
    case Op::Index:
      return index(a, operands.subspan(1));
    case Op::Size:
      return size(a, number());
    case Op::Let:
      return let(a, b, operands[2]);
    case Op::Record:
      return record(expr->type, operands);
    case Op::Field:
      return field(a, number());
    case Op::Call:
      return make_call(Op::Call, expr->function, as_inputs(*expr->function, operands), expr->type, expr->occurrence());
    case Op::Output:
      return output(a, number(), expr->type);
    case Op::Closure:
      return closure(expr->function, operands, expr->type);
    case Op::Invoke:
      return invoke(a, operands.subspan(1), expr->type);
    default:
      if (expr->is_relation()) return relation(expr->op, a, b, expr->events);
      return special(expr->op, operands);
  }
}

const Expr* Builder::map(const Expr* expr, FunctionRef<const Expr*(const Expr*)> change) {
  constexpr std::size_t kFew = 4;
  const Expr* few[kFew];
  std::vector<const Expr*> many(expr->count > kFew ? expr->count : 0);
  const Expr** operands = many.empty() ? few : many.data();
  bool changed = false;
  for (std::size_t i = 0; i < expr->count; ++i) {
    operands[i] = change(expr->operand(i));
    changed |= operands[i] != expr->operand(i);
  }
  return changed ? rebuild(expr, {operands, expr->count}) : expr;
}

const Expr* Builder::without_events(const Expr* expr) {
  Rewritten done;
  return clear_events(*this, expr, done);
}

}  // namespace sheave::ir
