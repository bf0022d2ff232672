#include "runtime/solver/methods/shifted_matrix.h"

#include <algorithm>
#include <cmath>

#include "runtime/description.h"

namespace sheave::runtime {

ShiftedMatrix::ShiftedMatrix(const Pattern& jacobian, std::size_t states, Shift shift, Pivoting pivoting)
    : parts_(shift == Shift::Complex ? 2 : 1) {
  const auto add = [this](std::size_t column, std::uint32_t source) {
    pattern_.columns.push_back(static_cast<std::uint32_t>(column));
    sources_.push_back(source);
    return static_cast<std::uint32_t>(sources_.size() - 1);
  };
  for (std::uint32_t row = 0; row < jacobian.rows(); ++row) {
    for (std::size_t part = 0; part < parts_; ++part) {
      for (std::uint32_t entry = jacobian.starts[row]; entry < jacobian.starts[row + 1]; ++entry) {
        const std::uint32_t place = add(parts_ * jacobian.columns[entry] + part, entry);
        if (row < states && jacobian.columns[entry] == row) diagonal_.push_back(place);
      }
      if (row < states && shift == Shift::Complex) crossed_.push_back(add(2 * row + 1 - part, kNone));
      pattern_.starts.push_back(static_cast<std::uint32_t>(sources_.size()));
    }
  }
  values_.resize(sources_.size());
  if (jacobian.rows() > states) bordered_.resize(pattern_.rows());
  given_.resize(pattern_.rows());
  defects_.resize(pattern_.rows());
  lu_ = make_lu(pattern_, pivoting);
}

bool ShiftedMatrix::factor(std::span<const double> jacobian, std::complex<double> shift) {
  for (std::size_t k = 0; k < values_.size(); ++k) values_[k] = sources_[k] == kNone ? 0 : -jacobian[sources_[k]];
  for (const std::uint32_t place : diagonal_) values_[place] += shift.real();
  for (std::size_t k = 0; k < crossed_.size(); ++k) values_[crossed_[k]] = k % 2 == 0 ? -shift.imag() : shift.imag();
  checks_left_ = std::max(checks_left_, 1);
  return lu_->factor(values_) > 0;
}

/// The border's equations hold already, so their part of the right-hand side is zero.
void ShiftedMatrix::solve(std::span<double> values, bool aside) {
  if (bordered_.empty()) return solve_whole(values, aside);
  std::fill(std::ranges::copy(values, bordered_.begin()).out, bordered_.end(), 0.0);
  solve_whole(bordered_, aside);
  std::copy_n(bordered_.begin(), values.size(), values.begin());
}

/// A pivot off the diagonal passes the rounding errors of one state on to another, which may be at rest and have a far
/// finer tolerance. Newton's method would then never converge. So solutions are refined for as long as they are found
/// to need it.
void ShiftedMatrix::solve_whole(std::span<double> values, bool aside) {
  constexpr int kChecksAfterDefect = 100, kMostRefinements = 3;
  if (aside) return lu_->solve_aside(values.data());
  if (checks_left_ == 0) return lu_->solve(values.data());
  --checks_left_;
  std::ranges::copy(values, given_.begin());
  lu_->solve(values.data());
  for (int count = 0; count < kMostRefinements && find_defects(values); ++count) {
    checks_left_ = kChecksAfterDefect;
    lu_->solve(defects_.data());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += defects_[i];
  }
}

/// Leaves by how much each equation is missed, or zero where that is little beside its terms. False if all are zero.
bool ShiftedMatrix::find_defects(std::span<const double> solution) {
  constexpr double kShare = 1e-3, kNegligible = 1e-60;  // The last is below any state's tolerance.
  bool found = false;
  for (std::uint32_t row = 0; row < pattern_.rows(); ++row) {
    double defect = given_[row], terms = std::abs(defect);
    for (std::uint32_t k = pattern_.starts[row]; k < pattern_.starts[row + 1]; ++k) {
      const double term = values_[k] * solution[pattern_.columns[k]];
      defect -= term;
      terms += std::abs(term);
    }
    defects_[row] = std::abs(defect) > kShare * terms + kNegligible ? defect : 0;
    found = found || defects_[row] != 0;
  }
  return found;
}

}  // namespace sheave::runtime
