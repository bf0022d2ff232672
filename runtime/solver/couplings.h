// What the Jacobian tells of each state's dynamics. Every figure here is a rate or a ratio of like things, so none
// depends on the states' units.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/solver/system.h"

namespace sheave::runtime {

class Couplings {
 public:
  /// A state's derivative depends on another state.
  struct Edge {
    std::uint32_t to;
    double gain;  ///< How far a lasting change of the other state moves this one, within its response time.
  };

  /// Until `renew`, the states are taken to be independent. No response time is longer than `horizon`.
  Couplings(std::size_t states, double horizon);

  /// The pattern must be the same each time.
  void renew(const MatrixView& jacobian);

  /// An estimate of the greatest size of an eigenvalue.
  double fastest_rate() const { return fastest_rate_; }
  /// The same for the modes that decay without swinging.
  double fastest_decay() const { return fastest_decay_; }
  /// For how long a state gathers a disturbance: until it decays, or swings back.
  std::span<const double> response_times() const { return response_times_; }
  /// The rate at which an error of each state is sure to die away, whatever its neighbours do; or zero.
  std::span<const double> forgetting() const { return forgetting_; }
  /// The angular frequency at which a state rings with its neighbours; zero unless that is lightly damped.
  double ringing(std::size_t state) const { return ringing_[state]; }
  /// Whether a state's own decay is faster than its exchange with others, so that no resonance adds to its gains.
  bool lags(std::size_t state) const { return lags_[state]; }
  /// Whether a state feeds its own growth.
  bool grows(std::size_t state) const { return grows_[state]; }
  /// The states whose derivatives depend on the Jacobian's border.
  std::span<const std::uint32_t> bordered() const { return bordered_; }
  std::span<const Edge> from(std::uint32_t state) const {
    return {edges_.data() + starts_[state], starts_[state + 1] - starts_[state]};
  }

 private:
  void index(const Pattern& pattern);

  double horizon_;
  double fastest_rate_ = 0, fastest_decay_ = 0;
  std::vector<double> response_times_, forgetting_, ringing_;
  std::vector<std::uint32_t> starts_;  ///< Of each state's edges.
  std::vector<bool> grows_, lags_;
  std::vector<std::uint32_t> bordered_;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> entries_;   ///< Of each edge, its place in the Jacobian's values.
  std::vector<std::uint32_t> opposite_;  ///< Of each edge, the place of the entry that leads back; or kNone.
  std::vector<std::uint32_t> diagonal_;  ///< Of each state, the place of its own entry.
};

}  // namespace sheave::runtime
