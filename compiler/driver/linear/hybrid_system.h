// A linear model as the motion between its ticks, and the jump at each. Loops are opened in this form, in which it is
// exact.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/linear/slopes.h"

namespace sheave::driver {

/// The matrices of ModelSlopes, with only the states and the inputs as columns.
struct HybridSystem {
  using Index = Eigen::Index;

  /// Without the inputs' derivatives and the locked states. Throws a Failure if an output needs the derivative of an
  /// input.
  HybridSystem(const ModelSlopes& slopes, const Ports& ports);

  Index order() const { return rates.rows(); }
  /// The states and the inputs after a tick, from those before it.
  Matrix jump(const Matrix& tick) const;

  /// The input was added to the signal that is the output. From now on the signal's readers get that input, and only
  /// `gain` times the signal. Throws a Failure if the signal is that input itself.
  void open(Index input, Index output, const std::string& name, double gain = 0);
  /// Whether the input reaches the output between two ticks.
  bool flows(Index input, Index output) const;
  /// Makes it continuous, unless what the ticks change lies between the input and the output.
  void drop_idle_ticks(Index input, Index output);

  std::vector<std::string> states, locked;
  Matrix rates, outputs;
  std::vector<Matrix> ticks;
  double step = 0;

 private:
  void remove_locks(Matrix slips);
  std::vector<Index> remove_state(Index state);
};

}  // namespace sheave::driver
