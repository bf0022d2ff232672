#include "compiler/driver/fit/fit.h"

#include <cmath>

#include "base/text.h"
#include "compiler/cli/study_support.h"
#include "compiler/driver/simulator.h"
#include "runtime/results/output_file.h"

namespace sheave::cli {
namespace {

std::string correlations_text(const driver::Fit& fit) {
  std::vector<Cells> rows{{"correlation"}};
  auto correlation = fit.correlations.begin();
  for (const driver::Fit::Parameter& parameter : fit.parameters) {
    rows[0].push_back(parameter.name);
    Cells& row = rows.emplace_back(1, parameter.name);
    for (; row.size() <= fit.parameters.size(); ++correlation)
      row.push_back(std::isnan(*correlation) ? "-" : fmt::format("{:.3f}", *correlation));
  }
  return aligned(rows);
}

std::string as_text(const driver::Fit& fit) {
  std::vector<Cells> parameters{{"parameter", "value", "standard error", "unit", ""}};
  for (const driver::Fit::Parameter& each : fit.parameters) {
    parameters.push_back({each.name, number_text(each.value),
                          std::isnan(each.standard_error) ? "not determined" : number_text(each.standard_error, 2),
                          each.unit, each.is_at_bound ? "at a bound" : ""});
  }
  std::vector<Cells> signals{{"variable", "rms residual", "unit"}};
  for (const driver::Fit::Signal& each : fit.signals)
    signals.push_back({each.name, number_text(each.rms, 3), each.unit});
  return fmt::format("{} of {} starts reached this fit; {} runs, {} failed\n", fit.agreeing, fit.starts, fit.runs,
                     fit.failures) +
         aligned(parameters) + (fit.parameters.size() > 1 ? correlations_text(fit) : "") + aligned(signals);
}

Status run(Invocation& invocation) {
  const std::string output = output_of(invocation, "output", {".json", "-"}),
                    plot = output_of(invocation, "plot", {".svg"});
  const Cells files = values_of(invocation, "data");
  const std::size_t starts = starts_of(invocation, driver::kFitStarts);
  driver::Compilation& compilation = invocation.compilation();
  std::optional<driver::Simulator> simulator;
  const Status status = compilation.attempt(
      [&] { simulator.emplace(compilation, driver::AnalysisOptions{.tunable = true, .flows = true}); });
  if (status != Status::Done) return status;
  check_outputs(invocation, {output, plot}, files);

  const runtime::Host host = invocation.host();
  driver::Trials trials(simulator->description(), simulator->routines(), invocation.run, host,
                        values_of(invocation, "free"));
  std::vector<driver::Measurement> measurements;
  for (const std::string& file : files)
    measurements.emplace_back(simulator->description(), file, runtime::InputTable::read(file), host.messages);
  const driver::Fit fit = driver::fit(trials, measurements, values_of(invocation, "weight"), starts);
  if (!output.empty()) runtime::write_file(output, json_of(fit));
  if (!plot.empty()) runtime::write_file(plot, draw_svg(fit.chart));
  if (output != "-") print(as_text(fit));
  return Status::Done;
}

const Registration kFit({
    .name = "fit",
    .summary = "Calibrate parameters against measured tables",
    .examples = {"sheave fit Rig.mo --data run1.csv --data run2.csv --free load.J=0.01:1 --free shaft.c=100:1e5 "
                 "-o fit.json --plot fit.svg"},
    .run_options = {"set", "start-time", "tolerance", "solver", "step", "steady"},
    .options = {{"data", 0, "FILE.csv", true,
                 "Columns that name variables are fitted; those that name inputs drive them"},
                {"free", 0, "NAME=LOW:HIGH", true, "A parameter to find, and its bounds"},
                {"weight", 0, "NAME=NUMBER", true, "Multiplies a variable's residuals (default: one over its noise)"},
                {"starts", 0, "N", false, "From how many points to search; the first is the model's own (default: 8)"},
                {"output", 'o', "FILE.json", false, "Also write the result as JSON; - is standard output"},
                {"plot", 0, "FILE.svg", false, "Draw the data with the fit"}},
    .run = run,
});

}  // namespace
}  // namespace sheave::cli
