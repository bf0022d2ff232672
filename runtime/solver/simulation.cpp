// The walk through time. simulation_faults.cpp has what is done where the model cannot be evaluated.
#include "runtime/solver/simulation.h"

#include <algorithm>

#include "base/text.h"
#include "runtime/failure.h"
#include "runtime/solver/fixed/fixed_simulation.h"
#include "runtime/solver/simulation_parts.h"

namespace sheave::runtime {
namespace {

/// An error of a derivative that is worth an evaluation to put right in a result, as a share of its greatest value.
constexpr double kVisibleShare = 1e-3;

/// External code shows nothing of its insides, so it is sampled: 500 times, or as often as the model asks for rows.
double blind_stride(const Engine& engine) {
  constexpr double kSamples = 500;
  const double stride = engine.experiment().duration() / kSamples;
  return engine.description().interval > 0 ? std::min(stride, *engine.description().interval) : stride;
}

/// The message for an integrator that has given up. The engine must be at the last point that was reached.
Message explain(Engine& engine, const Integrator::Defeat& defeat) {
  engine.compute(Stage::Derivatives);
  const Slot state = kFirstStateSlot + static_cast<Slot>(defeat.state);
  const Slot derivative = state + engine.description().states;
  Explainer& explainer = engine.machine().explainer();
  const SiteId site = explainer.site_computing(derivative, engine.description().routines.derivatives);
  Message message = explainer.message(Code::Solver, site, "the solver gave up: " + defeat.cause);
  if (const Variable* variable = explainer.variable_of(state)) {
    const double slope = engine.machine()[derivative];
    message.notes.push_back({{},
                             "the state that holds it back is " + explainer.binding_of(state) + ", changing by " +
                                 number_text(variable->negated ? -slope : slope) + " a second"});
  }
  explainer.add_operands(message, site);
  message.notes.push_back(
      {{}, "look for a solution that grows without bound, or a jump without an event, as of sign() or noEvent()"});
  return message;
}

}  // namespace

std::unique_ptr<Solver> make_solver(Engine& engine, Observer* observer) {
  if (engine.experiment().step > 0) return std::make_unique<FixedSimulation>(engine, observer);
  return std::make_unique<Simulation>(engine, observer);
}

Simulation::Parts::Parts(Engine& engine, SolverCounts& counts)
    : system(engine),
      integrator(system, system.describe_states(), engine.experiment(), counts),
      subject(engine, system, integrator),
      lookout(subject, engine.experiment(), blind_stride(engine)),
      guard(engine) {}

Simulation::Simulation(Engine& engine, Observer* observer)
    : engine_(engine), observer_(observer), parts_(std::make_unique<Parts>(engine, counts_)) {
  constexpr std::size_t kManyOperations = 250;
  restart();
  const std::size_t equations = engine.machine().explainer().sites_of(engine.description().routines.derivatives).size();
  if (equations + parts_->lookout.signals().size() > kManyOperations) parts_->integrator.expect_costly_evaluations();
}

Simulation::~Simulation() = default;

void Simulation::restart() {
  now_ = shown_ = engine_.time();
  overlooked_ = -kNever;
  engine_.compute(Stage::Roots);
  parts_->system.anchor(true);
  restart_integrator();
}

void Simulation::restart_integrator() {
  next_.reset();
  parts_->integrator.restart(now_, engine_.states(), engine_.derivatives());
  parts_->lookout.restart(now_);
}

void Simulation::place(double time) {
  parts_->subject.place(time);
  parts_->subject.settle(kVisibleShare);
}

/// To a time that is no later than the next stop. The engine must be placed afterwards.
void Simulation::lead_companion(double time) {
  if (companion_ == nullptr) return;
  const Companion::Stretch stretch{*this, parts_->integrator.scaling().sizes()};
  if (!next_ || !next_->is_singular) return companion_->follow(time, next_ ? next_->time : time, stretch);
  next_->time <= time ? companion_->pass_corner(now_, time, stretch) : companion_->follow(now_, now_, stretch);
}

/// An event stands for a time that differs from its own only by rounding.
bool Simulation::has_reached(double time, double horizon) const {
  return now_ >= time || (time < horizon && last_event_ == now_ && is_due(time, now_));
}

bool Simulation::advance(double time, double horizon) {
  if (!engine_.terminated() && is_due(engine_.next_time_event(), now_) && last_event_ != now_) event(false);
  while (!engine_.terminated()) {
    if (has_reached(time, horizon)) {
      if (last_event_ == now_) return true;
      if (show(now_)) return false;
    }
    if (!next_) {
      look_ahead(horizon);
    } else if (next_->kind >= Stop::Kind::StateEvent ? is_due(next_->time, time) : next_->time <= time) {
      commit();
    } else if (show(time)) {
      return false;
    }
  }
  return last_event_ == now_;
}

/// Leaves the engine at a time that has been asked for. False if an event turns out to come first.
bool Simulation::show(double time) {
  if (next_) next_->is_placed = false;
  lead_companion(time);
  if (time != engine_.time() || time != now_) parts_->subject.place(time);
  parts_->subject.settle(kVisibleShare);
  guard_outputs(time);
  if (next_ && next_->time <= time) return false;
  shown_ = time;
  if (next_ && next_->is_singular) engine_.compute(Stage::Roots);
  engine_.inspect();
  return true;
}

/// Finds the next stop, with a new step if the last is used up. It may instead go back, or handle an event.
void Simulation::look_ahead(double horizon) {
  auto& [system, integrator, subject, lookout, guard] = *parts_;
  if (observer_ != nullptr) observer_->stepping();
  const double scheduled = engine_.next_time_event(), corner = engine_.next_corner(now_);
  // An event that is at the horizon but for rounding is handled there.
  const double planned = is_due(horizon, scheduled) ? horizon : scheduled;
  const double limit = std::min({planned, corner, overlooked_ > now_ ? overlooked_ : kNever});
  if (now_ >= integrator.time()) {
    if (avoid_faults(limit)) return;
    if (const std::optional<Integrator::Defeat> defeat =
            integrator.step(limit, engine_.longest_step(), lookout.next_time())) {
      now_ = integrator.time();
      subject.place(now_);
      if (system.has_fault() && !defeat->is_final) return cope_with_fault(*system.take_fault(), limit);
      throw Failure(explain(engine_, *defeat));
    }
  }
  Stop stop{integrator.time(), Stop::Kind::Plain, !lookout.skip(integrator.time())};
  if (stop.is_placed) {
    const Lookout::Finding finding = lookout.move(integrator.time());
    if (finding == Lookout::Finding::Fault) return cope_with_fault(*system.take_fault(), limit);
    stop.time = lookout.time();
    system.anchor(false);
    stop.is_singular = finding == Lookout::Finding::Corner;
    if (stop.time > overlooked_ &&
        integrator.has_overlooked(now_, stop.time, stop.is_singular, engine_.derivatives())) {
      lookout.note_overlooked();
      return go_back(stop.time);
    }
    if (finding == Lookout::Finding::Event) stop.kind = Stop::Kind::StateEvent;
  }
  if (stop.kind == Stop::Kind::Plain && (stop.time >= corner || stop.time == overlooked_))
    stop.kind = Stop::Kind::Corner;
  if (stop.kind != Stop::Kind::StateEvent && stop.time >= planned && is_due(scheduled, stop.time)) {
    stop.kind = Stop::Kind::TimeEvent;
  }
  next_ = stop;
  const auto is_passed = [](const Signal& margin) { return margin.value < margin.noise; };
  const bool passed = std::ranges::any_of(lookout.signals().first(engine_.relations().watched().size()), is_passed);
  if (passed || stop.kind == Stop::Kind::StateEvent) guard_outputs(stop.time);
}

void Simulation::commit() {
  // The companion takes its own steps, and need not stop where the lookout has only looked.
  const bool goes_on = next_->kind == Stop::Kind::Plain && !next_->is_singular &&
                       next_->time < parts_->integrator.time() && engine_.description().state_sets.empty();
  if (companion_ != nullptr && !goes_on) {
    lead_companion(next_->time);
    next_->is_placed = false;
  }
  const Stop stop = *std::exchange(next_, std::nullopt);
  const bool moved = observer_ != nullptr && observer_->passed(now_, stop.time, *this);
  if (moved || !stop.is_placed) parts_->subject.place(stop.time);
  now_ = stop.time;
  ChatterGuard& guard = parts_->guard;
  if (stop.kind == Stop::Kind::StateEvent) {
    guard.count(parts_->lookout.signals());
    event(true);
  } else if (stop.kind == Stop::Kind::TimeEvent) {
    event(true);
    guard.count_scheduled();
  } else {
    guard.watch(parts_->lookout.signals());
    if (engine_.complete_step()) {
      restart();
    } else if (stop.kind == Stop::Kind::Corner) {
      parts_->integrator.carry_on();
    }
  }
}

/// Takes the last step again, so that one ends at `time` and error control sees what is there.
void Simulation::go_back(double time) {
  lead_companion(now_);
  overlooked_ = time;
  parts_->system.drop_anchor();
  const std::span<const double> reached = parts_->integrator.states_at(now_);
  work_.assign(reached.begin(), reached.end());
  if (parts_->integrator.retake(now_, time)) {
    parts_->lookout.restart(now_);
  } else {
    parts_->system.place(now_, work_);
    engine_.compute(Stage::Derivatives);
    restart_integrator();
  }
  // The new steps differ a little from the old one, and may already be past an event that was just ahead.
  const auto is_past = [](const Signal& signal) { return signal.kind() == Signal::Kind::Margin && signal.value < 0; };
  if (std::ranges::any_of(parts_->lookout.signals(), is_past)) next_ = {now_, Stop::Kind::StateEvent, true};
}

void Simulation::handle_event() {
  now_ = engine_.time();
  event(false);
}

void Simulation::event(bool on_path) {
  auto& [system, integrator, subject, lookout, guard] = *parts_;
  engine_.compute(Stage::Outputs);
  if (observer_ != nullptr) observer_->before_event();
  const std::span<const double> derivatives = engine_.derivatives();
  work_.assign(derivatives.begin(), derivatives.end());
  const bool jumped = engine_.handle_event();
  ++counts_.events;
  last_event_ = now_;
  if (observer_ != nullptr) observer_->after_event();
  system.anchor(true);
  // An event that the states do not feel, such as a sensor's, leaves the integrator's step and its history good.
  const bool may_pass =
      on_path && !jumped && integrator.time() <= std::min(engine_.next_time_event(), now_ + engine_.longest_step());
  const std::vector<double> states(engine_.states().begin(), engine_.states().end());
  const std::vector<double> slopes(derivatives.begin(), derivatives.end());
  if (!may_pass || !integrator.passes_event(now_, work_, slopes)) integrator.restart(now_, states, slopes);
  next_.reset();
  lookout.restart(now_);
  guard.conclude(lookout.signals(), jumped, lookout.band_time());
}

}  // namespace sheave::runtime
