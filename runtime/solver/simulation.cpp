#include "runtime/solver/simulation.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "runtime/failure.h"
#include "runtime/solver/events/chatter.h"
#include "runtime/solver/events/model_subject.h"
#include "runtime/solver/fixed/fixed_simulation.h"

namespace sheave::runtime {
namespace {

/// External code shows nothing of its insides, so it is sampled: 500 times, or as often as the model asks for rows.
double blind_stride(const Engine& engine) {
  constexpr double kSamples = 500;
  const double stride = engine.experiment().duration() / kSamples;
  return engine.description().interval > 0 ? std::min(stride, *engine.description().interval) : stride;
}

/// A stretch of time so short that it may be passed over, where there is no other way on.
double leap_at(const Experiment& experiment, double time) {
  constexpr double kShare = 1e-9, kResolutions = 1e3;
  return std::max(kShare * experiment.duration(), kResolutions * experiment.resolution(time));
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

struct Simulation::Parts {
  Parts(Engine& engine, SolverCounts& counts)
      : system(engine),
        integrator(system, system.describe_states(), engine.experiment(), counts),
        subject(engine, system, integrator),
        lookout(subject, engine.experiment(), blind_stride(engine)),
        guard(engine) {}

  ModelSystem system;
  Integrator integrator;
  ModelSubject subject;
  Lookout lookout;
  ChatterGuard guard;
};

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

void Simulation::place(double time) { parts_->subject.place(time); }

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
    if (const std::optional<Integrator::Defeat> defeat = integrator.step(limit, engine_.longest_step())) {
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
  const bool passed = std::ranges::any_of(lookout.signals().first(engine_.relations().size()), is_passed);
  if (passed || stop.kind == Stop::Kind::StateEvent) guard_outputs(stop.time);
}

void Simulation::commit() {
  // Where the lookout has only looked, the companion need not stop, and assertions wait for the end of the step.
  const bool goes_on = next_->kind == Stop::Kind::Plain && !next_->is_singular &&
                       next_->time < parts_->integrator.time() && engine_.description().state_sets.empty();
  if (companion_ != nullptr && !goes_on) {
    lead_companion(next_->time);
    next_->is_placed = false;
  }
  const Stop stop = *std::exchange(next_, std::nullopt);
  const bool moved = observer_ != nullptr && observer_->passed(now_, stop.time, *this);
  if (moved || !stop.is_placed) place(stop.time);
  now_ = stop.time;
  ChatterGuard& guard = parts_->guard;
  if (stop.kind == Stop::Kind::StateEvent) {
    guard.count(parts_->lookout.signals());
    event(false);
  } else if (stop.kind == Stop::Kind::TimeEvent) {
    event(now_ >= parts_->integrator.time());
    guard.count_scheduled();
  } else {
    guard.watch(parts_->lookout.signals());
    if (goes_on) {
      engine_.pass_point();
    } else if (engine_.complete_step()) {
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
  if (parts_->integrator.retake(now_, time)) return parts_->lookout.restart(now_);
  parts_->system.place(now_, work_);
  engine_.compute(Stage::Derivatives);
  restart_integrator();
}

/// The model cannot be evaluated any later than now. Throws its fault, unless an event gets past that.
void Simulation::cope_with_fault(const ModelSystem::Fault& fault, double limit) {
  lead_companion(now_);
  const double leap = leap_at(engine_.experiment(), now_);
  if (now_ - std::exchange(forced_, now_) < leap / 2) throw Failure(fault.message);
  if (fault.message.code == Code::NoConvergence) {
    // The branch of solutions that a loop was on has ended, as in a trigger circuit. There may be another just beyond.
    leap_to(std::min(limit, now_ + leap));
    engine_.compute(Stage::Outputs);
    if (!std::exchange(has_leapt_, true)) {
      Machine& machine = engine_.machine();
      const std::string text = machine.explainer().moment() + ": this equation's solution ends, and jumps to another";
      machine.report(Severity::Warning, {.code = fault.message.code, .location = fault.message.location, .text = text});
    }
  } else if (!force_relations(fault)) {
    if (fault.message.code != Code::Domain || !bridges_gap(leap)) throw Failure(fault.message);
  }
  now_ = engine_.time();
  event(false);
}

/// Takes the engine from now to `time` along the derivatives, and returns those.
std::vector<double> Simulation::leap_to(double time) {
  parts_->subject.place(now_);
  work_.assign(engine_.states().begin(), engine_.states().end());
  engine_.compute(Stage::Derivatives);
  std::vector<double> slopes(engine_.derivatives().begin(), engine_.derivatives().end());
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] += (time - now_) * slopes[i];
  engine_.set_time(time);
  engine_.set_states(work_);
  return slopes;
}

/// sin(u)/u is undefined for as long as u is rounded to zero, and may be mere noise beside that. Such a gap is passed
/// if the derivatives are level beyond it, which near a pole they are not. The engine is then one leap on.
bool Simulation::bridges_gap(double leap) {
  constexpr double kNearer = 0.25, kLevel = 0.1, kMostNoise = 10;
  if (engine_.states().empty() || now_ + leap >= std::min(engine_.next_time_event(), engine_.next_corner(now_)))
    return false;
  const std::vector<double> before = leap_to(now_ + kNearer * leap);
  bool level = engine_.try_compute(Stage::Derivatives);
  const std::vector<double> nearer(engine_.derivatives().begin(), engine_.derivatives().end());
  leap_to(now_ + leap);
  level = level && engine_.try_compute(Stage::Outputs);
  const std::span<const double> sizes = parts_->integrator.scaling().sizes(), after = engine_.derivatives();
  for (std::size_t i = 0; level && i < after.size(); ++i) {
    const double usual = std::max(std::abs(after[i]), sizes[i] / engine_.experiment().duration());
    level = std::abs(nearer[i] - after[i]) <= kLevel * usual && std::abs(before[i]) <= kMostNoise * usual;
  }
  if (!level) parts_->subject.place(now_);
  return level;
}

/// Just before a time at which the model fails, steps may keep succeeding because they are too short to change a state.
/// This notices that, and returns true if it has handled an event that gets past the fault.
bool Simulation::avoid_faults(double limit) {
  constexpr int kFaultySteps = 4;
  const std::optional<ModelSystem::Fault> fault = parts_->system.take_fault();
  if (!fault || ++faulty_steps_ < kFaultySteps) return false;
  faulty_steps_ = 0;
  constexpr double kStuckShare = 1e-3;  // Of a leap.
  if (now_ - std::exchange(faulty_time_, now_) < kStuckShare * leap_at(engine_.experiment(), now_)) {
    cope_with_fault(*fault, limit);
    return true;
  }
  if (fault->message.code == Code::NoConvergence || !force_relations(*fault)) return false;
  event(false);
  return true;
}

/// In `if x > 0 then sqrt(x) else 0`, the far side of the relation's band cannot be reached. So the relations that are
/// on their thresholds now, and past them where the fault is, are switched by the next event. False if there are none.
bool Simulation::force_relations(const ModelSystem::Fault& fault) {
  parts_->system.place(fault.time, fault.states);
  const std::vector<double> beyond = engine_.depths_at_fault();
  parts_->subject.place(now_);
  return engine_.try_compute(Stage::Roots) && engine_.relations().force_arrivals(beyond);
}

/// Like force_relations, for a fault in an output such as `y = if x > 0 then sqrt(x) else 0`. If the outputs are not
/// defined at `time`, where the engine is, this makes the next stop an event at the last time that they are.
void Simulation::guard_outputs(double time) {
  if (engine_.description().row_stage < Stage::Outputs) return;
  try {
    return engine_.compute(Stage::Outputs);
  } catch (const Failure& failure) {
    if (failure.message().code != Code::Domain) throw;
    const std::vector<double> beyond = engine_.depths_at_fault();
    double defined = std::max(now_, shown_);
    while (time - defined > engine_.experiment().resolution(time)) {
      const double middle = std::midpoint(defined, time);
      parts_->subject.place(middle);
      (engine_.try_compute(Stage::Outputs) ? defined : time) = middle;
    }
    parts_->subject.place(defined);
    if (!engine_.try_compute(Stage::Outputs) || !engine_.relations().force_arrivals(beyond)) throw;
    next_ = {defined, Stop::Kind::StateEvent, true};
  }
}

void Simulation::handle_event() {
  now_ = engine_.time();
  event(false);
}

void Simulation::event(bool at_end_of_step) {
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
  // An event that the states do not feel, such as a sampled sensor's, leaves the integrator's history good.
  if (at_end_of_step && !jumped && std::ranges::equal(derivatives, work_)) {
    integrator.carry_on();
    lookout.restart(now_);
  } else {
    restart_integrator();
  }
  guard.conclude(lookout.signals(), jumped, lookout.band_time());
}

}  // namespace sheave::runtime
