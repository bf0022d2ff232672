// `sheave view`. The server holds the runs and talks to the page, but reads neither models nor results itself. For each
// such job it starts its own command line again as a worker, so that nothing a model or a file does can end the page.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/compilation.h"

namespace sheave::view {

/// What the command line asks for.
struct Subject {
  driver::Request request;  ///< Without sources and a model if only results are looked at.
  runtime::RunOptions run;  ///< Its selection is what is plotted at first.
  std::vector<std::string> results;
  std::vector<std::string> command_line;  ///< The words that ask for this, from the program's name on.

  bool has_model() const { return !request.sources.empty() || !request.model.empty(); }
};

/// Serves the page on a port of the loopback interface, or on any free one for 0, until the process is ended.
/// `announce` gets its address. Throws an Error or a runtime::Failure if it cannot begin.
[[noreturn]] void serve(const Subject& subject, std::uint16_t port, FunctionRef<void(const std::string&)> announce);

/// Whether a server started this process, which must then call `work` in place of `serve`.
bool is_worker();
void work(Subject subject);

}  // namespace sheave::view
