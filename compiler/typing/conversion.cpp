#include "compiler/typing/conversion.h"

#include <algorithm>

#include "compiler/typing/arrays.h"
#include "compiler/typing/function_values.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::TypeKind;

Value convert_record(const Context& cx, Value record, const ir::Type* type) {
  return bind(cx, record, [&](Value whole) {
    Values fields;
    for (const ir::Field& field : type->fields) {
      const Value given = cx.build.field(whole, field_number(whole->type, field.name));
      fields.push_back(convert(cx, given, field.type->element));
    }
    return cx.build.record(type, fields);
  });
}

bool has_discrete_part(const ir::Type* type) {
  const std::vector<ir::Field>& fields = type->element->fields;
  return type->kind == TypeKind::Integer || type->kind == TypeKind::Boolean || type->kind == TypeKind::Enumeration ||
         std::any_of(fields.begin(), fields.end(),
                     [](const ir::Field& field) { return has_discrete_part(field.type); });
}

bool is_written_out(Value value, ir::Dims dims) {
  if (dims.empty()) return true;
  if (value->op != ir::Op::Array || value->count != dims[0]) return false;
  const auto rows = value->operands();
  return dims.size() == 1 ||
         std::all_of(rows.begin(), rows.end(), [&](Value row) { return is_written_out(row, dims.subspan(1)); });
}

}  // namespace

Value convert(const Context& cx, Value value, const ir::Type* element) {
  if (element->kind == TypeKind::Function) return convert_function(cx, value, element);
  if (value->type->element == element) return value;
  return map(cx, value, [&](Value scalar) {
    return element->kind == TypeKind::Record ? convert_record(cx, scalar, element) : cx.build.convert(scalar, element);
  });
}

Value convert_checked(const Context& cx, Value value, const ir::Type* type, FunctionRef<std::string()> subject) {
  const Fit fit = cx.typer.types.fit(value->type, type);
  if (fit == Fit::Yes) return convert(cx, value, type->element);
  const bool rounds = value->type->kind == TypeKind::Real && type->kind == TypeKind::Integer;
  const bool looks_alike = type_name(value) == ir::to_string(*type);
  throw Error(fit == Fit::WrongSize ? Code::Dimension : Code::Type, cx.place(), "{} must be {}, but it is {}{}",
              subject(), ir::to_string(*type), type_name(value),
              rounds        ? "; 'integer' rounds a Real down"
              : looks_alike ? " with other fields or sizes"
                            : "");
}

Value written_out(const Context& cx, Value value, ir::Dims dims) {
  if (is_written_out(value, dims)) return value;
  Values sizes;
  for (const std::int64_t size : dims) sizes.push_back(cx.build.integer(size));
  return generate(cx, sizes, [&](ir::Exprs given) {
    Values indices(given.begin(), given.end());
    for (std::size_t i = 0; i < dims.size(); ++i) {
      // The last subscript is the size, so it can carry the check.
      if (value->type->dims[i] == ir::kUnknownSize && indices[i]->equals(static_cast<double>(dims[i]))) {
        indices[i] = cx.build.builtin(ir::Builtin::SameSize, indices[i], cx.build.size(value, i));
      }
    }
    return cx.build.index(value, indices);
  });
}

Value with_events(const Context& cx, Value value) {
  const ir::Type* type = value->type;
  if (value->variability != ir::Variability::Continuous || cx.only_at_events() || !has_discrete_part(type))
    return value;
  if (type->is_array()) return map(cx, value, [&](Value element) { return with_events(cx, element); });
  if (type->kind == TypeKind::Record) {
    Values fields(type->fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i] = with_events(cx, cx.build.field(value, i));
    return cx.build.record(type, fields);
  }
  const Value between_steps =
      cx.build.add(cx.build.convert(value, cx.build.type(TypeKind::Integer)), cx.build.real(0.5));
  return cx.build.convert(cx.build.builtin(ir::Builtin::Integer, between_steps, nullptr, true), type);
}

Value select_value(const Context& cx, Value condition, Value a, Value b) {
  const ir::Type* type = a->type;
  if (cx.function || type->is_simple() || type != b->type || !has_known_sizes(type)) {
    return cx.build.if_else(condition, a, b);
  }
  if (type->is_array()) {
    return elementwise(cx, "if", a, b, [&](Value x, Value y) { return select_value(cx, condition, x, y); });
  }
  Values fields(type->fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = select_value(cx, condition, cx.build.field(a, i), cx.build.field(b, i));
  }
  return cx.build.record(type, fields);
}

}  // namespace sheave::typing
