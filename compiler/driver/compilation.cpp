#include "compiler/driver/compilation.h"

#include <cstdlib>

#include "base/files.h"
#include "compiler/clocks/clocks.h"
#include "compiler/clocks/state_machines.h"
#include "compiler/driver/library_folders.h"
#include "compiler/driver/linear/taps.h"
#include "compiler/ir/synchronous.h"
#include "compiler/structure/analyze.h"
#include "compiler/support/deep_stack.h"
#include "compiler/support/stopwatch.h"
#include "compiler/syntax/library.h"
#include "compiler/tables/assemble.h"
#include "compiler/tables/explain.h"
#include "compiler/units/check.h"
#include "runtime/failure.h"
#include "runtime/results/output_file.h"

namespace sheave::driver {
namespace {

using SourceClass = syntax::Library::SourceClass;

std::string full_name(const SourceClass& source) {
  std::string name;
  for (const Symbol part : source.path) name += (name.empty() ? "" : ".") + part.str();
  return name;
}

/// How likely it is that the user means this class: a whole model before a block, and that before anything partial.
int likelihood(const syntax::Class& definition) {
  using enum syntax::ClassKind;
  if (definition.class_kind != Model && definition.class_kind != Block && definition.class_kind != Class) return 0;
  if (definition.partial) return 1;
  return definition.class_kind == Model ? 3 : 2;
}

/// For sources that hold no model at the top, a name that the user could give.
std::string example_name(syntax::Library& library) {
  for (const SourceClass& source : library.source_classes()) {
    for (const syntax::Element* element : source.definition->body().elements) {
      const auto* member = element->get_if<syntax::Class>();
      if (member != nullptr && likelihood(*member) > 1) {
        return fmt::format(", such as '{}.{}'", full_name(source), member->name.str());
      }
    }
  }
  return {};
}

std::string only_model(syntax::Library& library) {
  std::vector<const SourceClass*> best;
  int most = 1;
  for (const SourceClass& source : library.source_classes()) {
    const int rank = likelihood(*source.definition);
    if (rank > most) best.clear();
    most = std::max(most, rank);
    if (rank == most) best.push_back(&source);
  }
  if (best.empty()) {
    throw Error(Code::Usage, {}, "the sources hold no top-level model; give a model's full name{}",
                example_name(library));
  }
  if (best.size() > 1) {
    throw Error(Code::Usage, {}, "the sources hold {} top-level models; name one, such as '{}' or '{}'", best.size(),
                full_name(*best.front()), full_name(*best.back()));
  }
  return full_name(*best.front());
}

}  // namespace

std::string program_installation() { return parent_path(parent_path(real_path("/proc/self/exe"))); }

Compilation::Compilation(Request request, MessageSink& messages)
    : request_(std::move(request)), diagnostics_(sources_, messages), externals_(request_.external_code) {}

Compilation::~Compilation() = default;

Status Compilation::attempt(FunctionRef<void()> work) {
  on_deep_stack([&] {
    try {
      work();
    } catch (const Error& error) {
      diagnostics_.error(error);
    } catch (const runtime::Failure& failure) {
      diagnostics_.error({failure.message().code, {}, "{}", failure.message().text});
    } catch (const Reported&) {
      if (diagnostics_.status() == Status::Done) diagnostics_.error({Code::Internal, {}, "stopped without a reason"});
    } catch (const std::bad_alloc&) {
      diagnostics_.error({Code::Limit, {}, "the model needs more memory than this process can get"});
    } catch (const std::exception& fault) {
      diagnostics_.error({Code::Internal, {}, "a fault in Sheave itself: {}", fault.what()});
    }
  });
  return diagnostics_.status();
}

syntax::Library& Compilation::library() {
  if (library_ != nullptr) return *library_;
  for (const std::string& source : request_.sources) {
    if (!source.ends_with(".fmu") && !source.ends_with(".FMU")) continue;
    throw Error(Code::Usage, {}, "'{0}' is an FMU; 'sheave import fmu {0} -o PACKAGE' makes a package of it", source);
  }
  library_ = std::make_unique<syntax::Library>(
      sources_, diagnostics_,
      syntax::LibraryOptions{search_path(request_), stdlib_folder(request_), request_.annotations, request_.unsaved,
                             request_.tolerant});
  for (const std::string& source : request_.sources) diagnostics_.attempt([&] { library_->add_source(source); });
  diagnostics_.stop_if_failed();
  return *library_;
}

const std::string& Compilation::model_name() {
  if (request_.model.empty()) request_.model = only_model(library());
  // The flat form of the model A.B is named 'A.B'.
  const std::vector<SourceClass>& classes = library().source_classes();
  if (classes.size() == 1 && full_name(classes[0]) == '\'' + request_.model + '\'')
    request_.model = full_name(classes[0]);
  return request_.model;
}

ir::Model Compilation::flatten() {
  ir::Model model;
  {
    const Stopwatch stopwatch(seconds_.flatten);
    model =
        flatten::flatten(library(), {model_name(), request_.overrides, request_.taps.empty() ? nullptr : &prefixes_},
                         builder_, externals_, diagnostics_);
    units::check(model, diagnostics_);
    model = clocks::replace_state_machines(std::move(model), builder_);
    if (model.synchronous && !model.synchronous->switches.empty()) {
      symbolic::Differentiator differentiator(builder_);
      model = clocks::replace_clocks(std::move(model), builder_, differentiator, diagnostics_);
    }
  }
  // Files are parsed as flattening comes to need them.
  seconds_.parse = library_->seconds();
  seconds_.flatten = std::max(0.0, seconds_.flatten - seconds_.parse);
  return model;
}

Analysis Compilation::analyze(const AnalysisOptions& options) {
  ir::Model model = flatten();
  const Stopwatch stopwatch(seconds_.analyze);
  differentiator_ = std::make_shared<symbolic::Differentiator>(builder_);
  model = clocks::replace_clocks(std::move(model), builder_, *differentiator_, diagnostics_);
  const structure::Sorted sorted = [&] {
    lower::Dae dae = lower::lower(std::move(model), builder_, *differentiator_, diagnostics_);
    diagnostics_.stop_if_failed();
    add_taps(dae, request_.taps, prefixes_, builder_);
    const bool checked = std::getenv("SHEAVE_CHECK_INVARIANTS") != nullptr;
    return structure::analyze(dae, {options.tunable, checked}, builder_, *differentiator_, diagnostics_);
  }();
  diagnostics_.stop_if_failed();
  Analysis analysis{tables::assemble(sorted, {options.linearization, options.flows}, sources_)};
  if (options.explain) analysis.explanation = tables::explain(sorted, analysis.system, sources_);
  return analysis;
}

void Compilation::check_output(const std::string& path) const {
  if (!is_file(path)) return;
  for (const SourceFile& file : sources_.files()) {
    if (runtime::same_file(path, file.path)) {
      throw Error(Code::Usage, {}, "writing '{}' would overwrite the source file '{}'", path, file.path);
    }
  }
  if (real_path(path).ends_with(".mo")) {
    throw Error(Code::Usage, {}, "writing '{}' would overwrite a Modelica source file", path);
  }
}

}  // namespace sheave::driver
