#include "compiler/ir/statement_printer.h"

#include <fmt/core.h>

namespace sheave::ir {
namespace {

/// Whether a target can be written as a component reference.
bool is_reference(const Expr* target) {
  while (target->op == Op::Index || target->op == Op::Field) target = target->operand(0);
  return target->op == Op::Local || target->op == Op::Variable;
}

/// The modification that makes every part of a parameter an unknown.
std::string not_fixed(const Type& type) {
  const std::string each = type.is_array() ? "each " : "";
  if (type.kind != TypeKind::Record) return "(" + each + "fixed = false)";
  std::string text;
  for (const Field& field : type.element->fields) {
    text += (text.empty() ? "" : ", ") + each + field.name.str() + not_fixed(*field.type);
  }
  return "(" + text + ")";
}

}  // namespace

std::string dimensions(const Type& type) {
  const std::string text = to_string(type);
  return type.is_array() ? text.substr(text.rfind('[')) : "";
}

void StatementPrinter::write(const Statements& statements) {
  for (const Statement& statement : statements) write(statement);
}

void StatementPrinter::write(const Statement& statement) {
  const std::vector<const Expr*>& operands = statement.operands;
  switch (statement.kind) {
    case StatementKind::Assign:
      return write_assignment(statement.targets[0], operands[0]);
    case StatementKind::Call:
      return write_call(statement);
    case StatementKind::If:
      return write_branches(statement, "if", "elseif");
    case StatementKind::When:
      return write_branches(statement, "when", "elsewhen");
    case StatementKind::For: {
      const std::string step = operands[1]->equals(1) ? "" : names_.simple_text(operands[1]) + ":";
      return write_loop(fmt::format("{} in {}:{}{}", names_.text(statement.targets[0]), names_.simple_text(operands[0]),
                                    step, names_.simple_text(operands[2])),
                        statement, "for");
    }
    case StatementKind::While:
      return write_loop(names_.text(statement.branches[0].condition), statement, "while");
    case StatementKind::Break:
      return lines_.add("break;");
    case StatementKind::Return:
      return lines_.add("return;");
    case StatementKind::Assert:
      return write_assert(statement);
    case StatementKind::Reinit:
      return lines_.add(fmt::format("reinit({}, {});", names_.text(statement.targets[0]), names_.text(operands[0])));
    case StatementKind::Terminate:
      return lines_.add("terminate(" + names_.text(operands[0]) + ");");
  }
}

void StatementPrinter::write_branches(const Statement& statement, std::string_view keyword, std::string_view other) {
  if (statement.branches.empty()) return;
  for (const Statement::Branch& branch : statement.branches) {
    if (&branch == statement.branches.data()) {
      lines_.open(fmt::format("{} {} then", keyword, branch.condition ? names_.text(branch.condition) : "true"));
    } else {
      lines_.divide(branch.condition ? fmt::format("{} {} then", other, names_.text(branch.condition)) : "else");
    }
    write(branch.body);
  }
  lines_.close(fmt::format("end {};", keyword));
}

void StatementPrinter::write_loop(const std::string& head, const Statement& statement, std::string_view keyword) {
  lines_.open(fmt::format("{} {} loop", keyword, head));
  write(statement.branches[0].body);
  lines_.close(fmt::format("end {};", keyword));
}

void StatementPrinter::write_assert(const Statement& statement) {
  const Expr* warning = statement.operands[2];
  std::string level = warning->equals(1) ? ", AssertionLevel.warning" : "";
  if (!warning->is_literal()) {
    level = ", if " + names_.simple_text(warning) + " then AssertionLevel.warning else AssertionLevel.error";
  }
  lines_.add("assert(" + names_.list(Exprs(statement.operands).first(2)) + level + ");");
}

void StatementPrinter::write_assignment(const Expr* target, const Expr* value) {
  if (target->type->is_simple() || is_reference(target)) return store(target, {}, names_.text(value));
  const std::string whole = temporary(target->type);
  lines_.add(whole + becomes() + names_.text(value) + ";");
  store(target, {}, whole);
}

void StatementPrinter::write_call(const Statement& statement) {
  const std::string call = names_.text(statement.operands[0]);
  std::vector<std::string> names;
  std::string list;
  for (const Expr* target : statement.targets) {
    names.push_back(!target ? "" : is_reference(target) ? names_.text(target) : temporary(target->type));
    list += (names.size() > 1 ? ", " : "") + names.back();
  }
  if (list.find_first_not_of(", ") == std::string::npos) return lines_.add(call + ";");
  lines_.add((names.size() > 1 ? "(" + list + ")" : list) + becomes() + call + ";");
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (statement.targets[i] && !is_reference(statement.targets[i])) store(statement.targets[i], {}, names[i]);
  }
}

std::string StatementPrinter::temporary(const Type* type) {
  const std::string name = names_.fresh_name("$whole");
  std::string declaration = names_.type_name(type->element) + " " + name + dimensions(*type);
  if (context_ == Context::InitialAlgorithm) {
    declaration = "parameter " + declaration + not_fixed(*type);  // Nothing else determines it.
  }
  declarations_.add(declaration + " annotation(HideResult = true);");
  return name;
}

/// Assigns to a part of a target. Where a subscript chooses among a model's variables, so does an if-statement.
void StatementPrinter::store(const Expr* target, std::vector<Selector> selectors, const std::string& value) {
  if (is_reference(target)) {
    return lines_.add(names_.text(target) + becomes() + value + ";");
  }
  if (target->op == Op::Field) selectors.push_back({.field = static_cast<std::size_t>(target->integer)});
  if (target->op == Op::Index) {
    for (std::size_t i = target->count; i-- > 1;) selectors.push_back({.subscript = target->operand(i)});
  }
  if (target->op == Op::Field || target->op == Op::Index) return store(target->operand(0), selectors, value);
  if (selectors.empty()) return scatter(target, value, "");

  const Selector next = selectors.back();
  selectors.pop_back();
  if (!next.subscript) return store(target->operand(next.field), selectors, value);
  if (next.subscript->is_literal() && next.subscript->integer >= 1 && next.subscript->integer <= target->count) {
    return store(target->operand(static_cast<std::size_t>(next.subscript->integer - 1)), selectors, value);
  }
  const std::string subscript = names_.simple_text(next.subscript);
  lines_.open(fmt::format("if {0} < 1 or {0} > {1} then", subscript, target->count));
  lines_.add("assert(false, \"the subscript is out of range\");");
  for (std::size_t i = 0; i < target->count; ++i) {
    lines_.divide(fmt::format("elseif {} == {} then", subscript, i + 1));
    store(target->operand(i), selectors, value);
  }
  lines_.close("end if;");
}

/// Assigns each part of `value`, a name, to that of an Array or Record of targets.
void StatementPrinter::scatter(const Expr* target, const std::string& value, const std::string& subscripts) {
  for (std::size_t i = 0; i < target->count; ++i) {
    const Expr* part = target->operand(i);
    if (target->op == Op::Record) {
      store(part, {}, value + "." + target->type->fields[i].name.str());
    } else if (part->op == Op::Array) {
      scatter(part, value, fmt::format("{}{}, ", subscripts, i + 1));
    } else {
      store(part, {}, fmt::format("{}[{}{}]", value, subscripts, i + 1));
    }
  }
}

}  // namespace sheave::ir
