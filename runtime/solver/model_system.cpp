#include "runtime/solver/model_system.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sheave::runtime {
namespace {

std::vector<double> guesses_of(Engine& engine) {
  std::vector<double> values;
  engine.get_guesses(values);
  return values;
}

}  // namespace

ModelSystem::ModelSystem(Engine& engine)
    : engine_(engine),
      guesses_(guesses_of(engine)),
      anchors_(guesses_.size()),
      expected_(guesses_.size()),
      work_(guesses_.size()) {}

std::vector<Scaling::State> ModelSystem::describe_states() const {
  const Description& description = engine_.description();
  std::vector<Scaling::State> states(description.states);
  for (std::uint32_t i = 0; i < states.size(); ++i) {
    const bool has_nominal = engine_.machine().value_or(description.nominals[i], 0) != 0;
    states[i] = {has_nominal ? engine_.nominal(i) : 0, description.state_kinds[i]};
  }
  return states;
}

const double* ModelSystem::evaluate(double time, std::span<const double> states) {
  engine_.set_time(time);
  engine_.set_states(states);
  if (advance_guesses(time)) {
    if (engine_.try_compute(Stage::Derivatives)) return engine_.derivatives().data();
    // An extrapolated guess may be one for which its loop is not defined.
    engine_.set_guesses(guesses_);
  }
  if (engine_.try_compute(Stage::Derivatives)) return engine_.derivatives().data();
  note_fault();
  return nullptr;
}

bool ModelSystem::advance_guesses(double time) {
  if (time == expected_time_ || guesses_.empty()) return false;
  const bool was_expected = !std::isnan(std::exchange(expected_time_, NAN));
  if (!anchors_.guess(time, work_)) return false;
  expected_time_ = time;
  expected_.swap(work_);
  if (!was_expected) return false;
  engine_.get_guesses(guesses_);
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = expected_[i] + (guesses_[i] - work_[i]);
  engine_.set_guesses(work_);
  return true;
}

void ModelSystem::hold_guesses() {
  engine_.get_guesses(outpost_.guesses);
  outpost_.expected = expected_;
  outpost_.expected_time = expected_time_;
  outpost_.is_held = true;
}

void ModelSystem::retreat() {
  if (anchors_.empty()) return;
  if (outpost_.is_held) {
    expected_ = outpost_.expected;
    expected_time_ = outpost_.expected_time;
    return engine_.set_guesses(outpost_.guesses);
  }
  std::ranges::copy(anchors_.values(), expected_.begin());
  expected_time_ = anchors_.time();
  engine_.set_guesses(expected_);
}

std::optional<MatrixView> ModelSystem::jacobian() {
  if (const Jacobian* jacobian = engine_.state_jacobian()) return MatrixView{&jacobian->pattern(), jacobian->values()};
  note_fault();
  return std::nullopt;
}

void ModelSystem::note_fault() {
  const std::span<const double> states = engine_.states();
  fault_ = {engine_.machine().failure(), engine_.time(), {states.begin(), states.end()}};
}

void ModelSystem::place(double time, std::span<const double> states) {
  engine_.set_time(time);
  engine_.set_states(states);
  outpost_.is_held = false;
  if (guesses_.empty()) return;
  if (!anchors_.guess(time, expected_)) return retreat();
  expected_time_ = time;
  engine_.set_guesses(expected_);
}

void ModelSystem::anchor(bool afresh) {
  outpost_.is_held = false;
  if (guesses_.empty()) return;
  engine_.get_guesses(expected_);
  expected_time_ = engine_.time();
  anchors_.add(expected_time_, expected_, afresh);
}

}  // namespace sheave::runtime
