#include "compiler/cli/command.h"
#include "compiler/ir/print.h"

namespace sheave::cli {
namespace {

Status run(Invocation& invocation) {
  driver::Compilation& compilation = invocation.compilation();
  return compilation.attempt([&] { print(ir::print(compilation.flatten())); });
}

const Registration kFlatten({
    .name = "flatten",
    .summary = "Print the flat model, as Modelica that simulate accepts again",
    .examples = {"sheave flatten Drive.mo --set n=3 > Flat.mo"},
    .run_options = {"set"},
    .run = run,
});

}  // namespace
}  // namespace sheave::cli
