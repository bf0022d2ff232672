// A component's variables: getting, setting and differentiating them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "runtime/failure.h"
#include "runtime/fmi/component.h"
#include "runtime/fmi/model.h"
#include "runtime/messages/text.h"

namespace sheave::runtime::fmi {
namespace {

using Kind = Exposed::Kind;

Family family_of(ValueType type) {
  switch (type) {
    case ValueType::Real:
      return Family::Real;
    case ValueType::Boolean:
      return Family::Boolean;
    case ValueType::String:
      return Family::String;
    default:
      return Family::Integer;
  }
}

const Exposed& find(const Model& model, Reference reference, Family family) {
  if (reference >= model.variables.all.size()) {
    throw Failure(Code::Usage, "no variable has the value reference " + std::to_string(reference));
  }
  const Exposed& exposed = model.variables.all[reference];
  if (family_of(exposed.variable.type) != family)
    throw Failure(Code::Usage, in_quotes(exposed.name) + " is of another type");
  return exposed;
}

double with_sign(const Variable& variable, double value) { return variable.negated ? -value : value; }

/// Returns whether the value is new.
bool store(Instance& instance, const Variable& variable, const Value& value) {
  const auto* text = std::get_if<std::string>(&value);
  const double slot = text != nullptr ? std::bit_cast<double>(instance.machine().keep(text->c_str()))
                                      : with_sign(variable, std::get<double>(value));
  if (std::bit_cast<std::uint64_t>(slot) == std::bit_cast<std::uint64_t>(instance.slots()[variable.slot])) return false;
  instance.set(variable.slot, slot);
  return true;
}

}  // namespace

void Component::prepare() {
  const auto instance =
      std::make_shared<Instance>(model_.description, model_.routines, static_cast<MessageSink&>(*this));
  const auto apply = [&](Kind kind) {
    for (const auto& [reference, value] : state_.starts) {
      const Exposed& exposed = model_.variables.all[reference];
      if (exposed.kind == kind) store(*instance, exposed.variable, value);
    }
  };
  apply(Kind::Parameter);
  instance->prepare(state_.experiment);
  apply(Kind::Input);
  state_.instance = instance;
  state_.solved = false;
}

double Component::slot_value(const Exposed& exposed) {
  const Variable& variable = exposed.variable;
  const bool is_state = variable.slot - kFirstStateSlot < model_.description.states;
  const bool given = variable.role <= Role::Parameter || exposed.kind == Kind::Input || is_state || state_.failed;
  return current(given ? Instance::Stage::Nothing : Instance::Stage::Outputs).slots()[variable.slot];
}

double Component::number(Reference reference, Family family) {
  const Exposed& exposed = find(model_, reference, family);
  if (exposed.kind == Kind::Time) return time();
  if (exposed.kind == Kind::Indicator) {
    return current(Instance::Stage::Roots).relations().margin(reference - model_.variables.indicators.front());
  }
  if (begun() || !exposed.has_start()) return with_sign(exposed.variable, slot_value(exposed));
  const auto set = state_.starts.find(reference);
  return set != state_.starts.end() ? std::get<double>(set->second)
                                    : start_number(model_.description, exposed.variable);
}

std::int32_t Component::int32(Reference reference) {
  const double value = number(reference, Family::Integer);
  if (!(value >= std::numeric_limits<std::int32_t>::min() && value <= std::numeric_limits<std::int32_t>::max())) {
    throw Failure(Code::Usage, in_quotes(model_.variables.all[reference].name) + " is " + exact_text(value) +
                                   ", which does not fit in 32 bits");
  }
  return static_cast<std::int32_t>(value);
}

const char* Component::text(Reference reference) {
  const Exposed& exposed = find(model_, reference, Family::String);
  if (begun() || !exposed.has_start()) {
    const auto* text = std::bit_cast<const char*>(slot_value(exposed));
    return text != nullptr ? text : "";
  }
  const auto set = state_.starts.find(reference);
  return (set != state_.starts.end() ? std::get<std::string>(set->second)
                                     : start_text(model_.description, exposed.variable))
      .c_str();
}

void Component::set_number(Reference reference, Family family, double value) {
  const Exposed& exposed = find(model_, reference, family);
  const std::uint32_t enumeration = exposed.variable.enumeration;
  const bool no_literal =
      exposed.variable.type == ValueType::Enumeration &&
      (value < 1 || value > static_cast<double>(model_.description.enumerations[enumeration].literals.size()));
  if (!std::isfinite(value) || no_literal) {
    throw Failure(Code::Usage, "cannot set " + in_quotes(exposed.name) + " to " + number_text(value));
  }
  assign(reference, value);
}

void Component::set_text(Reference reference, const char* text) {
  const Exposed& exposed = find(model_, reference, Family::String);
  if (text == nullptr) throw Failure(Code::Usage, "cannot set " + in_quotes(exposed.name) + " to a null pointer");
  assign(reference, text);
}

void Component::assign(Reference reference, Value value) {
  const auto& [name, variable, kind] = model_.variables.all[reference];
  if (kind != Kind::Input && kind != Kind::Parameter) {
    throw Failure(Code::Usage, "cannot set " + in_quotes(name) + ": only inputs and independent parameters can be set");
  }
  if (kind == Kind::Parameter) {
    if (begun()) throw Failure(Code::Usage, "cannot set the parameter " + in_quotes(name) + " after initialisation");
    state_.instance.reset();
  } else if (state_.instance != nullptr && store(*state_.instance, variable, value)) {
    state_.solved = false;
    state_.inputs_changed = begun();
    jacobian_ = nullptr;
  }
  if (!begun()) state_.starts.insert_or_assign(reference, std::move(value));
}

void Component::differentiate(std::span<const Reference> unknowns, std::span<const Reference> knowns,
                              std::span<const double> seed, std::span<double> result, bool adjoint) {
  require({Mode::Event, Mode::Continuous, Mode::Step, Mode::Terminated}, "give partial derivatives");
  if (seed.size() != (adjoint ? unknowns : knowns).size() || result.size() != (adjoint ? knowns : unknowns).size()) {
    throw Failure(Code::Usage, "the seed and the result must have one value for each of their variables");
  }
  const auto place = [this](const auto& places, Reference reference, const char* kinds) {
    const Exposed& exposed = find(model_, reference, Family::Real);
    const auto found = places.find(reference);
    if (found == places.end()) throw Failure(Code::Usage, in_quotes(exposed.name) + " is neither " + kinds);
    return found->second;
  };
  const auto column_of = [&](std::size_t i) { return place(model_.columns, knowns[i], "a state nor an input"); };
  // The Jacobian is of slots, and a variable may be minus its slot.
  const auto sign = [this](Reference reference) { return with_sign(model_.variables.all[reference].variable, 1); };
  if (jacobian_ == nullptr) jacobian_ = &state_.instance->linearization();
  const Pattern& pattern = jacobian_->pattern();
  const std::span<const double> values = jacobian_->values();

  work_.assign(model_.columns.size(), 0);
  for (std::size_t i = 0; !adjoint && i < knowns.size(); ++i) {
    const std::uint32_t column = column_of(i);
    work_[column] += sign(knowns[i]) * seed[i];
  }
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    const std::uint32_t row = place(model_.rows, unknowns[i], "a state's derivative nor an output");
    double sum = 0;
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      if (adjoint) {
        work_[pattern.columns[k]] += values[k] * sign(unknowns[i]) * seed[i];
      } else {
        sum += values[k] * work_[pattern.columns[k]];
      }
    }
    if (!adjoint) result[i] = sign(unknowns[i]) * sum;
  }
  for (std::size_t i = 0; adjoint && i < knowns.size(); ++i) {
    const std::uint32_t column = column_of(i);
    result[i] = sign(knowns[i]) * work_[column];
  }
}

}  // namespace sheave::runtime::fmi
