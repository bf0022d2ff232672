#include "runtime/engine/loop.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace sheave::runtime {

LoopSystem::LoopSystem(Machine& machine, const Loop& loop)
    : machine_(machine), loop_(loop), jacobian_(loop.jacobian), factors_(jacobian_.pattern()) {
  for (const SiteId site : loop.equations) residual_slots_.push_back(machine.description().sites[site].target);
}

void LoopSystem::read_unknowns(std::span<double> x) const {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = machine_[loop_.unknowns[i].slot];
}

void LoopSystem::write_unknowns(std::span<const double> x) {
  for (std::size_t i = 0; i < x.size(); ++i) machine_[loop_.unknowns[i].slot] = x[i];
}

bool LoopSystem::evaluate(std::span<const double> x, std::span<double> residuals) {
  write_unknowns(x);
  machine_.rewind_trace();
  hushed_ = std::exchange(hushes_, false) && machine_.watching != 0;
  if (!(hushed_ ? machine_.try_hushed(loop_.residuals) : machine_.try_out(loop_.residuals))) return false;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    residuals[i] = machine_[residual_slots_[i]];
    if (std::isfinite(residuals[i])) continue;
    const Routines& routines = machine_.description().routines;
    const RoutineId outer = machine_.initializing() ? routines.initial : routines.event;
    return machine_.fail(
        machine_.explainer().not_finite(std::array{routines.parameters, loop_.residuals, outer}, residual_slots_[i]));
  }
  return true;
}

bool LoopSystem::complete_trace() { return !std::exchange(hushed_, false) || machine_.try_out(loop_.residuals); }

bool LoopSystem::linearize() {
  if (!machine_.try_out(loop_.jacobian.partials)) return false;
  jacobian_.accumulate(machine_.slots().data(), {});
  factors_.factor(jacobian_.values());
  return true;
}

}  // namespace sheave::runtime
