#include "compiler/flatten/flatten.h"

#include <algorithm>

#include "compiler/flatten/discreteness.h"
#include "compiler/flatten/equations.h"
#include "compiler/flatten/gather.h"
#include "compiler/flatten/variables.h"
#include "compiler/flatten/walk.h"
#include "compiler/syntax/library.h"
#include "compiler/typing/expressions.h"
#include "runtime/messages/text.h"

namespace sheave::flatten {
namespace {

using instance::Instance;

/// Reads what the user wrote on the command line, where a mistake is not the model's.
template <class Read>
auto& from_user(const Read& read) {
  try {
    return read();
  } catch (Error& error) {
    error.code = Code::Usage;
    throw;
  }
}

Instance& instantiate(typing::Typer& typer, const Request& request) {
  syntax::Library& library = typer.library;
  std::vector<Symbol> name;
  for (const auto& part :
       from_user([&]() -> auto& { return library.parse_reference("the model's name", request.model); }).parts)
    name.push_back(part.name);
  std::vector<instance::Override> overrides;
  for (const Override& given : request.overrides) {
    overrides.push_back(
        {&from_user([&]() -> auto& { return library.parse_reference("--set", given.name); }),
         &from_user([&]() -> auto& { return library.parse_expression("--set " + given.name, given.value); })});
  }
  instance::Class& type = typer.tree.find_class(name);
  typer.model.name = request.model;
  typer.model.description = type.definition().body().description;
  typer.model.place = type.definition().place;
  return typer.tree.instantiate(type, overrides);
}

/// Tools add entries of their own, but one that is nearly a standard one would leave a default in force unnoticed.
void warn_of_misspelt_entries(typing::Typer& typer, const syntax::Modification& experiment) {
  const std::vector<std::string> known{"StartTime", "StopTime", "Interval", "Tolerance"};
  for (const syntax::Argument& entry : experiment.arguments) {
    if (entry.kind != syntax::Argument::Kind::Modify) continue;
    const std::string name = entry.name.parts.front().name.str();
    if (std::find(known.begin(), known.end(), name) != known.end()) continue;
    const std::string advice = runtime::suggestion(name, known);
    if (advice.empty()) continue;
    typer.diagnostics.warning(
        Error(Code::Modifier, entry.place, "'experiment' has no entry '{}', so it is ignored{}", name, advice));
  }
}

/// Specification 18.4. A model's own entries come before those that it inherits.
void read_experiment(typing::Typer& typer, Instance& model) {
  ir::Experiment& experiment = typer.model.experiment;
  const std::pair<std::string_view, std::optional<double>*> entries[] = {{"StartTime", &experiment.start_time},
                                                                         {"StopTime", &experiment.stop_time},
                                                                         {"Interval", &experiment.interval},
                                                                         {"Tolerance", &experiment.tolerance}};
  for (instance::Class* base : model.type().ancestry()) {
    const syntax::Argument* annotation = syntax::find_argument(base->definition().body().annotation, "experiment");
    if (!annotation) {
      if (const syntax::Argument* slip = syntax::find_argument(base->definition().body().annotation, "Experiment")) {
        typer.diagnostics.warning(
            Error(Code::Modifier, slip->place, "the annotation 'Experiment' is ignored; did you mean 'experiment'?"));
      }
      continue;
    }
    if (annotation->modification) warn_of_misspelt_entries(typer, *annotation->modification);
    for (const auto& [name, entry] : entries) {
      const syntax::Expr* written = syntax::find_value(annotation->modification, name);
      if (!written) continue;
      const ir::Builder::At at(typer.build, written->place);
      const std::string subject = fmt::format("'{}'", name);
      *entry = typer.evaluation
                   .require(typing::type_scalar(typer.context({&model, base}), *written, ir::TypeKind::Real, subject),
                            subject)
                   ->real;
    }
  }
}

std::vector<EquationCount> flatten_sections(typing::Typer& typer, Instance& model) {
  std::vector<EquationCount> counts;
  for_each_model(model, [&](Instance& part) {
    counts.push_back({&part});
    for_each_section(typer, part, [&](const typing::Context& cx, const syntax::Section& section) {
      const std::int64_t count = flatten_section(cx, section);
      if (!section.initial) counts.back().count += count;
    });
  });
  return counts;
}

}  // namespace

ir::Model flatten(syntax::Library& library, const Request& request, ir::Builder& builder,
                  external::Externals& externals, Diagnostics& diagnostics) {
  ir::Model flat;
  typing::Typer typer(library, builder, externals, diagnostics, flat);
  Instance& model = instantiate(typer, request);

  const std::unique_ptr<Connections> connections = make_connections(typer);
  gather_connections(typer, model, *connections);
  if (diagnostics.attempt([&] { connections->resolve(model); })) typer.connections = connections.get();
  // The equations of an illegal model are still read, for the mistakes that they have of their own.
  if (diagnostics.status() != Status::Illegal) diagnostics.stop_if_failed();

  declare_variables(typer, model);
  const std::vector<EquationCount> counts = flatten_sections(typer, model);
  diagnostics.attempt([&] { read_experiment(typer, model); });
  diagnostics.stop_if_failed();
  check_discreteness(typer);
  diagnostics.stop_if_failed();
  connections->emit(model, counts);
  const Sources& sources = diagnostics.sources();
  for_each_model(model, [&](Instance& component) {
    const bool in_own_file = &component != &model && sources.file_of(component.place()) == sources.file_of(flat.place);
    if (component.owner() == &model || in_own_file)
      flat.components.push_back({component.place(), typer.components.path(component)});
  });
  typer.functions.finish();
  diagnostics.stop_if_failed();
  return flat;
}

}  // namespace sheave::flatten
