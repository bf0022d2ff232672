#include "runtime/solver/methods/shifted_matrix.h"

#include <algorithm>
#include <cmath>
#include <limits>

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
void ShiftedMatrix::solve(std::span<double> values) {
  if (bordered_.empty()) return solve_whole(values);
  std::fill(std::ranges::copy(values, bordered_.begin()).out, bordered_.end(), 0.0);
  solve_whole(bordered_);
  std::copy_n(bordered_.begin(), values.size(), values.begin());
}

/// A pivot off the diagonal passes the rounding errors of one state on to another, which may be at rest and have a far
/// finer tolerance. Newton's method would then never converge. One step of refinement mends that, so it is made for as
/// long as solutions are found to need it.
void ShiftedMatrix::solve_whole(std::span<double> values) {
  constexpr int kChecksAfterDefect = 100;
  constexpr double kDefectShare = 1e-3, kUnderflow = std::numeric_limits<double>::min() * 1e20;
  if (checks_left_ == 0) return lu_->solve(values.data());
  --checks_left_;
  std::ranges::copy(values, defects_.begin());
  lu_->solve(values.data());
  bool defective = false;
  for (std::uint32_t row = 0; row < pattern_.rows(); ++row) {
    double terms = std::abs(defects_[row]);
    for (std::uint32_t k = pattern_.starts[row]; k < pattern_.starts[row + 1]; ++k) {
      const double term = values_[k] * values[pattern_.columns[k]];
      defects_[row] -= term;
      terms += std::abs(term);
    }
    if (std::abs(defects_[row]) > kDefectShare * terms + kUnderflow) {
      defective = true;
    } else {
      defects_[row] = 0;
    }
  }
  if (!defective) return;
  checks_left_ = kChecksAfterDefect;
  lu_->solve(defects_.data());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += defects_[i];
}

}  // namespace sheave::runtime
