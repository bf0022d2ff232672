// An engine's initialisation and events (specification 8.5, 8.6 and appendix B).
#include <algorithm>
#include <array>

#include "base/text.h"
#include "runtime/engine/engine.h"
#include "runtime/failure.h"
#include "runtime/results/input.h"

namespace sheave::runtime {

void Engine::prepare(const Experiment& experiment) {
  experiment_ = experiment;
  relations_.configure(experiment);
  machine_[kTimeSlot] = experiment.start;
  const RoutineId routine = description().routines.parameters;
  machine_.run(routine);
  // It may be meant, or unused; but dividing by it would hide it from the result.
  Explainer& explainer = machine_.explainer();
  for (const SiteId site : explainer.sites_of(routine)) {
    const Slot slot = description().sites[site].target;
    if (slot == kNone || std::isfinite(machine_[slot]) || explainer.variable_of(slot) == nullptr) continue;
    const Message message = explainer.not_finite({&routine, 1}, slot);
    if (explainer.variable_of(slot)->role >= Role::Discrete) throw Failure(message);
    machine_.report(Severity::Warning, message);
    break;
  }
  tell(Witness::Moment::Prepared);
}

void Engine::solve_initial() {
  set_time(experiment_.start);
  relations_.begin_event();
  if (!description().has_homotopy || !follow_homotopy()) machine_.run(description().routines.initial);
  require_finite(states(), description().routines.initial);
  stage_ = Stage::Outputs;
}

/// From the simplified system to the actual one. If that fails, it leaves all as it was, for a direct attempt.
bool Engine::follow_homotopy() {
  constexpr double kFirstStride = 0.1, kLongestStride = 0.25, kLeastStride = 1e-5;
  constexpr int kMostStrides = 200;
  const std::vector<double> untouched = machine_.slots();
  const auto solve_at = [this](double lambda) {
    machine_[kHomotopySlot] = lambda;
    relations_.begin_event();
    return machine_.attempt(description().routines.initial);
  };
  if (solve_at(0)) {
    std::vector<double> reached = machine_.slots();
    double stride = kFirstStride;
    for (int count = 0; count < kMostStrides && stride > kLeastStride; ++count) {
      const double lambda = std::min(reached[kHomotopySlot] + stride, 1.0);
      if (solve_at(lambda)) {
        if (lambda == 1) return true;
        reached = machine_.slots();
        stride = std::min(2 * stride, kLongestStride);
      } else {
        std::copy(reached.begin(), reached.end(), machine_.slots().begin());
        stride /= 4;
      }
    }
  }
  std::copy(untouched.begin(), untouched.end(), machine_.slots().begin());
  for (std::unique_ptr<LoopSolver>& loop : loops_) loop.reset();
  return false;
}

void Engine::begin() {
  if (stage_ != Stage::Outputs) solve_initial();
  const Routines& routines = description().routines;
  chooser_.choose(true);
  tell(Witness::Moment::Initialized);
  machine_.run(routines.initial_actions);
  machine_.run(routines.event_actions);
  samples_.start();
  record();
  agenda_.update_previous();
  machine_[kInitialSlot] = 0;
  iterate_event();
  conclude_event();
}

void Engine::open_event() {
  compute(Stage::Outputs);
  tell(Witness::Moment::EventOpened);
  record();
  agenda_.update_previous();
  for (const auto& [slot, value] : jumps_) {
    machine_[slot] = value;
    agenda_.note_setting(slot);
  }
  jumps_.clear();
  causes_.clear();
  relations_.starting = false;
}

void Engine::preview_event() {
  open_event();
  samples_.activate(causes_);
  agenda_.note_samples(samples_.active());
  between_events_ = false;
  begin_epoch();
  relations_.begin_event();
  agenda_.run(description().routines.event);
  between_events_ = true;
}

bool Engine::try_event(std::span<const Slot> ticking) {
  compute(Stage::Outputs);
  tell(Witness::Moment::EventOpened);
  agenda_.forget();  // Those who try events run the model's routines themselves.
  agenda_.update_previous();
  samples_.force(ticking);
  const bool jumped = iterate_event();
  between_events_ = true;
  stage_ = Stage::Outputs;
  relations_.end_event();
  return jumped;
}

bool Engine::handle_event() {
  open_event();
  const bool passes = !is_due(relations_.last_instant, time());
  relations_.just_after = passes;
  relations_.add_causes(causes_);
  relations_.just_after = false;
  samples_.activate(causes_);
  if (inputs_ != nullptr && is_due(inputs_->next_jump(), time())) {
    inputs_->pass_jump();
    set_time(time());
  }
  bool jumped = iterate_event();
  // At the instant t itself, where a sample may fall, `time > t` is still false.
  if (passes && !terminated() && relations_.awaits_passing()) {
    relations_.just_after = true;
    relations_.passed_instant = time();
    jumped |= iterate_event();
    relations_.just_after = false;
  }
  if (chooser_.choose(false)) {
    jumped = true;
    tell(Witness::Moment::Chosen);
    iterate_event();
  }
  conclude_event();
  return jumped;
}

void Engine::end() {
  compute(Stage::Outputs);
  tell(Witness::Moment::EventOpened);
  agenda_.update_previous();
  causes_.clear();
  machine_[kTerminalSlot] = 1;
  iterate_event();
  conclude_event();
}

bool Engine::iterate_event() {
  constexpr std::size_t kPatience = 50;
  const std::size_t spare_iterations = machine_.real_time ? 2 * kPatience : 1000;
  constexpr double kSlack = 1e3;
  const Routines& routines = description().routines;
  between_events_ = false;
  begin_epoch();
  relations_.begin_event();
  agenda_.note_samples(samples_.active());
  bool jumped = false;
  for (std::size_t iteration = 0;; ++iteration) {
    // A chain of pre() takes one iteration for each link.
    if (iteration == spare_iterations + description().previous.size()) refuse_endless_event();
    relations_.slack = iteration < kPatience ? 0 : kSlack;
    agenda_.run(routines.event);
    tell(Witness::Moment::Iterated);
    bool reinitialized = false;
    if (routines.event_actions != kNone) {
      std::copy(states().begin(), states().end(), old_states_.begin());
      agenda_.run(routines.event_actions);
      require_finite_reinits();
      reinitialized = !std::equal(old_states_.begin(), old_states_.end(), states().begin());
    }
    jumped |= reinitialized;
    agenda_.note_samples(samples_.active());
    const bool sampled = samples_.deactivate();
    if (!agenda_.update_previous() && !reinitialized && !sampled) return jumped;
  }
}

/// The message shows the states that the new values were computed from.
void Engine::require_finite_reinits() {
  const auto bad = std::ranges::find_if(states(), [](double value) { return !std::isfinite(value); });
  if (bad == states().end()) return;
  const auto slot = static_cast<Slot>(&*bad - slots().data());
  set_states(old_states_);
  const Routines& routines = description().routines;
  throw Failure(
      machine_.explainer().not_finite(std::array{routines.parameters, routines.event, routines.event_actions}, slot));
}

/// Goes on for a few iterations, to see what changes in them.
void Engine::refuse_endless_event() {
  constexpr int kIterations = 12;
  const Description& model = description();
  std::vector<bool> restless(machine_.slots().size());
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const std::vector<double> before = machine_.slots();
    agenda_.run(model.routines.event);
    agenda_.run(model.routines.event_actions);
    agenda_.update_previous();
    for (Slot slot = 0; slot < before.size(); ++slot) {
      if (!same_value(before[slot], machine_[slot])) restless[slot] = true;
    }
  }
  std::vector<Slot> slots;
  for (const Previous& previous : model.previous) {
    if (previous.discrete && restless[previous.value]) slots.push_back(previous.value);
  }
  for (Slot slot = kFirstStateSlot; slot < kFirstStateSlot + model.states; ++slot) {
    if (restless[slot]) slots.push_back(slot);
  }
  Explainer& explainer = machine_.explainer();
  std::vector<SiteId> sites;
  for (const Relation& relation : model.relations) {
    if (restless[relation.result]) sites.push_back(relation.site);
  }
  for (const SiteId site : explainer.sites_of(model.routines.event)) {
    if (sites.empty() && std::count(slots.begin(), slots.end(), model.sites[site].target) != 0) sites.push_back(site);
  }
  const std::vector<std::string> names = explainer.names_of(slots);
  const SiteId site = sites.empty() ? kNone : sites[0];
  Message message = explainer.message(Code::Chattering, site,
                                      "the event does not end: each iteration changes " +
                                          (names.empty() ? "the conditions here" : list_text(names)) + " again");
  explainer.add_operands(message, site);
  explainer.add_places(message, std::span(sites).subspan(sites.empty() ? 0 : 1), "this changes too");
  throw Failure(std::move(message));
}

void Engine::conclude_event() {
  require_finite(derivatives(), description().routines.event);
  between_events_ = true;
  stage_ = Stage::Outputs;
  relations_.end_event();
  tell(Witness::Moment::EventEnded);
  for (const std::unique_ptr<LoopSolver>& loop : loops_) {
    if (loop) loop->review();
  }
  for (DelayLine& delay : delays_) delay.end_event(machine_);
  for (TransportLine& transport : transports_) transport.end_event(machine_);
  schedule();
  agenda_.run(description().routines.checks);
  check_values();
}

/// Of several instants that differ only by rounding, takes the last, so that all have come at the one event.
void Engine::schedule() {
  const auto for_each_instant = [this](auto&& visit) {
    for (const Relation* relation : relations_.watched_timed()) {
      const double instant = machine_[relation->right];
      if (machine_[relation->result] == 0 && (instant > time() || (instant == time() && relations_.starting)))
        visit(instant);
    }
    samples_.for_each_soonest(visit);
    for (const DelayLine& delay : delays_) visit(delay.next_jump(machine_));
    if (inputs_ != nullptr) visit(inputs_->next_jump());
  };
  double first = kNever;
  for_each_instant([&](double instant) { first = std::min(first, instant); });
  next_time_event_ = first;
  for_each_instant([&](double instant) {
    if (is_due(instant, first)) next_time_event_ = std::max(next_time_event_, instant);
  });
}

/// Where rounding leaves no combination of switches consistent, relations near their thresholds are given way.
bool Engine::settle_loop(std::uint32_t loop) {
  if (between_events_) return machine_.attempt(description().mixed_loops[loop].body);
  const double slack = relations_.slack;
  relations_.in_loop = true;
  bool settled = mixed_loops_[loop].settle();
  for (const double wider : {1e1, 1e3, 1e5}) {
    if (settled || !mixed_loops_[loop].has_compared()) break;
    relations_.slack = wider;
    settled = mixed_loops_[loop].settle();
  }
  if (!settled && !machine_.initializing()) {
    // A limiter's `der(x) > 0` stops x, and so undoes itself. It stays true on its threshold, as the modeller meant.
    relations_.slack = 1;
    relations_.deadlocked = true;
    settled = mixed_loops_[loop].settle();
  }
  relations_.slack = slack;
  relations_.in_loop = relations_.deadlocked = false;
  return settled;
}

}  // namespace sheave::runtime
