// A Jacobian that is stiffer than the system makes every correction of Newton's method tiny, as when friction has just
// broken away or a diode has ceased to conduct. That looks like convergence, and passes the error test too. So where a
// residual that matters has been put down to stiffness, this moves the states further and sees whether it answers.
#pragma once

#include <span>
#include <vector>

#include "runtime/solver/methods/shifted_matrix.h"

namespace sheave::runtime {

class StiffnessCheck {
 public:
  /// Where Newton's method last evaluated the system, and what it made of that.
  struct Iterate {
    double time;
    double shift;                         ///< Of its matrix.
    std::span<const double> residuals;    ///< The derivatives there, less the slopes that the method has.
    std::span<const double> corrections;  ///< Only their sizes count.
    std::span<const double> weights;

    /// Whether this state's residual would move it by more than the tolerance, and its correction does not.
    bool is_suspect(std::size_t i) const;
  };

  explicit StiffnessCheck(System& system) : system_(system), moved_(system.size()) {}

  /// Whether a residual that matters got a far smaller correction than it would without the Jacobian.
  static bool is_needed(const Iterate& iterate);
  /// Whether all of those answer. It evaluates the system once, beside the iterate's `states` and `derivatives`.
  bool passes(const Iterate& iterate, std::span<const double> states, std::span<const double> derivatives,
              ShiftedMatrix& matrix);

 private:
  System& system_;
  std::vector<double> moved_;
};

}  // namespace sheave::runtime
