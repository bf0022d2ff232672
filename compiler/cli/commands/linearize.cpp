#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "compiler/cli/linear_report.h"
#include "compiler/cli/study_support.h"
#include "compiler/driver/simulator.h"
#include "compiler/driver/study/cases.h"
#include "runtime/results/output_file.h"

namespace sheave::cli {
namespace {

std::optional<double> time_of(const Invocation& invocation) {
  const std::string* text = invocation.value("time");
  if (text == nullptr) return std::nullopt;
  if (const std::optional<double> time = parse_number(*text)) return time;
  throw Error(Code::Usage, {}, "--time takes a number, not '{}'", *text);
}

/// LOW:HIGH, with a hundred to the decade, or A,B,C.
std::vector<double> frequencies_of(const std::string& text) {
  constexpr double kPerDecade = 100;
  const bool is_range = text.find(':') != std::string::npos;
  std::vector<double> values;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(is_range ? ':' : ',', start), text.size());
    values.push_back(parse_number(trim(std::string_view(text).substr(start, end - start))).value_or(0));
    start = end + 1;
  }
  if (std::ranges::min(values) <= 0 || (is_range && (values.size() != 2 || values[0] >= values[1])))
    throw Error(Code::Usage, {}, "--frequencies takes LOW:HIGH or A,B,C, positive and in Hz, not '{}'", text);
  std::ranges::sort(values);
  if (!is_range) return values;
  const double low = values[0], decades = std::log10(values[1]) - std::log10(low);
  const int steps = static_cast<int>(std::ceil(kPerDecade * std::max(decades, 1.0)));
  for (int i = 1; i < steps; ++i) values.insert(values.end() - 1, low * std::pow(10, decades * i / steps));
  return values;
}

driver::LinearRequest request_of(const Invocation& invocation) {
  driver::LinearRequest request{time_of(invocation), values_of(invocation, "from"), values_of(invocation, "to"),
                                values_of(invocation, "open")};
  if (const std::string* text = invocation.value("frequencies")) request.frequencies = frequencies_of(*text);
  const bool is_loop = request.from.empty() && request.to.empty() && !request.opened.empty();
  request.wants_response = invocation.has("bode") || (is_loop && !invocation.has("vary"));
  if (invocation.has("frequencies") && !invocation.has("bode"))
    throw Error(Code::Usage, {}, "--frequencies is for --bode");
  if (invocation.has("plot") && !invocation.has("vary"))
    throw Error(Code::Usage, {}, "--plot draws the modes of --vary; --bode FILE.svg draws a frequency response");
  if (invocation.has("vary") && invocation.has("bode")) throw Error(Code::Usage, {}, "give --vary or --bode, not both");
  if (values_of(invocation, "vary").size() > 1) throw Error(Code::Usage, {}, "--vary takes only one parameter here");
  return request;
}

/// Says which of the values a message is about.
struct Labeller final : MessageSink {
  Labeller(MessageSink& sink, std::string text) : onwards(sink), label(std::move(text)) {}
  void report(const Message& message) override {
    Message labelled = message;
    labelled.text = label + message.text;
    onwards.report(labelled);
  }

  MessageSink& onwards;
  std::string label;
};

/// A value at which there is no linear model is left out, and gives the status.
Status vary(Invocation& invocation, const driver::Simulator& simulator, const driver::LinearRequest& request,
            const std::string& output, const std::string& plot) {
  const runtime::Description& description = simulator.description();
  driver::Cases cases(description, invocation.run);
  cases.add_variation(values_of(invocation, "vary").front());
  const std::string& name = cases.names().front();
  Campbell campbell{description.name, name,
                    description.texts[runtime::Parameters(description, "").real_scalar(name).unit]};
  Status status = Status::Done;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string value = cases[i].front();
    runtime::RunOptions options = invocation.run;
    options.assignments.push_back({name, value});
    Labeller messages(invocation.console, fmt::format("with {} = {}, ", name, value));
    const std::atomic<bool>* const interrupt = invocation.host().interrupt;
    driver::LinearModel model = driver::linearize(description, simulator.routines(), options, request,
                                                  {.messages = messages, .interrupt = interrupt});
    if (model.status == Status::Usage || *interrupt) return std::max(model.status, Status::Usage);
    status = std::max(status, model.status);
    if (model.status == Status::Done)
      campbell.points.push_back({parse_number(value).value_or(NAN), std::move(model.modes)});
  }
  if (campbell.points.empty()) return status;
  if (!output.empty()) runtime::write_file(output, campbell.csv());
  if (!plot.empty()) runtime::write_file(plot, campbell.svg());
  if (output != "-") print(campbell.text());
  return status;
}

Status run(Invocation& invocation) {
  const driver::LinearRequest request = request_of(invocation);
  const std::string output =
      output_of(invocation, "output", invocation.has("vary") ? Cells{".csv", "-"} : Cells{".json", ".mat", "-"});
  const std::string bode = output_of(invocation, "bode", {".csv", ".svg", "-"});
  const std::string plot = output_of(invocation, "plot", {".svg"});
  std::vector<std::string>& taps = invocation.request.taps = request.from;
  taps.insert(taps.end(), request.opened.begin(), request.opened.end());
  driver::Compilation& compilation = invocation.compilation();
  std::optional<driver::Simulator> simulator;
  const Status status = compilation.attempt([&] {
    simulator.emplace(compilation, driver::AnalysisOptions{.tunable = invocation.has("vary"), .flows = true});
  });
  if (status != Status::Done) return status;
  check_outputs(invocation, {output, bode, plot});
  if (invocation.has("vary")) return vary(invocation, *simulator, request, output, plot);

  const driver::LinearModel model =
      driver::linearize(simulator->description(), simulator->routines(), invocation.run, request, invocation.host());
  if (model.status != Status::Done) return model.status;
  if (!output.empty()) write_model(output, model);
  if (!bode.empty()) write_bode(bode, model);
  if (output != "-" && bode != "-") print(as_text(simulator->description().name, model));
  return Status::Done;
}

const Registration kLinearize({
    .name = "linearize",
    .summary = "Give the modes, the state-space matrices or a frequency response at one point",
    .examples = {"sheave linearize Drive.mo --time 2 -o drive.json",
                 "sheave linearize Drive.mo --steady --from motor.tau --to load.w --bode drive.svg",
                 "sheave linearize Drive.mo --steady --open control.y",
                 "sheave linearize Drive.mo --steady --vary speed=0:10:300 --plot campbell.svg"},
    .run_options = {"set", "start-time", "tolerance", "solver", "step", "steady", "input"},
    .options = {{"time", 0, "SECONDS", false, "Simulate up to this time first (default: the start time)"},
                {"from", 0, "NAME", true, "An input, which is added to this signal (default: the model's inputs)"},
                {"to", 0, "NAME", true, "An output (default: the model's outputs)"},
                {"open", 0, "NAME", true, "Open a loop at this signal; without --from and --to, give its margins"},
                {"bode", 0, "FILE", false, "The frequency response, as a .csv table or an .svg plot"},
                {"frequencies", 0, "LOW:HIGH", false, "Those of --bode, in Hz; or A,B,C (default: round the modes)"},
                {"vary", 0, "NAME=VALUES", true, "Give the modes at START:STEP:STOP or A,B,C of one parameter"},
                {"plot", 0, "FILE.svg", false, "Draw the modes of --vary, as a Campbell diagram"},
                {"output", 'o', "FILE", false, "Also write .json or .mat, or .csv with --vary; - is standard output"}},
    .run = run,
});

}  // namespace
}  // namespace sheave::cli
