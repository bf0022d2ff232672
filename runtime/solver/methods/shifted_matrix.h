// The matrix of an implicit method's Newton iteration: a number times the identity, less the Jacobian.
#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "runtime/solver/system.h"

namespace sheave::runtime {

class ShiftedMatrix {
 public:
  enum class Shift : std::uint8_t { Real, Complex };

  /// A complex matrix is held as a real one of twice the size, with each unknown's two parts side by side.
  ShiftedMatrix(const Pattern& jacobian, std::size_t states, Shift shift, Pivoting pivoting = Pivoting::Sparsity);
  ShiftedMatrix(const ShiftedMatrix&) = delete;
  ShiftedMatrix& operator=(const ShiftedMatrix&) = delete;

  /// False if the matrix is singular.
  bool factor(std::span<const double> jacobian, std::complex<double> shift);
  /// Replaces a right-hand side by the solution. It has a value for each state, or two if the shift is complex.
  void solve(std::span<double> values) { solve(values, false); }
  /// As Lu::solve_aside, and without refinement.
  void solve_aside(std::span<double> values) { solve(values, true); }

 private:
  void solve(std::span<double> values, bool aside);
  void solve_whole(std::span<double> values, bool aside);
  bool find_defects(std::span<const double> solution);

  std::size_t parts_;
  Pattern pattern_;
  std::vector<std::uint32_t> sources_;   ///< Of each entry, its place in the Jacobian; or kNone.
  std::vector<std::uint32_t> diagonal_;  ///< The places that get the shift's real part.
  std::vector<std::uint32_t> crossed_;   ///< Those that get its imaginary part, negated in every other one.
  std::vector<double> values_, bordered_, given_, defects_;
  std::unique_ptr<Lu> lu_;
  int checks_left_ = 0;  ///< How many more solutions are put back into the equations.
};

}  // namespace sheave::runtime
