// A component's modes, time and saved states. component_values.cpp has its variables.
#include "runtime/fmi/component.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/failure.h"
#include "runtime/fmi/model.h"
#include "runtime/messages/text.h"

namespace sheave::runtime::fmi {
namespace {

using Stage = Instance::Stage;

void require_size(std::size_t given, std::size_t size, const char* what) {
  if (given == size) return;
  throw Failure(Code::Usage, "the model has " + std::to_string(size) + ' ' + what + ", not " + std::to_string(given));
}

}  // namespace

Component::Component(Interface interface, bool verbose, Logger logger)
    : model_(Model::linked()), interface_(interface), verbose_(verbose), logger_(std::move(logger)) {
  reset();
}

Component::~Component() {
  // The destructors of external objects may still have something to log.
  simulation_.reset();
  saved_.clear();
  state_.instance.reset();
}

Component* Component::create(Interface interface, const char* token, bool verbose, const Logger& logger) noexcept {
  try {
    if (token == nullptr || Model::linked().token != token) {
      throw Failure(Code::Usage, "this FMU's code does not belong to that modelDescription.xml");
    }
    return new Component(interface, verbose, logger);
  } catch (const std::exception& fault) {
    logger(Result::Error, "logStatusError", fault.what());
    return nullptr;
  }
}

Result Component::unsupported(Component* component, const char* function) noexcept {
  return guarded(component, [&] { throw Failure(Code::Usage, std::string("this FMU does not support ") + function); });
}

void Component::report(const Message& message) {
  if (message.severity == Severity::Note && !verbose_) return;
  const std::string text(trim(render(message, MessageStyle::Plain)));
  if (message.severity == Severity::Note) {
    logger_(Result::Ok, "logAll", text);
  } else {
    logger_(Result::Warning, "logStatusWarning", text);
    result_ = std::max(result_, Result::Warning);
  }
}

/// A call that is refused changes nothing. After a fault of the model, only a saved state or a reset can go on.
void Component::report_exception() noexcept {
  Message message;
  try {
    throw;
  } catch (const Failure& failure) {
    message = failure.message();
  } catch (const std::exception& fault) {
    message.text = fault.what();
  }
  const bool discarded = result_ == Result::Discard;
  if (!discarded) result_ = Result::Error;
  state_.failed |= !discarded && message.code != Code::Usage;
  logger_(result_, discarded ? "logStatusDiscard" : "logStatusError",
          std::string(trim(render(message, MessageStyle::Plain))));
}

void Component::require(std::initializer_list<Mode> modes, const char* action) const {
  constexpr const char* kWhen[] = {"before initialisation",   "in initialisation mode", "in event mode",
                                   "in continuous-time mode", "in step mode",           "after termination"};
  if (!state_.failed && std::ranges::count(modes, state_.mode) > 0) return;
  const char* when = state_.failed ? "after an error" : kWhen[static_cast<std::size_t>(state_.mode)];
  throw Failure(Code::Usage, std::string("cannot ") + action + ' ' + when);
}

void Component::set_experiment(std::optional<double> tolerance, double start, std::optional<double> stop) {
  constexpr double kDefaultRows = 500;
  require({Mode::Instantiated}, "set up the experiment");
  const Description& description = model_.description;
  Experiment experiment;
  experiment.tolerance = tolerance.value_or(description.tolerance.value_or(experiment.tolerance));
  if (!(experiment.tolerance > 0 && experiment.tolerance < 1)) {
    throw Failure(Code::Usage, "the tolerance, " + number_text(experiment.tolerance) + ", is not between 0 and 1");
  }
  if (!std::isfinite(start)) throw Failure(Code::Usage, "the start time is not finite");
  // The length of the run is the solver's scale of time. Where the host gives none, the model's own serves.
  const double usual = description.stop_time.value_or(experiment.stop) - description.start_time.value_or(0);
  state_.stop_is_given = stop && std::isfinite(*stop) && *stop > start;
  experiment.start = start;
  experiment.stop = state_.stop_is_given ? *stop : start + (usual > 0 ? usual : 1);
  experiment.interval = description.interval > 0 ? *description.interval : experiment.duration() / kDefaultRows;
  state_.experiment = experiment;
  state_.instance.reset();
}

void Component::enter_initialization() {
  require({Mode::Instantiated}, "enter initialisation mode");
  state_.mode = Mode::Initialization;
}

void Component::exit_initialization() {
  require({Mode::Initialization}, "leave initialisation mode");
  current(Stage::Outputs).begin();
  state_.mode = interface_ == Interface::ModelExchange ? Mode::Event : Mode::Step;
}

void Component::terminate() {
  if (begun() && state_.mode != Mode::Terminated && !state_.failed) state_.instance->end();
  if (begun()) state_.mode = Mode::Terminated;
}

void Component::reset() {
  simulation_.reset();
  jacobian_ = nullptr;
  state_ = {};
  set_experiment({}, model_.description.start_time.value_or(0), {});
}

Instance& Component::current(Stage stage) {
  if (!begun()) {
    if (state_.instance == nullptr) prepare();
    if (!state_.solved) state_.instance->solve_initial();
    state_.solved = true;
    return *state_.instance;
  }
  Instance& instance = *state_.instance;
  // The host's integrator may be trying states that the model has no answer for, and can try nearer ones.
  const Result before = std::exchange(result_, state_.mode == Mode::Continuous ? Result::Discard : result_);
  instance.compute(stage);
  if (result_ == Result::Discard) result_ = before;
  return instance;
}

std::size_t Component::state_count() const { return model_.description.states; }

std::size_t Component::indicator_count() const { return model_.variables.indicators.size(); }

void Component::set_time(double time) {
  if (!begun()) {
    state_.experiment.start = time;
    state_.instance.reset();
    return;
  }
  require({Mode::Event, Mode::Continuous}, "set the time");
  state_.instance->set_time(time);
  jacobian_ = nullptr;
}

void Component::set_states(std::span<const double> states) {
  require({Mode::Event, Mode::Continuous}, "set the states");
  require_size(states.size(), state_count(), "states");
  state_.instance->set_states(states);
  jacobian_ = nullptr;
}

void Component::get_states(std::span<double> states) {
  require_size(states.size(), state_count(), "states");
  std::ranges::copy(current(Stage::Nothing).states(), states.begin());
}

void Component::get_derivatives(std::span<double> derivatives) {
  require_size(derivatives.size(), state_count(), "states");
  std::ranges::copy(current(Stage::Derivatives).derivatives(), derivatives.begin());
}

void Component::get_nominals(std::span<double> nominals) {
  require_size(nominals.size(), state_count(), "states");
  if (state_.instance == nullptr) prepare();
  for (std::size_t i = 0; i < nominals.size(); ++i) nominals[i] = state_.instance->nominal(i);
}

void Component::get_indicators(std::span<double> indicators) {
  require_size(indicators.size(), indicator_count(), "event indicators");
  current(Stage::Roots).margins(indicators);
}

/// Asks for an event whenever one is due, so that a host which has missed a change of sign is set right.
bool Component::complete_step() {
  require({Mode::Continuous}, "complete a step");
  Instance& instance = *state_.instance;
  work_.resize(instance.relations().size());
  instance.margins(work_);
  if (std::ranges::any_of(work_, [](double margin) { return margin <= 0; })) return true;
  if (is_due(instance.next_time_event(), instance.time())) return true;
  state_.states_switched |= instance.complete_step();
  jacobian_ = nullptr;
  return state_.states_switched || instance.terminated();
}

void Component::enter_event_mode() {
  require({Mode::Event, Mode::Continuous}, "enter event mode");
  state_.mode = Mode::Event;
}

Component::EventOutcome Component::update_discrete_states() {
  require({Mode::Event}, "update the discrete states");
  Instance& instance = *state_.instance;
  const bool jumped = !instance.terminated() && instance.handle_event();
  jacobian_ = nullptr;
  return {instance.terminated(), std::exchange(state_.states_switched, false) || jumped, instance.next_time_event()};
}

void Component::enter_continuous_mode() {
  require({Mode::Event, Mode::Continuous}, "enter continuous-time mode");
  state_.mode = Mode::Continuous;
}

void Component::step(double from, double size) {
  constexpr double kDrift = 1e-9;  // Hosts add their steps up in different ways.
  require({Mode::Step}, "take a step");
  Instance& instance = *state_.instance;
  const Experiment& experiment = state_.experiment;
  if (instance.terminated()) return;
  if (!(std::abs(from - instance.time()) <= kDrift * (std::abs(from) + experiment.duration()))) {
    throw Failure(Code::Usage, "the step starts at " + exact_text(from) + ", but the time is " + exact_text(time()));
  }
  if (!(size >= 0) || !std::isfinite(size)) throw Failure(Code::Usage, "the step's size is " + number_text(size));
  jacobian_ = nullptr;
  if (!simulation_) simulation_.emplace(instance, nullptr);
  if (std::exchange(state_.inputs_changed, false)) simulation_->handle_event();
  // Without inputs the future is known, so the integrator's steps need not end where the host's do.
  const double end = from + size;
  const bool free = !model_.has_inputs && state_.stop_is_given;
  simulation_->advance(end, free ? std::max(end, experiment.stop) : end);
}

double Component::time() const { return begun() ? state_.instance->time() : state_.experiment.start; }

bool Component::terminated() const { return begun() && state_.instance->terminated(); }

std::list<Component::Saved>::iterator Component::find_saved(const void* state) {
  const auto found = std::ranges::find_if(saved_, [&](const Saved& saved) { return &saved == state; });
  if (found == saved_.end()) throw Failure(Code::Usage, "that state was not saved by this instance of the FMU");
  return found;
}

void* Component::save(void* state) {
  Saved saved{state_, begun() ? state_.instance->save() : Instance::Snapshot{}};
  if (!begun()) saved.state.instance.reset();
  return state == nullptr ? &saved_.emplace_front(std::move(saved)) : &(*find_saved(state) = std::move(saved));
}

void Component::restore(const void* state) {
  const Saved& saved = *find_saved(state);
  simulation_.reset();
  jacobian_ = nullptr;
  state_ = saved.state;
  if (begun()) state_.instance->restore(saved.values);
}

void Component::forget(const void* state) {
  if (state != nullptr) saved_.erase(find_saved(state));
}

}  // namespace sheave::runtime::fmi
