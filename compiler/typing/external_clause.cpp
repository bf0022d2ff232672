#include "compiler/typing/external_clause.h"

#include <algorithm>

#include "compiler/ir/builtins.h"
#include "compiler/ir/expand.h"
#include "compiler/syntax/library.h"
#include "compiler/typing/builtins.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/references.h"
#include "compiler/typing/resources.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using ir::TypeKind;

/// An annotation's entry that is a String or a vector of them.
std::vector<std::string> strings_of(const Context& cx, const syntax::External& clause, std::string_view name) {
  const syntax::Expr* written = syntax::find_value(clause.annotation, name);
  if (!written) return {};
  // A literal that is typed counts as a resource that the run may load, and an FMU would carry the C sources.
  const auto* list = written->get_if<syntax::Array>();
  const syntax::Exprs items = list && list->iterators.empty() ? list->elements : syntax::Exprs(&written, 1);
  std::vector<std::string> literals;
  for (const syntax::Expr* item : items) {
    if (const auto* text = item->get_if<syntax::StringLiteral>()) literals.emplace_back(text->value);
  }
  if (literals.size() == items.size()) return literals;
  const ir::Builder::At at(cx.build, written->place);
  const Value value = cx.typer.evaluation.attempt(type_expression(cx, *written));
  if (!value || value->type->kind != TypeKind::String)
    throw Error(Code::External, written->place, "'{}' must be a constant String, or a vector of them", name);
  Values scalars;
  ir::append_scalars(cx.build, value, scalars);
  std::vector<std::string> strings;
  for (const Value scalar : scalars) strings.push_back(*scalar->text);
  return strings;
}

/// The folders that an entry names, and then the library's `Resources/<usual>`.
std::vector<std::string> folders_of(const Context& cx, const syntax::External& clause, std::string_view name,
                                    std::string_view usual) {
  std::vector<std::string> folders;
  for (const std::string& address : strings_of(cx, clause, name)) folders.push_back(resolve_resource(cx, address));
  instance::Class* top = cx.scope.lexical;
  // The outermost scope is the unnamed one that holds all libraries.
  while (top->enclosing().lexical && top->enclosing().lexical->enclosing().lexical) top = top->enclosing().lexical;
  if (const std::string root = cx.typer.library.folder_of(top->definition()); !root.empty())
    folders.push_back(fmt::format("{}/Resources/{}", root, usual));
  return folders;
}

/// Specification 12.9: every variable, protected ones too, in the order declared, an array followed by its sizes.
void write_default_call(const Context& cx, ir::External& external) {
  const Callee& callee = *cx.function;
  if (callee.outputs.size() == 1 && !callee.outputs[0].local->type->is_array())
    external.result = callee.outputs[0].local;
  for (instance::Instance* component : callee.root->components()) {
    const Value value = callee.values.at(component);
    if (value->op == ir::Op::Local && value->local == external.result) continue;
    external.arguments.push_back(value);
    for (std::size_t i = 0; i < value->type->rank(); ++i) external.arguments.push_back(cx.build.size(value, i));
  }
}

const ir::Local* result_of(const Context& cx, const syntax::Reference& result) {
  const Value value = type_reference(cx, result);
  const auto& outputs = cx.function->outputs;
  const auto is_it = [&](const ir::FunctionVariable& output) {
    return value->op == ir::Op::Local && output.local == value->local;
  };
  if (std::none_of(outputs.begin(), outputs.end(), is_it) || value->type->is_array()) {
    throw Error(Code::External, result.place,
                "'{}' cannot take an external function's result; that must be a scalar output",
                syntax::to_string(result));
  }
  return value->local;
}

Symbol external_name(const Callee& callee, const syntax::External& clause, instance::Scope scope) {
  if (!clause.function.empty()) return clause.function;
  return scope.lexical ? scope.lexical->name() : callee.type->name();
}

void define_builtin(const Context& cx, const syntax::External& clause) {
  Callee& callee = *cx.function;
  callee.builtin = &clause;
  callee.builtin_scope = cx.scope;
  if (callee.outputs.size() != 1)
    throw Error(Code::External, clause.place, "'{}' is built in, so it must have one output", callee.name.str());
  if (!ir::find_builtin(external_name(callee, clause, cx.scope).str())) return;
  // Its calls are replaced; the body is for when it is passed as an argument.
  Values inputs;
  for (const ir::FunctionVariable& input : callee.inputs) inputs.push_back(cx.build.local(input.local));
  callee.body = {{ir::StatementKind::Assign,
                  clause.place,
                  {cx.build.local(callee.outputs[0].local)},
                  {call_external_builtin(cx, callee, inputs)}}};
}

}  // namespace

void type_external_clause(const Context& cx, const syntax::External& clause) {
  const ir::Builder::At at(cx.build, clause.place);
  if (clause.language == "builtin") return define_builtin(cx, clause);
  ir::External external;
  if (clause.language == "FORTRAN 77") {
    external.language = ir::External::Language::Fortran;
  } else if (!clause.language.empty() && clause.language != "C" && clause.language != "C89" &&
             clause.language != "C99" && clause.language != "C11") {
    throw Error(Code::External, clause.place,
                "the external language must be \"C\", \"FORTRAN 77\" or \"builtin\", not \"{}\"", clause.language);
  }
  external.symbol = external_name(*cx.function, clause, cx.scope).str();
  if (clause.function.empty()) write_default_call(cx, external);
  if (clause.result) external.result = result_of(cx, *clause.result);
  for (const syntax::Expr* argument : clause.arguments) external.arguments.push_back(type_expression(cx, *argument));
  external.includes = strings_of(cx, clause, "Include");
  external.libraries = strings_of(cx, clause, "Library");
  external.include_folders = folders_of(cx, clause, "IncludeDirectory", "Include");
  external.library_folders = folders_of(cx, clause, "LibraryDirectory", "Library");
  external.source_folders = folders_of(cx, clause, "SourceDirectory", "Source");
  cx.function->external = std::move(external);
  cx.typer.evaluation.declare(*cx.function);
}

Value call_external_builtin(const Context& cx, const Callee& callee, ir::Exprs arguments) {
  const syntax::External& clause = *callee.builtin;
  Values values(arguments.begin(), arguments.end());
  if (!clause.function.empty()) values.clear();
  for (const syntax::Expr* argument : clause.arguments)
    values.push_back(type_expression(cx.reading(callee.builtin_scope), *argument));
  const std::string& name = external_name(callee, clause, callee.builtin_scope).str();
  Value result = nullptr;
  if (const auto function = ir::find_builtin(name); function && std::ssize(values) == ir::info(*function).arity) {
    result = call_scalar_builtin(cx, *function, values);
  } else if (name == "loadResource" && values.size() == 1 && values[0]->type->is(TypeKind::String)) {
    result = cx.typer.resources.load(cx, values[0]);
  } else {
    // Specification 12.9.
    throw Error(Code::External, clause.place,
                "\"builtin\" is only for the elementary mathematical functions, and none is '{}' with {} arguments",
                name, values.size());
  }
  return convert_checked(cx, result, callee.outputs[0].local->type,
                         [&] { return fmt::format("the result of '{}'", name); });
}

}  // namespace sheave::typing
