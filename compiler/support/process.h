#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/support/source.h"

namespace sheave {

struct ProgramResult {
  bool succeeded = false;
  std::string output;  ///< Standard output and standard error, together.
};

/// Runs a program from the PATH, without a shell and without input, and waits for it. Nothing if it cannot be started.
std::optional<ProgramResult> run_program(const std::vector<std::string>& command);

/// Runs `cc`. If there is none, throws an Error that says what to install; `purpose` completes "needed to ...".
ProgramResult run_c_compiler(std::vector<std::string> arguments, const std::string& purpose, Place place = {});

}  // namespace sheave
