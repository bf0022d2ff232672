#include "runtime/engine/singular.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/text.h"
#include "runtime/names.h"

namespace sheave::runtime {
namespace {

/// The slots that the loop computes.
std::set<Slot> results_of(LoopSystem& system) {
  std::set<Slot> slots;
  for (const Loop::Unknown& unknown : system.loop().unknowns) slots.insert(unknown.slot);
  for (const SiteId site : system.machine().explainer().sites_of(system.loop().residuals)) {
    slots.insert(system.machine().description().sites[site].target);
  }
  slots.erase(kNone);
  return slots;
}

/// What the loop reads and may change while running.
struct Influences {
  std::vector<Slot> switches, continuous;
};

Influences influences_on(LoopSystem& system) {
  Explainer& explainer = system.machine().explainer();
  const Description& description = system.machine().description();
  std::set<Slot> discrete{kInitialSlot}, seen = results_of(system);
  for (const Relation& relation : description.relations) discrete.insert(relation.result);
  for (const Previous& previous : description.previous) discrete.insert({previous.previous, previous.value});
  Influences influences;
  for (const SiteId site : explainer.sites_of(system.loop().residuals)) {
    for (const Slot slot : explainer.reads_of(site)) {
      if (!seen.insert(slot).second) continue;
      const Variable* variable = explainer.variable_of(slot);
      if (slot == kTimeSlot || slot == kHomotopySlot || (variable != nullptr && variable->role == Role::Continuous)) {
        influences.continuous.push_back(slot);
      } else if (variable != nullptr ? variable->role == Role::Discrete && variable->type != ValueType::String
                                     : discrete.contains(slot)) {
        influences.switches.push_back(slot);
      }
    }
  }
  return influences;
}

/// The slots whose values move along the null vector.
std::set<Slot> undetermined_slots(LoopSystem& system, std::span<const double> x) {
  constexpr double kMoved = 1e-9;
  Machine& machine = system.machine();
  const std::vector<double> saved = machine.slots(), direction = system.factors().null_vector();
  std::vector<double> moved(x.begin(), x.end()), residuals(x.size());
  system.evaluate(moved, residuals);
  const std::vector<double> base = machine.slots();
  double size = 0;
  for (const double part : direction) size = std::max(size, std::abs(part));
  for (std::size_t i = 0; i < moved.size(); ++i) moved[i] += size > 0 ? direction[i] / size : 1;
  system.evaluate(moved, residuals);
  std::set<Slot> slots = results_of(system);
  std::erase_if(slots,
                [&](Slot slot) { return std::abs(machine[slot] - base[slot]) <= kMoved * (1 + std::abs(base[slot])); });
  std::copy(saved.begin(), saved.end(), machine.slots().begin());
  return slots;
}

NameId component_of(const Description& description, NameId name) {
  while (description.names[name].parent != kNone) name = description.names[name].parent;
  return name;
}

}  // namespace

bool always_singular(LoopSystem& system, std::span<const double> x) {
  constexpr std::size_t kMostProbes = 64;
  Machine& machine = system.machine();
  const Influences influences = influences_on(system);
  const std::vector<double> saved = machine.slots();
  std::vector<double> residuals(x.size());
  const auto singular_with = [&](auto switch_value) {
    double nudge = 0;
    for (const Slot slot : influences.continuous) machine[slot] += (1 + std::abs(saved[slot])) / (nudge += 7.3);
    for (const Slot slot : influences.switches) machine[slot] = switch_value(slot);
    const bool singular = !machine.try_out(system.loop().invariants) || !system.evaluate(x, residuals) ||
                          !system.linearize() || system.factors().singular();
    std::copy(saved.begin(), saved.end(), machine.slots().begin());
    return singular;
  };
  bool singular = singular_with([&](Slot slot) { return saved[slot]; }) && singular_with([](Slot) { return 0.0; }) &&
                  singular_with([](Slot) { return 1.0; });
  for (std::size_t i = 0; singular && i < std::min(influences.switches.size(), kMostProbes); ++i) {
    singular =
        singular_with([&](Slot slot) { return slot != influences.switches[i] ? saved[slot] : saved[slot] == 0; });
  }
  system.linearize();
  return singular;
}

Message explain_singular(LoopSystem& system, std::span<const double> x, const std::string& lead) {
  Explainer& explainer = system.machine().explainer();
  const Description& description = system.machine().description();
  const std::set<Slot> slots = undetermined_slots(system, x);
  std::vector<std::string> names, components;
  std::set<NameId> seen;
  for (const Variable& variable : description.variables) {
    if (!slots.contains(variable.slot)) continue;
    names.push_back(in_quotes(full_name(description, variable)));
    const NameId component = component_of(description, variable.name);
    if (component != variable.name && seen.insert(component).second) {
      components.push_back(in_quotes(full_name(description, component)));
    }
  }
  const std::vector<SiteId>& equations = system.loop().equations;
  Message message =
      explainer.message(Code::Singular, equations[0], lead + (names.empty() ? "its unknowns" : list_text(names)));
  if (!components.empty())
    message.notes.push_back(
        {{}, (components.size() == 1 ? "the component is " : "the components are ") + list_text(components)});
  explainer.add_operands(message, equations[0]);
  explainer.add_places(message, std::span(equations).subspan(1), "solved together with this");
  message.notes.push_back({{}, "look for a missing ground or housing, a zero coefficient, or a motion imposed twice"});
  return message;
}

}  // namespace sheave::runtime
