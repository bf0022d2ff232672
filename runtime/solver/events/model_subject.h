// An engine on the polynomial of the integrator's last step, as the lookout's Subject.
#pragma once

#include <optional>
#include <vector>

#include "runtime/solver/events/lookout.h"
#include "runtime/solver/integrator.h"
#include "runtime/solver/model_system.h"

namespace sheave::runtime {

class ModelSubject final : public Subject {
 public:
  /// All three must outlive it.
  ModelSubject(Engine& engine, ModelSystem& system, Integrator& integrator)
      : engine_(engine), system_(system), integrator_(integrator) {}

  bool read(double time, std::vector<Signal>& signals) override;
  void shake(double share) override { shake_ = share; }
  std::uint32_t text_of(SiteId site) const override;
  void give_up(SiteId site) override;

  /// Gives the engine a time within the last step, and the states there.
  void place(double time) { system_.place(time, integrator_.states_at(time)); }
  /// After that: corrects the stiff ones, as Integrator::settle says.
  void settle(double least_share);

 private:
  bool trace(std::vector<Signal>& signals);
  std::optional<Settling> find_settling(double least_share);
  bool has_near_margin(std::span<const Signal> signals) const;
  void disturb(double share);
  void gauge_relations(double time);

  Engine& engine_;
  ModelSystem& system_;
  Integrator& integrator_;
  std::vector<double> states_, guesses_;
  std::vector<double> margins_;  ///< At the last reading.
  double shake_ = 0;
};

}  // namespace sheave::runtime
