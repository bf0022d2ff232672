// Expressions as Modelica text. Only the printers of this folder use it.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/model.h"

namespace sheave::ir {

/// Prints with the user's names. A subclass may choose names that can be declared.
class ExprPrinter {
 public:
  explicit ExprPrinter(const Model& model) : model_(model) {}
  virtual ~ExprPrinter() = default;

  std::string text(const Expr* expr);
  /// For where the grammar takes no bare if-expression.
  std::string simple_text(const Expr* expr);
  std::string list(Exprs exprs);

 protected:
  virtual std::string variable_name(VariableId variable);
  virtual std::string local_name(const Local* local) { return local->name.str(); }
  virtual std::string type_name(const Type* scalar) { return to_string(*scalar); }
  virtual std::string function_name(const Function* function) { return function->name.str(); }
  /// A function with the same inputs whose value is a later output; or empty, to write the output's name after the
  /// call.
  virtual std::string output_function_name(const Function*, std::size_t) { return {}; }
  /// Whether to write `noEvent` round what would otherwise generate events.
  virtual bool shows_no_event() const { return false; }

  const Model& model_;

 private:
  /// How tightly an expression binds (specification 3.2).
  enum class Level : std::uint8_t { If, Or, And, Not, Relation, Sum, Product, Power, Primary };

  const Expr* written_form(const Expr* expr) const;
  Level level_of(const Expr* expr) const;
  bool needs_no_event(const Expr* expr) const;
  void write(const Expr* expr, Level least = Level::If);
  void write_bare(const Expr* expr);
  void write_list(Exprs exprs);
  void write_call(std::string_view name, Exprs arguments);
  void write_infix(const Expr* expr, Level left, std::string_view symbol, Level right);
  void write_literal(const Expr* expr);
  void write_sum(const Expr* expr);
  void write_if(const Expr* expr);
  void write_convert(const Expr* expr);
  void write_text(const Expr* expr);
  void write_empty(const Type* type);
  void write_iteration(const Expr* local, const Expr* size);
  void write_generate(Exprs operands);
  void write_selected(const Expr* whole);
  void write_output(const Expr* expr);
  void write_closure(const Expr* expr);

  std::string out_;
  std::vector<const Expr*> lets_;  ///< Those being written. The language has no Let, so each use writes the value.
};

/// A string literal, or with `'` a quoted identifier.
std::string quote(std::string_view text, char mark = '"');
/// The shortest Real literal that reads back as this value.
std::string real_literal(double value);

}  // namespace sheave::ir
