// The pattern in which a model's samples and periodic clocks tick, and the values that they carry from tick to tick.
#pragma once

#include <vector>

#include "runtime/engine/engine.h"

namespace sheave::runtime {

/// One period, in equal steps. It begins with a tick of the slowest sample.
struct Cadence {
  double step = 0;
  std::vector<std::vector<Slot>> ticking;  ///< At the start of each step, for Engine::try_event.

  double period() const { return step * static_cast<double>(ticking.size()); }
};

/// The `active` slots of the samples that have begun to tick.
std::vector<Slot> running_samples(Engine& engine);
/// Of those, of which there must be some. Throws a Failure if they have no short period in common.
Cadence cadence_of(Engine& engine);
/// The discrete Real variables that have a pre(). Needs Description::flows.
std::vector<Previous> discrete_states(const Description& description);

}  // namespace sheave::runtime
