#include "runtime/fmi/variables.h"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <limits>
#include <unordered_set>

#include "runtime/names.h"

namespace sheave::runtime::fmi {
namespace {

using Kind = Exposed::Kind;

Kind kind_of(const Variable& variable) {
  if (variable.role == Role::Constant) return Kind::Constant;
  if (variable.role == Role::Parameter)
    return variable.setting == Setting::Literal ? Kind::Parameter : Kind::Calculated;
  if (variable.causality == Causality::Input) return Kind::Input;
  return variable.causality == Causality::Output ? Kind::Output : Kind::Local;
}

/// For each state, the model's variable that best stands for it; kNone if it is chosen while running.
std::vector<std::uint32_t> state_variables(const Description& description) {
  std::unordered_set<NameId> differentiated;
  for (const Variable& variable : description.variables) {
    if (variable.order == 1) differentiated.insert(variable.name);
  }
  const auto merit = [&](const Variable& variable) {
    return (variable.hidden ? 0 : 2) + (differentiated.contains(variable.name) ? 1 : 0);
  };
  std::vector<std::uint32_t> best(description.states, kNone);
  for (std::uint32_t i = 0; i < description.variables.size(); ++i) {
    const Variable& variable = description.variables[i];
    const std::uint32_t state = variable.slot - kFirstStateSlot;
    if (state >= description.states || variable.negated || variable.order > 0) continue;
    if (best[state] == kNone || merit(variable) > merit(description.variables[best[state]])) best[state] = i;
  }
  return best;
}

}  // namespace

Variables::Variables(const Description& description) {
  const auto add = [&](std::string name, const Variable& variable, Kind kind) {
    const double first = variable.type == ValueType::Integer ? start_number(description, variable) : 0;
    all.push_back({std::move(name), variable, kind, std::isfinite(first) && !fits_in_32_bits(first)});
    return static_cast<Reference>(all.size() - 1);
  };
  std::vector<Reference> references(description.variables.size(), kNone);
  const auto expose = [&](std::uint32_t index) {
    const Variable& variable = description.variables[index];
    if (references[index] == kNone) {
      references[index] = add(full_name(description, variable), variable, kind_of(variable));
    }
    return references[index];
  };

  add("time", {.slot = kTimeSlot}, Kind::Time);
  for (std::uint32_t i = 0; i < description.variables.size(); ++i) {
    const Variable& variable = description.variables[i];
    if (!variable.hidden || variable.role <= Role::Parameter) expose(i);
  }
  for (const std::uint32_t index : state_variables(description)) {
    const Slot slot = kFirstStateSlot + static_cast<Slot>(states.size());
    const std::string unnamed = "_state[" + std::to_string(states.size() + 1) + "]";
    states.push_back(index == kNone ? add(unnamed, {.slot = slot}, Kind::Local) : expose(index));
    derivatives.push_back(
        add("der(" + all[states.back()].name + ")", {.slot = slot + description.states}, Kind::Local));
  }

  knowns = states;
  for (const std::uint32_t index : description.inputs) knowns.push_back(expose(index));
  unknowns = derivatives;
  for (const std::uint32_t index : description.outputs) unknowns.push_back(expose(index));

  for (const Relation& relation : description.relations) {
    if (relation.is_timed()) continue;
    indicators.push_back(add("_indicator[" + std::to_string(indicators.size() + 1) + "]", {}, Kind::Indicator));
  }
}

bool fits_in_32_bits(double value) {
  return value >= std::numeric_limits<std::int32_t>::min() && value <= std::numeric_limits<std::int32_t>::max();
}

double start_number(const Description& description, const Variable& variable) {
  return with_sign(variable, description.slots[variable.slot]);
}

const std::string& start_text(const Description& description, const Variable& variable) {
  const auto found = std::ranges::find(description.strings, variable.slot, &std::pair<Slot, TextId>::first);
  return description.texts[found == description.strings.end() ? 0 : found->second];
}

std::string instantiation_token(std::span<const unsigned char> description) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const unsigned char byte : description) hash = (hash ^ byte) * 0x100000001b3;
  char text[32];
  std::snprintf(text, sizeof text, "{sheave-%016" PRIx64 "}", hash);
  return text;
}

}  // namespace sheave::runtime::fmi
