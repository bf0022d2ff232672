#include "compiler/syntax/tree.h"

#include <fmt/core.h>

#include <utility>

namespace sheave::syntax {
namespace {

/// How tightly an expression binds (specification 3.2).
enum Binding : std::uint8_t { kIf, kRange, kOr, kAnd, kNot, kRelation, kSum, kProduct, kPower, kPrimary };

struct OperatorRow {
  std::string_view spelling;
  Binding binding;
};

constexpr OperatorRow kOperators[] = {{"+", kSum},       {"-", kSum},       {"*", kProduct},   {"/", kProduct},
                                      {"^", kPower},     {".+", kSum},      {".-", kSum},      {".*", kProduct},
                                      {"./", kProduct},  {".^", kPower},    {"and", kAnd},     {"or", kOr},
                                      {"not", kNot},     {"<", kRelation},  {"<=", kRelation}, {">", kRelation},
                                      {">=", kRelation}, {"==", kRelation}, {"<>", kRelation}};

constexpr std::string_view kClassKinds[] = {
    "class", "model",   "record",   "operator record",   "block",   "connector", "expandable connector",
    "type",  "package", "function", "operator function", "operator"};

Binding binding_of(Operator op) { return kOperators[static_cast<std::size_t>(op)].binding; }

Binding binding_of(const Expr& expr) {
  if (const auto* unary = expr.get_if<Unary>()) return binding_of(unary->op);
  if (const auto* binary = expr.get_if<Binary>()) return binding_of(binary->op);
  if (const auto* chain = expr.get_if<Chain>()) return binding_of(chain->links.front().op);
  if (expr.kind == ExprKind::Range) return kRange;
  return expr.kind == ExprKind::If ? kIf : kPrimary;
}

class Printer {
 public:
  std::string take() { return std::move(out_); }

  /// In parentheses if it binds less tightly than `least`.
  void print(const Expr& expr, int least = kIf) {
    const bool parenthesised = binding_of(expr) < least;
    if (parenthesised) out_ += '(';
    bare(expr);
    if (parenthesised) out_ += ')';
  }

 private:
  void bare(const Expr& expr) {
    switch (expr.kind) {
      case ExprKind::Integer:
        return write(std::to_string(expr.as<IntegerLiteral>().value));
      case ExprKind::Real:
        return real(expr.as<RealLiteral>().value);
      case ExprKind::String:
        return string(expr.as<StringLiteral>().value);
      case ExprKind::Boolean:
        return write(expr.as<BooleanLiteral>().value ? "true" : "false");
      case ExprKind::Reference:
        return reference(expr.as<Reference>());
      case ExprKind::Call:
        return call(expr.as<Call>());
      case ExprKind::PartialCall:
        write("function " + to_string(expr.as<PartialCall>().function));
        return list("(", {}, ")", expr.as<PartialCall>().named);
      case ExprKind::Unary:
        return unary(expr.as<Unary>());
      case ExprKind::Chain:
        return chain(expr.as<Chain>());
      case ExprKind::Binary:
        print(*expr.as<Binary>().left, binding_of(expr) + 1);
        return infix(expr.as<Binary>().op, *expr.as<Binary>().right);
      case ExprKind::Range:
        return range(expr.as<Range>());
      case ExprKind::If:
        return choice(expr.as<IfExpr>());
      case ExprKind::Array:
        return list("{", expr.as<Array>().elements, "}", {}, expr.as<Array>().iterators);
      case ExprKind::Matrix:
        return matrix(expr.as<Matrix>());
      case ExprKind::Tuple:
        return list("(", expr.as<Tuple>().elements, ")");
      case ExprKind::Index:
        print(*expr.as<Index>().base, kPrimary + 1);
        return list("[", expr.as<Index>().subscripts, "]");
      case ExprKind::Field:
        print(*expr.as<Field>().base, kPrimary + 1);
        return write("." + expr.as<Field>().field.name.str());
      case ExprKind::End:
        return write("end");
      case ExprKind::Colon:
        return write(":");
    }
  }

  void write(std::string_view text) { out_ += text; }

  void real(double value) {
    const std::string digits = fmt::format("{}", value);
    write(digits);
    if (digits.find_first_of(".e") == std::string::npos) write(".0");
  }

  void string(std::string_view value) {
    out_ += '"';
    for (const char c : value) {
      if (c == '"' || c == '\\' || c == '\n') out_ += '\\';
      out_ += c == '\n' ? 'n' : c;
    }
    out_ += '"';
  }

  void reference(const Reference& reference) {
    for (const Reference::Part& part : reference.parts) {
      if (reference.global || &part != reference.parts.data()) write(".");
      write(part.name.str());
      if (!part.subscripts.empty()) list("[", part.subscripts, "]");
    }
  }

  void call(const Call& call) {
    reference(*call.function);
    list("(", call.arguments, ")", call.named, call.iterators);
  }

  void list(std::string_view open, Exprs items, std::string_view close, List<NamedArgument> named = {},
            List<ForIndex> iterators = {}) {
    write(open);
    std::string_view separator;
    for (const Expr* item : items) {
      write(std::exchange(separator, ", "));
      if (item != nullptr) print(*item);
    }
    for (const NamedArgument& argument : named) {
      write(std::exchange(separator, ", "));
      write(argument.name.str() + " = ");
      print(*argument.value);
    }
    separator = " for ";
    for (const ForIndex& index : iterators) {
      write(std::exchange(separator, ", "));
      write(index.name.str());
      if (index.range == nullptr) continue;
      write(" in ");
      print(*index.range);
    }
    write(close);
  }

  void unary(const Unary& unary) {
    write(unary.op == Operator::Not ? "not " : spelling(unary.op));
    print(*unary.operand, binding_of(unary.op) + 1);
  }

  void infix(Operator op, const Expr& right) {
    const bool tight = op == Operator::Multiply || op == Operator::Divide || op == Operator::Power;
    write(tight ? std::string(spelling(op)) : fmt::format(" {} ", spelling(op)));
    print(right, binding_of(op) + 1);
  }

  void chain(const Chain& chain) {
    print(*chain.first, binding_of(chain));
    for (const Chain::Link& link : chain.links) infix(link.op, *link.operand);
  }

  void range(const Range& range) {
    print(*range.start, kOr);
    for (const Expr* part : {range.step, range.stop}) {
      if (part == nullptr) continue;
      write(":");
      print(*part, kOr);
    }
  }

  void choice(const IfExpr& choice) {
    std::string_view keyword = "if ";
    for (const IfExpr::Branch& branch : choice.branches) {
      write(std::exchange(keyword, " elseif "));
      print(*branch.condition);
      write(" then ");
      print(*branch.value);
    }
    write(" else ");
    print(*choice.otherwise);
  }

  void matrix(const Matrix& matrix) {
    std::string_view open = "[";
    for (const Exprs row : matrix.rows) list(std::exchange(open, "; "), row, "");
    write("]");
  }

  std::string out_;
};

}  // namespace

const Argument* find_argument(const Modification* modification, std::string_view name) {
  if (modification == nullptr) return nullptr;
  for (const Argument& argument : modification->arguments) {
    if (argument.name.parts.size() == 1 && argument.name.parts[0].name == name) return &argument;
  }
  return nullptr;
}

const Expr* find_value(const Modification* modification, std::string_view name) {
  const Argument* argument = find_argument(modification, name);
  return argument != nullptr && argument->modification != nullptr ? argument->modification->value : nullptr;
}

std::string_view spelling(Operator op) { return kOperators[static_cast<std::size_t>(op)].spelling; }

std::string_view spelling(ClassKind kind) { return kClassKinds[static_cast<std::size_t>(kind)]; }

std::string to_string(const Name& name) {
  std::string text;
  for (const Identifier& part : name.parts) text += (name.global || !text.empty() ? "." : "") + part.name.str();
  return text;
}

std::string to_string(const Expr& expr) {
  Printer printer;
  printer.print(expr);
  return printer.take();
}

}  // namespace sheave::syntax
