// Statements as Modelica text. Only the printers of this folder use it.
#pragma once

#include "compiler/ir/source_names.h"

namespace sheave::ir {

/// Indented lines.
class Lines {
 public:
  explicit Lines(int depth) : depth_(depth) {}

  void add(std::string_view line) { text.append(2 * static_cast<std::size_t>(depth_), ' ').append(line) += '\n'; }
  void open(std::string_view line) {
    add(line);
    ++depth_;
  }
  void close(std::string_view line) {
    --depth_;
    add(line);
  }
  /// A line such as `else`, between two indented parts.
  void divide(std::string_view line) {
    close(line);
    ++depth_;
  }

  std::string text;

 private:
  int depth_;
};

class StatementPrinter {
 public:
  enum class Context : std::uint8_t { Equations, Algorithm, InitialAlgorithm };

  /// `declarations` receives the variables that hold a whole value on its way to a model's scalar variables.
  StatementPrinter(SourceNames& names, Context context, Lines& lines, Lines& declarations)
      : names_(names), context_(context), lines_(lines), declarations_(declarations) {}

  void write(const Statement& statement);
  void write(const Statements& statements);

 private:
  /// A subscript, or else a field's number.
  struct Selector {
    const Expr* subscript = nullptr;
    std::size_t field = 0;
  };

  const char* becomes() const { return context_ == Context::Equations ? " = " : " := "; }
  void write_branches(const Statement& statement, std::string_view keyword, std::string_view other);
  void write_loop(const std::string& head, const Statement& statement, std::string_view keyword);
  void write_assert(const Statement& statement);
  void write_assignment(const Expr* target, const Expr* value);
  void write_call(const Statement& statement);
  std::string temporary(const Type* type);
  void store(const Expr* target, std::vector<Selector> selectors, const std::string& value);
  void scatter(const Expr* target, const std::string& value, const std::string& subscripts);

  SourceNames& names_;
  Context context_;
  Lines& lines_;
  Lines& declarations_;
};

/// `[2, :]`, or nothing for a scalar.
std::string dimensions(const Type& type);

}  // namespace sheave::ir
