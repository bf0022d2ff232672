// An algebraic loop while running: its residuals, its Jacobian and the factors of that.
#pragma once

#include <span>
#include <vector>

#include "runtime/algebra/factors.h"
#include "runtime/algebra/jacobian.h"
#include "runtime/engine/machine.h"

namespace sheave::runtime {

class LoopSystem {
 public:
  LoopSystem(Machine& machine, const Loop& loop);
  LoopSystem(const LoopSystem&) = delete;
  LoopSystem& operator=(const LoopSystem&) = delete;

  Machine& machine() { return machine_; }
  const Loop& loop() const { return loop_; }
  std::size_t size() const { return loop_.unknowns.size(); }
  const Jacobian& jacobian() const { return jacobian_; }
  Factors& factors() { return factors_; }

  void read_unknowns(std::span<double> x) const;
  void write_unknowns(std::span<const double> x);
  /// Sets the unknowns, and computes the loop's other variables and `residuals`. False after a fault, or if a residual
  /// is not finite; then the machine has the failure.
  bool evaluate(std::span<const double> x, std::span<double> residuals);
  /// The next evaluation is unlikely to be the last, so it saves the time of reporting signals.
  void hush() { hushes_ = true; }
  /// If the last evaluation has left out signals, makes it again. False after a fault.
  bool complete_trace();
  /// Computes and factors the Jacobian where `evaluate` last was. False after a fault.
  bool linearize();

 private:
  Machine& machine_;
  const Loop& loop_;
  std::vector<Slot> residual_slots_;
  Jacobian jacobian_;
  Factors factors_;
  bool hushes_ = false, hushed_ = false;  ///< Of the next evaluation, and of the last.
};

/// Solves one loop, time after time.
class LoopSolver {
 public:
  LoopSolver(Machine& machine, const Loop& loop) : system_(machine, loop) {}
  virtual ~LoopSolver() = default;

  /// False once the machine has the failure. `between_events` says that no discrete value has changed since the call
  /// before, if that had the same `epoch`.
  virtual bool solve(std::uint64_t epoch, bool between_events) = 0;
  /// Of the Jacobian at the solution; null after a fault.
  virtual Factors* factors_at_solution() = 0;
  /// An event has settled: warns of what is doubtful about the last solution, or throws a Failure.
  virtual void review() {}
  /// Allocates all that it may need later.
  void reserve() { system_.factors().reserve(); }
  /// Of the Jacobian that led to the last solution, as Factors::determinant_sign.
  int determinant_sign() { return system_.factors().determinant_sign(); }

 protected:
  LoopSystem system_;
};

std::unique_ptr<LoopSolver> make_linear_solver(Machine& machine, const Loop& loop);
std::unique_ptr<LoopSolver> make_nonlinear_solver(Machine& machine, const Loop& loop);

}  // namespace sheave::runtime
