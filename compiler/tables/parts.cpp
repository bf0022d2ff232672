#include "compiler/tables/parts.h"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

#include "compiler/ir/expand.h"
#include "compiler/tables/triggers.h"

namespace sheave::tables {
namespace {

using runtime::RoutineId;
using runtime::Slot;
using Ids = std::vector<VariableId>;

/// Of the relations, samples and pre() together. With fewer, keeping track of changes costs as much as it saves.
constexpr std::size_t kFewestDiscretes = 100;
/// At least one step in so many must wait for a change.
constexpr std::size_t kLeastShare = 4;
constexpr std::size_t kFewestRungs = 16;
/// Of a part that runs only after a change. Starting a routine costs as much as several steps.
constexpr std::size_t kMostSteps = 16;

/// A step, and what has it run.
struct Entry {
  Step step;
  std::optional<Ids> triggers;  ///< Nothing if it runs in every iteration.
};

/// Of the variables, each as often as it occurs.
template <class Visit>
void for_each_read(const Step& step, const Visit& visit) {
  const Step::Detail detail = step.detail != nullptr ? *step.detail : Step::Detail{};
  std::ranges::for_each(detail.reads, visit);
  for (const Expr* expr : {step.value, detail.guard, detail.warning}) {
    if (expr == nullptr) continue;
    ir::walk(expr, [&](const Expr* node) {
      if (node->op == Op::Variable) visit(node->variable);
      return !node->closed;
    });
  }
}

template <class Visit>
void for_each_write(const Step& step, const Visit& visit) {
  if (step.target != ir::kNoVariable) visit(step.target);
  if (step.detail == nullptr) return;
  for (const VariableId id : step.detail->writes) {
    if (id != ir::kNoVariable) visit(id);
  }
}

bool has_effects(const Step& step) {
  if (step.kind == Step::Kind::Assign) return step.value->has_impure;
  return step.kind != Step::Kind::Service || step.detail->service != SheaveCompare;
}

/// Brings the steps of each kind together, as far as their order may change. The even levels are those that always run.
std::vector<std::vector<Entry>> levels_of(std::vector<Entry> entries, std::size_t variables) {
  std::vector<std::vector<Entry>> levels;
  std::vector<std::uint32_t> written(variables), touched(variables);
  std::uint32_t last_effect = 0;
  for (Entry& entry : entries) {
    const bool is_effect = has_effects(entry.step);
    std::uint32_t level = is_effect ? last_effect : 0;
    for_each_read(entry.step, [&](VariableId id) { level = std::max(level, written[id]); });
    for_each_write(entry.step, [&](VariableId id) { level = std::max(level, touched[id]); });
    if ((level % 2 != 0) != entry.triggers.has_value()) ++level;
    for_each_read(entry.step, [&](VariableId id) { touched[id] = std::max(touched[id], level); });
    for_each_write(entry.step, [&](VariableId id) { written[id] = touched[id] = level; });
    if (is_effect) last_effect = level;
    if (level >= levels.size()) levels.resize(level + 1);
    levels[level].push_back(std::move(entry));
  }
  return levels;
}

class Divider {
 public:
  Divider(const Variables& variables, System& system) : variables_(variables), system_(system) {}

  void divide() {
    const runtime::Routines routines = description_.routines;
    const std::array wholes{routines.event, routines.event_actions, routines.checks};
    std::array<std::vector<Entry>, wholes.size()> entries;
    for (std::size_t i = 0; i < wholes.size(); ++i) entries[i] = entries_of(wholes[i]);
    std::vector<runtime::Ladder> ladders = find_ladders(entries[0]);
    std::size_t steps = 0, waiting = 0;
    for (const std::vector<Entry>& each : entries) {
      steps += each.size();
      for (const Entry& entry : each) waiting += entry.triggers && !entry.triggers->empty() ? 1 : 0;
    }
    if (kLeastShare * waiting < steps) return;

    description_.ladders = std::move(ladders);
    add_given_part();
    for (std::size_t i = 0; i < wholes.size(); ++i) {
      if (wholes[i] != kNone) add_parts(wholes[i], std::move(entries[i]));
    }
    for (const auto& [operand, ladder] : unplaced_) description_.parts[0].ladders.push_back(ladder);
    // Only analyses still run these as a whole, so they are not worth optimising.
    for (const RoutineId whole : {routines.event, routines.event_actions}) {
      if (whole != kNone) system_.routines[whole].use = Routine::Use::Once;
    }
  }

 private:
  Slot slot_of(VariableId id) const { return system_.slots[id]; }

  std::vector<Entry> entries_of(RoutineId whole) {
    std::vector<Entry> entries;
    if (whole == kNone) return entries;
    for (const Step& step : system_.routines[whole].steps) entries.push_back({step, triggers_.of(step)});
    return entries;
  }

  /// If the step compares a value that varies with a threshold that the model itself sets: those two.
  std::optional<std::pair<VariableId, VariableId>> as_rung(const Step& step) const {
    if (step.kind != Step::Kind::Service || step.detail->service != SheaveCompare) return std::nullopt;
    const Row reads = step.detail->reads;
    if (reads.size() != 2 || triggers_.varies(reads[0]) == triggers_.varies(reads[1])) return std::nullopt;
    const std::size_t operand = triggers_.varies(reads[0]) ? 0 : 1;
    if (variables_[reads[1 - operand]].source == Source::Runtime) return std::nullopt;
    return std::pair(reads[operand], reads[1 - operand]);
  }

  /// The comparison of a rung waits for its threshold to change, or for its ladder to call it.
  std::vector<runtime::Ladder> find_ladders(std::vector<Entry>& entries) const {
    std::map<std::pair<VariableId, bool>, std::vector<std::pair<Entry*, VariableId>>> groups;
    for (Entry& entry : entries) {
      if (const auto rung = as_rung(entry.step)) {
        const bool is_timed = description_.relations[entry.step.detail->index].is_timed();
        groups[{rung->first, is_timed}].emplace_back(&entry, rung->second);
      }
    }
    std::vector<runtime::Ladder> ladders;
    for (const auto& [key, rungs] : groups) {
      if (rungs.size() < kFewestRungs) continue;
      runtime::Ladder& ladder = ladders.emplace_back(runtime::Ladder{.operand = slot_of(key.first)});
      for (const auto& [entry, threshold] : rungs) {
        ladder.relations.push_back(entry->step.detail->index);
        entry->triggers = Ids{threshold};
      }
    }
    return ladders;
  }

  void add_given_part() {
    std::unordered_set<Slot> samples;
    for (const runtime::Sample& sample : description_.samples) samples.insert(sample.active);
    runtime::Part part{.whole = description_.routines.event, .always = true};
    for (VariableId id = 0; id < variables_.size(); ++id) {
      if (variables_[id].source == Source::Runtime && slot_of(id) != kNone && !samples.contains(slot_of(id)))
        part.writes.push_back(slot_of(id));
    }
    description_.parts.push_back(std::move(part));
    for (std::uint32_t i = 0; i < description_.ladders.size(); ++i)
      unplaced_.emplace(description_.ladders[i].operand, i);
  }

  void add_parts(RoutineId whole, std::vector<Entry> entries) {
    for (const std::vector<Entry>& level : levels_of(std::move(entries), system_.slots.size())) {
      for (std::span rest(level); !rest.empty();) {
        const std::size_t count = rest[0].triggers ? std::min(rest.size(), kMostSteps) : rest.size();
        add_part(whole, rest.first(count));
        rest = rest.subspan(count);
      }
    }
  }

  void add_part(RoutineId whole, std::span<const Entry> entries) {
    runtime::Part part{whole, static_cast<RoutineId>(system_.routines.size()), !entries[0].triggers};
    Routine routine{.use = Routine::Use::AtEvents};
    for (const Entry& entry : entries) {
      routine.steps.push_back(entry.step);
      for (const VariableId id : entry.triggers.value_or(Ids())) {
        if (!triggers_.is_parameter(id)) part.reads.push_back(slot_of(id));
      }
      for_each_write(entry.step, [&](VariableId id) {
        if (!triggers_.varies(id)) {
          part.writes.push_back(slot_of(id));
        } else if (whole == description_.routines.event) {
          while (auto placed = unplaced_.extract(slot_of(id))) part.ladders.push_back(placed.mapped());
        }
      });
    }
    std::ranges::sort(part.reads);
    part.reads.erase(std::unique(part.reads.begin(), part.reads.end()), part.reads.end());
    system_.routines.push_back(std::move(routine));
    description_.routine_sites.emplace_back();
    description_.parts.push_back(std::move(part));
  }

  const Variables& variables_;
  System& system_;
  runtime::Description& description_ = system_.description;
  Triggers triggers_{variables_};
  std::multimap<Slot, std::uint32_t> unplaced_;  ///< The ladders whose operands no part computes so far.
};

}  // namespace

void divide_events(const Variables& variables, System& system) {
  const runtime::Description& description = system.description;
  const std::size_t discretes = description.relations.size() + description.samples.size() + description.previous.size();
  if (discretes >= kFewestDiscretes && description.routines.event != kNone) Divider(variables, system).divide();
}

}  // namespace sheave::tables
