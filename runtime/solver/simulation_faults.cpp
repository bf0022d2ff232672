// How a simulation gets past a point at which the model cannot be evaluated, where there is a right way past.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/failure.h"
#include "runtime/solver/simulation_parts.h"

namespace sheave::runtime {
namespace {

/// A stretch of time so short that it may be passed over, where there is no other way on.
double leap_at(const Experiment& experiment, double time) {
  constexpr double kShare = 1e-9, kResolutions = 1e3;
  return std::max(kShare * experiment.duration(), kResolutions * experiment.resolution(time));
}

}  // namespace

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
  if (engine_.description().row_stage <= Stage::Roots) return;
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

}  // namespace sheave::runtime
