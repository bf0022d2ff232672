#include "compiler/ir/expr_printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/ir/builtins.h"
#include "compiler/ir/expand.h"
#include "compiler/ir/print.h"

namespace sheave::ir {
namespace {

constexpr std::string_view kReductions[] = {"sum(", "product(", "min(", "max("};

bool is_negative_literal(const Expr* expr) {
  return expr->is_literal() && expr->type->kind != TypeKind::String && expr->number() < 0;
}

}  // namespace

std::string quote(std::string_view text, char mark) {
  constexpr std::string_view kControls = "\a\b\f\n\r\t\v";
  std::string quoted(1, mark);
  for (char c : text) {
    const std::size_t control = kControls.find(c);
    if (c == mark || c == '\\' || control != std::string_view::npos) quoted += '\\';
    quoted += control == std::string_view::npos ? c : "abfnrtv"[control];
  }
  return quoted + mark;
}

std::string real_literal(double value) {
  if (std::isnan(value)) return "(0.0/0.0)";
  if (std::isinf(value)) return value > 0 ? "(1e308*10)" : "-(1e308*10)";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string ExprPrinter::text(const Expr* expr) { return list({&expr, 1}); }

std::string ExprPrinter::simple_text(const Expr* expr) {
  return level_of(written_form(expr)) == Level::If ? "(" + text(expr) + ")" : text(expr);
}

std::string ExprPrinter::list(Exprs exprs) {
  std::string outer = std::exchange(out_, {});
  write_list(exprs);
  return std::exchange(out_, std::move(outer));
}

std::string ExprPrinter::variable_name(VariableId variable) {
  const Path* path = variable < model_.variables.size() ? model_.variables[variable].path : nullptr;
  return path ? to_string(path) : "$" + std::to_string(variable);
}

/// Skips the nodes that the language leaves unsaid.
const Expr* ExprPrinter::written_form(const Expr* expr) const {
  if ((expr->op == Op::Convert && expr->type->kind == TypeKind::Real) ||
      (expr->op == Op::Builtin && expr->builtin == Builtin::SameSize)) {
    return written_form(expr->operand(0));
  }
  if (expr->op == Op::Local) {
    for (auto let = lets_.rbegin(); let != lets_.rend(); ++let) {
      if ((*let)->operand(0)->local == expr->local) return written_form((*let)->operand(1));
    }
  }
  return expr;
}

bool ExprPrinter::needs_no_event(const Expr* expr) const {
  const bool rounds = expr->op == Op::Builtin && info(expr->builtin).may_have_events();
  return (rounds || expr->is_relation()) && !expr->events && expr->variability == Variability::Continuous &&
         shows_no_event();
}

ExprPrinter::Level ExprPrinter::level_of(const Expr* expr) const {
  if (expr->is_relation()) return needs_no_event(expr) ? Level::Primary : Level::Relation;
  switch (expr->op) {
    case Op::Literal:
      return is_negative_literal(expr) ? Level::Sum : Level::Primary;
    case Op::Negate:
    case Op::Add:
      return Level::Sum;
    case Op::Multiply:
    case Op::Divide:
      return Level::Product;
    case Op::Power:
      return Level::Power;
    case Op::Not:
      return Level::Not;
    case Op::And:
      return Level::And;
    case Op::Or:
      return Level::Or;
    case Op::If:
      return Level::If;
    default:
      return Level::Primary;
  }
}

void ExprPrinter::write(const Expr* expr, Level least) {
  expr = written_form(expr);
  if (expr->op == Op::Let) {
    lets_.push_back(expr);
    write(expr->operand(2), least);
    return lets_.pop_back();
  }
  const bool no_event = needs_no_event(expr);
  const bool enclosed = no_event || level_of(expr) < least;
  if (enclosed) out_ += no_event ? "noEvent(" : "(";
  write_bare(expr);
  if (enclosed) out_ += ')';
}

void ExprPrinter::write_bare(const Expr* expr) {
  const Exprs operands = expr->operands();
  switch (expr->op) {
    case Op::Literal:
      return write_literal(expr);
    case Op::Variable:
      out_ += variable_name(expr->variable);
      return;
    case Op::Local:
      out_ += local_name(expr->local);
      return;
    case Op::Time:
      out_ += "time";
      return;
    case Op::Negate:
      out_ += '-';
      return write(operands[0], Level::Product);
    case Op::Add:
      return write_sum(expr);
    case Op::Multiply:
      return write_infix(expr, Level::Product, "*", Level::Power);
    case Op::Divide:
      return write_infix(expr, Level::Product, "/", Level::Power);
    case Op::Power:
      return write_infix(expr, Level::Primary, "^", Level::Primary);
    case Op::Not:
      out_ += "not ";
      return write(operands[0], Level::Relation);
    case Op::And:
      return write_infix(expr, Level::And, " and ", Level::Not);
    case Op::Or:
      return write_infix(expr, Level::Or, " or ", Level::And);
    case Op::If:
      return write_if(expr);
    case Op::Convert:
      return write_convert(expr);
    case Op::Builtin:
      return write_call(info(expr->builtin).name, operands);
    case Op::Text:
      return write_text(expr);
    case Op::Array:
      if (operands.empty()) return write_empty(expr->type);
      out_ += '{';
      write_list(operands);
      out_ += '}';
      return;
    case Op::Generate:
      return write_generate(operands);
    case Op::Reduce:
      out_ += kReductions[static_cast<std::size_t>(expr->reduction)];
      write(operands[2]);
      write_iteration(operands[0], operands[1]);
      out_ += ')';
      return;
    case Op::Index:
      write_selected(operands[0]);
      out_ += '[';
      write_list(operands.subspan(1));
      out_ += ']';
      return;
    case Op::Size:
      out_ += "size(";
      write(operands[0]);
      out_ += fmt::format(", {})", expr->integer + 1);
      return;
    case Op::Record:
      return write_call(type_name(expr->type), operands);
    case Op::Field:
      write_selected(operands[0]);
      out_ += "." + operands[0]->type->fields[static_cast<std::size_t>(expr->integer)].name.str();
      return;
    case Op::Call:
      return write_call(function_name(expr->function), operands);
    case Op::Output:
      return write_output(expr);
    case Op::Closure:
      return write_closure(expr);
    case Op::Invoke:
      return write_call(text(operands[0]), operands.subspan(1));
    case Op::RealClock:  // An Integer would make it a rational clock.
      out_ += operands[0]->op == Op::Convert ? "Clock(1.0*" : "Clock(";
      write(operands[0], operands[0]->op == Op::Convert ? Level::Power : Level::If);
      out_ += ')';
      return;
    case Op::Transport: {
      std::string lists[2];
      for (std::size_t i = 4; i < operands.size(); ++i) lists[i % 2] += (i < 6 ? "" : ", ") + text(operands[i]);
      write_call("spatialDistribution", operands.first(4));
      out_.insert(out_.size() - 1, fmt::format(", {{{}}}, {{{}}}", lists[0], lists[1]));
      return;
    }
    case Op::Delay:
      return write_call("delay", operands.first(same(operands[1], operands[2]) ? 2 : 3));
    default:
      if (!expr->is_relation()) return write_call(traits(expr->op).spelling, operands);
      return write_infix(expr, Level::Sum, fmt::format(" {} ", traits(expr->op).spelling), Level::Sum);
  }
}

void ExprPrinter::write_list(Exprs exprs) {
  for (std::size_t i = 0; i < exprs.size(); ++i) {
    if (i > 0) out_ += ", ";
    if (exprs[i]) write(exprs[i]);
  }
}

void ExprPrinter::write_call(std::string_view name, Exprs arguments) {
  out_ += name;
  out_ += '(';
  write_list(arguments);
  out_ += ')';
}

void ExprPrinter::write_infix(const Expr* expr, Level left, std::string_view symbol, Level right) {
  write(expr->operand(0), left);
  out_ += symbol;
  write(expr->operand(1), right);
}

void ExprPrinter::write_literal(const Expr* expr) {
  switch (expr->type->kind) {
    case TypeKind::Real:
      out_ += real_literal(expr->real);
      break;
    case TypeKind::Integer:
      out_ += std::to_string(expr->integer);
      break;
    case TypeKind::Boolean:
      out_ += expr->integer ? "true" : "false";
      break;
    case TypeKind::String:
      out_ += quote(*expr->text);
      break;
    case TypeKind::Enumeration:
      out_ += type_name(expr->type) + "." + expr->type->literals[static_cast<std::size_t>(expr->integer - 1)].str();
      break;
    default:
      out_ += type_name(expr->type) + "()";
  }
}

void ExprPrinter::write_sum(const Expr* expr) {
  write(expr->operand(0), Level::Sum);
  for (const Expr* term : expr->operands().subspan(1)) {
    if (is_negative_literal(term)) {
      out_ += " - " + text(term).substr(1);
    } else {
      out_ += term->op == Op::Negate ? " - " : " + ";
      write(term->op == Op::Negate ? term->operand(0) : term, Level::Product);
    }
  }
}

void ExprPrinter::write_if(const Expr* expr) {
  for (std::string_view keyword = "if "; expr->op == Op::If; expr = expr->operand(2), keyword = " elseif ") {
    out_ += keyword;
    write(expr->operand(0), Level::Or);
    out_ += " then ";
    write(expr->operand(1), Level::Or);
  }
  out_ += " else ";
  write(expr);
}

void ExprPrinter::write_convert(const Expr* expr) {
  const Expr* value = expr->operand(0);
  if (expr->type->kind == TypeKind::Boolean) {
    out_ += '(';
    write(value, Level::Sum);
    out_ += " <> 0)";
  } else if (value->type->kind == TypeKind::Boolean) {
    out_ += "(if ";
    write(value, Level::Or);
    out_ += " then 1 else 0)";
  } else {
    write_call(type_name(expr->type), expr->operands());
  }
}

void ExprPrinter::write_text(const Expr* expr) {
  const Expr* value = expr->operand(0);
  const bool real = value->type->kind == TypeKind::Real;
  const bool may_read_as_integer = real && any_node(value, [](const Expr* node) { return node->op == Op::Convert; });
  out_ += may_read_as_integer ? "String(1.0*" : "String(";
  write(value, may_read_as_integer ? Level::Power : Level::If);
  const auto option = [&](std::string_view name, std::size_t number, double usual) {
    if (expr->operand(number)->equals(usual)) return;
    out_ += fmt::format(", {} = ", name);
    write(expr->operand(number));
  };
  if (expr->count == 2) {
    option("format", 1, 0);
  } else {
    option("minimumLength", 1, 0);
    option("leftJustified", 2, 1);
    if (real) option("significantDigits", 3, 6);
  }
  out_ += ')';
}

/// Any value of a type, for the elements that an empty array does not have.
void ExprPrinter::write_empty(const Type* type) {
  if (type->is_array()) {
    out_ += "fill(";
    write_empty(type->element);
    for (std::int64_t size : type->dims) out_ += fmt::format(", {}", std::max<std::int64_t>(size, 0));
    out_ += ')';
  } else if (type->kind == TypeKind::Record) {
    out_ += type_name(type) + "(";
    for (const Field& field : type->fields) {
      if (&field != type->fields.data()) out_ += ", ";
      write_empty(field.type);
    }
    out_ += ')';
  } else if (type->kind == TypeKind::Enumeration && !type->literals.empty()) {
    out_ += type_name(type) + "." + type->literals[0].str();
  } else {
    const TypeKind kind = type->kind;
    out_ += kind == TypeKind::Real      ? "0.0"
            : kind == TypeKind::String  ? "\"\""
            : kind == TypeKind::Boolean ? "false"
                                        : "0";
  }
}

void ExprPrinter::write_iteration(const Expr* local, const Expr* size) {
  out_ += " for " + local_name(local->local) + " in 1:";
  write(size, Level::Sum);
}

void ExprPrinter::write_generate(Exprs operands) {
  if (operands.size() == 1) return write(operands[0]);
  out_ += '{';
  write_generate(operands.subspan(2));
  write_iteration(operands[0], operands[1]);
  out_ += '}';
}

void ExprPrinter::write_selected(const Expr* whole) {
  const Expr* root = written_form(whole);
  while (root->op == Op::Index || root->op == Op::Field) root = written_form(root->operand(0));
  const bool is_name = root->op == Op::Local || root->op == Op::Variable;
  if (!is_name) out_ += '(';
  write(whole);
  if (!is_name) out_ += ')';
}

void ExprPrinter::write_output(const Expr* expr) {
  const Expr* call = written_form(expr->operand(0));
  const auto number = static_cast<std::size_t>(expr->integer);
  const Function* function = call->op == Op::Call ? call->function : call->operand(0)->type->function;
  const std::string name = call->op == Op::Call ? output_function_name(function, number) : "";
  if (!name.empty()) return write_call(name, call->operands());
  write_selected(call);
  out_ += "." + function->outputs[number].local->name.str();
}

void ExprPrinter::write_closure(const Expr* expr) {
  const std::string name = function_name(expr->function);
  if (expr->count == 0) {
    out_ += name;
    return;
  }
  out_ += "function " + name + "(";
  for (std::size_t i = 0; i < expr->count; i += 2) {
    const Local* input = expr->function->inputs[static_cast<std::size_t>(expr->operand(i)->integer)].local;
    out_ += (i > 0 ? ", " : "") + local_name(input) + " = ";
    write(expr->operand(i + 1));
  }
  out_ += ')';
}

std::string to_string(const Expr* expr, const Model& model) { return ExprPrinter(model).text(expr); }

std::string to_string(const Equation& equation, const Model& model) {
  ExprPrinter printer(model);
  return printer.simple_text(equation.left) + " = " + printer.text(equation.right);
}

}  // namespace sheave::ir
