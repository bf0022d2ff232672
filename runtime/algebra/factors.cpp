#include "runtime/algebra/factors.h"

#include <algorithm>
#include <cmath>

namespace sheave::runtime {
namespace {

constexpr double kGoodPivot = 1e-7;
constexpr double kNegligiblePivot = 1e-14;
/// Above this size, a singular matrix is not analysed: that takes cubic time.
constexpr std::size_t kLargestAnalysed = 1500;

/// A power of two, so that scaling rounds nothing.
double scale_for(double greatest) { return std::isnormal(greatest) ? std::ldexp(1.0, -std::ilogb(greatest)) : 1; }

}  // namespace

Factors::Factors(const Pattern& pattern) : pattern_(pattern), lu_(make_lu(pattern)) {}

void Factors::factor(std::span<const double> values) {
  if (method_ != Method::None && std::equal(values.begin(), values.end(), values_.begin())) return;
  values_.assign(values.begin(), values.end());
  method_ = Method::Plain;
  if (lu_->factor(values_) > kGoodPivot) return;
  equilibrate();
  method_ = Method::Equilibrated;
  if (lu_->factor(scaled_) > kNegligiblePivot) return;
  method_ = Method::Singular;
  if (pattern_.rows() <= kLargestAnalysed) reveal_rank();
}

void Factors::equilibrate() {
  const std::uint32_t size = pattern_.rows();
  scaled_ = values_;
  row_scales_.resize(size);
  column_scales_.assign(size, 0);
  for (std::uint32_t i = 0; i < size; ++i) {
    const std::uint32_t first = pattern_.starts[i], last = pattern_.starts[i + 1];
    double greatest = 0;
    for (std::uint32_t k = first; k < last; ++k) greatest = std::max(greatest, std::abs(scaled_[k]));
    row_scales_[i] = scale_for(greatest);
    for (std::uint32_t k = first; k < last; ++k) {
      scaled_[k] *= row_scales_[i];
      double& column = column_scales_[pattern_.columns[k]];
      column = std::max(column, std::abs(scaled_[k]));
    }
  }
  for (double& scale : column_scales_) scale = scale_for(scale);
  for (std::size_t k = 0; k < scaled_.size(); ++k) scaled_[k] *= column_scales_[pattern_.columns[k]];
}

void Factors::reveal_rank() {
  const std::size_t size = pattern_.rows();
  dense_.assign(size * size, 0);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::uint32_t k = pattern_.starts[i]; k < pattern_.starts[i + 1]; ++k) {
      dense_[i * size + pattern_.columns[k]] = scaled_[k];
    }
  }
  constexpr double kMargin = 16;  // The two methods round differently, and should agree that it is singular.
  elimination_.factor(dense_, size, size, kMargin * kNegligiblePivot);
}

double Factors::solve(double* b) {
  if (method_ == Method::Plain) {
    lu_->solve(b);
    return 0;
  }
  const std::size_t size = pattern_.rows();
  if (singular() && size > kLargestAnalysed) {
    std::fill_n(b, size, 0.0);
    return 1;
  }
  double greatest = 1, unmet = 0;
  for (std::size_t i = 0; i < size; ++i) greatest = std::max(greatest, std::abs(b[i] *= row_scales_[i]));
  if (singular()) {
    unmet = elimination_.solve(b);
  } else {
    lu_->solve(b);
  }
  for (std::size_t j = 0; j < size; ++j) b[j] *= column_scales_[j];
  return unmet / greatest;
}

std::vector<double> Factors::null_vector() const {
  if (pattern_.rows() > kLargestAnalysed) return column_scales_;
  std::vector<double> x = elimination_.null_vector();
  for (std::size_t j = 0; j < x.size(); ++j) x[j] *= column_scales_[j];
  return x;
}

}  // namespace sheave::runtime
