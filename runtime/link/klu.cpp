#include <klu.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/algebra/lu.h"

namespace sheave::runtime {
namespace {

/// KLU takes a matrix by columns, so it factors the transpose.
class SparseLu final : public Lu {
 public:
  SparseLu(const Pattern& pattern, Pivoting pivoting)
      : size_(static_cast<int>(pattern.rows())),
        starts_(pattern.starts.begin(), pattern.starts.end()),
        columns_(pattern.columns.begin(), pattern.columns.end()),
        scaled_(pattern.columns.size()),
        scales_(pattern.rows()) {
    klu_defaults(&common_);
    common_.scale = -1;
    common_.tol = pivoting == Pivoting::Accuracy ? 0.1 : 0.001;  // The least pivot, as a share of the best.
    put_diagonal_first();
    symbolic_ = klu_analyze(size_, starts_.data(), columns_.data(), &common_);
    if (symbolic_ == nullptr) throw std::bad_alloc();
  }

  SparseLu(const SparseLu&) = delete;
  SparseLu& operator=(const SparseLu&) = delete;

  ~SparseLu() override {
    klu_free_numeric(&numeric_, &common_);
    klu_free_symbolic(&symbolic_, &common_);
  }

  double factor(std::span<const double> values) override {
    if (!scale(values)) return 0;
    if (numeric_ != nullptr &&
        klu_refactor(starts_.data(), columns_.data(), scaled_.data(), symbolic_, numeric_, &common_) != 0) {
      const double least = least_pivot();
      if (pivots_still_good()) return least;
    }
    klu_free_numeric(&numeric_, &common_);
    numeric_ = klu_factor(starts_.data(), columns_.data(), scaled_.data(), symbolic_, &common_);
    if (numeric_ == nullptr) return 0;
    const auto* pivots = static_cast<const double*>(numeric_->Udiag);
    chosen_pivots_.assign(pivots, pivots + size_);
    return least_pivot();
  }

  void solve(double* b) override {
    for (int i = 0; i < size_; ++i) b[i] *= scales_[i];
    klu_tsolve(symbolic_, numeric_, size_, 1, b, &common_);
  }

 private:
  /// KLU's search for blocks pivots on each row's first free entry. Off the diagonal, that would spoil the symmetry of
  /// the pattern, which its ordering needs: on a grid the factors would be almost full.
  void put_diagonal_first() {
    for (int row = 0; row < size_; ++row) {
      const auto first = columns_.begin() + starts_[row], last = columns_.begin() + starts_[row + 1];
      const auto diagonal = std::find(first, last, row);
      if (diagonal == first || diagonal == last) continue;
      std::iter_swap(first, diagonal);
      swaps_.emplace_back(first - columns_.begin(), diagonal - columns_.begin());
    }
  }

  bool scale(std::span<const double> values) {
    for (int row = 0; row < size_; ++row) {
      double greatest = 0;
      for (int k = starts_[row]; k < starts_[row + 1]; ++k) greatest = std::max(greatest, std::abs(values[k]));
      scales_[row] = 1 / greatest;
      if (!std::isfinite(scales_[row])) return false;
      for (int k = starts_[row]; k < starts_[row + 1]; ++k) scaled_[k] = values[k] * scales_[row];
    }
    for (const auto& [first, diagonal] : swaps_) std::swap(scaled_[first], scaled_[diagonal]);
    return true;
  }

  double least_pivot() const {
    const auto* pivots = static_cast<const double*>(numeric_->Udiag);
    double least = 1;
    for (int i = 0; i < size_; ++i) {
      if (!std::isfinite(pivots[i])) return 0;
      least = std::min(least, std::abs(pivots[i]));
    }
    return least;
  }

  /// Refactoring keeps the order of the pivots, which is safe until one has shrunk far below what it was when chosen.
  bool pivots_still_good() const {
    constexpr double kShrinkage = 1e-3;
    const auto* pivots = static_cast<const double*>(numeric_->Udiag);
    for (int i = 0; i < size_; ++i) {
      if (!(std::abs(pivots[i]) >= kShrinkage * std::abs(chosen_pivots_[i]))) return false;
    }
    return true;
  }

  int size_;
  std::vector<int> starts_, columns_;
  std::vector<std::pair<int, int>> swaps_;  ///< The entries that have changed places.
  std::vector<double> scaled_, scales_, chosen_pivots_;
  klu_common common_;
  klu_symbolic* symbolic_ = nullptr;
  klu_numeric* numeric_ = nullptr;
};

}  // namespace

std::unique_ptr<Lu> make_sparse_lu(const Pattern& pattern, Pivoting pivoting) {
  return std::make_unique<SparseLu>(pattern, pivoting);
}

}  // namespace sheave::runtime
