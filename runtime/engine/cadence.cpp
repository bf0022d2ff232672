#include "runtime/engine/cadence.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

std::vector<Sample> running(Engine& engine) {
  const std::span<const double> slots = engine.slots();
  std::vector<Sample> samples = engine.description().samples;
  std::erase_if(samples, [&](const Sample& each) { return slots[each.start] > engine.time() + slots[each.interval]; });
  return samples;
}

/// Nothing unless every tick falls on a multiple of `step` after `origin`.
std::optional<Cadence> on_grid(std::span<const Sample> samples, std::span<const double> slots, double origin,
                               double step) {
  constexpr double kRounding = 1e-6;
  constexpr long long kMostSteps = 10000;
  const auto is_whole = [&](double time) { return std::abs(std::remainder(time, step)) <= kRounding * step; };
  long long steps = 1;
  for (const Sample& sample : samples) {
    if (!is_whole(slots[sample.interval]) || !is_whole(slots[sample.start] - origin)) return std::nullopt;
    if (slots[sample.interval] > kMostSteps * step) return std::nullopt;
    steps = std::lcm(steps, std::llround(slots[sample.interval] / step));
    if (steps > kMostSteps) return std::nullopt;
  }
  Cadence cadence{step, std::vector<std::vector<Slot>>(static_cast<std::size_t>(steps))};
  for (const Sample& sample : samples) {
    const long long every = std::llround(slots[sample.interval] / step);
    const long long first = (std::llround((slots[sample.start] - origin) / step) % every + every) % every;
    for (long long k = first; k < steps; k += every)
      cadence.ticking[static_cast<std::size_t>(k)].push_back(sample.active);
  }
  return cadence;
}

}  // namespace

std::vector<Slot> running_samples(Engine& engine) {
  std::vector<Slot> slots;
  for (const Sample& sample : running(engine)) slots.push_back(sample.active);
  return slots;
}

Cadence cadence_of(Engine& engine) {
  constexpr int kMostParts = 100;
  const std::vector<Sample> samples = running(engine);
  const std::span<const double> slots = engine.slots();
  const auto [fastest, slowest] =
      std::ranges::minmax(samples, {}, [&](const Sample& sample) { return slots[sample.interval]; });
  for (int parts = 1; parts <= kMostParts; ++parts) {
    if (auto cadence = on_grid(samples, slots, slots[slowest.start], slots[fastest.interval] / parts)) return *cadence;
  }
  throw Failure(engine.machine().message_at(
      Code::Unsupported, slowest.site,
      "this sample and the others do not repeat together within 10,000 equal steps, which is not supported here"));
}

std::vector<Previous> discrete_states(const Description& description) {
  if (!description.flows) throw Failure(Code::Usage, "the model was compiled without its derivatives");
  const std::vector<Slot>& targets = description.flows->event.targets;
  const std::unordered_set<Slot> reals(targets.begin(), targets.end());
  std::vector<Previous> states = description.previous;
  std::erase_if(states, [&](const Previous& each) { return !each.discrete || !reals.contains(each.value); });
  return states;
}

}  // namespace sheave::runtime
