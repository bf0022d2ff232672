#include "runtime/solver/events/model_subject.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/failure.h"
#include "runtime/solver/noise.h"

namespace sheave::runtime {

bool ModelSubject::trace(std::vector<Signal>& signals) {
  if (engine_.trace(signals)) return true;
  if (!engine_.description().followed_loops.empty()) {
    // An extrapolated guess may be one for which its loop is not defined.
    system_.retreat();
    if (engine_.trace(signals)) return true;
  }
  system_.note_fault();
  return false;
}

bool ModelSubject::read(double time, std::vector<Signal>& signals) {
  place(time);
  const double shake = std::exchange(shake_, 0);
  if (shake > 0) disturb(shake);
  if (!trace(signals)) return false;
  if (const auto settling = shake == 0 && has_near_margin(signals) ? find_settling(0) : std::nullopt) {
    settle_roughly(engine_, *settling);
    integrator_.pin(time, {engine_.states().begin(), engine_.states().end()});
    place(time);
    if (!trace(signals)) return false;
  }
  margins_.resize(engine_.relations().watched().size());
  std::ranges::transform(std::span(signals).first(margins_.size()), margins_.begin(), &Signal::value);
  if (!engine_.relations().begin_gauging()) return true;
  gauge_relations(time);
  place(time);
  return trace(signals);
}

void ModelSubject::settle(double least_share) {
  if (const std::optional<Settling> settling = find_settling(least_share)) settle_closely(engine_, *settling);
}

std::optional<Settling> ModelSubject::find_settling(double least_share) {
  if (!integrator_.is_stiff() || !engine_.try_compute(Stage::Derivatives)) return std::nullopt;
  return integrator_.settle(engine_.time(), engine_.derivatives(), least_share);
}

bool ModelSubject::has_near_margin(std::span<const Signal> signals) const {
  constexpr double kChanges = 4;
  for (std::size_t i = 0; i < std::min(margins_.size(), signals.size()); ++i) {
    const double change = std::abs(signals[i].value - margins_[i]);
    if (change > signals[i].noise && signals[i].value < kChanges * change) return true;
  }
  return false;
}

void ModelSubject::disturb(double share) {
  constexpr double kGuessError = 1e-4;
  states_.assign(engine_.states().begin(), engine_.states().end());
  const std::span<const double> errors = integrator_.likely_errors();
  for (std::size_t i = 0; i < states_.size(); ++i) states_[i] += share * scatter(i) * errors[i];
  engine_.set_states(states_);
  engine_.get_guesses(guesses_);
  for (std::size_t i = 0; i < guesses_.size(); ++i) guesses_[i] += share * kGuessError * scatter(i) * guesses_[i];
  engine_.set_guesses(guesses_);
}

std::uint32_t ModelSubject::text_of(SiteId site) const {
  return site == kNone ? kNone : engine_.description().sites[site].location;
}

/// A relation with tiny operands has passed its threshold. Whether that is a crossing or noise depends on the size of
/// the terms that the operands are made of, which shows in how they answer a small change of every state.
void ModelSubject::gauge_relations(double time) {
  constexpr double kShare = 1e-9;
  const Scaling& scaling = integrator_.scaling();
  const Experiment& experiment = engine_.experiment();
  states_.assign(engine_.states().begin(), engine_.states().end());
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const double size = std::max({std::abs(states_[i]), scaling.sizes()[i], scaling.noise(i) / experiment.tolerance});
    states_[i] += kShare * scatter(i) * size;
  }
  engine_.set_time(time + experiment.resolution(time));
  engine_.set_states(states_);
  engine_.relations().end_gauging(engine_.try_compute(Stage::Roots) ? kShare : 0);
}

void ModelSubject::give_up(SiteId site) {
  Message message = engine_.machine().explainer().message(
      Code::Solver, site, "the solver gave up: something here changes too fast to be followed");
  message.notes.push_back({{}, "to follow it to the end of the run would take more than 1e9 evaluations"});
  throw Failure(std::move(message));
}

}  // namespace sheave::runtime
