// The IR's types for the instance tree's classes, and which of them fit each other (specification 6).
#pragma once

#include <unordered_map>

#include "compiler/typing/context.h"

namespace sheave::typing {

/// How a value's type relates to the type that is wanted.
enum class Fit : std::uint8_t { Yes, WrongSize, WrongType };

class Types {
 public:
  explicit Types(Typer& typer) : typer_(typer) {}

  /// Of a predefined type, an enumeration, an external object or a function.
  const ir::Type* of_leaf(instance::Class& type, Place use);
  /// Of a record or a connector whose fields have these types. Equal ones are the same.
  const ir::Type* record(instance::Class& type, std::vector<ir::Field> fields);
  const ir::Type* of_function(const ir::Function& signature);
  /// The operator record that holds the operators of this type's elements, or null.
  instance::Class* operators(const ir::Type* type) const;

  /// Whether a scalar record's class declares the field as a parameter or a constant.
  bool is_fixed_field(const ir::Type* record, Symbol name) const;
  /// A scalar type without such fields.
  const ir::Type* varying_part(const ir::Type* type);

  /// An unknown size fits any.
  Fit fit(const ir::Type* from, const ir::Type* to) const;
  /// The scalar type that the elements of both convert to, or null. A record's fields may differ in size.
  const ir::Type* common_element(const ir::Type* a, const ir::Type* b);

 private:
  const ir::Type* enumeration(instance::Class& type, Place use);
  const ir::Type* object(instance::Class& type, Place use);
  Fit fit_records(const ir::Type* from, const ir::Type* to) const;
  const ir::Type* common_record(const ir::Type* a, const ir::Type* b);

  Typer& typer_;
  std::unordered_map<const void*, const ir::Type*> named_;
  std::unordered_map<const void*, std::vector<const ir::Type*>> records_;
  std::unordered_map<const ir::Type*, instance::Class*> record_classes_;
};

inline bool is_numeric(const ir::Type* type) {
  return type->kind == ir::TypeKind::Real || type->kind == ir::TypeKind::Integer;
}
bool has_known_sizes(const ir::Type* type);
/// The number of elements of a type whose sizes are known.
std::int64_t element_count(const ir::Type* type);
/// The position of a record's field, or the number of its fields if it has none of that name.
std::size_t field_number(const ir::Type* record, Symbol name);
/// The type of a value, for messages.
std::string type_name(Value value);

}  // namespace sheave::typing
