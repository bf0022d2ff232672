#include "runtime/engine/memo.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "runtime/engine/machine.h"

namespace sheave::runtime {
namespace {

/// How a call was made, in the low bits of its tag. Each also answers for those before it.
enum Care : std::uint8_t { None, Unchecked, Checked, Watched };
constexpr std::uint64_t kCareBits = 3;

constexpr std::size_t kTagCell = 0, kStampCell = 1, kFirstInputCell = 2;

constexpr std::uint32_t kFewestPlaces = 16, kMostPlaces = 1024, kIndexPerPlace = 4;
constexpr std::uint32_t kRoomyEvaluations = 16;
/// A stamp's low bits hold the number of its stretch.
constexpr std::uint64_t kMostStretches = std::uint64_t{1} << 20U;
// A function rests if fewer than an eighth of its calls are found, since looking costs about that share of a call.
constexpr std::uint32_t kTrial = 4096, kFewestHits = kTrial / 8, kRest = 16 * kTrial;

const std::uint64_t* inputs_of(const SheaveCall& call) { return reinterpret_cast<const std::uint64_t*>(&call + 1); }

std::size_t cells_of(const SheaveCall& call) { return kFirstInputCell + call.inputs + call.outputs; }

std::uint64_t hash_of(const SheaveCall& call) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15U;
  constexpr int kTurn = 23;
  std::uint64_t hash = 0;
  for (const std::uint64_t cell : std::span(inputs_of(call), call.inputs)) hash = std::rotl(hash, kTurn) + cell * kOdd;
  return (hash ^ hash >> 32U) * kOdd & ~kCareBits;
}

std::size_t index_of(std::uint64_t tag, std::uint32_t places) { return (tag >> 32U) * places * kIndexPerPlace >> 32U; }

/// What the index holds for a tag, less the place.
std::uint32_t mark_of(std::uint64_t tag) { return static_cast<std::uint32_t>(tag >> 16U) & ~(kMostPlaces - 1); }

}  // namespace

bool Memo::may_allocate() const { return !machine_.real_time || machine_.initializing(); }

void Memo::cut_trace(std::size_t size) {
  while (!stretches_.empty() && (stretches_.back().end > size || size == 0)) stretches_.pop_back();
}

/// Reports a call's signals again, if the trace still has them.
bool Memo::retrace(std::uint64_t stamp, std::uint64_t varying) {
  const std::size_t number = stamp % kMostStretches;
  if (number >= stretches_.size() || stretches_[number].stamp != stamp) return false;
  if (stretches_[number].varying != varying) return false;
  machine_.retrace(stretches_[number].first, stretches_[number].end);
  return true;
}

const void* Memo::recall(SheaveCall& call) noexcept {
  call.tag = None;
  if (call.function >= tables_.size()) {
    if (!may_allocate()) return nullptr;
    tables_.resize(call.function + 1);
  }
  Table& table = tables_[call.function];
  if (table.rest > 0) {
    --table.rest;
    return nullptr;
  }
  if (++table.tries == kTrial) {
    if (table.hits < kFewestHits) table.rest = kRest;
    table.tries = table.hits = 0;
  }
  const Care care = call.checked == 0 ? Unchecked : machine_.varying == 0 ? Checked : Watched;
  const std::uint64_t tag = hash_of(call) | care;
  const std::uint32_t place = table.places == 0 ? kMostPlaces : table.index[index_of(tag, table.places)] ^ mark_of(tag);
  if (place < table.places) {
    const std::uint64_t* known = &table.cells[place * cells_of(call)];
    bool answers = (known[kTagCell] & kCareBits) >= std::min(care, Checked);
    for (std::size_t i = 0; answers && i < call.inputs; ++i) answers = known[kFirstInputCell + i] == inputs_of(call)[i];
    if (answers && (care != Watched || retrace(known[kStampCell], machine_.varying))) {
      ++table.hits;
      return known + kFirstInputCell + call.inputs;
    }
  }
  call.tag = tag;
  call.varying = machine_.varying;
  call.signals = static_cast<std::uint32_t>(machine_.trace_size());
  call.effects = machine_.effects;
  return nullptr;
}

/// The index may point to any place, since the inputs there are compared. So nothing is moved when the size changes.
void Memo::make_room(Table& table, const SheaveCall& call) {
  if (std::exchange(table.evaluation, evaluation_) != evaluation_) {
    table.roomy = 8 * std::exchange(table.new_calls, 0) < table.places ? table.roomy + 1 : 0;
    if (table.roomy > kRoomyEvaluations && table.places > kFewestPlaces) {
      table.places /= 2;
      table.roomy = 0;
    }
  }
  if (2 * ++table.new_calls <= table.places || table.places == kMostPlaces) return;
  const std::uint32_t places = std::max(2 * table.places, kFewestPlaces);
  if (table.cells.size() < places * cells_of(call)) {
    if (!may_allocate()) return;
    table.cells.resize(places * cells_of(call));
    table.index.resize(std::size_t{places} * kIndexPerPlace);
  }
  table.places = places;
}

void* Memo::remember(const SheaveCall& call) noexcept {
  if (call.tag == None || call.effects != machine_.effects) return nullptr;
  Table& table = tables_[call.function];
  make_room(table, call);
  if (table.places == 0) return nullptr;
  const std::uint32_t place = table.next++ & (table.places - 1);
  table.index[index_of(call.tag, table.places)] = mark_of(call.tag) | place;
  std::uint64_t* known = &table.cells[place * cells_of(call)];
  known[kTagCell] = call.tag;
  known[kStampCell] = 0;
  for (std::size_t i = 0; i < call.inputs; ++i) known[kFirstInputCell + i] = inputs_of(call)[i];
  if ((call.tag & kCareBits) == Watched && !machine_.trace_is_full() && stretches_.size() < kMostStretches &&
      may_allocate()) {
    known[kStampCell] = ++stamps_ * kMostStretches + stretches_.size();
    stretches_.push_back(
        {known[kStampCell], call.varying, call.signals, static_cast<std::uint32_t>(machine_.trace_size())});
  }
  return known + kFirstInputCell + call.inputs;
}

}  // namespace sheave::runtime
