// The evaluator's values. Their types are those of the expressions that they come from.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/ir/builder.h"

namespace sheave::ir {

struct Compound;

/// Copies share their compound until one is changed.
struct Value {
  union {
    std::int64_t integer = 0;  ///< Also a Boolean, an enumeration's ordinal or an object's address.
    double real;
  };
  std::shared_ptr<Compound> compound;  ///< For a String, an array, a record or a function.

  static Value of_real(double real) {
    Value value;
    value.real = real;
    return value;
  }
  static Value of_integer(std::int64_t integer) {
    Value value;
    value.integer = integer;
    return value;
  }
  static Value of(Compound parts);
};

struct Compound {
  std::vector<std::int64_t> dims;
  std::vector<Value> items;  ///< Elements by rows, a record's fields, or the operands of a Closure.
  std::string text;
  const Function* function = nullptr;
};

bool identical(const Value& a, const Value& b);
/// The value written out in literals.
const Expr* to_expr(Builder& builder, const Value& value, const Type* type);

/// The last result of each call that has several parts, since a model asks for those one at a time.
struct CallCache {
  struct Entry {
    std::vector<Value> arguments;
    std::vector<Value> outputs;
  };
  std::unordered_map<const Expr*, Entry> entries;
};

}  // namespace sheave::ir
