// Finds the controllers that a steady start or a linear model cannot follow from tick to tick, and would take for
// constants. It reads the equations and tries no event, since external code may remember one, as a table does.
#pragma once

#include <span>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/engine/read_graph.h"

namespace sheave::runtime {

/// A controller is a when-clause that takes a Real from the states or `inputs`, and passes it on to the derivatives or
/// `outputs`. Each call keeps the engine's values.
class HiddenControllers {
 public:
  /// The engine and its graph must outlive this.
  HiddenControllers(Engine& engine, const ReadGraph& graph, std::span<const Slot> inputs,
                    std::span<const Slot> outputs);

  /// Throws a Failure for one that the time sets off again and again without a sample(), and for external code with a
  /// memory beside running samples.
  void check_timed();
  /// The same for one that the present motion would set off again and again, as at an encoder's edges. Unless that
  /// motion `is_steady` it may end sooner, so there is only a warning. It looks `further` seconds ahead than it
  /// otherwise would.
  void check_moved(bool is_steady, double further = 0);

 private:
  using Slots = ReadGraph::Slots;
  using Reach = ReadGraph::Reach;
  /// An equation that takes a value at events, or an impure call that is given one.
  struct Sampler {
    SiteId site;
    Slot value;                           ///< kNone for a call.
    Slots data;                           ///< The Reals that it reads.
    std::vector<const Relation*> causes;  ///< Of its events.
  };

  void add_sampler(SiteId site, Slot value, Slots conditions);
  Slots real_sources(Slots slots) const { return graph_.sources(std::move(slots), Reach::Reals); }
  bool has_state(const Slots& slots) const;
  bool has_state_or_input(const Slots& slots) const;
  bool moves_own_threshold(const Relation& relation) const;
  const std::vector<int>& switches_ahead(bool by_motion);
  bool recurs(const Relation& relation, bool by_motion);
  std::string subject(const Sampler& sampler);

  Engine& engine_;
  const Description& description_;
  const ReadGraph& graph_;
  Slots inputs_;
  std::vector<Sampler> samplers_;
  double further_ = 0;
  std::vector<int> by_time_, by_motion_;  ///< Of `switches_ahead`.
};

}  // namespace sheave::runtime
