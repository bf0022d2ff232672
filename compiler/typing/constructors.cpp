// Array constructors, concatenation and ranges (specification 10.4).
#include <algorithm>

#include "compiler/typing/arrays.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::TypeKind;

const ir::Type* common_element(const Context& cx, ir::Exprs values) {
  const ir::Type* common = values[0]->type->element;
  for (const Value value : values) {
    const ir::Type* next = cx.typer.types.common_element(common, value->type);
    if (!next || next->kind == TypeKind::Function) {
      throw Error(Code::Type, cx.place(), "an array cannot hold both {} and {}", ir::to_string(*common),
                  ir::to_string(*value->type->element));
    }
    common = next;
  }
  return common;
}

/// The element at `indices` of arrays that follow each other along one dimension, where their sizes vary.
Value pick_by_condition(const Context& cx, std::size_t dimension, ir::Exprs arrays, Values indices) {
  const Value here = at(cx, arrays[0], indices);
  if (arrays.size() == 1) return here;
  const Value size = size_of(cx, arrays[0], dimension);
  const Value within = cx.build.relation(ir::Op::LessEqual, indices[dimension], size);
  indices[dimension] = cx.build.subtract(indices[dimension], size);
  return cx.build.if_else(within, here, pick_by_condition(cx, dimension, arrays.subspan(1), indices));
}

/// The sizes of the result of a concatenation; `ends` gets where each array ends, for as long as that is known.
Values joined_sizes(const Context& cx, std::size_t dimension, ir::Exprs arrays, std::vector<std::int64_t>& ends) {
  Values sizes = sizes_of(cx, arrays[0]);
  sizes[dimension] = cx.build.integer(0);
  for (const Value array : arrays) {
    const auto mismatch = [&] {
      return Error(Code::Dimension, cx.place(),
                   "{} and {} cannot be joined along dimension {}: their other sizes differ", type_name(arrays[0]),
                   type_name(array), dimension + 1);
    };
    if (array->type->rank() != sizes.size()) throw mismatch();
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      const Value size = size_of(cx, array, i);
      sizes[i] = i == dimension ? cx.build.add(sizes[i], size) : same_size(cx, sizes[i], size, mismatch);
    }
    if (sizes[dimension]->is_literal()) ends.push_back(sizes[dimension]->integer);
  }
  return sizes;
}

Value range_size(const Context& cx, Value start, Value step, Value stop) {
  ir::Builder& build = cx.build;
  if (step->equals(0)) throw Error(Code::Evaluation, cx.place(), "the step of a range cannot be zero");
  const Value span = build.subtract(stop, start);
  Value size = nullptr;
  if (span->type->kind == TypeKind::Integer) {
    size = build.add(span, step);
    if (!step->equals(1)) size = build.builtin(ir::Builtin::Div, size, step);
  } else {
    // So that rounding does not drop the last element of 0:0.1:0.3.
    const Value steps = build.multiply(build.divide(span, step), build.real(1 + 4e-15));
    size = build.add(build.builtin(ir::Builtin::Integer, steps), build.integer(1));
  }
  return settled(cx, build.builtin(ir::Builtin::Max, size, build.integer(0)));
}

}  // namespace

Value make_array(const Context& cx, ir::Exprs elements) {
  const ir::Type* first = elements[0]->type;
  const auto is_like_first = [&](Value element) { return element->type == first; };
  const bool is_value = first->kind != TypeKind::Function && first->kind != TypeKind::Nothing;
  if (is_value && std::all_of(elements.begin(), elements.end(), is_like_first)) {
    return cx.build.array(first, elements);
  }
  const ir::Type* scalar = common_element(cx, elements);
  std::vector<std::int64_t> dims(first->dims.begin(), first->dims.end());
  Values converted;
  for (const Value element : elements) {
    const ir::Type* wanted = cx.build.array_type(scalar, dims);
    if (cx.typer.types.fit(element->type, wanted) != Fit::Yes) {
      throw Error(Code::Dimension, cx.place(), "the elements of an array must have one size, but these are {} and {}",
                  type_name(elements[0]), type_name(element));
    }
    for (std::size_t i = 0; i < dims.size(); ++i) dims[i] = std::max(dims[i], element->type->dims[i]);
    converted.push_back(convert(cx, element, scalar));
  }
  return cx.build.array(cx.build.array_type(scalar, dims), converted);
}

Value concatenate(const Context& cx, std::size_t dimension, ir::Exprs arrays) {
  const ir::Type* scalar = common_element(cx, arrays);
  Values converted;
  for (const Value array : arrays) converted.push_back(convert(cx, array, scalar));
  return bind_all(cx, converted, [&](ir::Exprs parts) {
    std::vector<std::int64_t> ends;
    const Values sizes = joined_sizes(cx, dimension, parts, ends);
    return generate(cx, sizes, [&](ir::Exprs given) {
      Values indices(given.begin(), given.end());
      const Value index = indices[dimension];
      if (!index->is_literal() || ends.size() != parts.size()) return pick_by_condition(cx, dimension, parts, indices);
      const auto part =
          static_cast<std::size_t>(std::lower_bound(ends.begin(), ends.end(), index->integer) - ends.begin());
      if (part > 0) indices[dimension] = cx.build.integer(index->integer - ends[part - 1]);
      return at(cx, parts[part], indices);
    });
  });
}

Value promote(const Context& cx, Value array, std::size_t rank) {
  const std::size_t own = array->type->rank();
  if (own >= rank) return array;
  return bind(cx, array, [&](Value whole) {
    Values sizes = sizes_of(cx, whole);
    sizes.resize(rank, cx.build.integer(1));
    return generate(cx, sizes, [&](ir::Exprs indices) { return at(cx, whole, indices.first(own)); });
  });
}

Value make_range(const Context& cx, Value start, Value step, Value stop) {
  ir::Builder& build = cx.build;
  const ir::Type* type = cx.typer.types.common_element(start->type, stop->type);
  if (type && step) type = is_numeric(type) ? cx.typer.types.common_element(type, step->type) : nullptr;
  const bool ordered = type && (is_numeric(type) || type->is(TypeKind::Boolean) || type->is(TypeKind::Enumeration));
  if (!ordered || start->type->is_array() || stop->type->is_array() || (step && step->type->is_array())) {
    throw Error(
        Code::Type, cx.place(),
        "a range needs numbers, or without a step Booleans or values of one enumeration, but this goes from {} to {}",
        type_name(start), type_name(stop));
  }
  Value bounds[] = {start, step ? step : build.integer(1), stop};
  for (Value& bound : bounds) {
    bound = type->is(TypeKind::Real) ? build.to_real(bound) : settled(cx, to_index(cx, bound));
  }
  return bind_all(cx, bounds, [&](ir::Exprs bound) {
    const Value size[] = {range_size(cx, bound[0], bound[1], bound[2])};
    return generate(cx, size, [&](ir::Exprs index) {
      if (bound[0]->equals(1) && bound[1]->equals(1) && !type->is(TypeKind::Real))
        return from_index(cx, index[0], type);
      const Value value = build.add(bound[0], build.multiply(build.subtract(index[0], build.integer(1)), bound[1]));
      return type->is(TypeKind::Real) ? value : from_index(cx, value, type);
    });
  });
}

Value identity(const Context& cx, Value size) {
  const Value sizes[] = {size, size};
  return generate(cx, sizes, [&](ir::Exprs indices) {
    return cx.build.if_else(cx.build.relation(ir::Op::Equal, indices[0], indices[1]), cx.build.integer(1),
                            cx.build.integer(0));
  });
}

Value all_values(const Context& cx, const ir::Type* type) {
  Values values;
  for (std::int64_t i = 1; i <= value_count(type); ++i) values.push_back(from_index(cx, cx.build.integer(i), type));
  return cx.build.array(type, values);
}

std::int64_t value_count(const ir::Type* type) {
  return type->kind == TypeKind::Boolean ? 2 : std::ssize(type->literals);
}

Value to_index(const Context& cx, Value value) {
  if (value->type->kind == TypeKind::Integer) return value;
  const Value number = cx.build.convert(value, cx.build.type(TypeKind::Integer));
  return value->type->kind == TypeKind::Boolean ? cx.build.add(number, cx.build.integer(1)) : number;
}

Value from_index(const Context& cx, Value index, const ir::Type* type) {
  if (type->kind == TypeKind::Boolean) index = cx.build.subtract(index, cx.build.integer(1));
  return cx.build.convert(index, type);
}

}  // namespace sheave::typing
