#include "compiler/driver/study/linearize.h"

#include <fmt/core.h>

#include "runtime/failure.h"
#include "runtime/results/sink.h"

namespace sheave::driver {
namespace {

using runtime::Failure;

constexpr std::uint32_t kMostStates = 4000;

void check_request(const runtime::Description& description, double start, double time) {
  if (time < start) throw Failure(Code::Usage, fmt::format("the time {} is before the start time {}", time, start));
  if (description.states <= kMostStates) return;
  throw Failure(Code::Unsupported, fmt::format("linearising {} states is not supported; the matrices are dense, and "
                                               "the limit is {}",
                                               description.states, kMostStates));
}

}  // namespace

LinearModel linearize(const runtime::Description& description, const SheaveRoutine* routines,
                      runtime::RunOptions options, std::optional<double> time, runtime::Host host) {
  LinearModel model;
  runtime::MemorySink times;
  const double start = options.start_time.value_or(description.start_time.value_or(0));
  options.stop_time = time.value_or(start);
  options.selection = {"time"};
  host.results = &times;
  host.linearization = &model.matrices;
  try {
    check_request(description, start, *options.stop_time);
    model.status = runtime::run(description, routines, options, host).status;
    if (model.status != Status::Done) return model;
    if (model.matrices.time < *options.stop_time) {
      throw Failure(Code::Solver, fmt::format("the model terminated at time {}, before time {}", model.matrices.time,
                                              *options.stop_time));
    }
    model.modes = find_modes(model.matrices.a, model.matrices.states.size());
  } catch (const Failure& failure) {
    host.messages.report(failure.message());
    model.status = status_of(failure.message().code);
  }
  return model;
}

}  // namespace sheave::driver
