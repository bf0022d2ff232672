#include "runtime/solver/simulation.h"

#include <algorithm>

#include "runtime/failure.h"
#include "runtime/solver/chatter.h"
#include "runtime/solver/crossings.h"
#include "runtime/solver/integrator.h"

namespace sheave::runtime {

Simulation::Simulation(Instance& instance, Observer* observer)
    : instance_(instance),
      observer_(observer),
      integrator_(std::make_unique<Integrator>(instance, counts_)),
      search_(std::make_unique<CrossingSearch>(instance, *integrator_)),
      guard_(std::make_unique<ChatterGuard>(instance)) {
  restart();
}

Simulation::~Simulation() = default;

void Simulation::restart() {
  now_ = instance_.time();
  integrator_->restart();
  search_->restart();
}

bool Simulation::advance(double time, double horizon) {
  if (!instance_.terminated() && is_due(instance_.next_time_event(), now_) && last_event_ != now_) event(false);
  while (!instance_.terminated() && now_ < time) move_on(time, horizon);
  return last_event_ == now_;
}

/// Makes the next stretch final: up to `target`, the end of the integrator's step or an event, whichever is first.
void Simulation::move_on(double target, double horizon) {
  const double scheduled = instance_.next_time_event();
  bool due = false, crossed = false;
  try {
    if (now_ >= integrator_->time()) {
      if (observer_ != nullptr) observer_->stepping();
      integrator_->step(std::min({scheduled, horizon, instance_.next_corner()}));
    }
    double time = std::min({target, integrator_->time(), search_->furthest()});
    due = is_due(scheduled, time);
    if (due) time = std::min(std::max(scheduled, is_due(target, scheduled) ? target : time), horizon);
    crossed = search_->visit(time);
  } catch (const Failure& failure) {
    // In `if x > 0 then sqrt(x) else 0` the far side of the band cannot be reached.
    crossed = failure.message().code == Code::Domain && search_->force_arrivals();
    if (!crossed) throw;
  }
  now_ = instance_.time();
  if (crossed) {
    guard_->count(search_->margins());
    event(false);
  } else if (due) {
    event(now_ >= integrator_->time());
  } else {
    guard_->watch(search_->margins());
    if (instance_.complete_step()) restart();
  }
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
