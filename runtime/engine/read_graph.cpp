#include "runtime/engine/read_graph.h"

#include <algorithm>
#include <unordered_set>

#include "runtime/failure.h"

namespace sheave::runtime {

ReadGraph::ReadGraph(const Description& description, const Explainer& explainer)
    : description_(description), reads_(description.slots.size()), is_real_(reads_.size()), relations_(reads_.size()) {
  if (!description.flows) throw Failure(Code::Usage, "the model was compiled without its derivatives");
  const Flow& flow = description.flows->event;
  add_routine(explainer, description.routines.event);
  for (const Chain::Implicit& implicit : flow.chain.implicits) {
    const Loop& loop = description.loops[implicit.loop];
    add_routine(explainer, loop.residuals);
    // One unknown stands for the loop, so that the links are no more than the equations.
    const Slot first = loop.unknowns.front().slot;
    for (const Loop::Unknown& unknown : loop.unknowns) reads_[unknown.slot].push_back(first);
    for (const SiteId site : loop.equations) reads_[first].push_back(description.sites[site].target);
  }
  // A loop of initialisation shows itself by computing a state, or what an event computes elsewhere.
  const auto is_given = [&](SiteId site) {
    const Slot target = description.sites[site].target;
    return target != kNone && (target < kFirstStateSlot + description.states || !reads_[target].empty());
  };
  std::vector<RoutineId> bodies;
  for (const MixedLoop& loop : description.mixed_loops) {
    if (std::ranges::none_of(explainer.sites_of(loop.body), is_given)) bodies.push_back(loop.body);
  }
  for (const RoutineId body : bodies) add_routine(explainer, body);

  for (const Previous& previous : description.previous) reads_[previous.previous] = {previous.value};
  for (const Delay& delay : description.delays) reads_[delay.result] = {delay.input};
  for (const Relation& relation : description.relations) {
    relations_[relation.result] = &relation;
    reads_[relation.result] = {relation.left, relation.right};
  }
  for (const Slot slot : flow.targets) is_real_[slot] = true;
  for (const Slot slot : std::span(flow.chain.slots).first(flow.chain.inputs)) is_real_[slot] = true;
  for (Slot slot = kFirstStateSlot; slot < kFirstStateSlot + description.states; ++slot) is_real_[slot] = true;
  is_real_[kTimeSlot] = true;
}

void ReadGraph::add_routine(const Explainer& explainer, RoutineId routine) {
  for (const SiteId site : explainer.sites_of(routine)) {
    const Slot target = description_.sites[site].target;
    if (target == kNone) continue;
    std::ranges::copy(explainer.reads_of(site), std::back_inserter(reads_[target]));
    equations_.push_back(site);
  }
}

ReadGraph::Slots ReadGraph::sources(Slots slots, Reach reach) const {
  std::erase(slots, kNone);
  std::unordered_set<Slot> seen(slots.begin(), slots.end());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const Slot slot = slots[i];
    if ((reach != Reach::All && relations_[slot] != nullptr) || (reach == Reach::Reals && !is_real_[slot])) continue;
    for (const Slot read : reads_[slot]) {
      if (read != kNone && seen.insert(read).second) slots.push_back(read);
    }
  }
  return slots;
}

bool ReadGraph::follows_ticks(Slots slots) const {
  slots = sources(std::move(slots), Reach::Relations);
  return std::ranges::find_first_of(slots, description_.samples, {}, {}, &Sample::active) != slots.end();
}

}  // namespace sheave::runtime
