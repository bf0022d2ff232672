#include "compiler/ir/value.h"

#include <algorithm>
#include <cstring>

namespace sheave::ir {
namespace {

const Expr* array_expr(Builder& builder, const Type* element, Dims dims, const Value*& next) {
  if (dims.empty()) return to_expr(builder, *next++, element);
  std::vector<const Expr*> rows;
  for (std::int64_t i = 0; i < dims[0]; ++i) rows.push_back(array_expr(builder, element, dims.subspan(1), next));
  return builder.array(builder.array_type(element, dims.subspan(1)), rows);
}

}  // namespace

Value Value::of(Compound parts) {
  Value value;
  value.compound = std::make_shared<Compound>(std::move(parts));
  return value;
}

bool identical(const Value& a, const Value& b) {
  if (a.compound == b.compound) return std::memcmp(&a.integer, &b.integer, sizeof a.integer) == 0;
  const Compound& x = *a.compound;
  const Compound& y = *b.compound;
  return x.dims == y.dims && x.text == y.text && x.function == y.function &&
         std::equal(x.items.begin(), x.items.end(), y.items.begin(), y.items.end(), identical);
}

const Expr* to_expr(Builder& builder, const Value& value, const Type* type) {
  if (type->is_array()) {
    const Value* next = value.compound->items.data();
    return array_expr(builder, type->element, value.compound->dims, next);
  }
  std::vector<const Expr*> parts;
  switch (type->kind) {
    case TypeKind::Real:
      return builder.real(value.real);
    case TypeKind::Integer:
      return builder.integer(value.integer);
    case TypeKind::String:
      return builder.string(value.compound->text);
    case TypeKind::Record:
      for (const Value& item : value.compound->items) {
        parts.push_back(to_expr(builder, item, type->fields[parts.size()].type));
      }
      return builder.record(type, parts);
    case TypeKind::Function: {
      const Compound& closure = *value.compound;
      for (std::size_t i = 0; i < closure.items.size(); i += 2) {
        const std::int64_t position = closure.items[i].integer;
        const Type* input = closure.function->inputs[static_cast<std::size_t>(position)].local->type;
        parts.push_back(builder.integer(position));
        parts.push_back(to_expr(builder, closure.items[i + 1], input));
      }
      return builder.closure(closure.function, parts, type);
    }
    default:
      return builder.literal(type, static_cast<double>(value.integer));
  }
}

}  // namespace sheave::ir
