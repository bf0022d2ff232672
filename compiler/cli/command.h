// What a command of the sheave program is. Each is one file in commands/, which registers itself.
#pragma once

#include <map>
#include <memory>

#include "compiler/driver/compilation.h"
#include "runtime/run/console.h"

namespace sheave::cli {

using Option = runtime::RunOption;

/// One use of a command.
struct Invocation {
  /// The last value of one of the command's own options, or null. A flag's value is empty.
  const std::string* value(const std::string& option) const;
  bool has(const std::string& option) const { return value(option) != nullptr; }

  /// The compilation of `request`, which is made on the first call. It is left for the end of the process to free.
  driver::Compilation& compilation();
  /// For a run that reports to the console, shows its progress on a terminal, and stops at Ctrl-C.
  runtime::Host host() { return console.host(); }

  /// SOURCE, MODEL, -L and --set.
  driver::Request request;
  /// The run options that the command takes, but for --set.
  runtime::RunOptions run;
  /// The values of the command's own options, by name.
  std::map<std::string, std::vector<std::string>> values;
  /// The words of a command that has operands of its own.
  std::vector<std::string> operands;
  /// All the words that the program was started with, from its own name on.
  std::vector<std::string> command_line;
  runtime::Console console;
  std::unique_ptr<driver::Compilation> made;
};

/// Every command takes -L and --diagnostics.
struct Command {
  std::string_view name;  ///< One word, or two as in "export fmu".
  std::string_view summary;
  std::vector<std::string_view> examples;     ///< Whole command lines.
  std::vector<std::string_view> run_options;  ///< Names from runtime::run_options().
  std::vector<Option> options;                ///< Its own.
  /// Called on a deep stack. It may throw an Error; one that has a place belongs inside `compilation().attempt`.
  Status (*run)(Invocation& invocation) = nullptr;
  /// As the help shows them, if they are not `[SOURCE...] [MODEL]`. At least one must be given.
  std::string_view operands = {};
  bool takes_operands = true;
};

/// A constant of this type at namespace scope adds a command to the program.
struct Registration {
  explicit Registration(Command command);
};

/// By name.
const std::map<std::string_view, Command>& commands();

/// The names of all run options but those in `except`.
std::vector<std::string_view> all_run_options(std::initializer_list<std::string_view> except = {});

/// Writes to standard output. Throws an Error if it cannot.
void print(std::string_view text);

}  // namespace sheave::cli
