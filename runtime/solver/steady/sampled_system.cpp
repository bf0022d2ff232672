#include "runtime/solver/steady/sampled_system.h"

#include <algorithm>

#include "runtime/failure.h"

namespace sheave::runtime {

SampledSystem::SampledSystem(Engine& engine, std::vector<Previous> discrete)
    : engine_(engine), cadence_(cadence_of(engine)), discrete_(std::move(discrete)) {
  for (Slot i = 0; i < engine.description().states; ++i) slots_.push_back(kFirstStateSlot + i);
  for (const Previous& state : discrete_) slots_.push_back(state.value);
  for (std::size_t row = 0; row < size(); ++row) {
    for (std::uint32_t column = 0; column < size(); ++column) pattern_.columns.push_back(column);
    pattern_.starts.push_back(static_cast<std::uint32_t>(pattern_.columns.size()));
  }
  rates_.resize(size());
  matrix_.resize(pattern_.columns.size());
  tick();
}

void SampledSystem::tick() {
  for (const std::vector<Slot>& ticking : cadence_.ticking) {
    if (!ticking.empty()) engine_.try_event(ticking);
  }
}

/// Ticks through one period to find the rates of the discrete states, and then restores the engine's values.
bool SampledSystem::try_period(Witness* witness) {
  Engine::Snapshot before;
  engine_.save(before);
  Witness* const outer = engine_.show_to(witness);
  bool succeeded = true;
  try {
    tick();
  } catch (const Failure& failure) {
    engine_.machine().check_interrupt();
    succeeded = engine_.machine().fail(failure.message());
  }
  engine_.show_to(outer);
  for (std::size_t i = engine_.states().size(); i < size(); ++i)
    rates_[i] = (engine_.slots()[slots_[i]] - before.slots[slots_[i]]) / cadence_.period();
  engine_.restore(before);
  return succeeded;
}

const double* SampledSystem::evaluate(double /*time*/, std::span<const double> states) {
  const std::size_t continuous = engine_.states().size();
  engine_.set_states(states.first(continuous));
  for (std::size_t i = 0; i < discrete_.size(); ++i) {
    engine_.set(discrete_[i].value, states[continuous + i]);
    engine_.set(discrete_[i].previous, states[continuous + i]);
  }
  // What follows from the discrete states is computed only by this routine. The relations stay as they are.
  if (!engine_.machine().try_out(engine_.description().routines.event)) return nullptr;
  if (!engine_.try_compute(Stage::Derivatives)) return nullptr;
  std::ranges::copy(engine_.derivatives(), rates_.begin());
  return try_period(nullptr) ? rates_.data() : nullptr;
}

std::optional<MatrixView> SampledSystem::jacobian() {
  const std::size_t continuous = engine_.states().size();
  Tangents tangents(engine_, size());
  for (std::size_t i = 0; i < size(); ++i) tangents.set(slots_[i])[i] = 1;
  for (std::size_t i = 0; i < discrete_.size(); ++i) tangents.set(discrete_[i].previous)[continuous + i] = 1;
  if (!engine_.try_compute(Stage::Outputs) || !tangents.try_pass(tangents.flows().event)) return std::nullopt;
  for (std::size_t i = 0; i < continuous; ++i)
    std::ranges::copy(tangents.of(slots_[i] + static_cast<Slot>(continuous)), &matrix_[i * size()]);
  if (!try_period(&tangents)) return std::nullopt;
  for (std::size_t i = continuous; i < size(); ++i) {
    for (std::size_t j = 0; j < size(); ++j)
      matrix_[i * size() + j] = (tangents.of(slots_[i])[j] - (i == j ? 1 : 0)) / cadence_.period();
  }
  return MatrixView{&pattern_, matrix_};
}

}  // namespace sheave::runtime
