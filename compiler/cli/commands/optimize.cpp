#include "compiler/driver/fit/optimize.h"

#include <utility>

#include "base/text.h"
#include "compiler/cli/study_support.h"
#include "compiler/driver/simulator.h"
#include "runtime/results/input.h"
#include "runtime/results/output_file.h"

namespace sheave::cli {
namespace {

driver::Goal goal_of(const Invocation& invocation) {
  const Cells least = values_of(invocation, "minimize"), greatest = values_of(invocation, "maximize");
  if (least.size() + greatest.size() != 1)
    throw Error(Code::Usage, {}, "give one objective, as in --minimize 'final(x)' or --maximize 'mean(y)'");
  driver::Goal goal{least.empty() ? greatest[0] : least[0], least.empty(), values_of(invocation, "subject-to")};
  goal.starts = starts_of(invocation, goal.starts);
  return goal;
}

std::string as_text(const driver::Optimum& optimum) {
  std::vector<Cells> parameters{{"parameter", "value", "unit", ""}}, constraints{{"constraint", "value", ""}};
  for (const driver::Optimum::Parameter& each : optimum.parameters)
    parameters.push_back({each.name, number_text(each.value), each.unit, each.is_at_bound ? "at a bound" : ""});
  for (const driver::Optimum::Constraint& each : optimum.constraints)
    constraints.push_back({each.text, number_text(each.value), each.is_active ? "at its limit" : ""});
  return fmt::format("{} = {}; {} runs, {} failed\n", optimum.objective, number_text(optimum.value), optimum.runs,
                     optimum.failures) +
         aligned(parameters) + (optimum.constraints.empty() ? "" : aligned(constraints));
}

Status run(Invocation& invocation) {
  const driver::Goal goal = goal_of(invocation);
  const std::string output = output_of(invocation, "output", {".json", "-"});
  driver::Compilation& compilation = invocation.compilation();
  std::optional<driver::Simulator> simulator;
  const Status status = compilation.attempt([&] {
    simulator.emplace(compilation, driver::AnalysisOptions{.tunable = true, .flows = invocation.run.steady});
  });
  if (status != Status::Done) return status;
  check_outputs(invocation, {output});

  runtime::Host host = invocation.host();
  std::optional<runtime::InputTable> inputs;
  if (!invocation.run.input.empty())
    host.inputs = &inputs.emplace(runtime::InputTable::read(std::exchange(invocation.run.input, {})));
  driver::Trials trials(simulator->description(), simulator->routines(), invocation.run, host,
                        values_of(invocation, "free"));
  const driver::Optimum optimum = driver::optimize(trials, goal);
  if (!output.empty()) runtime::write_file(output, json_of(optimum));
  if (output != "-") print(as_text(optimum));
  return Status::Done;
}

const Registration kOptimize({
    .name = "optimize",
    .summary = "Find the parameters that make a measure of the run least or greatest",
    .examples = {"sheave optimize Drive.mo --minimize 'rms(motor.tau)' --subject-to 'max(belt.T_1) <= 900' "
                 "--free belt.tension=100:600 -o best.json"},
    .run_options = {"set", "start-time", "stop-time", "interval", "tolerance", "solver", "step", "steady", "input"},
    .options = {{"minimize", 0, "MEASURE", true, "final(V), min(V), max(V), mean(V), rms(V) or at(V, TIME)"},
                {"maximize", 0, "MEASURE", true, "The same, for the greatest"},
                {"subject-to", 0, "CONSTRAINT", true, "MEASURE <= NUMBER, or with >= or =="},
                {"free", 0, "NAME=LOW:HIGH", true, "A parameter to find, and its bounds"},
                {"starts", 0, "N", false, "From how many points to search; the first is the model's own (default: 3)"},
                {"output", 'o', "FILE.json", false, "Also write the result as JSON; - is standard output"}},
    .run = run,
});

}  // namespace
}  // namespace sheave::cli
