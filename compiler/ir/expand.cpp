#include "compiler/ir/expand.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "compiler/support/diagnostics.h"

namespace sheave::ir {
namespace {

constexpr std::int64_t kMostElements = 20'000'000;

/// A node is expanded once for each value of the innermost Local that it reads, so what was shared stays shared, and
/// what does not depend on an iterator is not made again for each element.
class Expander {
 public:
  Expander(Builder& builder, const Substitution& values) : builder_(builder), values_(values) {}

  const Expr* visit(const Expr* expr) {
    if (!expr->has_locals) return expr;
    if (expr->op == Op::Local) return look_up(expr);
    if (const auto found = done_.find(expr); found != done_.end() && is_current(found->second)) {
      read_ |= found->second.read;
      return found->second.value;
    }
    const Levels outer = std::exchange(read_, 0);
    const Expr* value = expand_node(expr);
    const std::size_t depth = read_ & level_bit(kLastLevel) ? scopes_.size() : std::bit_width(read_);
    done_[expr] = {value, read_, depth, depth == 0 ? 0 : scopes_[depth - 1].serial};
    read_ |= outer;
    return value;
  }

 private:
  /// A set of positions in `scopes_`. The last bit stands for all deeper ones too.
  using Levels = std::uint64_t;
  static constexpr std::size_t kLastLevel = 63;
  static Levels level_bit(std::size_t level) { return Levels{1} << std::min(level, kLastLevel); }

  struct Scope {
    const Local* local;
    const Expr* value;
    std::uint64_t serial;
  };
  struct Done {
    const Expr* value;
    Levels read;
    std::size_t depth;     ///< How many scopes it depends on,
    std::uint64_t serial;  ///< and which binding the last of them was.
  };

  bool is_current(const Done& done) const {
    return done.depth == 0 || (done.depth <= scopes_.size() && scopes_[done.depth - 1].serial == done.serial);
  }

  const Expr* look_up(const Expr* local) {
    for (std::size_t level = scopes_.size(); level-- > 0;) {
      if (scopes_[level].local != local->local) continue;
      read_ |= level_bit(level);
      return scopes_[level].value;
    }
    const auto found = values_.find(local->local);
    return found == values_.end() ? local : found->second;
  }

  /// The result of `inside` while `local` has this value.
  const Expr* with(const Expr* local, const Expr* value, FunctionRef<const Expr*()> inside) {
    // Inlining can nest a construct in itself, and then what is known of the outer one does not hold in the inner.
    const auto binds_it = [&](const Scope& scope) { return scope.local == local->local; };
    const bool shadows = values_.contains(local->local) || std::any_of(scopes_.begin(), scopes_.end(), binds_it);
    if (shadows) done_.clear();
    scopes_.push_back({local->local, value, ++serial_});
    const Expr* result = inside();
    scopes_.pop_back();
    if (scopes_.size() <= kLastLevel) read_ &= ~level_bit(scopes_.size());
    return result;
  }

  const Expr* expand_node(const Expr* expr) {
    const Builder::At at(builder_, expr->place);
    switch (expr->op) {
      case Op::Let:
        return with(expr->operand(0), visit(expr->operand(1)), [&] { return visit(expr->operand(2)); });
      case Op::Generate:
        return generate(expr);
      case Op::Reduce:
        return reduce(expr);
      case Op::If:
        if (const Expr* condition = visit(expr->operand(0)); condition->is_literal()) {
          return visit(expr->operand(condition->integer ? 1 : 2));
        }
        [[fallthrough]];
      default:
        return builder_.map(expr, [&](const Expr* operand) { return visit(operand); });
    }
  }

  std::vector<const Expr*> for_each_index(const Expr* local, std::int64_t size, FunctionRef<const Expr*()> body) {
    if (size > kMostElements - elements_) {
      throw Error(Code::Limit, builder_.place, "this expression has more than {} elements, which is the limit",
                  kMostElements);
    }
    elements_ += size;
    std::vector<const Expr*> values;
    for (std::int64_t i = 1; i <= size; ++i) values.push_back(with(local, builder_.integer(i), body));
    return values;
  }

  /// The body of a Generate that stays, with these iterators standing for themselves.
  const Expr* open_body(Exprs locals, const Expr* body) {
    if (locals.empty()) return visit(body);
    return with(locals[0], locals[0], [&] { return open_body(locals.subspan(1), body); });
  }

  const Expr* write_out(Exprs locals, Exprs sizes, const Expr* body) {
    if (locals.empty()) return visit(body);
    if (sizes[0]->integer == 0) {
      return builder_.array(builder_.generate(locals.subspan(1), sizes.subspan(1), open_body(locals, body))->type, {});
    }
    const auto elements = for_each_index(locals[0], sizes[0]->integer,
                                         [&] { return write_out(locals.subspan(1), sizes.subspan(1), body); });
    for (const Expr* element : elements) require_same_sizes(*elements[0]->type, *element->type);
    return builder_.array(elements[0]->type, elements);
  }

  void require_same_sizes(const Type& first, const Type& other) const {
    for (std::size_t i = 0; i < first.rank(); ++i) {
      if (first.dims[i] == other.dims[i] || first.dims[i] == kUnknownSize || other.dims[i] == kUnknownSize) continue;
      throw Error(Code::Dimension, builder_.place, "the elements of this array differ in size: {} and {}",
                  to_string(first), to_string(other));
    }
  }

  const Expr* generate(const Expr* expr) {
    std::vector<const Expr*> locals;
    std::vector<const Expr*> sizes;
    for (std::size_t i = 0; i + 1 < expr->count; i += 2) {
      locals.push_back(expr->operand(i));
      sizes.push_back(visit(expr->operand(i + 1)));
    }
    const Expr* body = expr->operands().back();
    const auto is_known = [](const Expr* size) { return size->is_literal() && size->integer >= 0; };
    if (std::all_of(sizes.begin(), sizes.end(), is_known)) return write_out(locals, sizes, body);
    return builder_.generate(locals, sizes, open_body(locals, body));
  }

  const Expr* reduce(const Expr* expr) {
    const Expr* local = expr->operand(0);
    const Expr* size = visit(expr->operand(1));
    const Expr* body = expr->operand(2);
    if (!size->is_literal() || size->integer <= 0) {
      return builder_.reduce(expr->reduction, local, size, open_body(expr->operands().first(1), body));
    }
    const auto values = for_each_index(local, size->integer, [&] { return visit(body); });
    return expr->reduction == Reduction::Sum ? builder_.sum(values) : combine(expr->reduction, values);
  }

  /// From the left, as a loop would; a long one by halves, since every stage recurses on an expression's depth.
  const Expr* combine(Reduction reduction, Exprs values) {
    constexpr std::size_t kLongestChain = 256;
    if (values.size() == 1) return values[0];
    const std::size_t split = values.size() > kLongestChain ? values.size() / 2 : values.size() - 1;
    const Expr* a = combine(reduction, values.first(split));
    const Expr* b = combine(reduction, values.subspan(split));
    if (reduction == Reduction::Product) return builder_.multiply(a, b);
    return builder_.builtin(reduction == Reduction::Min ? Builtin::Min : Builtin::Max, a, b);
  }

  Builder& builder_;
  const Substitution& values_;
  std::vector<Scope> scopes_;
  std::unordered_map<const Expr*, Done> done_;
  Levels read_ = 0;
  std::uint64_t serial_ = 0;
  std::int64_t elements_ = 0;
};

void require_known_sizes(const Type& type, Place place) {
  if (std::find(type.dims.begin(), type.dims.end(), kUnknownSize) == type.dims.end()) return;
  throw Error(Code::Dimension, place, "the size of this {} must be known before the simulation starts",
              to_string(type));
}

void append_parts(Builder& builder, const Expr* value, std::vector<const Expr*>& scalars);

void append_elements(Builder& builder, const Expr* array, std::vector<const Expr*>& subscripts,
                     std::vector<const Expr*>& scalars) {
  if (subscripts.size() == array->type->rank()) return append_parts(builder, builder.index(array, subscripts), scalars);
  const std::int64_t size = array->type->dims[subscripts.size()];
  for (std::int64_t i = 1; i <= size; ++i) {
    subscripts.push_back(builder.integer(i));
    append_elements(builder, array, subscripts, scalars);
    subscripts.pop_back();
  }
}

void append_parts(Builder& builder, const Expr* value, std::vector<const Expr*>& scalars) {
  if (value->type->is_simple()) return scalars.push_back(value);
  const Builder::At at(builder, value->place);
  if (value->op == Op::Array) {
    for (const Expr* element : value->operands()) append_parts(builder, element, scalars);
  } else if (value->type->is_array()) {
    require_known_sizes(*value->type, builder.place);
    std::vector<const Expr*> subscripts;
    append_elements(builder, value, subscripts, scalars);
  } else {
    for (std::size_t i = 0; i < value->type->fields.size(); ++i)
      append_parts(builder, builder.field(value, i), scalars);
  }
}

}  // namespace

const Expr* expand(Builder& builder, const Expr* expr, const Substitution& values) {
  return expr->has_locals ? Expander(builder, values).visit(expr) : expr;
}

void append_scalars(Builder& builder, const Expr* value, std::vector<const Expr*>& scalars) {
  append_parts(builder, value->type->is_simple() ? value : expand(builder, value), scalars);
}

const Expr* assemble(Builder& builder, const Type* type, Exprs& scalars) {
  if (type->is_simple()) return std::exchange(scalars, scalars.subspan(1)).front();
  std::vector<const Expr*> parts;
  if (!type->is_array()) {
    for (const Field& field : type->fields) parts.push_back(assemble(builder, field.type, scalars));
    return builder.record(type, parts);
  }
  require_known_sizes(*type, builder.place);
  const Type* row = builder.array_type(type->element, type->dims.subspan(1));
  for (std::int64_t i = 0; i < type->dims[0]; ++i) parts.push_back(assemble(builder, row, scalars));
  return builder.array(row, parts);
}

}  // namespace sheave::ir
