#include "runtime/solver/chatter.h"

#include <algorithm>

#include "runtime/failure.h"
#include "runtime/text.h"

namespace sheave::runtime {
namespace {

constexpr int kCrossings = 100;
// The shares of the run within which that many crossings are too many: for a relation that never gets further than
// kShallow bands from its threshold, and for any.
constexpr double kHoveringShare = 1e-2, kHopelessShare = 1e-7;
constexpr double kShallow = 100;
constexpr double kWidening = 10, kMostWidening = 1e3;

}  // namespace

ChatterGuard::ChatterGuard(Instance& instance) : instance_(instance), records_(instance.relations().size()) {}

void ChatterGuard::watch(std::span<const double> margins) {
  for (std::size_t i = 0; i < margins.size(); ++i) records_[i].deepest = std::max(records_[i].deepest, margins[i]);
}

void ChatterGuard::count(std::span<const double> margins) {
  for (std::size_t i = 0; i < margins.size(); ++i) {
    if (margins[i] >= 0) continue;
    Record& record = records_[i];
    const double result = instance_.machine()[instance_.relations()[i].result];
    if (record.crossings == 0) record = {.since = instance_.time(), .lowest = result, .highest = result};
    record.lowest = std::min(record.lowest, result);
    record.highest = std::max(record.highest, result);
    if (++record.crossings < kCrossings) continue;
    judge(i);
    record.crossings = 0;
  }
}

void ChatterGuard::judge(std::size_t i) {
  Relations& relations = instance_.relations();
  const Record& record = records_[i];
  const double elapsed = instance_.time() - record.since, duration = instance_.experiment().duration();
  const bool hovers = record.highest - record.lowest <= 1 && record.deepest <= kShallow * relations.band(i);
  if (elapsed > (hovers ? kHoveringShare : kHopelessShare) * duration) return;
  if (hovers && relations.memory[i].widening < kMostWidening) {
    relations.memory[i].widening *= kWidening;
    return;
  }
  Message message = instance_.machine().message_at(Code::Chattering, relations[i].site,
                                                   "this relation chatters: it switched " + std::to_string(kCrossings) +
                                                       " times in " + number_text(elapsed, 2) + " s");
  message.notes.push_back(
      {{}, "each switch drives it back; give it hysteresis, smooth it, or add a mode that rests on the threshold"});
  throw Failure(std::move(message));
}

}  // namespace sheave::runtime
