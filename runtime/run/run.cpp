#include "runtime/run/run.h"

#include <chrono>
#include <cmath>
#include <new>
#include <set>

#include "base/text.h"
#include "runtime/engine/rows.h"
#include "runtime/failure.h"
#include "runtime/results/input.h"
#include "runtime/results/output_file.h"
#include "runtime/results/recorder.h"
#include "runtime/run/averages.h"
#include "runtime/run/event_log.h"
#include "runtime/run/pace.h"
#include "runtime/run/parameters.h"
#include "runtime/run/peaks.h"
#include "runtime/run/progress.h"
#include "runtime/run/sensitivity_columns.h"
#include "runtime/run/verify.h"
#include "runtime/solver/simulation.h"
#include "runtime/solver/steady/steady.h"

namespace sheave::runtime {
namespace {

/// By any name. A built simulator knows its sources only from the places in its messages.
bool is_source_of(const Description& description, const std::string& path) {
  if (!same_file(path, path)) return false;
  std::set<std::string_view> seen;
  return std::ranges::any_of(description.locations, [&](const Location& location) {
    return seen.insert(location.file).second && same_file(path, location.file);
  });
}

Destinations destinations_of(const Description& description, const RunOptions& options, const Host& host,
                             ResultSink* witness) {
  Destinations destinations{.result = options.output, .plot = options.plot, .sinks = {host.results, witness}};
  std::erase(destinations.sinks, nullptr);
  if (destinations.result.empty() && host.results == nullptr) {
    destinations.result = description.name + ".csv";
    std::replace(destinations.result.begin(), destinations.result.end(), '/', '_');
  }
  for (const std::string& path : {destinations.result, options.plot, options.stats}) {
    if (!options.input.empty() && same_file(path, options.input)) {
      throw Failure(Code::Usage, in_quotes(path) + " is the input, and would be overwritten");
    }
    if (is_source_of(description, path))
      throw Failure(Code::File, "cannot write " + in_quotes(path) + ": it is a source of the model");
  }
  for (const std::string& path : {destinations.result, options.plot}) {
    if (same_output(path, options.stats)) throw Failure(Code::Usage, "--stats would overwrite " + in_quotes(path));
  }
  if (!options.stats.empty()) check_writable(options.stats);
  return destinations;
}

/// How much must be computed for a row of these columns.
Stage stage_for(const Description& description, std::span<const Column> columns) {
  std::vector<Stage> stages(description.slots.size(), Stage::Outputs);
  std::fill_n(stages.begin(), kFirstStateSlot + description.states, Stage::Nothing);
  const Routines& routines = description.routines;
  for (const auto& [routine, stage] : {std::pair(routines.derivatives, Stage::Derivatives),
                                       {routines.roots, Stage::Roots},
                                       {routines.checked, Stage::Checks}}) {
    if (routine >= description.routine_sites.size()) continue;
    for (const SiteId site : description.routine_sites[routine]) {
      if (const Slot target = description.sites[site].target; target != kNone) stages[target] = stage;
    }
  }
  Stage needed = Stage::Nothing;
  for (const Column& column : columns.subspan(1)) {
    if (column.variable->role == Role::Continuous) needed = std::max(needed, stages[column.variable->slot]);
  }
  return needed;
}

std::string json_of(const Statistics& statistics) {
  const auto count = [](const char* name, std::uint64_t value) {
    return "  \"" + (name + ("\": " + std::to_string(value))) + ",\n";
  };
  const auto time = [](const char* name, double value) { return '"' + (name + ("\": " + number_text(value))); };
  std::string methods;
  for (std::size_t i = 0; i < kMethodNames.size(); ++i) {
    methods += (i == 0 ? "\"" : ", \"") + std::string(kMethodNames[i]) + "\": ";
    methods += std::to_string(statistics.steps_by_method[i]);
  }
  std::string fixed;
  if (statistics.fixed) {
    methods += ", \"fixed\": " + std::to_string(statistics.steps);
    fixed = "  " + time("worst_step_seconds", statistics.fixed->worst_step_seconds) + ",\n" +
            count("unfinished_steps", statistics.fixed->unfinished_steps) +
            count("overruns", statistics.fixed->overruns);
  }
  const Statistics::Seconds& seconds = statistics.seconds;
  return "{\n" + count("equations", statistics.equations) + count("states", statistics.states) +
         count("steps", statistics.steps) + count("events", statistics.events) +
         count("residual_evaluations", statistics.residual_evaluations) +
         count("jacobian_evaluations", statistics.jacobian_evaluations) + fixed + "  \"solver\": {" + methods +
         "},\n  \"seconds\": {" + time("parse", seconds.parse) + ", " + time("flatten", seconds.flatten) + ", " +
         time("analyze", seconds.analyze) + ", " + time("codegen", seconds.codegen) + ", " +
         time("solve", seconds.solve) + ", " + time("write", seconds.write) + "}\n}\n";
}

class Run final : private Observer {
 public:
  /// `witness` may be null. It gets the rows too.
  Run(const Description& description, const SheaveRoutine* routines, const RunOptions& options, const Host& host,
      ResultSink* witness)
      : options_(options),
        host_(host),
        witness_(witness),
        progress_(host.messages, host.progress),
        engine_(description, routines, progress_) {}

  Outcome perform() {
    const auto start = std::chrono::steady_clock::now();
    guarded([this] {
      initialize();
      simulate();
    });
    if (recorder_) guarded([this] { recorder_->finish(); });
    Statistics statistics{
        .equations = description().equations, .states = description().states, .seconds = host_.compile_seconds};
    if (simulation_) {
      const SolverCounts& counts = simulation_->counts();
      statistics.steps = counts.steps;
      statistics.steps_by_method = counts.steps_by_method;
      statistics.events = counts.events;
      statistics.residual_evaluations = counts.residual_evaluations;
      statistics.jacobian_evaluations = counts.jacobian_evaluations;
      if (pace_) statistics.fixed = {pace_->worst_step_seconds(), counts.unfinished_steps, pace_->overruns()};
      if (statistics.fixed) report_shortfalls(*statistics.fixed, counts.steps);
    }
    statistics.seconds.write = recorder_ ? recorder_->seconds() : 0;
    statistics.seconds.solve =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() - statistics.seconds.write;
    if (begun_ && !options_.stats.empty()) guarded([&] { write_file(options_.stats, json_of(statistics)); });
    return {status_, statistics};
  }

 private:
  const Description& description() const { return engine_.description(); }

  /// Reports a failure. The first one gives the status.
  template <class Action>
  void guarded(Action action) {
    Message message;
    try {
      action();
      return;
    } catch (const Failure& failure) {
      message = failure.message();
    } catch (const std::bad_alloc&) {
      message = {.code = Code::Solver, .text = "out of memory"};
    }
    const bool interrupted = message.code == Code::Interrupted;
    if (interrupted && recorder_) {
      const std::vector<std::string> places = recorder_->set_aside();
      if (begun_) message.text += "; the rows so far are kept" + (places.empty() ? "" : " in " + list_text(places));
    }
    progress_.report(message);
    if (status_ != Status::Done) return;
    status_ = status_of(message.code);
    if (status_ == Status::Stopped && !begun_ && !interrupted) status_ = Status::Illegal;
  }

  void report_shortfalls(const Statistics::Fixed& fixed, std::uint64_t steps) {
    const auto warn = [&](std::uint64_t count, const std::string& what) {
      const std::string text = std::to_string(count) + " of " + std::to_string(steps) + " steps " + what;
      if (count > 0) progress_.report({.severity = Severity::Warning, .code = Code::Solver, .text = text});
    };
    warn(fixed.unfinished_steps, "needed more work than a fixed step may take");
    warn(fixed.overruns,
         "were overruns, and ended late; the longest took " + number_text(fixed.worst_step_seconds, 3) + " s");
  }

  void initialize() {
    const Experiment experiment = experiment_of(description(), options_);
    assign_parameters(engine_, options_);
    if (!options_.sensitivities.empty()) derived_.emplace(engine_, options_);
    recorder_.emplace(description(), options_.selection, destinations_of(description(), options_, host_, witness_),
                      derived_ ? derived_->columns() : options_.columns);
    if (!options_.input.empty()) table_ = InputTable::read(options_.input);
    if (const InputTable* table = table_ ? &*table_ : host_.inputs) {
      engine_.drive(inputs_.emplace(description(), *table, experiment.start, experiment.stop, progress_));
    }
    engine_.machine().heed(host_.interrupt);
    engine_.prepare(experiment);
    engine_.relations().last_instant = experiment.stop;
    engine_.begin();
    if (options_.steady) {
      Steady steady(engine_);
      steady.find();
      if (derived_) steady.differentiate(derived_->sensitivities().tangents());
    }
    if (derived_) derived_->sensitivities().begin();
    if (host_.initial_slots != nullptr) host_.initial_slots->assign(engine_.slots().begin(), engine_.slots().end());
    recorder_->begin(engine_.slots());
    if (options_.event_rows) write_row();
    begun_ = true;
  }

  void simulate() {
    const Experiment& experiment = engine_.experiment();
    if (options_.log_events) log_.emplace(engine_);
    if (derived_) {
      auto simulation = std::make_unique<Simulation>(engine_, static_cast<Observer*>(this));
      simulation->take_along(derived_->sensitivities());
      simulation_ = std::move(simulation);
    } else {
      simulation_ = make_solver(engine_, this);
    }
    const Stage needed = derived_ ? Stage::Nothing : stage_for(description(), recorder_->columns());
    if (host_.averages != nullptr) averager_.emplace(engine_, *host_.averages);
    if (host_.peaks != nullptr) peak_finder_.emplace(engine_, *host_.peaks, needed);
    if (options_.realtime) recorder_->hold(experiment.duration() / experiment.interval);
    if (options_.fixed) pace_.emplace(engine_.machine(), experiment.start, options_.realtime, recorder_->seconds());
    auto instant = options_.instants.begin();
    // Without event rows, the first row too comes after its events.
    double last = options_.event_rows ? experiment.start : -kNever;
    for (std::uint64_t row = 0; engine_.time() < experiment.stop && !engine_.terminated();) {
      stepping();
      double time = row == 0 ? experiment.start : row_time(experiment, static_cast<double>(row));
      if (instant != options_.instants.end() && *instant < time) {
        time = *instant++;
      } else {
        ++row;
      }
      if (time <= last) continue;
      last = time;
      const bool at_event = time < engine_.time() || simulation_->advance(time, experiment.stop);
      // An event's two rows stand for an output instant that it falls on. Without them, the last row awaits terminal().
      if (options_.event_rows ? at_event : time >= experiment.stop || engine_.terminated()) continue;
      engine_.compute(needed);
      write_row(time);
    }
    if (pace_) pace_->wait_for(engine_.time());
    if (averager_) averager_->finish();
    if (host_.at_end) host_.at_end(engine_);
    conclude();
  }

  /// The event of terminal() has a row only if it changes something, if only a floor() that has just reached its step.
  void conclude() {
    if (!log_) log_.emplace(engine_);
    log_->remember();
    const std::vector<double> results = engine_.relations().results();
    engine_.end();
    const bool changed = log_->changed() || engine_.relations().results() != results;
    if (changed || !options_.event_rows) write_row();
    if (changed && options_.log_events) progress_.report(log_->describe());
  }

  void write_row() { write_row(engine_.time()); }

  void write_row(double time) {
    const Slot bad = recorder_->record(derived_ ? derived_->slots() : engine_.slots(), time);
    if (bad != kNone) throw Failure(engine_.explain_not_finite(bad));
  }

  void before_event() override {
    // An event at the start follows the first row, which is the one before it.
    if (options_.event_rows && engine_.time() > engine_.experiment().start) write_row();
    if (log_) log_->remember();
  }

  void after_event() override {
    if (peak_finder_) peak_finder_->pass_event();
    if (options_.event_rows) write_row();
    if (log_) progress_.report(log_->describe());
  }

  bool passed(double from, double to, Path& path) override {
    if (averager_) averager_->add(from, to, path);
    if (peak_finder_) peak_finder_->add(from, to, path);
    return averager_ || peak_finder_;
  }

  void stepped(double time) override {
    if (pace_) pace_->end_step(time, recorder_->seconds());
  }

  void stepping() override {
    engine_.machine().check_interrupt();
    if (!progress_.is_due()) return;
    const Experiment& experiment = engine_.experiment();
    progress_.draw(number_text(std::floor(100 * share_done())) + "%  time " + number_text(engine_.time(), 4) + " of " +
                       number_text(experiment.stop),
                   share_done());
  }

  double share_done() const {
    const Experiment& experiment = engine_.experiment();
    return experiment.duration() > 0 ? (engine_.time() - experiment.start) / experiment.duration() : 1;
  }

  const RunOptions& options_;
  const Host& host_;
  ResultSink* witness_;
  Progress progress_;
  std::optional<InputTable> table_;
  std::optional<InputSignals> inputs_;
  Engine engine_;
  std::optional<SensitivityColumns> derived_;
  std::optional<Recorder> recorder_;
  std::unique_ptr<Solver> simulation_;
  std::optional<Pace> pace_;
  std::optional<EventLog> log_;
  std::optional<Averager> averager_;
  std::optional<PeakFinder> peak_finder_;
  Status status_ = Status::Done;
  bool begun_ = false;
};

}  // namespace

Outcome run(const Description& description, const SheaveRoutine* routines, const RunOptions& options,
            const Host& host) {
  MemorySink rows;
  Outcome outcome = Run(description, routines, options, host, options.verify ? &rows : nullptr).perform();
  if (options.verify && outcome.status == Status::Done) {
    outcome.status = verify(description, routines, options, host, rows, outcome.statistics);
  }
  return outcome;
}

}  // namespace sheave::runtime
