#include "compiler/cli/command.h"

namespace sheave::cli {
namespace {

Status run(Invocation& invocation) {
  driver::Compilation& compilation = invocation.compilation();
  return compilation.attempt([&] { print(compilation.analyze({.explain = true}).explanation); });
}

const Registration kExplain({
    .name = "explain",
    .summary = "Show the states chosen, equations differentiated, algebraic loops and events",
    .examples = {"sheave explain Drive.mo"},
    .run_options = {"set"},
    .run = run,
});

}  // namespace
}  // namespace sheave::cli
