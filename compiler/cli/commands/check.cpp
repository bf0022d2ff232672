#include "compiler/cli/command.h"

namespace sheave::cli {
namespace {

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Status run(Invocation& invocation) {
  driver::Compilation& compilation = invocation.compilation();
  return compilation.attempt([&] {
    const structure::Analysis analysis = compilation.analyze();
    print(fmt::format("{}: {}, {}, {}\n", compilation.model_name(), counted(analysis.equations, "equation"),
                      counted(analysis.unknowns, "unknown"), counted(analysis.system.description.states, "state")));
  });
}

const Registration kCheck({
    .name = "check",
    .summary = "Find a model's errors without running it, and count its equations, unknowns and states",
    .examples = {"sheave check Drive.mo", "sheave check Drive.mo --diagnostics json"},
    .run_options = {"set"},
    .run = run,
});

}  // namespace
}  // namespace sheave::cli
