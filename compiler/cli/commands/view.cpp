#include "compiler/view/view.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "compiler/cli/command.h"
#include "compiler/cli/operands.h"

namespace sheave::cli {
namespace {

/// What measurements are often saved as. They would be taken for sources, or for the name of a model.
constexpr std::string_view kOtherTables[] = {".xlsx", ".xls", ".ods", ".tsv", ".txt", ".dat"};

/// `Shop.Mat` is a model, unless there is such a file.
bool names_result(const std::string& word) {
  const std::string_view suffix = std::string_view(word).substr(std::min(word.rfind('.'), word.size()));
  if (suffix == ".csv" || suffix == ".mat") return true;
  if (!is_file(word) || word.ends_with(".mo.txt")) return false;
  const auto has = [&](std::string_view wanted) { return equal_but_for_case(suffix, wanted); };
  if (std::ranges::any_of(kOtherTables, has))
    throw Error(Code::Usage, {}, "a result is a file that ends in .csv or .mat; save '{}' as CSV", word);
  return has(".csv") || has(".mat");
}

std::uint16_t port_of(const Invocation& invocation) {
  const std::string* text = invocation.value("port");
  if (text == nullptr) return 0;
  const double port = parse_number(*text).value_or(0);
  if (port >= 1 && port <= UINT16_MAX && port == std::floor(port)) return static_cast<std::uint16_t>(port);
  throw Error(Code::Usage, {}, "--port takes a whole number from 1 to {}, not '{}'", UINT16_MAX, *text);
}

Status run(Invocation& invocation) {
  view::Subject subject{.request = invocation.request, .run = invocation.run, .command_line = invocation.command_line};
  subject.run.selection = invocation.values["select"];
  std::vector<std::string> words;
  for (const std::string& word : invocation.operands) (names_result(word) ? subject.results : words).push_back(word);
  if (!words.empty()) read_sources_and_model(std::move(words), subject.request);
  if (!view::is_worker()) {
    view::serve(subject, port_of(invocation), [](const std::string& address) { print(address + '\n'); });
  }
  view::work(std::move(subject));
  return Status::Done;
}

const Registration kView({
    .name = "view",
    .summary = "Serve a local page with the diagram and plots, which follow each save and slider",
    .examples = {"sheave view Drive.mo", "sheave view Drive.mo measured.csv --select load.w",
                 "sheave view old.mat new.mat"},
    .run_options = {"set", "start-time", "stop-time", "interval", "tolerance", "solver", "step", "input"},
    .options = {{"port", 0, "N", false, "The port on 127.0.0.1 (default: any free one)"},
                {"select", 0, "PATTERN", true, "What is plotted at first; * and ? are wildcards"}},
    .run = run,
    .operands = "[SOURCE...] [MODEL] [RESULT...]",
});

}  // namespace
}  // namespace sheave::cli
