#include "compiler/typing/functions.h"

#include <algorithm>

#include "compiler/instance/lookup.h"
#include "compiler/typing/assigned_outputs.h"
#include "compiler/typing/external_clause.h"
#include "compiler/typing/function_annotations.h"
#include "compiler/typing/function_variables.h"
#include "compiler/typing/statements.h"
#include "compiler/typing/typer.h"
#include "compiler/typing/unassigned_parts.h"

namespace sheave::typing {
namespace {

using instance::Class;

/// The one algorithm section or external clause of a function, and the class that it is written in.
struct Implementation {
  Class* written_in = nullptr;
  const syntax::Section* algorithm = nullptr;
  const syntax::External* external = nullptr;
};

Implementation find_implementation(const Callee& callee) {
  Implementation found;
  const auto take = [&](Place place, Implementation next) {
    if (found.written_in)
      throw Error(Code::Function, place, "the function '{}' may have only one algorithm section or external clause",
                  callee.name.str());
    found = next;
  };
  for (Class* base : callee.type->ancestry()) {
    const syntax::ClassBody& body = base->definition().body();
    for (const syntax::Section& section : body.sections) {
      if (!section.algorithm || section.initial) {
        throw Error(Code::Function, section.place, "the function '{}' cannot have {}", callee.name.str(),
                    section.initial ? "an initial section" : "equations");
      }
      take(section.place, {base, &section});
    }
    if (body.external) take(body.external->place, {base, nullptr, body.external});
  }
  return found;
}

/// `function f = der(g, x)` (specification 12.7.2).
void define_partial_derivative(Typer& typer, Callee& callee, Class& written_in) {
  const syntax::ClassBody& body = written_in.definition().body();
  const Callee& whole =
      typer.functions.definition(instance::lookup_class(written_in.enclosing(), body.base), callee.place);
  callee.partial_of = &whole;
  for (const syntax::Identifier& name : body.derivative_inputs) {
    const std::size_t input = whole.input_number(name.name);
    if (input == whole.inputs.size() || !whole.inputs[input].local->type->is(ir::TypeKind::Real)) {
      throw Error(Code::Function, name.place, "'{}' is not a scalar Real input of '{}'", name.name.str(),
                  whole.name.str());
    }
    callee.partial_inputs.push_back(input);
  }
}

/// Does work on a function, remembering a failure so that a half-made function is never used.
void guarded(Callee& callee, FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    callee.failure = error;
    throw;
  }
}

}  // namespace

std::size_t Callee::input_number(Symbol input) const {
  std::size_t number = 0;
  while (number < inputs.size() && (!inputs[number].local || inputs[number].local->name != input)) ++number;
  return number;
}

void Callee::require_declared(std::span<const ir::FunctionVariable> variables, Place use) const {
  if (std::ranges::any_of(variables, [](const ir::FunctionVariable& variable) { return !variable.local; }))
    throw Error(Code::Cycle, use, "'{}' is used in its own declarations", name.str());
}

void Callee::require_declared(Place use) const {
  require_declared(inputs, use);
  require_declared(outputs, use);
}

const ir::FunctionVariable* Callee::variable(const ir::Local* local) const {
  for (const auto* group : {&inputs, &outputs, &locals}) {
    for (const ir::FunctionVariable& candidate : *group) {
      if (candidate.local == local) return &candidate;
    }
  }
  return nullptr;
}

void Callee::add_temporary(ir::Builder& build, Value local) {
  Values sizes;
  for (const std::int64_t size : local->type->dims)
    sizes.push_back(size == ir::kUnknownSize ? nullptr : build.integer(size));
  locals.push_back(
      {local->local, sizes, local->type->kind == ir::TypeKind::Record ? build.zero(local->type) : nullptr});
  creation_order.push_back(local->local);
}

Callee& Functions::signature(Class& type) {
  Callee*& known = callees_[&type.instance()];
  if (known && known->failure) throw *known->failure;
  if (known) return *known;
  Callee& callee = *(known = typer_.build.arena().make<Callee>());
  callee.type = &type.original();
  callee.root = &type.instance();
  callee.name = Symbol(callee.type->full_name());
  callee.place = callee.type->definition().place;
  guarded(callee, [&] {
    for (const Class* base : callee.type->ancestry())
      callee.purity = std::max(callee.purity, base->definition().purity);
    callee.impure = callee.purity == syntax::Purity::Impure;
    read_inlining(FunctionVariables(typer_, callee), callee);
    FunctionVariables(typer_, callee).declare_all();
  });
  callee.stage = Callee::Stage::Declared;
  return callee.called_early ? definition(type, callee.place) : callee;
}

Callee& Functions::definition(Class& type, Place use) {
  if (type.is_partial())
    throw Error(Code::Partial, use, "the function '{}' is partial, so it cannot be called", type.full_name());
  Callee& callee = signature(type);
  if (callee.stage == Callee::Stage::Declaring) callee.called_early = true;
  if (callee.stage != Callee::Stage::Declared) return callee;
  callee.stage = Callee::Stage::Defining;
  guarded(callee, [&] { define(callee, use); });
  callee.stage = Callee::Stage::Defined;
  defined_.push_back(&callee);
  return callee;
}

void Functions::define(Callee& callee, Place use) {
  const ir::Builder::At at(typer_.build, callee.place);
  for (Class* base : callee.type->ancestry()) {
    if (base->definition().form == syntax::ClassForm::Derivative)
      return define_partial_derivative(typer_, callee, *base);
  }
  FunctionVariables variables(typer_, callee);
  const Implementation found = find_implementation(callee);
  if (found.algorithm) {
    callee.body = type_statements(variables.context(*found.written_in), found.algorithm->clauses);
    callee.has_algorithm = true;
    guard_reads(typer_.build, callee);
    guard_outputs(typer_.build, callee, 1);
  } else if (found.external) {
    type_external_clause(variables.context(*found.written_in), *found.external);
    // Specification 12.3: an external function that does not say which it is, is taken to be impure.
    const bool presumed = callee.is_constructor() || (callee.external && callee.purity == syntax::Purity::Unstated);
    if (presumed && !callee.impure) callee.impure = callee.only_presumed_impure = true;
  } else {
    for (const ir::FunctionVariable& output : callee.outputs) {
      if (output.binding) continue;
      throw Error(Code::Function, use, "'{}' has no algorithm to give its output '{}' a value", callee.name.str(),
                  output.local->name.str());
    }
  }
}

void Functions::note_use(Callee& user, const Callee& used) {
  if (user.purity == syntax::Purity::Pure) return;
  users_.emplace(&used, &user);
  pass_on_impurity(used, user);
}

void Functions::pass_on_impurity(const Callee& used, Callee& user) {
  const bool news = !user.impure || (user.only_presumed_impure && !used.only_presumed_impure);
  if (!used.impure || !news) return;
  user.impure = true;
  user.only_presumed_impure = used.only_presumed_impure;
  for (auto [next, end] = users_.equal_range(&user); next != end; ++next) pass_on_impurity(user, *next->second);
}

void Functions::take_outputs(const Callee& callee, std::size_t count) {
  if (const auto known = callees_.find(callee.root); known != callees_.end()) {
    guard_outputs(typer_.build, *known->second, count);
  }
}

void Functions::finish() {
  // The annotations name further functions.
  for (std::size_t i = 0; i < defined_.size(); ++i) {
    Callee& callee = *defined_[i];
    if (callee.partial_of) continue;
    typer_.diagnostics.attempt([&] {
      FunctionVariables variables(typer_, callee);
      read_derivatives_and_inverses(variables, callee);
    });
  }
}

}  // namespace sheave::typing
