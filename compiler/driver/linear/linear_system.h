// A linear model as state-space matrices, which may be sampled at several rates.
#pragma once

#include <vector>

#include "compiler/driver/linear/hybrid_system.h"

namespace sheave::driver {

struct LinearSystem {
  struct Phase {
    Matrix a, b, c, d;
  };

  /// If it is sampled, the inputs are held from step to step.
  explicit LinearSystem(const HybridSystem& hybrid);

  /// Keeps only these.
  void select(const std::vector<Eigen::Index>& inputs, const std::vector<Eigen::Index>& outputs);
  /// Begins the period with the phase `first`, and takes each `count` steps as one.
  void regroup(std::size_t first, std::size_t count);
  /// One period as one step, with the inputs held and the outputs from its start.
  Phase whole_period() const;
  double period() const { return step * static_cast<double>(phases.size()); }

  /// Without a `step`, one with der(x) = a*x + b*u. With one, that gives the next x, and they take turns.
  std::vector<Phase> phases;
  double step = 0;
  /// The last inputs are the last outputs, delayed by these times.
  std::vector<double> delays;
};

}  // namespace sheave::driver
