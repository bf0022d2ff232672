// An engine's values, and what is computed between events. engine_events.cpp has initialisation and events.
#include "runtime/engine/engine.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "runtime/failure.h"
#include "runtime/results/input.h"

namespace sheave::runtime {
namespace {

Message explain_values(Machine& machine, std::span<const double> values, RoutineId routine) {
  const auto bad = std::find_if(values.begin(), values.end(), [](double value) { return !std::isfinite(value); });
  const auto slot = static_cast<Slot>(&*bad - machine.slots().data());
  return machine.explainer().not_finite(std::array{machine.description().routines.parameters, routine}, slot);
}

}  // namespace

Engine::Engine(const Description& description, const SheaveRoutine* routines, MessageSink& messages)
    : machine_(description, routines, messages, *this),
      relations_(machine_),
      samples_(machine_),
      chooser_(machine_),
      validity_(machine_),
      agenda_(machine_, relations_.ladders(), validity_),
      loops_(description.loops.size()),
      old_states_(description.states) {
  for (const Delay& delay : description.delays) delays_.emplace_back(delay);
  for (const Transport& transport : description.transports) transports_.emplace_back(transport);
  for (const MixedLoop& loop : description.mixed_loops) mixed_loops_.emplace_back(machine_, loop);
  for (const std::uint32_t loop : description.followed_loops) {
    for (const Loop::Unknown& unknown : description.loops[loop].unknowns) guesses_.push_back(unknown.slot);
  }
  machine_[kInitialSlot] = 1;
  machine_[kHomotopySlot] = 1;
}

Engine::~Engine() {
  machine_.heed(nullptr);
  // Each attempt goes on after the destructor that failed.
  while (!machine_.attempt(description().routines.finish)) machine_.report(Severity::Warning, machine_.failure());
}

void Engine::set(Slot slot, double value) {
  machine_[slot] = value;
  agenda_.note_setting(slot);
  stage_ = Stage::Nothing;
  begin_epoch();
}

void Engine::begin_epoch() {
  ++epoch_;
  for (const Loop& loop : description().loops) {
    if (loop.inverted != kNone) machine_[loop.inverted] = 0;
  }
}

void Engine::set_string(Slot slot, const char* text) { set(slot, std::bit_cast<double>(machine_.keep(text))); }

void Engine::set_time(double time) {
  machine_[kTimeSlot] = time;
  if (inputs_ != nullptr) inputs_->apply(time, machine_.slots());
  stage_ = Stage::Nothing;
}

void Engine::set_states(std::span<const double> states) {
  std::copy(states.begin(), states.end(), machine_.slots().begin() + kFirstStateSlot);
  stage_ = Stage::Nothing;
}

bool Engine::serve(SheaveService service, std::uint32_t index) {
  switch (service) {
    case SheaveSolve:
      return solve_loop(index);
    case SheaveSettle:
      return settle_loop(index);
    case SheaveCompare:
      if (!between_events_) relations_.compare(index);
      return true;
    case SheaveDelay:
      return delays_[index].look_back(machine_, between_events_);
    case SheaveTransport:
      transports_[index].look(machine_, between_events_);
      return true;
  }
  return true;
}

/// A warning counts only at the solution, and not at the guesses on the way there.
bool Engine::solve_loop(std::uint32_t loop) {
  if (!machine_.attempt(description().loops[loop].invariants)) return false;
  const bool withheld = machine_.withheld;
  machine_.mark_trace();
  if (!solver_of(loop).solve(epoch_, between_events_)) return false;
  if (machine_.tentative || !std::exchange(machine_.withheld, withheld)) return true;
  return machine_.attempt(description().loops[loop].residuals);
}

LoopSolver& Engine::solver_of(std::uint32_t loop) {
  if (!loops_[loop]) {
    const Loop& table = description().loops[loop];
    loops_[loop] = (table.kind == Loop::Kind::Nonlinear ? make_nonlinear_solver : make_linear_solver)(machine_, table);
  }
  return *loops_[loop];
}

void Engine::require_finite(std::span<const double> values, RoutineId routine) {
  if (!all_finite(values)) throw Failure(explain_values(machine_, values, routine));
}

bool Engine::advance_stage(Stage stage) {
  if (stage_ == Stage::Nothing && stage > Stage::Nothing && keeps_records() && !settle_delays(stage)) return false;
  return run_stages(stage);
}

/// A delay that is shorter than the time since its last record depends on its input's present value, and that may
/// depend on the delay. So the model is evaluated until they agree.
bool Engine::settle_delays(Stage stage) {
  constexpr int kMostIterations = 40;
  const auto overlaps = [this] {
    return std::ranges::any_of(delays_, &DelayLine::overlaps) ||
           std::ranges::any_of(transports_, &TransportLine::overlaps);
  };
  const std::size_t traced = machine_.trace_size();
  if (!run_stages(std::min(stage, Stage::Derivatives))) return false;
  if (stage == Stage::Derivatives && !overlaps()) return true;
  for (int iteration = 0;; ++iteration) {
    if (!run_stages(Stage::Roots)) return false;
    std::size_t unsettled = delays_.size();
    for (std::size_t i = 0; i < delays_.size(); ++i) {
      if (!delays_[i].settle(machine_, iteration)) unsettled = i;
    }
    bool settled = unsettled == delays_.size();
    for (TransportLine& transport : transports_) settled &= transport.settle(machine_, iteration);
    if (settled) return true;
    stage_ = Stage::Nothing;
    machine_.cut_trace(traced);
    if (iteration < kMostIterations) continue;
    return machine_.fail(machine_.message_at(Code::NoConvergence, description().delays[unsettled].site,
                                             "this delay is so short that its result and its input do not settle"));
  }
}

bool Engine::run_stages(Stage stage) {
  const Routines& routines = description().routines;
  if (stage_ < Stage::Derivatives && stage >= Stage::Derivatives) {
    if (!machine_.attempt(routines.derivatives)) return false;
    if (!all_finite(derivatives())) return machine_.fail(explain_values(machine_, derivatives(), routines.derivatives));
    stage_ = Stage::Derivatives;
  }
  for (const auto& [next, routine] : {std::pair(Stage::Roots, routines.roots),
                                      {Stage::Checks, routines.checked},
                                      {Stage::Outputs, routines.outputs}}) {
    if (stage_ >= next || stage < next) continue;
    if (!machine_.attempt(routine)) return false;
    stage_ = next;
  }
  return true;
}

void Engine::compute(Stage stage) {
  if (std::exchange(machine_.withheld, false)) stage_ = Stage::Nothing;
  if (!advance_stage(stage)) throw Failure(machine_.failure());
}

bool Engine::try_compute(Stage stage) {
  machine_.tentative = true;
  const bool computed = advance_stage(stage);
  machine_.tentative = false;
  return computed;
}

bool Engine::trace(std::vector<Signal>& signals) {
  // An unknown's nominal value tells only how closely its loop is solved.
  constexpr double kLoopError = 1e-8;
  stage_ = Stage::Nothing;
  {
    const Machine::Tracing tracing(machine_);
    if (!try_compute(Stage::Roots)) return false;
    tracing.copy_to(signals, relations_.watched().size());
  }
  relations_.trace(signals);
  for (const DelayLine& delay : delays_) delay.add_signals(machine_, signals);
  for (const TransportLine& transport : transports_) transport.add_signals(machine_, signals);
  for (const std::uint32_t index : description().followed_loops) {
    const Loop& loop = description().loops[index];
    for (const Loop::Unknown& unknown : loop.unknowns) {
      const double value = machine_[unknown.slot],
                   noise = kLoopError * (std::abs(value) + machine_.nominal(unknown.nominal));
      signals.emplace_back(Signal::Kind::Unknown, loop.equations[0], unknown.slot, value, noise);
    }
    signals.emplace_back(Signal::Kind::Branch, loop.equations[0], index, solver_of(index).determinant_sign(), 0);
  }
  return true;
}

std::vector<double> Engine::depths_at_fault() {
  const Routines& routines = description().routines;
  machine_.try_out(routines.derivatives);
  machine_.try_out(routines.roots);
  stage_ = Stage::Nothing;
  return relations_.depths();
}

void Engine::get_guesses(std::vector<double>& values) {
  values.resize(guesses_.size());
  for (std::size_t i = 0; i < guesses_.size(); ++i) values[i] = machine_[guesses_[i]];
}

void Engine::set_guesses(std::span<const double> values) {
  for (std::size_t i = 0; i < guesses_.size(); ++i) machine_[guesses_[i]] = values[i];
  stage_ = Stage::Nothing;
}

void Engine::inspect() {
  compute(std::max(description().has_continuous_checks ? Stage::Checks : Stage::Nothing, description().row_stage));
  if (description().has_continuous_checks) machine_.run(description().routines.checks);
  if (stage_ == Stage::Nothing) return validity_.check_bounds(experiment_.tolerance);
  check_values();
}

void Engine::check_values() {
  // A value of a later stage may be left over from a trial.
  if (stage_ < Stage::Outputs && validity_.find_not_finite() != kNone) compute(Stage::Outputs);
  if (const Slot slot = stage_ == Stage::Outputs ? validity_.find_not_finite() : kNone; slot != kNone)
    throw Failure(explain_not_finite(slot));
  validity_.check_bounds(experiment_.tolerance);
  validity_.acquit();
}

Message Engine::explain_not_finite(Slot slot) {
  const Routines& all = description().routines;
  // Later, what an initial equation computed has been overwritten.
  const RoutineId initial = time() == experiment_.start ? all.initial : kNone;
  return machine_.explainer().not_finite(
      std::array{all.parameters, all.derivatives, all.roots, all.checked, all.outputs, all.event, initial}, slot);
}

void Engine::margins(std::span<double> values) {
  compute(Stage::Roots);
  relations_.margins(values);
}

bool Engine::has_overdue_jump() {
  if (keeps_records()) compute(Stage::Roots);
  const auto is_overdue = [this](const TransportLine& transport) { return transport.margin(machine_).value < 0; };
  return std::ranges::any_of(transports_, is_overdue) || std::ranges::any_of(delays_, [this](const DelayLine& delay) {
           return !delay.is_constant() && delay.margin(machine_).value < 0;
         });
}

void Engine::record() {
  for (DelayLine& delay : delays_) delay.record(machine_);
  for (TransportLine& transport : transports_) transport.record(machine_);
}

bool Engine::complete_step(bool chooses) {
  if (keeps_records() || machine_.withheld) compute(Stage::Roots);
  record();
  if (description().has_continuous_checks) {
    compute(Stage::Checks);
    machine_.run(description().routines.checks);
  }
  if (description().state_sets.empty() && description().forced_choices.empty()) return false;
  compute(Stage::Outputs);
  chooser_.watch();
  if (!chooses) return chooser_.would_choose();
  tell(Witness::Moment::Choosing);
  if (!chooser_.choose(false)) return false;
  tell(Witness::Moment::Chosen);
  stage_ = Stage::Nothing;
  begin_epoch();
  return true;
}

bool Engine::compute_partials(const Chain& chain) {
  factors_.clear();
  for (const Chain::Implicit& implicit : chain.implicits) {
    factors_.push_back(solver_of(implicit.loop).factors_at_solution());
    if (factors_.back() == nullptr) return false;
  }
  return machine_.attempt(chain.partials);
}

const Jacobian* Engine::state_jacobian() {
  if (!try_compute(Stage::Derivatives) || !compute_partials(description().jacobian)) return nullptr;
  if (!state_jacobian_) state_jacobian_.emplace(description().jacobian, factors_);
  state_jacobian_->accumulate(machine_.slots().data(), factors_);
  return &*state_jacobian_;
}

void Engine::estimate_rounding(std::span<double> errors) {
  state_jacobian_->estimate_rounding(machine_.slots().data(), factors_, errors);
}

const Jacobian& Engine::linearization() {
  if (!description().linearization) throw Failure(Code::Usage, "the model was compiled without its linearisation");
  if (!linearization_) linearization_.emplace(*description().linearization);
  stage_ = Stage::Nothing;  // After an event, the loops that the chain names may not be the ones last solved.
  compute(Stage::Outputs);
  if (!compute_partials(*description().linearization)) throw Failure(machine_.failure());
  linearization_->accumulate(machine_.slots().data(), factors_);
  return *linearization_;
}

double Engine::longest_step() const {
  double longest = kNever;
  for (const Delay& delay : description().delays) {
    if (machine_[delay.delay] > 0) longest = std::min(longest, machine_[delay.delay]);
  }
  for (const TransportLine& transport : transports_) longest = std::min(longest, transport.longest_step());
  constexpr double kLeastShare = 1e-4;  // Of the run.
  return std::max({longest, kLeastShare * experiment_.duration(), experiment_.resolution(time())});
}

double Engine::next_corner(double time) const {
  return inputs_ == nullptr ? kNever : inputs_->next_corner(time + time_rounding(time));
}

void Engine::enter_real_time() {
  const Description& model = description();
  compute(Stage::Outputs);
  if (!model.forced_choices.empty()) chooser_.watch();
  for (std::uint32_t loop = 0; loop < loops_.size(); ++loop) {
    solver_of(loop).review();
    solver_of(loop).reserve();
  }
  for (DelayLine& delay : delays_) delay.reserve(machine_, experiment_.step);
  causes_.reserve(2 * model.relations.size() + model.samples.size());
  jumps_.reserve(model.variables.size());
  machine_.real_time = true;
}

void Engine::save(Snapshot& snapshot) {
  snapshot.slots = machine_.slots();
  snapshot.relations = relations_.memory;
  snapshot.watched.assign(relations_.watched().begin(), relations_.watched().end());
  snapshot.ticks = samples_.ticks();
  snapshot.delays = delays_;
  snapshot.transports = transports_;
  snapshot.terminated = machine_.terminated;
}

void Engine::restore(const Snapshot& snapshot) {
  std::copy(snapshot.slots.begin(), snapshot.slots.end(), machine_.slots().begin());
  agenda_.forget();
  relations_.restore(snapshot.relations, snapshot.watched);
  relations_.passed_instant = time();
  relations_.starting = time() == experiment_.start;  // So that `time > start` is scheduled, if it is still false.
  samples_.restore(snapshot.ticks);
  delays_ = snapshot.delays;
  transports_ = snapshot.transports;
  jumps_.clear();
  machine_.terminated = snapshot.terminated;
  between_events_ = !machine_.initializing();
  stage_ = between_events_ ? Stage::Nothing : Stage::Outputs;
  begin_epoch();
  if (between_events_) schedule();
}

}  // namespace sheave::runtime
