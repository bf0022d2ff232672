// Splits a command line into words and options. Only here: CLI11.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "runtime/run/options.h"

namespace sheave::cli {

struct CommandLine {
  std::vector<std::string> words;
  std::vector<std::pair<std::string, std::string>> options;  ///< Long name and value; a flag's value is empty.
  std::string problem;                                       ///< Empty unless the line is malformed.
};

/// `arguments` are those after the command's name. Of an option that is not repeatable, the last use counts.
CommandLine split_command_line(std::span<const runtime::RunOption> options, std::vector<std::string> arguments);

}  // namespace sheave::cli
