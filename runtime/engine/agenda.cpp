#include "runtime/engine/agenda.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sheave::runtime {
namespace {

constexpr std::uint32_t kWordBits = 64;
constexpr std::uint32_t kGivenPart = 0;

std::uint64_t bit_of(std::uint32_t part) { return std::uint64_t{1} << part % kWordBits; }

}  // namespace

Agenda::Agenda(Machine& machine, Ladders& ladders, Validity& validity)
    : machine_(machine),
      ladders_(ladders),
      validity_(validity),
      parts_(machine.description().parts),
      accounts_(parts_.size()),
      due_(parts_.size() / kWordBits + 1) {
  if (parts_.empty()) {
    loose_ = machine.description().previous;
    return;
  }
  index_readers();
  writers_.assign(machine.slots().size(), kNone);
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    for (const Slot slot : parts_[part].writes) {
      writers_[slot] = part;
      if (!readers_of(slot).empty()) accounts_[part].results.push_back({slot, 0});
    }
  }
  for (const Previous& previous : machine.description().previous) {
    const std::uint32_t part = writers_[previous.value];
    (part == kNone || parts_[part].always ? loose_ : accounts_[part].previous).push_back(previous);
  }
  have_run_.reserve(parts_.size());
  forget();
}

void Agenda::index_readers() {
  reader_starts_.assign(machine_.slots().size() + 1, 0);
  for (const Part& part : parts_) {
    for (const Slot slot : part.reads) ++reader_starts_[slot];
  }
  std::partial_sum(reader_starts_.begin(), reader_starts_.end(), reader_starts_.begin());
  readers_.resize(reader_starts_.back());
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    for (const Slot slot : parts_[part].reads) readers_[--reader_starts_[slot]] = part;
  }
}

std::span<const std::uint32_t> Agenda::readers_of(Slot slot) const {
  return std::span(readers_).subspan(reader_starts_[slot], reader_starts_[slot + 1] - reader_starts_[slot]);
}

void Agenda::make_due(std::uint32_t part) { due_[part / kWordBits] |= bit_of(part); }

void Agenda::call_readers(Slot slot) {
  if (parts_.empty()) return;
  for (const std::uint32_t part : readers_of(slot)) make_due(part);
}

/// At least `end` if there is none before that.
std::uint32_t Agenda::next_due(std::uint32_t from, std::uint32_t end) const {
  for (; from < end; from += kWordBits - from % kWordBits) {
    if (const std::uint64_t rest = due_[from / kWordBits] >> from % kWordBits; rest != 0)
      return from + static_cast<std::uint32_t>(std::countr_zero(rest));
  }
  return end;
}

void Agenda::run(RoutineId whole) {
  if (parts_.empty()) return machine_.run(whole);
  forgotten_ = false;
  const auto own = std::ranges::equal_range(parts_, whole, {}, &Part::whole);
  const auto first = static_cast<std::uint32_t>(own.begin() - parts_.begin());
  const auto end = static_cast<std::uint32_t>(own.end() - parts_.begin());
  for (std::uint32_t part = next_due(first, end); part < end; part = next_due(part + 1, end)) run_part(part);
}

void Agenda::run_part(std::uint32_t part) {
  const Part& table = parts_[part];
  machine_.run(table.routine);
  for (auto& [slot, bits] : accounts_[part].results) {
    const auto now = std::bit_cast<std::uint64_t>(machine_[slot]);
    if (std::exchange(bits, now) != now) call_readers(slot);
  }
  for (const std::uint32_t ladder : table.ladders) {
    for (const std::uint32_t relation : ladders_.follow(ladder))
      make_due(writers_[machine_.description().relations[relation].result]);
  }
  if (table.always) return;
  due_[part / kWordBits] &= ~bit_of(part);
  note_run(part);
  validity_.suspect(part);
}

void Agenda::note_run(std::uint32_t part) {
  if (!std::exchange(accounts_[part].has_run, true)) have_run_.push_back(part);
}

bool Agenda::update_previous() {
  forgotten_ = false;
  bool changed = update(loose_);
  for (const std::uint32_t part : have_run_) {
    accounts_[part].has_run = false;
    changed |= update(accounts_[part].previous);
  }
  have_run_.clear();
  return changed;
}

bool Agenda::update(std::span<const Previous> previous) {
  bool changed = false;
  for (const Previous& each : previous) {
    const double value = machine_[each.value], old = std::exchange(machine_[each.previous], value);
    if (std::bit_cast<std::uint64_t>(old) == std::bit_cast<std::uint64_t>(value)) continue;
    changed |= each.discrete && !same_value(old, value);
    call_readers(each.previous);
  }
  return changed;
}

void Agenda::note_samples(std::span<const Slot> slots) {
  for (const Slot slot : slots) call_readers(slot);
}

void Agenda::note_setting(Slot slot) {
  if (!parts_.empty() && writers_[slot] != kGivenPart) forget();
}

void Agenda::forget() {
  if (std::exchange(forgotten_, true)) return;
  ladders_.wake_all();
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    make_due(part);
    note_run(part);
    for (Result& result : accounts_[part].results) result.bits = SHEAVE_UNSET;
  }
}

}  // namespace sheave::runtime
