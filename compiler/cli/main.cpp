#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/text.h"
#include "compiler/cli/command_line.h"
#include "compiler/cli/help.h"
#include "compiler/cli/operands.h"
#include "compiler/cli/signals.h"
#include "compiler/support/deep_stack.h"
#include "runtime/failure.h"

namespace sheave::cli {
namespace {

using Arguments = std::vector<std::string>;

constexpr Option kCommonOptions[] = {
    {"library", 'L', "DIR", true, "A folder to search for libraries, before MODELICAPATH"},
    {"diagnostics", 0, "FORMAT", false, "Messages as text, or as json with one object on each line"},
    {"help", 'h', "", false, "Print this help"},
};

/// Takes the command's name off the front of `arguments`.
const Command& take_command(Arguments& arguments) {
  std::string name;
  for (std::size_t words = 1; words <= std::min<std::size_t>(2, arguments.size()); ++words) {
    name += (name.empty() ? "" : " ") + arguments[words - 1];
    const auto found = commands().find(name);
    if (found == commands().end()) continue;
    arguments.erase(arguments.begin(), arguments.begin() + static_cast<std::ptrdiff_t>(words));
    return found->second;
  }
  const std::string& word = arguments.front();
  std::vector<std::string> names;
  for (const auto& [known, command] : commands()) {
    if (known.starts_with(word + ' ')) throw Error(Code::Usage, {}, "'{}' needs a format, as in '{}'", word, known);
    names.emplace_back(known);
  }
  const std::string hint =
      word.ends_with(".mo") ? fmt::format("; did you mean 'sheave simulate {}'?", word) : suggestion(word, names);
  throw Error(Code::Usage, {}, "there is no command '{}'{}", word, hint.empty() ? "; see 'sheave --help'" : hint);
}

std::vector<Option> options_of(const Command& command) {
  std::vector<Option> options = command.options;
  for (const Option& option : runtime::run_options()) {
    if (std::ranges::count(command.run_options, option.name) > 0) options.push_back(option);
  }
  options.insert(options.end(), std::begin(kCommonOptions), std::end(kCommonOptions));
  return options;
}

void apply_option(const Command& command, const std::string& name, const std::string& value, Invocation& invocation) {
  if (name == "library") {
    invocation.request.library_path.push_back(value);
  } else if (name == "diagnostics") {
    if (value != "text" && value != "json") {
      throw Error(Code::Usage, {}, "--diagnostics takes 'text' or 'json', not '{}'", value);
    }
  } else if (std::ranges::count(command.run_options, name) == 0) {
    invocation.values[name].push_back(value);
  } else if (const auto refusal = runtime::apply_run_option(invocation.run, name, value)) {
    throw Error(refusal->code, {}, "{}", refusal->text);
  }
}

Status dispatch(Arguments arguments, Invocation& invocation) {
  if (arguments.empty()) {
    std::fputs(program_help().c_str(), stderr);
    return Status::Usage;
  }
  if (arguments.front() == "--version") {
    print(version_text());
    return Status::Done;
  }
  if (arguments.front() == "--help" || arguments.front() == "-h" || arguments.front() == "help") {
    if (arguments.size() == 1) {
      print(program_help());
      return Status::Done;
    }
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }

  const Command& command = take_command(arguments);
  const std::vector<Option> options = options_of(command);
  const CommandLine line = split_command_line(options, std::move(arguments));
  for (const auto& [name, value] : line.options) {
    if (name == "diagnostics" && value == "json") invocation.console.style = MessageStyle::Json;
    if (name != "help") continue;
    print(command_help(command, options));
    return Status::Done;
  }
  if (!line.problem.empty()) throw Error(Code::Usage, {}, "{}", line.problem);
  for (const auto& [name, value] : line.options) apply_option(command, name, value, invocation);
  for (auto& [name, value] : std::exchange(invocation.run.assignments, {})) {
    invocation.request.overrides.push_back({std::move(name), std::move(value)});
  }
  if (!command.takes_operands) {
    if (!line.words.empty()) throw Error(Code::Usage, {}, "'sheave {}' takes only options", command.name);
  } else if (command.operands.empty()) {
    if (line.words.empty()) {
      throw Error(Code::Usage, {}, "give a source file or a model's name; see 'sheave {} --help'", command.name);
    }
    read_sources_and_model(line.words, invocation.request);
  } else {
    if (line.words.empty())
      throw Error(Code::Usage, {}, "give {}; see 'sheave {} --help'", command.operands, command.name);
    invocation.operands = line.words;
  }

  catch_crashes(invocation.console.style);
  Status status = Status::Done;
  on_deep_stack([&] { status = command.run(invocation); });
  return status;
}

}  // namespace
}  // namespace sheave::cli

int main(int argc, char** argv) {
  using namespace sheave;
  cli::Invocation invocation;
  invocation.command_line = {argv, argv + argc};
  Status status = Status::Done;
  try {
    status = cli::dispatch({argv + 1, argv + argc}, invocation);
  } catch (const Error& error) {
    invocation.console.report({.code = error.code, .text = error.text});
    status = status_of(error.code);
  } catch (const runtime::Failure& failure) {
    invocation.console.report(failure.message());
    status = status_of(failure.message().code);
  } catch (const std::exception& fault) {
    invocation.console.report({.text = std::string("a fault in Sheave itself: ") + fault.what()});
    status = Status::Internal;
  }
  // Unlike a return, this does not spend time on freeing the compilation.
  std::exit(static_cast<int>(status));
}
