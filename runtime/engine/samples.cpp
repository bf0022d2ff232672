#include "runtime/engine/samples.h"

#include <cmath>

#include "base/text.h"
#include "runtime/engine/experiment.h"
#include "runtime/failure.h"

namespace sheave::runtime {

Samples::Samples(Machine& machine) : machine_(machine), queue_(machine.description().samples.size()) {
  active_.reserve(machine.description().samples.size());
}

/// The intervals from the sample's start to the present, with the rounding error added in `direction`.
double Samples::ticks_until(const Sample& sample, double direction) const {
  const double start = machine_[sample.start], time = machine_.time();
  return (time - start + direction * (time_rounding(time) + time_rounding(start))) / machine_[sample.interval];
}

void Samples::start() {
  ticks_.clear();
  for (const Sample& sample : machine_.description().samples) {
    const double interval = machine_[sample.interval];
    if (!(interval > 0)) {
      throw Failure(machine_.message_at(Code::Domain, sample.site,
                                        "the sampling interval must be positive, and is " + number_text(interval)));
    }
    ticks_.push_back(std::max(std::ceil(ticks_until(sample, -1)), 0.0));
    enqueue(ticks_.size() - 1);
  }
}

void Samples::restore(const std::vector<double>& earlier) {
  ticks_ = earlier;
  active_.clear();
  for (std::size_t i = 0; i < machine_.description().samples.size(); ++i) enqueue(i);
}

double Samples::next(std::size_t i) const {
  const Sample& sample = machine_.description().samples[i];
  return machine_[sample.start] + (ticks_[i] == 0 ? 0 : ticks_[i] * machine_[sample.interval]);
}

void Samples::enqueue(std::size_t i) {
  constexpr double kRoundings = 4;
  const double time = i < ticks_.size() ? next(i) : kNever, start = machine_[machine_.description().samples[i].start];
  queue_.set(i, std::isfinite(time) ? time - kRoundings * (time_rounding(time) + time_rounding(start)) : kNever);
}

void Samples::activate(std::vector<SiteId>& sites) {
  queue_.for_each_up_to(machine_.time(), [&](std::size_t i) {
    const Sample& sample = machine_.description().samples[i];
    const double passed = std::floor(ticks_until(sample, 1));
    if (passed < ticks_[i] && !is_due(next(i), machine_.time())) return;
    machine_[sample.active] = 1;
    active_.push_back(sample.active);
    sites.push_back(sample.site);
    ticks_[i] = std::max(ticks_[i], passed) + 1;
    enqueue(i);
    if (is_due(next(i), machine_.time())) {
      throw Failure(machine_.message_at(Code::Chattering, sample.site,
                                        "the sampling interval, " + number_text(machine_[sample.interval]) +
                                            ", is lost in the rounding of the time"));
    }
  });
}

void Samples::force(std::span<const Slot> slots) {
  for (const Slot slot : slots) machine_[slot] = 1;
  active_.insert(active_.end(), slots.begin(), slots.end());
}

bool Samples::deactivate() {
  if (active_.empty()) return false;
  for (const Slot slot : active_) machine_[slot] = 0;
  active_.clear();
  return true;
}

}  // namespace sheave::runtime
