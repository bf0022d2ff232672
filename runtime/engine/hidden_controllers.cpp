#include "runtime/engine/hidden_controllers.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "runtime/engine/cadence.h"
#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

constexpr const char* kRefusal = "a steady start or a linear model is not supported ";
constexpr const char* kAdvice = "; use sample() or a periodic Clock";

bool has(std::span<const Slot> slots, Slot slot) { return std::ranges::find(slots, slot) != slots.end(); }

bool has_impure_calls(const Description& description) {
  return description.flows && has(description.flows->opaque, kTimeSlot);
}

bool rounds(const Relation& relation) {
  return relation.kind == Relation::Kind::Floor || relation.kind == Relation::Kind::Truncate;
}

}  // namespace

HiddenControllers::HiddenControllers(Engine& engine, const ReadGraph& graph, std::span<const Slot> inputs,
                                     std::span<const Slot> outputs)
    : engine_(engine), description_(engine.description()), graph_(graph), inputs_(inputs.begin(), inputs.end()) {
  Slots ends(outputs.begin(), outputs.end());
  for (Slot i = 0; i < description_.states; ++i) ends.push_back(kFirstStateSlot + description_.states + i);
  std::vector<bool> is_felt(description_.slots.size());
  for (const Slot slot : real_sources(ends)) is_felt[slot] = true;
  std::unordered_map<Slot, Slot> earlier;
  for (const Previous& previous : description_.previous) earlier[previous.value] = previous.previous;

  const Explainer& explainer = engine.machine().explainer();
  for (const SiteId site : graph.equations()) {
    const Slot target = description_.sites[site].target;
    if (!graph_.is_real(target) || !is_felt[target]) continue;
    // The condition c of a when-clause is read as `c and not pre(c)`.
    const std::span<const Slot> reads = explainer.reads_of(site);
    Slots conditions;
    std::ranges::copy_if(reads, std::back_inserter(conditions), [&](Slot slot) {
      return !graph_.is_real(slot) && earlier.contains(slot) && has(reads, earlier.at(slot));
    });
    add_sampler(site, target, std::move(conditions));
  }
  for (const SiteId site : explainer.sites_of(description_.routines.event_actions)) {
    const std::span<const Slot> reads = explainer.reads_of(site);
    if (!has_impure_calls(description_) || !has(reads, kTimeSlot)) continue;
    Slots conditions;
    std::ranges::copy_if(reads, std::back_inserter(conditions), [this](Slot slot) { return !graph_.is_real(slot); });
    add_sampler(site, kNone, std::move(conditions));
  }
}

/// One whose conditions come from a sample() is followed, and so is left out.
void HiddenControllers::add_sampler(SiteId site, Slot value, Slots conditions) {
  if (graph_.follows_ticks(conditions)) return;
  Sampler sampler{site, value};
  for (const Slot slot : graph_.sources(std::move(conditions), Reach::Relations)) {
    if (const Relation* relation = graph_.relation_of(slot)) sampler.causes.push_back(relation);
  }
  if (sampler.causes.empty()) return;
  std::ranges::copy_if(engine_.machine().explainer().reads_of(site), std::back_inserter(sampler.data),
                       [this](Slot slot) { return graph_.is_real(slot); });
  samplers_.push_back(std::move(sampler));
}

bool HiddenControllers::has_state(const Slots& slots) const {
  return std::ranges::any_of(
      slots, [this](Slot slot) { return slot >= kFirstStateSlot && slot < kFirstStateSlot + description_.states; });
}

bool HiddenControllers::has_state_or_input(const Slots& slots) const {
  return has_state(slots) || std::ranges::find_first_of(slots, inputs_) != slots.end();
}

bool HiddenControllers::moves_own_threshold(const Relation& relation) const {
  return has(graph_.sources({relation.left, relation.right}, Reach::Relations), relation.result);
}

/// By the slot of each relation's result: how often it would switch, with all discrete values held, if either the time
/// went on or the states did at their present rates.
const std::vector<int>& HiddenControllers::switches_ahead(bool by_motion) {
  constexpr double kNearest = 1e-6, kFurthest = 100;
  constexpr int kLooks = 70;
  std::vector<int>& counts = by_motion ? by_motion_ : by_time_;
  if (!counts.empty()) return counts;
  counts.resize(description_.slots.size());
  engine_.compute(Stage::Outputs);
  Engine::Snapshot now;
  engine_.save(now);
  std::vector<double> states(description_.states), margins(engine_.relations().size());
  for (int look = 0; look <= kLooks; ++look) {
    const double seconds = kNearest * std::pow((kFurthest + further_) / kNearest, static_cast<double>(look) / kLooks);
    for (std::size_t i = 0; i < states.size(); ++i) {
      const double rate = by_motion ? now.slots[kFirstStateSlot + states.size() + i] : 0;
      states[i] = now.slots[kFirstStateSlot + i] + seconds * rate;
    }
    engine_.set_time(now.slots[kTimeSlot] + (by_motion ? 0 : seconds));
    engine_.set_states(states);
    if (!engine_.try_compute(Stage::Roots)) break;
    engine_.margins(margins);
    for (std::size_t i = 0; i < margins.size(); ++i) {
      int& count = counts[engine_.relations()[i].result];
      if ((margins[i] < 0) == (count % 2 == 0)) ++count;
    }
  }
  engine_.restore(now);
  engine_.compute(Stage::Outputs);
  return counts;
}

/// As `sin(x) > 0`, `floor(x)`, `mod(x, 2) > 1` and `x > pre(next)` do while x advances.
bool HiddenControllers::recurs(const Relation& relation, bool by_motion) {
  const Machine& machine = engine_.machine();
  if (relation.is_timed()) {
    constexpr double kFar = 1e30;  // Models write "never" as a huge time.
    return !by_motion && machine[relation.result] == 0 && machine[relation.right] < kFar &&
           moves_own_threshold(relation);
  }
  const Slots operands = real_sources({relation.left, relation.right, relation.result});
  if (has_state(operands) != by_motion) return false;
  const std::vector<int>& switches = switches_ahead(by_motion);
  const auto steps_on = [&](Slot slot) { return switches[slot] > 0 && rounds(*graph_.relation_of(slot)); };
  return switches[relation.result] > 1 || std::ranges::any_of(operands, steps_on) ||
         (switches[relation.result] == 1 && moves_own_threshold(relation));
}

std::string HiddenControllers::subject(const Sampler& sampler) {
  if (sampler.value == kNone) return "an impure call, such as an imported FMU's, reads the model";
  const std::string name = engine_.machine().explainer().name_of(sampler.value);
  return (name.empty() ? "a value" : name) + " is sampled";
}

void HiddenControllers::check_timed() {
  Machine& machine = engine_.machine();
  // No tick can be tried out on external code with a memory, since it could not be taken back.
  if (const Slots running = running_samples(engine_); !running.empty() && has_impure_calls(description_)) {
    throw Failure(machine.message_at(
        Code::Unsupported, std::ranges::find(description_.samples, running[0], &Sample::active)->site,
        kRefusal + std::string("with both a sample and impure external calls, as in an imported Co-Simulation FMU")));
  }
  for (const Sampler& sampler : samplers_) {
    if (!has_state_or_input(real_sources(sampler.data))) continue;
    for (const Relation* cause : sampler.causes) {
      if ((sampler.value == kNone && !cause->is_timed()) || !recurs(*cause, false)) continue;
      throw Failure(machine.explainer().message(
          Code::Unsupported, cause->site,
          kRefusal + ("where " + subject(sampler)) + " at times that the model schedules itself" + kAdvice));
    }
  }
}

void HiddenControllers::check_moved(bool is_steady, double further) {
  further_ = further;
  Machine& machine = engine_.machine();
  for (const Sampler& sampler : samplers_) {
    if (sampler.value == kNone) continue;
    // The time of such an event tells of the states too, as a speed is found from the time between two edges.
    const Slots data = real_sources(sampler.data);
    if (!has_state_or_input(data) && !has(data, kTimeSlot)) continue;
    for (const Relation* cause : sampler.causes) {
      if (!recurs(*cause, true)) continue;
      const std::string fact = subject(sampler) + " at events that the motion sets off";
      if (is_steady)
        throw Failure(
            machine.explainer().message(Code::Unsupported, cause->site, kRefusal + ("where " + fact) + kAdvice));
      return machine.report(Severity::Warning,
                            machine.explainer().message(Code::Unsupported, cause->site,
                                                        fact + "; the linear model takes it for a constant"));
    }
  }
}

}  // namespace sheave::runtime
