// One simulation, from a compiled model to its result.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/message.h"
#include "runtime/description.h"
#include "runtime/model.h"
#include "runtime/run/options.h"

namespace sheave::runtime {

struct Average;
class Engine;
class InputTable;
struct Peak;
class ResultSink;

struct Statistics {
  struct Seconds {
    double parse = 0, flatten = 0, analyze = 0, codegen = 0, solve = 0, write = 0;
  };

  /// Of --solver fixed.
  struct Fixed {
    double worst_step_seconds = 0;
    std::uint64_t unfinished_steps = 0, overruns = 0;
  };

  std::uint64_t equations = 0, states = 0, steps = 0, events = 0, residual_evaluations = 0, jacobian_evaluations = 0;
  std::array<std::uint64_t, kMethodNames.size()> steps_by_method{};
  Seconds seconds;
  std::optional<Fixed> fixed;
};

/// What the calling program gives a run besides the user's options. All but `messages` may be left out.
struct Host {
  MessageSink& messages;
  Statistics::Seconds compile_seconds = {};      ///< For --stats.
  const std::atomic<bool>* interrupt = nullptr;  ///< Once it is true, the run stops and keeps its rows.
  bool progress = false;                         ///< Standard error is a terminal: show a progress line on it.
  ResultSink* results = nullptr;                 ///< Gets the rows too.
  const InputTable* inputs = nullptr;            ///< In place of --input.
  std::function<void(Engine&)> at_end;           ///< Called before terminal() holds. It may throw a Failure.
  std::vector<Average>* averages = nullptr;      ///< Filled when the run has ended.
  std::vector<Peak>* peaks = nullptr;            ///< The same.
  std::vector<double>* initial_slots = nullptr;  ///< Filled once initialisation has succeeded.
};

struct Outcome {
  Status status = Status::Done;
  Statistics statistics;
};

/// Simulates, and writes the files that the options name. Every failure is reported to the host's `messages`; nothing
/// is thrown. Any number of runs may share a model, on any threads.
Outcome run(const Description& description, const SheaveRoutine* routines, const RunOptions& options, const Host& host);

/// The whole of a built simulator. The library sheave_main has a `main` that calls it with `sheave_model`.
int simulator_main(const SheaveModel& model, int argc, char** argv);

}  // namespace sheave::runtime
