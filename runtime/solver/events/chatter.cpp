#include "runtime/solver/events/chatter.h"

#include <algorithm>

#include "base/text.h"
#include "runtime/engine/own_effect.h"
#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

constexpr int kCrossings = 100;
// The shares of the run within which that many crossings are too many: for a relation that never gets further than
// kShallow bands from its threshold, and for any.
constexpr double kHoveringShare = 1e-2, kHopelessShare = 1e-7;
constexpr double kShallow = 100;
/// Impacts have piled up if the relation is this many bands deep, within this many of their last gaps.
constexpr double kSunk = 1e4, kSuspectGaps = 1000;

}  // namespace

ChatterGuard::ChatterGuard(Engine& engine)
    : engine_(engine),
      records_(engine.relations().size()),
      impacts_(records_.size()),
      cycles_(records_.size()),
      last_seen_(records_.size()) {}

/// A relation that is not watched is far from its threshold.
Signal ChatterGuard::margin_of(std::size_t i, std::span<const Signal> margins) const {
  const std::span<const std::uint32_t> watched = engine_.relations().watched();
  const auto found = std::ranges::lower_bound(watched, i);
  if (found == watched.end() || *found != i) return {Signal::Kind::Margin, kNone, 0, kNever, 0};
  return margins[static_cast<std::size_t>(found - watched.begin())];
}

void ChatterGuard::watch(std::span<const Signal> margins) {
  const std::span<const std::uint32_t> watched = engine_.relations().watched();
  const std::uint64_t before = readings_++;
  for (std::size_t place = 0; place < watched.size(); ++place) {
    const std::uint32_t i = watched[place];
    const double deepest = std::exchange(last_seen_[i], readings_) == before ? margins[place].value : kNever;
    records_[i].deepest = std::max(records_[i].deepest, deepest);
    cycles_[i].deepest = std::max(cycles_[i].deepest, deepest);
  }
  for (const std::size_t i : suspects_) {
    if (const Signal margin = margin_of(i, margins); margin.value <= kSunk * margin.noise) continue;
    Message message = engine_.machine().message_at(Code::Chattering, engine_.relations()[i].site,
                                                   "the events of this relation pile up without end: the last were " +
                                                       number_text(impacts_[i].gap, 2) + " s apart");
    message.notes.push_back(
        {{}, "past this time the model would sink through the threshold; add a mode that rests on it"});
    throw Failure(std::move(message));
  }
  std::erase_if(suspects_,
                [this](std::size_t i) { return engine_.time() > impacts_[i].last + kSuspectGaps * impacts_[i].gap; });
}

void ChatterGuard::conclude(std::span<const Signal> margins, bool jumped, double band_time) {
  for (const std::size_t i : crossed_) std::erase(suspects_, i);
  std::erase_if(crossed_, [&](std::size_t i) {
    if (!jumped && cycles_[i].have_piled_up) {
      impacts_[i].last = engine_.time();
      impacts_[i].gap = cycles_[i].length;
      suspects_.push_back(i);
    }
    // One that the jump has switched back, as a reset to a limit does, has nothing to sink through.
    const bool is_undone = engine_.machine()[engine_.relations()[i].result] == impacts_[i].result_before;
    const Signal margin = margin_of(i, margins);
    return !jumped || is_undone || margin.value > kShallow * margin.noise;
  });
  if (!crossed_.empty()) find_rebounds(margins, band_time);
  crossed_.clear();
  watch(margins);
}

/// An impact makes a state jump and leaves the relation at its threshold. If it sends the operands back, the relation
/// must switch again. Once the rebounds are lower than its band, it does not, and the model would fall through.
void ChatterGuard::find_rebounds(std::span<const Signal> margins, double band_time) {
  constexpr double kShare = 0.1;
  const double time = engine_.time();
  const std::vector<double> states(engine_.states().begin(), engine_.states().end());
  std::vector<double> later = states;
  for (std::size_t i = 0; i < later.size(); ++i) later[i] += kShare * band_time * engine_.derivatives()[i];
  engine_.set_time(time + kShare * band_time);
  engine_.set_states(later);
  const bool computed = engine_.try_compute(Stage::Roots);
  for (const std::size_t i : crossed_) {
    impacts_[i].gap = time - std::max(std::exchange(impacts_[i].last, time), engine_.experiment().start);
    if (computed && engine_.relations().margin(i) < margin_of(i, margins).value) suspects_.push_back(i);
  }
  engine_.set_time(time);
  engine_.set_states(states);
}

/// Cycles that get ever shorter would be endless, but for the band. Once they are as small as that, it sets their
/// length.
void ChatterGuard::count_cycle(std::size_t i, double band) {
  constexpr double kLeastRatio = 1e-3, kGreatestRatio = 0.999;
  constexpr int kLeastHastening = 6;
  Cycles& cycles = cycles_[i];
  if ((cycles.is_halfway = !cycles.is_halfway)) return;
  const double time = engine_.time(), length = time - std::exchange(cycles.last, time);
  const double ratio = length / std::exchange(cycles.length, length);
  const bool is_shallow = std::exchange(cycles.deepest, 0) <= kShallow * band;
  cycles.have_piled_up = is_shallow && (cycles.have_piled_up || cycles.hastening >= kLeastHastening);
  cycles.hastening = !is_shallow && ratio > kLeastRatio && ratio < kGreatestRatio ? cycles.hastening + 1 : 0;
}

void ChatterGuard::count(std::span<const Signal> margins) {
  const std::span<const std::uint32_t> watched = engine_.relations().watched();
  for (std::size_t place = 0; place < watched.size(); ++place) {
    if (margins[place].value >= 0) continue;
    const std::uint32_t i = watched[place];
    crossed_.push_back(i);
    count_cycle(i, margins[place].noise);
    Record& record = records_[i];
    const double result = engine_.machine()[engine_.relations()[i].result];
    impacts_[i].result_before = result;
    if (record.crossings == 0) record = {.since = engine_.time(), .lowest = result, .highest = result};
    record.lowest = std::min(record.lowest, result);
    record.highest = std::max(record.highest, result);
    if (++record.crossings < kCrossings) continue;
    judge(i);
    record.crossings = 0;
  }
}

void ChatterGuard::count_scheduled() {
  // Two clocks that nearly coincide give one tiny gap, and not a run of ever shorter ones.
  constexpr double kLeastRatio = 1e-3, kGreatestRatio = 0.9999, kVanishingGap = 1e-12;
  constexpr int kLeastHastening = 4, kTicks = 10'000;
  // The run's length is capped, since a huge stop time may only mean "until terminate()".
  constexpr double kTicksShare = 1e-8, kLongestRun = 100;
  const double time = engine_.time(), gap = time - std::exchange(ticks_.last, time);
  const double ratio = gap / std::exchange(ticks_.gap, gap);
  ticks_.hastening = ratio > kLeastRatio && ratio < kGreatestRatio ? ticks_.hastening + 1 : 0;
  bool endless = ticks_.hastening >= kLeastHastening && gap < kVanishingGap * std::abs(time);
  if (++ticks_.count == kTicks) {
    ticks_.count = 0;
    const double elapsed = time - std::exchange(ticks_.since, time);
    endless |= elapsed < kTicksShare * std::min(engine_.experiment().duration(), kLongestRun);
  }
  if (!endless) return;
  const std::span<const SiteId> causes = engine_.causes();
  throw Failure(engine_.machine().message_at(
      Code::Chattering, causes.empty() ? kNone : causes[0],
      "these time events pile up without end: the last were " + number_text(gap, 2) + " s apart"));
}

void ChatterGuard::judge(std::size_t i) {
  Relations& relations = engine_.relations();
  const Record& record = records_[i];
  const double elapsed = engine_.time() - record.since, duration = engine_.experiment().duration();
  const bool hovers = record.highest - record.lowest <= 1 && record.deepest <= kShallow * relations.band(i);
  if (elapsed > (hovers ? kHoveringShare : kHopelessShare) * duration) return;
  if (hovers && !cycles_[i].have_piled_up && relations.widen(i)) return;
  Message message = engine_.machine().message_at(Code::Chattering, relations[i].site,
                                                 "this relation chatters: it switched " + std::to_string(kCrossings) +
                                                     " times in " + number_text(elapsed, 2) + " s");
  if (!note_own_effect(engine_.machine(), relations[i], message)) {
    message.notes.push_back(
        {{}, "each switch drives it back; give it hysteresis, smooth it, or add a mode that rests on the threshold"});
  }
  throw Failure(std::move(message));
}

}  // namespace sheave::runtime
