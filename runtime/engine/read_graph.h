// What each of a running model's values is computed from, whichever branches its equations take.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/explainer.h"

namespace sheave::runtime {

/// pre(x) reads x, and a delay reads its input. States, inputs and parameters read nothing.
class ReadGraph {
 public:
  using Slots = std::vector<Slot>;

  /// How far back `sources` goes. It includes the slots at which it stops.
  enum class Reach : std::uint8_t {
    Reals,      ///< It stops at what is no Real, and at the results of relations.
    Relations,  ///< It stops at the results of relations.
    All,
  };

  /// Throws a Failure if the model has no flows. The description must outlive this.
  ReadGraph(const Description& description, const Explainer& explainer);

  /// Those of an event, in loops too.
  std::span<const SiteId> equations() const { return equations_; }
  bool is_real(Slot slot) const { return is_real_[slot]; }
  /// The one whose result this is, or null.
  const Relation* relation_of(Slot slot) const { return relations_[slot]; }
  /// These slots, and all that they are computed from.
  Slots sources(Slots slots, Reach reach) const;
  /// Whether a sample() is among their sources, short of any relation.
  bool follows_ticks(Slots slots) const;

 private:
  void add_routine(const Explainer& explainer, RoutineId routine);

  const Description& description_;
  std::vector<SiteId> equations_;
  // By slot.
  std::vector<Slots> reads_;
  std::vector<bool> is_real_;
  std::vector<const Relation*> relations_;
};

}  // namespace sheave::runtime
