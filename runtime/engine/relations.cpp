#include "runtime/engine/relations.h"

#include <algorithm>
#include <cmath>

#include "runtime/engine/loop.h"

namespace sheave::runtime {
namespace {

using Kind = Relation::Kind;

bool compares(const Relation& relation) {
  return relation.kind == Kind::Greater || relation.kind == Kind::GreaterEqual;
}

}  // namespace

Relations::Relations(Machine& machine) : machine_(machine), iterates_(has_nonlinear_loops(machine.description())) {
  for (const Relation& relation : machine.description().relations) {
    const bool timed = relation.kind == Kind::After || relation.kind == Kind::From;
    numbers_.push_back(timed ? kNone : static_cast<std::uint32_t>(searched_.size()));
    (timed ? timed_ : searched_).push_back(&relation);
  }
  memory.resize(searched_.size());
}

void Relations::configure(const Experiment& experiment) {
  constexpr double kShare = 1e-4, kNarrowest = 1e-14, kWidest = 1e-10;
  const double finest =
      experiment.interval > 0 ? std::min(experiment.tolerance, experiment.interval) : experiment.tolerance;
  relative_band_ = std::clamp(kShare * finest, kNarrowest, kWidest);
}

/// A small threshold shows that the operands are small, unless it only stands for zero, as the machine epsilon does.
double Relations::size_of(const Relation& relation) const {
  constexpr double kAlmostZero = 1e-14, kSizesPerThreshold = 1e6;
  const double size = machine_.nominal(relation.nominal);
  if (relation.nominal != relation.left && relation.nominal != relation.right) return size;
  return size < kAlmostZero ? 1 : std::min(kSizesPerThreshold * size, 1.0);
}

double Relations::band(std::size_t i) const {
  const Relation& relation = *searched_[i];
  const double left = std::abs(machine_[relation.left]);
  const double width = relative_band_ * memory[i].widening;
  constexpr double kLargeShare = 1e-3, kWidest = 0.01;
  if (compares(relation)) {
    const double size = std::min(memory[i].size, memory[i].greatest_size);
    // An event is late by the band over the rate, which matters for a date or a pressure that changes slowly.
    const double smaller = std::min(left, std::abs(machine_[relation.right]));
    const double counted = iterates_ ? smaller : std::max(kLargeShare * smaller, std::min(smaller, size));
    return std::max(width * (counted + size), time_rounding(smaller));
  }
  // The steps of floor() are 1 apart however large its argument is.
  return std::min(width * (1 + kLargeShare * left), kWidest) + time_rounding(left);
}

/// How far the operands are inside the range where the frozen result is literally right; negative outside it.
double Relations::depth(const Relation& relation) const {
  const double left = machine_[relation.left], result = machine_[relation.result];
  if (compares(relation)) return result != 0 ? left - machine_[relation.right] : machine_[relation.right] - left;
  const bool truncates = relation.kind == Kind::Truncate;
  const double low = truncates && result <= 0 ? result - 1 : result;
  const double high = truncates && result < 0 ? result : result + 1;
  return std::min(left - low, high - left);
}

double Relations::margin(std::size_t i) const {
  constexpr double kFar = 1e100;
  const double value = depth(*searched_[i]) + band(i) + memory[i].allowance;
  return std::isnan(value) ? kFar : std::clamp(value, -kFar, kFar);
}

void Relations::margins(std::span<double> values) const {
  for (std::size_t i = 0; i < searched_.size(); ++i) values[i] = margin(i);
}

std::vector<double> Relations::results() const {
  std::vector<double> values;
  values.reserve(searched_.size());
  for (const Relation* relation : searched_) values.push_back(machine_[relation->result]);
  return values;
}

/// Of a `time > t` whose t is the present instant. That it holds is no proof, since t may just have been set.
bool Relations::has_passed(const Relation& relation) const {
  return just_after || (machine_[relation.result] != 0 && is_due(machine_.time(), passed_instant));
}

double Relations::literal(const Relation& relation) const {
  switch (relation.kind) {
    case Kind::Greater:
      return machine_[relation.left] > machine_[relation.right] ? 1 : 0;
    case Kind::GreaterEqual:
      return machine_[relation.left] >= machine_[relation.right] ? 1 : 0;
    case Kind::Floor:
      return std::floor(machine_[relation.left]);
    case Kind::Truncate:
      return std::trunc(machine_[relation.left]);
    case Kind::After:
      if (starting) return machine_.time() > machine_[relation.right] ? 1 : 0;
      if (is_due(machine_.time(), machine_[relation.right]) && !has_passed(relation)) return 0;
      [[fallthrough]];
    case Kind::From:
      return machine_.time() >= machine_[relation.right] ? 1 : 0;
  }
  return 0;
}

void Relations::add_causes(std::vector<SiteId>& sites) const {
  for (const Relation& relation : machine_.description().relations) {
    if (literal(relation) != machine_[relation.result]) sites.push_back(relation.site);
  }
  for (const std::size_t i : forced_) sites.push_back(searched_[i]->site);
}

bool Relations::force(std::size_t i) {
  if (!compares(*searched_[i]) || depth(*searched_[i]) >= band(i)) return false;
  forced_.push_back(i);
  return true;
}

bool Relations::awaits_passing() const {
  const auto waits = [this](const Relation* relation) {
    return machine_[relation->result] == 0 && machine_.time() >= machine_[relation->right];
  };
  return std::ranges::any_of(timed_, waits);
}

void Relations::begin_event() {
  for (std::size_t i = 0; i < searched_.size(); ++i) {
    memory[i].flip_gap = kNever;
    memory[i].was_on_threshold = !starting && std::abs(depth(*searched_[i])) < band(i);
  }
  for (const std::size_t i : forced_) {
    machine_[searched_[i]->result] = 1 - machine_[searched_[i]->result];
    memory[i].flip_gap = 0;
  }
  forced_.clear();
}

/// Whether a result that is literally wrong stays, since the cause may be rounding error: the relation has just
/// switched close to its threshold, or it was on it before the event and has hardly left it. Operands that are equal
/// have no such error, unless a loop has computed them; a zero counts as computed once the relation has chattered.
bool Relations::holds(std::size_t i) const {
  constexpr double kClose = 1e6, kNoise = 1e-3;
  const double gap = -depth(*searched_[i]), width = band(i);
  const bool computed = in_loop && (machine_[searched_[i]->left] != 0 || memory[i].widening > 1);
  if (gap == 0 && !computed) return false;
  if (slack > 0) return gap < slack * width;
  if (memory[i].flip_gap <= kClose * width) return gap < width;
  return memory[i].was_on_threshold && gap > 0 && gap < kNoise * width;
}

void Relations::compare(std::uint32_t index) {
  const Relation& relation = machine_.description().relations[index];
  const double value = literal(relation);
  if (value == machine_[relation.result]) return;
  if (const std::uint32_t i = numbers_[index]; i != kNone) {
    if (holds(i)) return;
    memory[i].flip_gap = -depth(relation);
  }
  machine_[relation.result] = value;
}

void Relations::end_event() {
  for (std::size_t i = 0; i < searched_.size(); ++i) {
    const Relation& relation = *searched_[i];
    const double gap = -depth(relation);
    memory[i].size = size_of(relation);
    memory[i].allowance = gap > 0 && std::isfinite(gap) ? gap : 0;
    if (std::isnan(gap) && machine_.first_warning(relation.site)) {
      machine_.report(Severity::Warning,
                      machine_.message_at(Code::Domain, relation.site, "an operand here is undefined (NaN)"));
    }
  }
}

}  // namespace sheave::runtime
