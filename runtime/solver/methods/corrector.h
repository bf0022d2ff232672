// The Newton iteration of one BDF step. It keeps the Jacobian apart from its factors, so that a new step size costs
// no new Jacobian, and remembers how fast it converges, so that most steps take one evaluation.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/solver/methods/shifted_matrix.h"
#include "runtime/solver/methods/stiffness_check.h"
#include "runtime/solver/scaling.h"

namespace sheave::runtime {

class Corrector {
 public:
  /// Find the correction e for which slopes + cj*e = f(time, states + e), to `tolerance` in the weighted norm.
  struct Problem {
    double time, step, cj, tolerance;
    double hopeless;  ///< A correction of this size will fail the error test, so it need not be exact.
    std::span<const double> states, slopes;
    std::span<double> weights;  ///< Set by `solve`, since they depend on where the step ends.
  };

  Corrector(System& system, const Scaling& scaling, double strictness);

  /// False if the step must be shortened.
  bool solve(const Problem& problem, std::span<double> correction);
  /// As Stepper::solve_shifted.
  double solve_shifted(std::span<double> values);
  /// The equations may have changed.
  void forget() { stale_ = true; }

 private:
  enum class Verdict : std::uint8_t { Converged, Diverged, Jumps, BadPrediction };

  Verdict iterate(const Problem& problem, std::span<double> correction);
  bool evaluate(const Problem& problem, std::span<const double> states, std::span<const double> correction);
  bool is_truly_stiff(const Problem& problem, const StiffnessCheck::Iterate& iterate,
                      std::span<const double> correction, double gain);
  bool refresh();

  System& system_;
  const Scaling& scaling_;
  double strictness_;
  std::span<const double> jacobian_;
  std::optional<ShiftedMatrix> matrix_;
  StiffnessCheck check_;
  std::vector<double> trial_, work_, derivatives_;
  std::vector<double> residual_;  ///< The one that the last correction answered.
  std::vector<double> last_step_;
  double factored_cj_ = 0;  ///< 0 if there are no factors.
  double rate_ = 1;         ///< By which an iteration is expected to shrink the error.
  double fresh_rate_ = 1;   ///< The same, in the step that takes a new Jacobian.
  int age_ = 0;             ///< Of the Jacobian, in steps.
  bool stale_ = true;
};

}  // namespace sheave::runtime
