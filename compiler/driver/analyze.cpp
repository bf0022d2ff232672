#include "compiler/driver/compilation.h"
#include "compiler/support/stopwatch.h"

namespace sheave::driver {

structure::Analysis Compilation::analyze(const structure::Options& options) {
  ir::Model model = flatten();
  const Stopwatch stopwatch(seconds_.analyze);
  differentiator_ = std::make_shared<symbolic::Differentiator>(builder_);
  lower::Dae dae = lower::lower(std::move(model), builder_, *differentiator_, diagnostics_);
  diagnostics_.stop_if_failed();
  structure::Analysis analysis = structure::analyze(std::move(dae), options, builder_, *differentiator_, diagnostics_);
  diagnostics_.stop_if_failed();
  return analysis;
}

}  // namespace sheave::driver
