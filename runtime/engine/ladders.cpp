#include "runtime/engine/ladders.h"

#include <algorithm>
#include <cmath>

namespace sheave::runtime {

Ladders::Ladders(Machine& machine) : machine_(machine), rungs_(machine.description().relations.size()) {
  const Description& description = machine.description();
  for (const Ladder& table : description.ladders) {
    for (std::uint32_t place = 0; place < table.relations.size(); ++place) {
      const Relation& relation = description.relations[table.relations[place]];
      rungs_[table.relations[place]] = {static_cast<std::uint32_t>(ladders_.size()), place,
                                        relation.left == table.operand ? relation.right : relation.left};
    }
    const Tournament nobody(table.relations.size());
    ladders_.push_back({&table, description.relations[table.relations[0]].is_timed(), nobody, nobody, table.relations});
  }
  for (std::uint32_t relation = 0; relation < rungs_.size(); ++relation) {
    if (rungs_[relation].ladder == kNone) loose_.push_back(relation);
  }
}

void Ladders::wake(State& ladder, std::size_t place) {
  const std::uint32_t relation = ladder.table->relations[place];
  if (!std::exchange(rungs_[relation].sleeps, false)) return;
  ladder.above.set(place, kNever);
  ladder.below.set(place, kNever);
  ladder.awake.push_back(relation);
}

void Ladders::wake_all(State& ladder) {
  for (std::size_t place = 0; place < ladder.table->relations.size(); ++place) wake(ladder, place);
}

void Ladders::wake_all() {
  for (State& ladder : ladders_) wake_all(ladder);
}

/// And those that are a little further on. Every rule for a relation near its threshold holds only within that reach.
void Ladders::wake_up_to(State& ladder, const Tournament& side, double key) {
  constexpr double kBands = 1e5, kRoundings = 1e3;
  if (!std::isfinite(key)) return;
  const double reach =
      ladder.timed ? kRoundings * time_rounding(key) : kBands * relative_band_ * (ladder.nominal + std::abs(key));
  side.for_each_up_to(key + reach, [&](std::size_t place) { wake(ladder, place); });
}

std::span<const std::uint32_t> Ladders::follow(std::uint32_t index) {
  State& ladder = ladders_[index];
  const double operand = machine_[ladder.table->operand];
  if (!std::isfinite(operand)) wake_all(ladder);
  wake_up_to(ladder, ladder.above, operand);
  wake_up_to(ladder, ladder.below, -operand);
  return ladder.awake;
}

void Ladders::follow_all() {
  for (std::uint32_t index = 0; index < ladders_.size(); ++index) follow(index);
}

void Ladders::put_to_sleep(State& ladder, std::uint32_t relation) {
  Rung& rung = rungs_[relation];
  rung.sleeps = true;
  rung.height = machine_[rung.threshold];
  if (rung.height > machine_[ladder.table->operand]) {
    ladder.above.set(rung.place, rung.height);
  } else {
    ladder.below.set(rung.place, -rung.height);
  }
  ladder.nominal = std::max(ladder.nominal, machine_.nominal(machine_.description().relations[relation].nominal));
}

void Ladders::rest(const std::function<bool(std::uint32_t)>& may_sleep) {
  for (std::uint32_t index = 0; index < ladders_.size(); ++index) {
    State& ladder = ladders_[index];
    if (!std::isfinite(machine_[ladder.table->operand])) continue;
    std::erase_if(ladder.awake, [&](std::uint32_t relation) {
      if (std::isnan(machine_[rungs_[relation].threshold]) || !may_sleep(relation)) return false;
      put_to_sleep(ladder, relation);
      return true;
    });
    follow(index);
    wake_up_to(ladder, ladder.above, ladder.above.least());
    if (!ladder.timed) wake_up_to(ladder, ladder.below, ladder.below.least());
    std::ranges::sort(ladder.awake);
  }
}

}  // namespace sheave::runtime
