#include <algorithm>
#include <cmath>

#include "runtime/engine/loop.h"
#include "runtime/engine/singular.h"

namespace sheave::runtime {
namespace {

/// The contradiction that is put down to rounding and to the hysteresis of relations, as a share of the right-hand side
/// or of the usual size of the equations' terms.
constexpr double kConsistent = 1e-8;

class LinearSolver final : public LoopSolver {
 public:
  LinearSolver(Machine& machine, const Loop& loop)
      : LoopSolver(machine, loop), x_(system_.size()), residuals_(x_.size()), before_(x_.size()), sizes_(x_.size()) {}

  bool solve(std::uint64_t epoch, bool between_events) override {
    system_.read_unknowns(before_);
    for (std::size_t i = 0; i < sizes_.size(); ++i) sizes_[i] = std::max(sizes_[i], std::abs(before_[i]));
    // From zero, not from the last solution, whose size would set the rounding error of this one.
    std::fill(x_.begin(), x_.end(), 0.0);
    system_.hush();
    if (!system_.evaluate(x_, residuals_)) return false;
    if (system_.loop().kind != Loop::Kind::LinearBetweenEvents || !between_events || epoch != factored_in_) {
      factored_in_ = kNoEpoch;
      if (!system_.linearize()) return false;
      if (between_events) factored_in_ = epoch;
      if (between_events && system_.loop().inverted != kNone && !system_.factors().ill_conditioned()) invert();
    }
    Factors& factors = system_.factors();
    if (factors.singular()) return solve_singular();
    was_regular_ = true;
    return correct() && (!factors.ill_conditioned() || correct());
  }

  /// Generated code may have solved the loop since its matrix was factored here.
  Factors* factors_at_solution() override {
    return system_.loop().kind != Loop::Kind::Linear || system_.linearize() ? &system_.factors() : nullptr;
  }

  void review() override {
    if (!std::exchange(unreviewed_, false) || !system_.factors().singular() || warned_) return;
    warned_ = true;
    system_.read_unknowns(x_);
    Message message = explain_singular(system_, x_, "the equations, as they are now switched, do not determine ");
    message.notes.push_back({{}, "the run goes on with one of the solutions"});
    system_.machine().report(Severity::Warning, std::move(message));
  }

 private:
  static constexpr std::uint64_t kNoEpoch = ~std::uint64_t{0};

  void invert() {
    const std::size_t size = x_.size();
    for (std::size_t j = 0; j < size; ++j) {
      x_[j] = 1;
      system_.factors().solve(x_.data());
      for (std::size_t i = 0; i < size; ++i) {
        system_.machine()[system_.loop().inverse[i * size + j]] = std::exchange(x_[i], 0);
      }
    }
    system_.machine()[system_.loop().inverted] = 1;
  }

  bool correct() {
    system_.factors().solve(residuals_.data());
    return step();
  }

  bool step() {
    for (std::size_t i = 0; i < x_.size(); ++i) x_[i] -= residuals_[i];
    return system_.evaluate(x_, residuals_);
  }

  /// Ideal switches and stuck friction leave some variables free for a while; those keep the values that they had.
  /// Equations that are singular whatever the switches are a mistake in the model.
  bool solve_singular() {
    Machine& machine = system_.machine();
    if (!was_regular_ && machine.initializing()) {
      if (always_singular(system_, x_)) return machine.fail(explain_singular(system_, x_, "nothing determines "));
      was_regular_ = true;
    }
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      sizes_[i] = std::max(sizes_[i], std::abs(machine.value_or(system_.loop().unknowns[i].nominal, 0)));
    }
    if (system_.factors().solve(residuals_.data(), sizes_) > kConsistent) {
      system_.write_unknowns(before_);
      return machine.fail(
          explain_singular(system_, before_, "the equations contradict each other, and do not determine "));
    }
    unreviewed_ = true;
    x_ = before_;
    return system_.evaluate(x_, residuals_) && correct();
  }

  std::vector<double> x_, residuals_, before_;
  std::vector<double> sizes_;  ///< Of each unknown: its nominal value, or the greatest that it has been seen to have.
  std::uint64_t factored_in_ = kNoEpoch;
  bool was_regular_ = false, unreviewed_ = false, warned_ = false;
};

}  // namespace

std::unique_ptr<LoopSolver> make_linear_solver(Machine& machine, const Loop& loop) {
  return std::make_unique<LinearSolver>(machine, loop);
}

}  // namespace sheave::runtime
