#pragma once

#include <llvm/ADT/DenseMap.h>

#include <unordered_map>

#include "compiler/codegen/emit/frame.h"

namespace sheave::codegen {

/// Writes the code of expressions. A node that is shared is computed once, until `forget`.
class Expressions {
 public:
  explicit Expressions(Frame& frame) : frame_(frame) {}

  /// Gives a Local a value; for an array or a record, its memory.
  void bind(const ir::Local* local, Value value) { bindings_[local] = {std::move(value)}; }
  /// Makes a Local a variable in the cells at `address`.
  void bind_cells(const ir::Local* local, Register address) { bindings_[local] = {{}, address}; }
  /// Null unless it was given by `bind_cells`.
  Register cells_of(const ir::Local* local) const { return bindings_.at(local).address; }
  Value value_of(const ir::Local* local);

  Value value(const ir::Expr* expr);
  Register simple(const ir::Expr* expr) { return value(expr).data; }
  /// Of a Call or an Invoke.
  std::vector<Value> outputs(const ir::Expr* expr);
  /// Of the element or field that an Index or a Field selects.
  Register address(const ir::Expr* expr);

  /// For when variables may have changed, or the code goes on in a block that the values computed do not reach.
  void forget() { forget_after(0); }

 private:
  struct Binding {
    Value value;
    Register address = nullptr;
  };

  void remember(const ir::Expr* expr, std::vector<Value> values);
  void forget_after(std::size_t count);
  /// The value of code that does not always run.
  Value conditional_value(const ir::Expr* expr);
  /// The value with each Local of `locals` bound.
  Value value_with(const ir::Expr* expr, const std::vector<std::pair<const ir::Local*, Value>>& locals);
  std::vector<Value> values(ir::Exprs exprs);

  Value compute(const ir::Expr* expr);
  Register compute_simple(const ir::Expr* expr);
  Register sum(const ir::Expr* expr);
  Register logical(const ir::Expr* expr);
  Value choice(const ir::Expr* expr);
  bool is_cheap(const ir::Expr* expr, int& budget) const;

  // In compounds.cpp
  Value array(const ir::Expr* expr);
  Value generate(const ir::Expr* expr);
  Value reduce(const ir::Expr* expr);
  Value index(const ir::Expr* expr);
  Value record(const ir::Expr* expr);
  Register table_address(const ir::Expr* array);
  Register table_element(const ir::Type* type, Register table, Register index);
  Register table_sum(const ir::Expr* sum);
  Registers known_sizes(const ir::Type* type);
  Register position(const Registers& sizes, ir::Exprs subscripts);
  void put_part(const Value& array, Register index, const Value& part);

  Frame& frame_;
  std::unordered_map<const ir::Local*, Binding> bindings_;
  llvm::DenseMap<const ir::Expr*, std::vector<Value>> known_;
  std::vector<const ir::Expr*> known_order_;
};

}  // namespace sheave::codegen
