#include "compiler/typing/arrays.h"

#include <algorithm>

#include "compiler/ir/expand.h"
#include "compiler/typing/accumulation.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/operators.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::Op;
using ir::TypeKind;

constexpr int kMostRepeatedNodes = 24;

Value new_index(const Context& cx) {
  static const Symbol name("i");
  return cx.build.new_local(name, cx.build.type(TypeKind::Integer));
}

bool is_access_path(Value value) {
  while (value->op == Op::Index || value->op == Op::Field) value = value->operand(0);
  return value->op == Op::Local;
}

/// Whether it is small enough to compute again wherever it is used.
bool is_cheap(Value value, int& budget) {
  if (--budget < 0) return false;
  switch (value->op) {
    case Op::Index:
    case Op::Field:
    case Op::Size:
      if (!is_access_path(value->operand(0))) return false;
      break;
    case Op::Builtin:
      if (value->type->kind != TypeKind::Integer) return false;
      break;
    case Op::Literal:
    case Op::Local:
    case Op::Negate:
    case Op::Add:
    case Op::Multiply:
    case Op::Convert:
      break;
    default:
      return false;
  }
  const auto operands = value->operands();
  return std::all_of(operands.begin(), operands.end(), [&](Value operand) { return is_cheap(operand, budget); });
}

/// Whether each element of a Generate is better computed where it is used than stored.
bool is_fusible(Value value) {
  if (value->op != Op::Generate) return false;
  int budget = 2 * kMostRepeatedNodes;
  const auto operands = value->operands();
  return std::all_of(operands.begin(), operands.end(), [&](Value operand) { return is_cheap(operand, budget); });
}

bool needs_name(Value value) {
  int budget = kMostRepeatedNodes;
  return !is_access_path(value) && !is_fusible(value) && !is_cheap(value, budget);
}

void check_element_count(const Context& cx, double count) {
  if (count > kMostElements) {
    throw Error(Code::Limit, cx.place(), "an array of {:.0f} elements is past the limit of {}", count, kMostElements);
  }
}

Value write_out(const Context& cx, ir::Exprs sizes, Values& indices, Nary element) {
  if (indices.size() == sizes.size()) return element(indices);
  Values elements(static_cast<std::size_t>(sizes[indices.size()]->integer));
  for (std::size_t i = 0; i < elements.size(); ++i) {
    indices.push_back(cx.build.integer(static_cast<std::int64_t>(i) + 1));
    elements[i] = write_out(cx, sizes, indices, element);
    if (i == 0 && elements[0]->type->is_array() && has_known_sizes(elements[0]->type)) {
      check_element_count(cx,
                          static_cast<double>(elements.size()) * static_cast<double>(element_count(elements[0]->type)));
    }
    indices.pop_back();
  }
  return make_array(cx, elements);
}

Value combine(const Context& cx, ir::Reduction reduction, Value a, Value b) {
  switch (reduction) {
    case ir::Reduction::Sum:
      return apply_binary(cx, syntax::Operator::Add, a, b);
    case ir::Reduction::Product:
      return apply_binary(cx, syntax::Operator::Multiply, a, b);
    case ir::Reduction::Min:
      return cx.build.builtin(ir::Builtin::Min, a, b);
    default:
      return cx.build.builtin(ir::Builtin::Max, a, b);
  }
}

/// By halves, so that the depth of the result does not follow the number of terms.
Value combine_all(const Context& cx, ir::Reduction reduction, ir::Exprs terms) {
  if (terms.size() == 1) return terms[0];
  const std::size_t half = (terms.size() + 1) / 2;
  const Value first = combine_all(cx, reduction, terms.first(half));
  return combine(cx, reduction, first, combine_all(cx, reduction, terms.subspan(half)));
}

Value reduce_written_out(const Context& cx, ir::Reduction reduction, std::int64_t size, Unary term) {
  check_element_count(cx, static_cast<double>(size));
  Values terms;
  for (std::int64_t i = 1; i <= size; ++i) terms.push_back(term(cx.build.integer(i)));
  const auto is_number = [](Value value) { return is_numeric(value->type) && !value->type->is_array(); };
  if (reduction == ir::Reduction::Sum && std::all_of(terms.begin(), terms.end(), is_number)) return cx.build.sum(terms);
  return combine_all(cx, reduction, terms);
}

}  // namespace

Value generate(const Context& cx, ir::Exprs sizes, Nary element) {
  if (sizes.empty()) return element({});
  bool known = true;
  double count = 1;
  for (const Value size : sizes) {
    known = known && size->is_literal();
    if (!size->is_literal()) continue;
    if (size->integer < 0) throw Error(Code::Dimension, cx.place(), "an array cannot have the size {}", size->integer);
    count *= static_cast<double>(size->integer);
  }
  Values indices;
  if (known && count > 0 && !cx.function) {
    check_element_count(cx, count);
    return write_out(cx, sizes, indices, element);
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) indices.push_back(new_index(cx));
  const Value array = cx.build.generate(indices, sizes, element(indices));
  return known && count == 0 ? cx.build.zero(array->type) : array;
}

Value reduce(const Context& cx, ir::Reduction reduction, Value size, Unary term) {
  if (size->is_literal() && size->integer > 0 && !cx.function) {
    return reduce_written_out(cx, reduction, size->integer, term);
  }
  const Value index = new_index(cx);
  const Value body = term(index);
  const Value first = body->type->is_array() ? ir::expand(cx.build, body, {{index->local, cx.build.integer(1)}}) : body;
  return generate(cx, sizes_of(cx, first), [&](ir::Exprs indices) {
    const Value scalar = at(cx, body, indices);
    if (scalar->type->kind != TypeKind::Record) return cx.build.reduce(reduction, index, size, scalar);
    if (size->equals(0)) return overloaded_zero(cx, scalar->type);
    if (size->is_literal())
      return reduce_written_out(cx, reduction, size->integer, [&](Value i) { return at(cx, term(i), indices); });
    const Value terms = cx.build.generate(Values{index}, Values{size}, scalar);
    return accumulate(cx, "sum of records", convert(cx, overloaded_zero(cx, scalar->type), scalar->type), terms, size,
                      [](const Context& inside, Value total, Value all, Value turn) {
                        return apply_binary(inside, syntax::Operator::Add, total, at(inside, all, {turn}));
                      });
  });
}

Value bind(const Context& cx, Value value, Unary body) {
  if (!cx.function || !needs_name(value)) return body(value);
  static const Symbol name("value");
  const Value local = cx.build.new_local(name, value->type);
  return cx.build.let(local, value, body(local));
}

Value bind(const Context& cx, Value a, Value b, Binary body) {
  return bind(cx, a, [&](Value x) { return bind(cx, b, [&](Value y) { return body(x, y); }); });
}

Value bind_all(const Context& cx, ir::Exprs values, Nary body) {
  if (!cx.function) return body(values);
  Values names(values.begin(), values.end());
  for (Value& name : names) {
    if (needs_name(name)) name = cx.build.new_local(Symbol("value"), name->type);
  }
  Value result = body(names);
  for (std::size_t i = names.size(); i-- > 0;) {
    if (names[i] != values[i]) result = cx.build.let(names[i], values[i], result);
  }
  return result;
}

Value at(const Context& cx, Value array, ir::Exprs indices) {
  while (!indices.empty() && array->op == Op::Array && indices[0]->is_literal() && indices[0]->integer >= 1 &&
         indices[0]->integer <= array->count) {
    array = array->operand(static_cast<std::size_t>(indices[0]->integer - 1));
    indices = indices.subspan(1);
  }
  if (indices.empty()) return array;
  if (const std::size_t count = array->count / 2; is_fusible(array) && count <= indices.size()) {
    ir::Substitution values;
    for (std::size_t i = 0; i < count; ++i) values[array->operand(2 * i)->local] = indices[i];
    return at(cx, ir::expand(cx.build, array->operands().back(), values), indices.subspan(count));
  }
  if (indices.size() == array->type->rank()) return cx.build.index(array, indices);
  return bind(cx, array, [&](Value whole) {
    const Values sizes = sizes_of(cx, whole);
    return generate(cx, ir::Exprs(sizes).subspan(indices.size()), [&](ir::Exprs rest) {
      Values all(indices.begin(), indices.end());
      all.insert(all.end(), rest.begin(), rest.end());
      return at(cx, whole, all);
    });
  });
}

Value scalar_at(Value array, std::int64_t position) {
  while (array->type->is_array()) {
    const std::int64_t stride = element_count(array->type) / array->count;
    array = array->operand(static_cast<std::size_t>(position / stride % array->count));
  }
  return array;
}

Value settled(const Context& cx, Value value) {
  if (value->is_literal() || (cx.function && value->has_locals)) return value;
  const Value known = cx.typer.evaluation.attempt(value);
  return known ? known : value;
}

Value size_of(const Context& cx, Value array, std::size_t dimension) {
  const Value size = cx.build.size(array, dimension);
  return cx.function ? size : settled(cx, size);
}

Values sizes_of(const Context& cx, Value array) {
  Values sizes(array->type->rank());
  for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = size_of(cx, array, i);
  return sizes;
}

Value same_size(const Context& cx, Value a, Value b, FunctionRef<Error()> mismatch) {
  if (!a->is_literal() || !b->is_literal()) return cx.build.builtin(ir::Builtin::SameSize, a, b);
  if (a->integer != b->integer) throw mismatch();
  return a;
}

Value map(const Context& cx, Value value, Unary function) {
  if (!value->type->is_array()) return function(value);
  return bind(cx, value, [&](Value array) {
    return generate(cx, sizes_of(cx, array), [&](ir::Exprs indices) { return function(at(cx, array, indices)); });
  });
}

Value elementwise(const Context& cx, std::string_view name, ir::Exprs operands, Nary function) {
  if (std::none_of(operands.begin(), operands.end(), [](Value value) { return value->type->is_array(); })) {
    return function(operands);
  }
  return bind_all(cx, operands, [&](ir::Exprs bound) {
    Value first = nullptr;
    Values sizes;
    for (const Value operand : bound) {
      if (!operand->type->is_array()) continue;
      if (!first) {
        first = operand;
        sizes = sizes_of(cx, operand);
        continue;
      }
      const auto mismatch = [&] {
        return Error(Code::Dimension, cx.place(), "'{}' needs arrays of the same size, but has {} and {}", name,
                     type_name(first), type_name(operand));
      };
      if (operand->type->rank() != sizes.size()) throw mismatch();
      for (std::size_t i = 0; i < sizes.size(); ++i)
        sizes[i] = same_size(cx, sizes[i], size_of(cx, operand, i), mismatch);
    }
    Values scalars(bound.size());
    return generate(cx, sizes, [&](ir::Exprs indices) {
      for (std::size_t i = 0; i < bound.size(); ++i) {
        scalars[i] = bound[i]->type->is_array() ? at(cx, bound[i], indices) : bound[i];
      }
      return function(scalars);
    });
  });
}

Value elementwise(const Context& cx, std::string_view name, Value a, Value b, Binary function) {
  const Value operands[] = {a, b};
  return elementwise(cx, name, operands, [&](ir::Exprs scalars) { return function(scalars[0], scalars[1]); });
}

}  // namespace sheave::typing
