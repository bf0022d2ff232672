// A model with samples as one System, at a time that stands still. After its states come its discrete states, and the
// derivative of each of those is its change over one period of ticks, divided by the period.
#pragma once

#include <vector>

#include "runtime/engine/cadence.h"
#include "runtime/engine/tangents.h"
#include "runtime/solver/system.h"

namespace sheave::runtime {

class SampledSystem final : public System {
 public:
  /// The engine has begun, has running samples, and must outlive this. It is taken through one period, so that what
  /// only a first tick does is over. `discrete` are the Reals that the ticks change. Throws a Failure.
  SampledSystem(Engine& engine, std::vector<Previous> discrete);

  /// Of all its states.
  const std::vector<Slot>& slots() const { return slots_; }

  std::size_t size() const override { return slots_.size(); }
  /// Leaves the engine at these states.
  const double* evaluate(double time, std::span<const double> states) override;
  std::optional<MatrixView> jacobian() override;

 private:
  void tick();
  bool try_period(Witness* witness);

  Engine& engine_;
  Cadence cadence_;
  std::vector<Previous> discrete_;
  std::vector<Slot> slots_;
  Pattern pattern_;
  std::vector<double> rates_, matrix_;
};

}  // namespace sheave::runtime
