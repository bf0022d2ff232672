#include "compiler/cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace sheave::cli {
namespace {

std::string unknown_option(const std::string& written, std::span<const runtime::RunOption> options) {
  const std::string name = written.substr(0, written.find('='));
  std::vector<std::string> names;
  for (const runtime::RunOption& option : options) names.push_back("--" + std::string(option.name));
  const std::string meant = nearest(name, names);
  return "this command has no option '" + name + "'" + (meant.empty() ? "" : "; did you mean '" + meant + "'?");
}

}  // namespace

CommandLine split_command_line(std::span<const runtime::RunOption> options, std::vector<std::string> arguments) {
  CommandLine line;
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<const CLI::Option*> added;
  for (const runtime::RunOption& option : options) {
    const std::string names =
        (option.letter != 0 ? std::string{'-', option.letter, ','} : "") + "--" + std::string(option.name);
    added.push_back(option.argument.empty() ? app.add_flag(names) : app.add_option(names)->take_all());
  }
  const CLI::Option* words = app.add_option("words")->expected(0, -1)->allow_extra_args();

  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ArgumentMismatch&) {
    line.problem = "the option '" + arguments.back() + "' needs a value";
  } catch (const CLI::Error& error) {
    line.problem = error.what();
  }
  for (const std::string& extra : app.remaining()) {
    if (line.problem.empty() && extra != "--") line.problem = unknown_option(extra, options);
  }

  line.words = words->results();
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::vector<std::string>& values = added[i]->results();
    for (const std::string& value : values) {
      if (!options[i].repeatable && &value != &values.back()) continue;
      line.options.emplace_back(options[i].name, options[i].argument.empty() ? "" : value);
    }
  }
  return line;
}

}  // namespace sheave::cli
