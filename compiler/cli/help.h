#pragma once

#include "compiler/cli/command.h"

namespace sheave::cli {

std::string version_text();
std::string program_help();
std::string command_help(const Command& command, std::span<const Option> options);

}  // namespace sheave::cli
