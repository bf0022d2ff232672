#include "compiler/symbolic/iterators.h"

#include <vector>

#include "compiler/ir/expand.h"
#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/differentiate.h"

namespace sheave::symbolic {

using namespace ir;

namespace {

/// A function of delayed values is the delayed function.
const Expr* delayed_parts(Builder& builder, const Expr* value, const Expr* call) {
  if (value->closed || (!value->has_locals && value->variability <= Variability::Parameter)) return value;
  const auto inner = [&](const Expr* part) { return delayed_parts(builder, part, call); };
  if (value->has_locals && is_model_operator(value->op)) return inner(with_iterators_outside(builder, value));
  if (value->has_locals || !value->type->is_simple()) return builder.map(value, inner);
  if (value->type->kind == TypeKind::String)
    throw Error(Code::Unsupported, call->place, "a String in the argument of this 'delay' is not supported");
  const Expr* past = builder.special(Op::Delay, {value, call->operand(1), call->operand(2)});
  if (value->type->kind == TypeKind::Real) return past;
  return builder.convert(builder.builtin(Builtin::Integer, builder.add(past, builder.real(0.5))), value->type);
}

const Expr* replaced(Builder& builder, const Expr* expr, const Expr* part, const Expr* by) {
  if (!expr->has_locals) return expr;
  if (same(expr, part)) return by;
  return builder.map(expr, [&](const Expr* operand) { return replaced(builder, operand, part, by); });
}

/// A subscript has only as many values as its dimension, so each of them can have an instance.
const Expr* for_each_subscript(Builder& builder, const Expr* call) {
  const Expr* subscript = nullptr;
  std::int64_t size = 0;
  walk(call, [&](const Expr* node) {
    for (std::size_t i = 1; node->op == Op::Index && i < node->count && !subscript; ++i) {
      size = node->operand(0)->type->dims[i - 1];
      if (node->operand(i)->has_locals && size != kUnknownSize) subscript = node->operand(i);
    }
    return node->has_locals && !subscript;
  });
  if (!subscript) {
    throw Error(Code::Unsupported, call->place,
                "in a loop whose range varies, this use of the iterator in '{}' is not supported; make it a subscript",
                traits(call->op).spelling);
  }
  std::vector<const Expr*> instances;
  for (std::int64_t value = 1; value <= size; ++value)
    instances.push_back(with_iterators_outside(builder, replaced(builder, call, subscript, builder.integer(value))));
  return builder.index(builder.array(call->type, instances), {&subscript, 1});
}

}  // namespace

const Expr* with_iterators_outside(Builder& builder, const Expr* call) {
  if (!call->has_locals) return call;
  const Builder::At at(builder, call->place);
  if (call->op == Op::Homotopy || !is_model_operator(call->op))
    return builder.map(call, [&](const Expr* operand) { return with_iterators_outside(builder, operand); });
  if (call->op == Op::Der) {
    return Differentiator(builder).total(with_iterators_outside(builder, call->operand(0)), [&](const Expr* leaf) {
      return leaf->op == Op::Local ? nullptr : builder.special(Op::Der, {leaf});
    });
  }
  if (call->op == Op::Delay && !call->operand(1)->has_locals && !call->operand(2)->has_locals)
    return delayed_parts(builder, call->operand(0), call);
  return for_each_subscript(builder, call);
}

}  // namespace sheave::symbolic
