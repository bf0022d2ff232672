#include "runtime/solver/state_sizes.h"

#include <algorithm>
#include <cmath>

namespace sheave::runtime {
namespace {

/// A size is this many times the greatest value, so that states of a few hundredths are not yet taken as small.
constexpr double kHeadroom = 16;
constexpr double kLeastSize = 1e-12, kVerySmall = 1e-4;

}  // namespace

StateSizes::StateSizes(Instance& instance) : instance_(instance), sizes_(instance.description().states) {
  const auto is_state = [&](Slot slot) { return slot >= kFirstStateSlot && slot - kFirstStateSlot < sizes_.size(); };
  for (std::uint32_t i = 0; i < instance.relations().size(); ++i) {
    const Relation& relation = instance.relations()[i];
    const Slot slot = is_state(relation.left) ? relation.left : relation.right;
    if (is_state(slot)) operands_.push_back({i, slot - kFirstStateSlot});
  }
  reset();
}

void StateSizes::reset() {
  couplings_.reset();
  pending_.clear();
  seen_.assign(sizes_.size(), 0);
  small_.clear();
  lenient_steps_ = 0;
  seeded_.assign(seen_.size(), false);
  for (std::uint32_t i = 0; i < sizes_.size(); ++i) {
    const double value = std::abs(instance_.states()[i]);
    seeded_[i] = kHeadroom * value > kLeastSize && value < kVerySmall;
  }
  for (std::uint32_t i = 0; i < sizes_.size(); ++i) {
    if (instance_.description().nominals[i] == kNone) {
      small_.push_back({.state = i, .least = kLeastSize});
    } else {
      sizes_[i] = instance_.nominal(i);
      raise(i, sizes_[i]);
    }
  }
  update();
}

void StateSizes::couple(const Jacobian& jacobian, std::span<const double> states) {
  if (!couplings_) {
    couplings_.emplace(jacobian, states.size(), instance_.experiment().longest_step());
    seen_.resize(couplings_->nodes());
    seeded_.resize(couplings_->nodes());
  }
  couplings_->renew(states, pending_);
}

/// Sizes are rounded to powers of two, so that each node is raised only so often.
void StateSizes::raise(std::uint32_t state, double size) {
  size = size < 1 ? std::ldexp(2.0, std::ilogb(size)) : 1;
  if (seen_[state] >= size) return;
  seen_[state] = size;
  pending_.push_back(state);
}

/// A state is no smaller than what reaches it from others, whose errors would otherwise swamp its tolerance.
void StateSizes::spread() {
  while (couplings_ && !pending_.empty()) {
    const std::uint32_t from = pending_.back();
    pending_.pop_back();
    for (const auto [to, entry, share] : couplings_->from(from)) {
      const double size = share * seen_[from];
      if (size <= std::max(seen_[to], kLeastSize) || seeded_[to]) continue;
      seen_[to] = size;
      pending_.push_back(to);
    }
  }
}

void StateSizes::update() {
  const auto own_size = [&](const Small& small) { return std::max(seen_[small.state], small.least); };
  for (const Small& small : small_) sizes_[small.state] = lenient_steps_ > 0 && small.suspect ? 1 : own_size(small);
  std::erase_if(small_, [&](const Small& small) { return own_size(small) >= 1; });
  // Only a size that was seen narrows a band: one at rest, or of noise, must go on holding its relation still.
  for (const auto [relation, state] : operands_) {
    const bool narrows = sizes_[state] < kVerySmall && sizes_[state] == seen_[state];
    instance_.relations().memory[relation].greatest_size = narrows ? sizes_[state] / kVerySmall : kNever;
  }
}

void StateSizes::observe(std::span<const double> states) {
  for (std::uint32_t i = 0; i < states.size(); ++i) {
    const double size = kHeadroom * std::abs(states[i]);
    if (size > std::max(seen_[i], kLeastSize)) raise(i, size);
  }
  spread();
  review_suspects();
  update();
}

/// Judges the steps in which a state's error mattered. A smooth state travels far further than it errs, even at order
/// one. Once it has, it is trusted for good, since a vibration that has died down to the tolerance looks like noise
/// too.
void StateSizes::discount_noise(double step, std::span<const double> slopes, std::span<const double> errors) {
  constexpr double kLeastError = 0.05, kGrowth = 30;
  constexpr int kJudgedSteps = 30;
  const double tolerance = instance_.experiment().tolerance;
  for (Small& small : small_) {
    const double error = std::abs(errors[small.state]), size = sizes_[small.state];
    if (small.smooth || error < kLeastError * tolerance * size) continue;
    small.travel += step * std::abs(slopes[small.state]);
    small.error += error;
    if (++small.steps < kJudgedSteps) continue;
    small.smooth = small.error < std::sqrt(kHeadroom * tolerance) * small.travel;
    if (!small.smooth) small = {.state = small.state, .least = std::min(kGrowth * size, 1.0)};
  }
}

/// The likeliest cause is a jump in the derivative of a state at rest, which is more than any step can resolve. Which
/// state it is shows only when it moves.
bool StateSizes::relax() {
  constexpr int kLenientSteps = 100;
  if (small_.empty()) return false;
  if (lenient_steps_ == 0 && std::ranges::any_of(small_, [&](const Small& small) { return is_at_rest(small); })) {
    lenient_steps_ = kLenientSteps;
    for (Small& small : small_) small.suspect = is_at_rest(small);
  } else {
    for (Small& small : small_) small.least = 1;
  }
  update();
  return true;
}

/// The suspects that have moved stay large, and the others are small again.
void StateSizes::review_suspects() {
  if (lenient_steps_ == 0) return;
  --lenient_steps_;
  for (Small& small : small_) {
    if (!small.suspect || is_at_rest(small)) continue;
    small.least = 1;
    lenient_steps_ = 0;
  }
}

}  // namespace sheave::runtime
