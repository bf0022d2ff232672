#include "runtime/engine/loop_equations.h"

#include <cmath>
#include <unordered_map>

namespace sheave::runtime {

LoopEquations::LoopEquations(LoopSystem& system)
    : system_(system),
      loop_(system.loop()),
      slots_(system.machine().slots().data()),
      unknowns_(system.size()),
      work_(loop_.jacobian.slots.size()) {
  std::unordered_map<Slot, std::uint32_t> nodes;
  for (std::uint32_t node = 0; node < loop_.jacobian.slots.size(); ++node) nodes[loop_.jacobian.slots[node]] = node;
  for (const Loop::Unknown& variable : loop_.bounded) {
    bounded_.push_back({variable.slot, nodes.try_emplace(variable.slot, kNone).first->second});
  }
}

void LoopEquations::read_attributes() {
  Machine& machine = system_.machine();
  if (loop_.attributes != kNone) {
    // One that cannot be computed, from a parameter that has yet to be found, counts as not given.
    for (const SiteId site : machine.explainer().sites_of(loop_.attributes)) {
      machine[machine.description().sites[site].target] = NAN;
    }
    const bool withheld = machine.withheld;
    machine.try_out(loop_.attributes);
    machine.withheld = withheld;
  }
  for (std::size_t i = 0; i < unknowns_.size(); ++i) unknowns_[i] = attributes_of(loop_.unknowns[i]);
  for (std::size_t i = 0; i < bounded_.size(); ++i) bounded_[i].attributes = attributes_of(loop_.bounded[i]);
}

Attributes LoopEquations::attributes_of(const Loop::Unknown& variable) const {
  const auto value_or = [&](Slot slot, double otherwise) {
    return slot != kNone && std::isfinite(slots_[slot]) ? slots_[slot] : otherwise;
  };
  return {value_or(variable.start, 0), std::abs(value_or(variable.nominal, 0)), value_or(variable.min, -HUGE_VAL),
          value_or(variable.max, HUGE_VAL)};
}

/// A slope that is not finite counts as zero, as it does in the Jacobian.
double LoopEquations::sum_edges(std::uint32_t node, const auto& term) const {
  const Chain& chain = loop_.jacobian;
  const std::uint32_t* starts = &chain.edge_starts[node - chain.inputs];
  double sum = 0;
  for (std::uint32_t k = starts[0]; k < starts[1]; ++k) {
    const Chain::Edge& edge = chain.edges[k];
    const double slope = edge.slot == kNone ? edge.factor : edge.factor * slots_[edge.slot];
    if (std::isfinite(slope)) sum += term(slope, edge.from);
  }
  return sum;
}

void LoopEquations::measure_terms(std::span<double> terms) {
  const auto term = [&](double slope, std::uint32_t from) {
    return std::abs(slope * slots_[loop_.jacobian.slots[from]]);
  };
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::uint32_t node = loop_.jacobian.outputs[i];
    terms[i] = node == kNone ? 0 : sum_edges(node, term);
  }
}

/// A running error analysis to first order: each variable has its own rounding error, and inherits those of its terms.
void LoopEquations::propagate_magnitudes() {
  const auto term = [&](double slope, std::uint32_t from) { return std::abs(slope) * work_[from]; };
  for (std::uint32_t node = 0; node < work_.size(); ++node) {
    work_[node] =
        std::abs(slots_[loop_.jacobian.slots[node]]) + (node < loop_.jacobian.inputs ? 0 : sum_edges(node, term));
  }
}

void LoopEquations::measure_magnitudes(std::span<double> magnitudes) {
  propagate_magnitudes();
  for (std::size_t i = 0; i < magnitudes.size(); ++i) {
    const std::uint32_t node = loop_.jacobian.outputs[i];
    magnitudes[i] = node == kNone ? 0 : work_[node];
  }
}

/// Some slopes are variables of the loop, so none moves until all the changes are known.
void LoopEquations::refine(std::span<const double> step) {
  system_.complete_trace();
  const auto term = [&](double slope, std::uint32_t from) { return slope * work_[from]; };
  for (std::uint32_t node = 0; node < work_.size(); ++node) {
    work_[node] = node < step.size() ? step[node] : sum_edges(node, term);
  }
  for (std::uint32_t node = 0; node < work_.size(); ++node) slots_[loop_.jacobian.slots[node]] -= work_[node];
}

bool LoopEquations::others_within_bounds() {
  bool measured = false;
  for (const Bounded& variable : bounded_) {
    const double value = slots_[variable.slot];
    if (variable.attributes.contains(value) || variable.attributes.admits(value, 0)) continue;
    if (!std::exchange(measured, true)) propagate_magnitudes();
    if (!variable.attributes.admits(value, variable.node == kNone ? 0 : work_[variable.node])) return false;
  }
  return true;
}

}  // namespace sheave::runtime
