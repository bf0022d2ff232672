#include "runtime/solver/simulation.h"

#include <algorithm>

#include "runtime/failure.h"
#include "runtime/solver/chatter.h"
#include "runtime/solver/crossings.h"
#include "runtime/solver/integrator.h"

namespace sheave::runtime {
namespace {

/// Whether the derivatives are needed at each row anyway, or cost little.
bool can_check_steps(const Description& description) {
  constexpr std::size_t kFewEquations = 1000;
  const RoutineId routine = description.routines.derivatives;
  return description.needs_outputs_at_each_row || !description.relations.empty() ||
         routine >= description.routine_sites.size() || description.routine_sites[routine].size() < kFewEquations;
}

}  // namespace

Simulation::Simulation(Instance& instance, Observer* observer)
    : instance_(instance),
      observer_(observer),
      integrator_(std::make_unique<Integrator>(instance, counts_)),
      search_(std::make_unique<CrossingSearch>(instance, *integrator_)),
      guard_(std::make_unique<ChatterGuard>(instance)),
      checks_steps_(can_check_steps(instance.description())) {
  restart();
}

Simulation::~Simulation() = default;

void Simulation::restart() {
  now_ = instance_.time();
  overlooked_ = -kNever;
  integrator_->reset();
  search_->restart();
}

bool Simulation::advance(double time, double horizon) {
  if (!instance_.terminated() && is_due(instance_.next_time_event(), now_) && last_event_ != now_) event(false);
  while (!instance_.terminated() && now_ < time) move_on(time, horizon);
  return last_event_ == now_;
}

/// Makes the next stretch final: up to `target`, the end of the integrator's step or an event, whichever is first.
void Simulation::move_on(double target, double horizon) {
  const double scheduled = instance_.next_time_event(), corner = instance_.next_corner(now_);
  const double limit = std::min({scheduled, horizon, corner, overlooked_ > now_ ? overlooked_ : kNever});
  bool due = false, crossed = false;
  try {
    if (now_ >= integrator_->time()) {
      if (observer_ != nullptr) observer_->stepping();
      integrator_->step(limit);
    }
    double time = std::min({target, integrator_->time(), search_->furthest()});
    due = is_due(scheduled, time);
    if (due) time = std::min(std::max(scheduled, is_due(target, scheduled) ? target : time), horizon);
    crossed = search_->visit(time);
  } catch (const Failure& failure) {
    if (failure.message().code == Code::NoConvergence && leap(failure.message(), limit)) return;
    // In `if x > 0 then sqrt(x) else 0` the far side of the band cannot be reached.
    crossed = failure.message().code == Code::Domain && search_->force_arrivals();
    if (!crossed) throw;
  }
  if (checks_steps_ && instance_.time() > overlooked_ && integrator_->has_overlooked()) return go_back();
  now_ = instance_.time();
  if (crossed) {
    guard_->count(search_->margins());
    event(false);
  } else if (due) {
    event(now_ >= integrator_->time());
    guard_->count_scheduled();
  } else {
    guard_->watch(search_->margins());
    if (instance_.complete_step()) {
      restart();
    } else if (now_ >= corner) {
      integrator_->go_on();
    }
  }
}

/// Integrates the last stretch again, up to a step that ends where the instance is, so that error control sees it.
void Simulation::go_back() {
  overlooked_ = instance_.time();
  instance_.relations().unforce();
  integrator_->place(now_);
  integrator_->restart();
  search_->restart();
}

/// The branch of solutions that a loop was on has ended, as in a trigger circuit. Looks for another just beyond.
bool Simulation::leap(const Message& cause, double limit) {
  if (now_ < integrator_->time() || now_ == last_event_) return false;
  integrator_->place(now_);
  integrator_->leap(limit);
  integrator_->place(integrator_->time());
  instance_.compute(Instance::Stage::Outputs);
  if (!std::exchange(has_leapt_, true)) {
    const std::string text =
        instance_.machine().explainer().moment() + ": this equation's solution ends, and jumps to another";
    instance_.machine().report(Severity::Warning, {.code = cause.code, .location = cause.location, .text = text});
  }
  now_ = instance_.time();
  event(false);
  return true;
}

void Simulation::handle_event() { event(false); }

void Simulation::event(bool at_end_of_step) {
  instance_.compute(Instance::Stage::Outputs);
  if (observer_ != nullptr) observer_->before_event();
  const std::span<const double> derivatives = instance_.derivatives();
  if (at_end_of_step) old_derivatives_.assign(derivatives.begin(), derivatives.end());
  const bool jumped = instance_.handle_event();
  ++counts_.events;
  last_event_ = now_;
  if (observer_ != nullptr) observer_->after_event();
  // An event that the states do not feel, such as a sampled sensor's, leaves the integrator's history good.
  if (at_end_of_step && !jumped && std::equal(derivatives.begin(), derivatives.end(), old_derivatives_.begin())) {
    integrator_->go_on();
  } else {
    integrator_->restart();
  }
  search_->restart();
  guard_->conclude(search_->margins(), jumped);
}

}  // namespace sheave::runtime
