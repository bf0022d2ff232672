// The Newton iteration of one BDF step. It keeps the Jacobian apart from its factors, so that a new step size costs
// no new Jacobian, and remembers how fast it converges, so that most steps take one evaluation.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "runtime/algebra/lu.h"
#include "runtime/solver/simulation.h"

namespace sheave::runtime {

class Corrector {
 public:
  /// Find the correction e for which slopes + cj*e = f(time, states + e), to `tolerance` in the weighted norm.
  struct Problem {
    double time, cj, tolerance;
    std::span<const double> states, slopes, weights;
  };

  Corrector(Instance& instance, SolverCounts& counts);

  /// False if the step must be shortened.
  bool solve(const Problem& problem, std::span<double> correction);
  /// After a step: by how much such an error in the derivatives would have moved the states, in the weighted norm.
  double error_from(std::span<const double> defect, std::span<const double> weights);
  /// The equations may have changed.
  void forget() { stale_ = true; }
  /// The Jacobian if it has been renewed since the last call, and otherwise null.
  const Jacobian* take_new_jacobian() { return std::exchange(renewed_, false) ? jacobian_ : nullptr; }

  /// The last fault of the model's at a trial.
  std::optional<Message> fault;
  /// The last solution was confirmed by an evaluation, which the instance still holds.
  bool at_solution = false;

 private:
  enum class Verdict : std::uint8_t { Converged, Confirmed, Diverged, BadPrediction };
  enum class Response : std::uint8_t { Expected, Other, None };

  Verdict iterate(const Problem& problem, std::span<double> correction);
  bool evaluate(const Problem& problem, std::span<const double> correction);
  bool relies_on_stiffness(const Problem& problem) const;
  Response response(const Problem& problem, double gain) const;
  bool refresh();
  bool factor(double cj);

  Instance& instance_;
  SolverCounts& counts_;
  const Jacobian* jacobian_ = nullptr;
  std::unique_ptr<Lu> lu_;
  std::vector<std::uint32_t> diagonal_;  ///< Its places among the matrix's values.
  std::vector<double> matrix_, work_;
  std::vector<double> residual_;  ///< That the last correction answered.
  double harmless_;               ///< The most that one state may be off, in tolerances, if no other is.
  double factored_cj_ = 0;        ///< 0 if there are no factors.
  double rate_ = 1;               ///< By which an iteration is expected to shrink the error.
  double last_time_ = -kNever;
  int age_ = 0;  ///< Of the Jacobian, in steps.
  bool stale_ = true, renewed_ = false;
};

}  // namespace sheave::runtime
