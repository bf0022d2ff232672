#include "runtime/engine/relations.h"

#include <algorithm>
#include <cmath>

namespace sheave::runtime {
namespace {

using Kind = Relation::Kind;

/// Operands that have been gauged count as this many times their size.
constexpr double kHeadroom = 1e3;
/// No margin is greater.
constexpr double kFar = 1e100;

bool compares(const Relation& relation) {
  return relation.kind == Kind::Greater || relation.kind == Kind::GreaterEqual;
}

}  // namespace

Relations::Relations(Machine& machine) : machine_(machine), ladders_(machine) {
  for (const Relation& relation : machine.description().relations) {
    const bool timed = relation.is_timed();
    numbers_.push_back(timed ? kNone : static_cast<std::uint32_t>(searched_.size()));
    (timed ? timed_ : searched_).push_back(&relation);
  }
  list_watched();
  memory.resize(searched_.size());
  small_.reserve(searched_.size());
  bands_.assign(searched_.size(), kNever);
}

void Relations::configure(const Experiment& experiment) {
  constexpr double kShare = 1e-4, kNarrowest = 1e-14, kWidest = 1e-10;
  relative_band_ = std::clamp(kShare * experiment.tolerance, kNarrowest, kWidest);
  ladders_.configure(relative_band_);
}

/// An event is late by the band over the rate. So large operands, such as a date, widen it only by their rounding,
/// unless they come from an iteration and have its error.
double Relations::band_for(std::size_t i, double size) const {
  constexpr double kWidest = 0.01;
  const Relation& relation = *searched_[i];
  const double left = std::abs(machine_[relation.left]), width = relative_band_ * memory[i].widening;
  // The steps of floor() are 1 apart however large its argument is.
  if (!compares(relation)) return std::min(width * (relation.iterated ? 1 + left : 1), kWidest) + time_rounding(left);
  const double smaller = std::min(left, std::abs(machine_[relation.right]));
  return std::max(width * (size + (relation.iterated ? smaller : std::min(smaller, size))), time_rounding(smaller));
}

double Relations::band(std::size_t i) const {
  const Memory& own = memory[i];
  const double nominal = machine_.nominal(searched_[i]->nominal);
  return band_for(i, own.widening > 1 ? nominal : std::min(nominal, kHeadroom * std::max(own.peak, own.terms)));
}

bool Relations::widen(std::size_t i) {
  constexpr double kFactor = 10, kMost = 1e3;
  if (memory[i].widening >= kMost) return false;
  memory[i].widening *= kFactor;
  return true;
}

double Relations::operand_size(std::size_t i) const {
  return std::max(std::abs(machine_[searched_[i]->left]), std::abs(machine_[searched_[i]->right]));
}

bool Relations::begin_gauging() {
  constexpr double kDeeper = 10;
  for (const std::size_t i : small_) memory[i].peak = std::max(memory[i].peak, operand_size(i));
  gauging_.clear();
  for (const std::size_t i : passed_) {
    const Relation& relation = *searched_[i];
    const Memory& own = memory[i];
    const double nominal = machine_.nominal(relation.nominal), gap = -depth(relation) - own.allowance;
    if (!compares(relation) || gap <= kDeeper * own.gauged_gap || kHeadroom * operand_size(i) >= nominal) continue;
    const double known = std::max(own.peak, own.terms == kNever ? 0 : own.terms);
    const bool were_small = kHeadroom * own.peak < nominal && own.gauged_gap == 0;
    const bool have_shrunk = kHeadroom * operand_size(i) < own.peak;
    if (have_shrunk || (were_small && gap > band_for(i, kHeadroom * known)))
      gauging_.push_back({i, depth(relation), operand_size(i)});
  }
  return !gauging_.empty();
}

void Relations::end_gauging(double share) {
  constexpr double kDecisive = 1e-3;  // Of the terms. No error of integration is that large.
  for (const auto& [i, before, operands] : gauging_) {
    Memory& own = memory[i];
    own.gauged_gap = -before - own.allowance;
    const double terms = std::abs(depth(*searched_[i]) - before) / share;
    if (!std::isfinite(terms)) continue;
    if (terms > 0 && own.gauged_gap > kDecisive * terms && kHeadroom * terms < own.peak) {
      // The operands have died away, and their earlier size no longer counts.
      own.peak = operands;
      own.terms = terms;
      if (std::ranges::find(small_, i) == small_.end()) small_.push_back(i);
    } else {
      own.terms = own.terms == kNever ? terms : std::max(own.terms, terms);
    }
  }
}

double Relations::depth(const Relation& relation) const {
  const double left = machine_[relation.left], result = machine_[relation.result];
  if (compares(relation)) return result != 0 ? left - machine_[relation.right] : machine_[relation.right] - left;
  const bool truncates = relation.kind == Kind::Truncate;
  const double low = truncates && result <= 0 ? result - 1 : result;
  const double high = truncates && result < 0 ? result : result + 1;
  return std::min(left - low, high - left);
}

std::vector<double> Relations::depths() const {
  std::vector<double> values;
  values.reserve(searched_.size());
  for (const Relation* relation : searched_) values.push_back(depth(*relation));
  return values;
}

double Relations::margin(std::size_t i, double band) const {
  const Relation& relation = *searched_[i];
  const double inside = depth(relation);
  if (inside == 0 && memory[i].was_right && literal(relation) != machine_[relation.result]) return -band;
  const double value = inside + band + memory[i].allowance;
  return std::isnan(value) ? kFar : std::clamp(value, -kFar, kFar);
}

void Relations::margins(std::span<double> values) const {
  for (std::size_t i = 0; i < searched_.size(); ++i) values[i] = margin(i);
}

/// Far from a threshold, the exact band does not matter.
void Relations::trace(std::span<Signal> signals) {
  constexpr double kFarBands = 1e4;
  passed_.clear();
  for (std::size_t place = 0; place < watched_.size(); ++place) {
    const std::uint32_t i = watched_[place];
    double value = depth(*searched_[i]);
    if (value < 0) passed_.push_back(i);
    if (!(value > kFarBands * bands_[i] && value < kFar)) value = margin(i, bands_[i] = band(i));
    signals[place] = {Signal::Kind::Margin, searched_[i]->site, i + 1, value, bands_[i]};
  }
}

std::vector<double> Relations::results() const {
  std::vector<double> values;
  values.reserve(searched_.size());
  for (const Relation* relation : searched_) values.push_back(machine_[relation->result]);
  return values;
}

/// Whether a `time > t` has switched at this instant t. Its result alone does not tell, as t may just have been set.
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

void Relations::add_causes(std::vector<SiteId>& sites) {
  ladders_.follow_all();
  ladders_.for_each_awake([&](std::uint32_t index) {
    const Relation& relation = machine_.description().relations[index];
    if (literal(relation) != machine_[relation.result]) sites.push_back(relation.site);
  });
  for (const std::size_t i : forced_) sites.push_back(searched_[i]->site);
}

bool Relations::force_arrivals(std::span<const double> beyond) {
  for (std::size_t i = 0; i < searched_.size(); ++i) {
    const double inside = depth(*searched_[i]), width = usual_band(i);
    if (!compares(*searched_[i]) || inside >= width) continue;
    if (memory[i].first_depth > width || beyond[i] < std::min(inside, 0.0)) forced_.push_back(i);
  }
  return !forced_.empty();
}

bool Relations::awaits_passing() const {
  bool waits = false;
  ladders_.for_each_awake([&](std::uint32_t index) {
    if (numbers_[index] != kNone) return;
    const Relation& relation = machine_.description().relations[index];
    waits |= machine_[relation.result] == 0 && machine_.time() >= machine_[relation.right];
  });
  return waits;
}

void Relations::begin_event() {
  ladders_.follow_all();
  ladders_.for_each_awake([this](std::uint32_t index) {
    const std::uint32_t i = numbers_[index];
    if (i == kNone) return;
    memory[i].flip_gap = kNever;
    memory[i].was_forced = false;
    memory[i].was_on_threshold = !starting && std::abs(depth(*searched_[i])) < band(i);
  });
  for (const std::size_t i : forced_) {
    machine_[searched_[i]->result] = 1 - machine_[searched_[i]->result];
    memory[i].flip_gap = 0;
    memory[i].was_forced = true;
  }
  forced_.clear();
}

/// Whether a result that is literally wrong stays, since the cause may be rounding error: the relation has just
/// switched close to its threshold, or it was on it before the event and has hardly left it. Operands that are equal
/// have no such error, unless a loop has computed them; a zero counts as computed once the relation has chattered,
/// or if the loop has no other way out.
bool Relations::holds(std::size_t i) const {
  constexpr double kClose = 1e6, kNoise = 1e-3;
  const double gap = -depth(*searched_[i]), width = band(i);
  const bool computed = in_loop && (machine_[searched_[i]->left] != 0 || memory[i].widening > 1 || deadlocked);
  if (memory[i].was_forced && gap < usual_band(i)) return true;
  if (gap == 0 && !computed) return false;
  if (slack > 0) return gap < slack * usual_band(i);
  if (memory[i].flip_gap <= kClose * width) return gap < width;
  return memory[i].was_on_threshold && gap > 0 && gap < kNoise * width;
}

void Relations::compare(std::uint32_t index) {
  const Relation& relation = machine_.description().relations[index];
  ladders_.check_threshold(index);
  const double value = literal(relation);
  if (value == machine_[relation.result]) return;
  if (const std::uint32_t i = numbers_[index]; i != kNone) {
    if (holds(i)) return;
    memory[i].flip_gap = -depth(relation);
  }
  machine_[relation.result] = value;
}

void Relations::restore(const std::vector<Memory>& earlier, std::span<const std::uint32_t> watched) {
  memory = earlier;
  watched_.assign(watched.begin(), watched.end());
  watched_timed_ = timed_;
  list_small();
}

void Relations::list_watched() {
  watched_.clear();
  watched_timed_.clear();
  ladders_.for_each_awake([this](std::uint32_t index) {
    if (numbers_[index] == kNone) {
      watched_timed_.push_back(&machine_.description().relations[index]);
    } else {
      watched_.push_back(numbers_[index]);
    }
  });
  std::ranges::sort(watched_);
}

void Relations::list_small() {
  small_.clear();
  for (const std::size_t i : watched_) {
    if (compares(*searched_[i]) && kHeadroom * memory[i].peak < machine_.nominal(searched_[i]->nominal))
      small_.push_back(i);
  }
}

/// It leaves the memory as `begin_event` would far from the threshold, which serves a relation that wakes in an event.
void Relations::note_outcome(std::size_t i) {
  const Relation& relation = *searched_[i];
  Memory& own = memory[i];
  const double gap = -depth(relation);
  own.first_depth = -gap;
  own.was_right = literal(relation) == machine_[relation.result];
  own.gauged_gap = 0;
  own.allowance = gap > 0 && std::isfinite(gap) ? gap : 0;
  own.flip_gap = kNever;
  own.was_forced = own.was_on_threshold = false;
  if (std::isnan(gap) && machine_.first_warning(relation.site)) {
    machine_.report(Severity::Warning,
                    machine_.message_at(Code::Domain, relation.site, "an operand here is undefined (NaN)"));
  }
}

void Relations::end_event() {
  ladders_.for_each_awake([this](std::uint32_t index) {
    if (numbers_[index] != kNone) note_outcome(numbers_[index]);
  });
  if (!ladders_.empty()) {
    ladders_.rest([this](std::uint32_t index) {
      const Relation& relation = machine_.description().relations[index];
      const bool is_widened = numbers_[index] != kNone && memory[numbers_[index]].widening > 1;
      return !is_widened && literal(relation) == machine_[relation.result];
    });
    list_watched();
  }
  list_small();
}

}  // namespace sheave::runtime
