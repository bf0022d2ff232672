#include "runtime/engine/validity.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "runtime/names.h"

namespace sheave::runtime {

bool all_finite(std::span<const double> values) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t i = 0; i < values.size(); ++i) sum += values[i] * 0;
  return sum == 0;
}

Validity::Validity(Machine& machine)
    : machine_(machine),
      groups_(std::max<std::size_t>(machine.description().parts.size(), 1)),
      suspects_{0},
      peaks_(machine.description().bounds.size(), -1) {
  const Description& description = machine.description();
  suspects_.reserve(groups_.size());
  std::vector<std::uint32_t> group_of(machine.slots().size());
  for (std::uint32_t part = 0; part < description.parts.size(); ++part) {
    if (description.parts[part].always) continue;
    for (const Slot slot : description.parts[part].writes) group_of[slot] = part;
  }
  std::vector<bool> wanted(machine.slots().size());
  for (const Variable& variable : description.variables) {
    if (variable.role < Role::Discrete || variable.order > 0 || variable.slot == kNone) continue;
    if (variable.type == ValueType::Real) wanted[variable.slot] = true;
  }
  for (Slot slot = 0; slot < wanted.size(); ++slot) {
    if (!wanted[slot]) continue;
    std::vector<std::pair<Slot, Slot>>& runs = groups_[group_of[slot]].variables;
    if (runs.empty() || runs.back().second != slot) runs.emplace_back(slot, slot);
    ++runs.back().second;
  }
  for (std::uint32_t i = 0; i < description.bounds.size(); ++i)
    groups_[group_of[description.bounds[i].value]].bounds.push_back(i);
}

void Validity::suspect(std::uint32_t part) {
  if (!std::exchange(groups_[part].suspected, true)) suspects_.push_back(part);
}

void Validity::acquit() {
  for (const std::uint32_t group : suspects_) groups_[group].suspected = false;
  suspects_.resize(1);
}

Slot Validity::find_not_finite() {
  const double* slots = machine_.slots().data();
  for (const std::uint32_t group : suspects_) {
    for (const auto& [first, end] : groups_[group].variables) {
      if (all_finite({slots + first, slots + end})) continue;
      return static_cast<Slot>(
          std::find_if(slots + first, slots + end, [](double value) { return !std::isfinite(value); }) - slots);
    }
  }
  return kNone;
}

void Validity::check_bounds(double tolerance) {
  for (const std::uint32_t group : suspects_) {
    for (const std::uint32_t index : groups_[group].bounds) check_bound(index, tolerance);
  }
}

inline void Validity::check_bound(std::uint32_t index, double tolerance) {
  // A variable may be outside by the solver's error, and one that rests at zero by rounding.
  constexpr double kTolerances = 100, kRounding = 1e-6;
  const Description& description = machine_.description();
  const Bound& bound = description.bounds[index];
  const double value = bound.negated ? -machine_[bound.value] : machine_[bound.value], limit = machine_[bound.limit];
  const double excess = bound.upper ? value - limit : limit - value;
  if (peaks_[index] < 0) {
    // A state that starts away from its bound shows its own scale, however small.
    const bool has_scale = bound.value - kFirstStateSlot < description.states && value != 0 && excess < 0;
    peaks_[index] = has_scale ? 0 : bound.nominal != kNone ? machine_.nominal(bound.nominal) : kRounding;
  }
  peaks_[index] = std::max(peaks_[index], std::abs(value));
  if (!(excess > 0)) return;
  const double size = peaks_[index];
  if (excess <= kTolerances * tolerance * size || !warned_.insert(bound.location).second) return;
  Explainer& explainer = machine_.explainer();
  const std::string text = explainer.moment() + ": " + in_quotes(full_name(description, bound.name)) + " is " +
                           number_text(value) + (bound.upper ? ", above its max of " : ", below its min of ") +
                           number_text(limit);
  machine_.report(Severity::Warning,
                  {.code = Code::Assertion,
                   .location = bound.location == kNone ? Location{} : description.locations[bound.location],
                   .text = text});
}

}  // namespace sheave::runtime
