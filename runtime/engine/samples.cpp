#include "runtime/engine/samples.h"

#include <cmath>

#include "base/text.h"
#include "runtime/engine/experiment.h"
#include "runtime/failure.h"

namespace sheave::runtime {

/// The intervals from the sample's start to the present, with the rounding error added in `direction`.
double Samples::ticks_until(const Sample& sample, double direction) const {
  const double start = machine_[sample.start], time = machine_.time();
  return (time - start + direction * (time_rounding(time) + time_rounding(start))) / machine_[sample.interval];
}

void Samples::start() {
  ticks.clear();
  for (const Sample& sample : machine_.description().samples) {
    const double interval = machine_[sample.interval];
    if (!(interval > 0)) {
      throw Failure(machine_.message_at(Code::Domain, sample.site,
                                        "the sampling interval must be positive, and is " + number_text(interval)));
    }
    ticks.push_back(std::max(std::ceil(ticks_until(sample, -1)), 0.0));
  }
}

double Samples::next(std::size_t i) const {
  const Sample& sample = machine_.description().samples[i];
  return machine_[sample.start] + (ticks[i] == 0 ? 0 : ticks[i] * machine_[sample.interval]);
}

void Samples::activate(std::vector<SiteId>& sites) {
  for (std::size_t i = 0; i < ticks.size(); ++i) {
    const Sample& sample = machine_.description().samples[i];
    const double passed = std::floor(ticks_until(sample, 1));
    if (passed < ticks[i] && !is_due(next(i), machine_.time())) continue;
    machine_[sample.active] = 1;
    active_ = true;
    sites.push_back(sample.site);
    ticks[i] = std::max(ticks[i], passed) + 1;
    if (is_due(next(i), machine_.time())) {
      throw Failure(machine_.message_at(Code::Chattering, sample.site,
                                        "the sampling interval, " + number_text(machine_[sample.interval]) +
                                            ", is lost in the rounding of the time"));
    }
  }
}

void Samples::force(std::span<const Slot> slots) {
  for (const Slot slot : slots) machine_[slot] = 1;
  active_ |= !slots.empty();
}

bool Samples::deactivate() {
  if (!std::exchange(active_, false)) return false;
  for (const Sample& sample : machine_.description().samples) machine_[sample.active] = 0;
  return true;
}

}  // namespace sheave::runtime
