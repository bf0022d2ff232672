#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/algebra/lanes.h"
#include "runtime/algebra/lu.h"

namespace sheave::runtime {
namespace {

/// A row with this many entries is worth taking in lanes.
constexpr std::size_t kLong = 24;

double dot_product(const double* a, const double* b, std::size_t first, std::size_t end) {
  return run_wide([=] {
    Lanes even{}, odd{};
    std::size_t k = first;
    for (; k + 2 * kLanes <= end; k += 2 * kLanes) {
      even += lanes_at(a + k).all * lanes_at(b + k).all;
      odd += lanes_at(a + k + kLanes).all * lanes_at(b + k + kLanes).all;
    }
    even += odd;
    double sum = (even[0] + even[2]) + (even[1] + even[3]);
    for (; k < end; ++k) sum += a[k] * b[k];
    return sum;
  });
}

/// Of one row, which most loops have.
class ScalarLu final : public Lu {
 public:
  double factor(std::span<const double> values) override {
    reciprocal_ = values.empty() ? 0 : 1 / values[0];
    return std::isfinite(reciprocal_) && reciprocal_ != 0 ? 1 : 0;
  }
  void solve(double* b) override { *b *= reciprocal_; }
  bool has_negative_determinant() const override { return reciprocal_ < 0; }

 private:
  double reciprocal_ = 0;
};

/// Gaussian elimination by rows, with scaled partial pivoting.
class DenseLu final : public Lu {
 public:
  explicit DenseLu(const Pattern& pattern)
      : pattern_(pattern),
        size_(pattern.rows()),
        stride_(in_whole_lanes(size_)),
        matrix_(size_ * stride_),
        scales_(size_),
        swaps_(size_),
        ends_(size_) {}

  double factor(std::span<const double> values) override {
    return load(values) ? run_wide([this] { return eliminate_all(); }) : 0;
  }

  void solve(double* b) override {
    for (std::size_t i = 0; i < size_; ++i) b[i] *= scales_[i];
    for (std::size_t i = 0; i < size_; ++i) {
      std::swap(b[i], b[swaps_[i]]);
      double sum = b[i];
      std::size_t j = ends_[i].first;
      if (i >= j + kLong) sum -= dot_product(row(i), b, std::exchange(j, i), i);
      for (; j < i; ++j) sum -= row(i)[j] * b[j];
      b[i] = sum;
    }
    for (std::size_t i = size_; i-- > 0;) {
      double sum = b[i];
      std::size_t j = ends_[i].second;
      if (j >= i + kLong) sum -= dot_product(row(i), b, i + 1, std::exchange(j, i) + 1);
      for (; j > i; --j) sum -= row(i)[j] * b[j];
      b[i] = sum * row(i)[i];
    }
  }

  bool has_negative_determinant() const override {
    bool negative = false;
    for (std::size_t k = 0; k < size_; ++k) negative ^= (matrix_[k * stride_ + k] < 0) != (swaps_[k] != k);
    return negative;
  }

 private:
  double* row(std::size_t i) { return matrix_.data() + i * stride_; }

  bool load(std::span<const double> values) {
    std::fill(matrix_.begin(), matrix_.end(), 0.0);
    for (std::size_t i = 0; i < size_; ++i) {
      const std::uint32_t first = pattern_.starts[i], last = pattern_.starts[i + 1];
      double greatest = 0;
      for (std::uint32_t k = first; k < last; ++k) greatest = std::max(greatest, std::abs(values[k]));
      scales_[i] = 1 / greatest;
      if (!std::isfinite(scales_[i])) return false;
      for (std::uint32_t k = first; k < last; ++k) row(i)[pattern_.columns[k]] = values[k] * scales_[i];
    }
    return true;
  }

  [[gnu::always_inline]] double eliminate_all() {
    double least = 1;
    for (std::size_t k = 0; k < size_; ++k) {
      std::size_t best = k;
      double greatest = std::abs(row(k)[k]);
      for (std::size_t i = k + 1; i < size_; ++i) {
        const double size = std::abs(row(i)[k]);
        best = size > greatest ? i : best;
        greatest = std::max(greatest, size);
      }
      swaps_[k] = best;
      for (std::size_t j = 0; best != k && j < stride_; j += kLanes)
        std::swap(lanes_at(row(k) + j), lanes_at(row(best) + j));
      const double pivot = row(k)[k];
      if (!std::isnormal(pivot)) return 0;
      least = std::min(least, std::abs(pivot));
      row(k)[k] = 1 / pivot;
      std::size_t first = 0, last = size_ - 1;
      while (row(k)[first] == 0) ++first;
      while (row(k)[last] == 0) --last;
      ends_[k] = {first, last};
      eliminate(k);
    }
    return least;
  }

  /// It works on whole lanes, in which the entries up to the pivot count as zero.
  [[gnu::always_inline]] void eliminate(std::size_t k) {
    const double* source = row(k);
    const std::size_t first = k / kLanes * kLanes, last = ends_[k].second, stride = stride_;
    const double reciprocal = source[k];
    const Lanes places{0, 1, 2, 3};
    const auto place = static_cast<double>(k - first);
    const Lanes head = places > place ? lanes_at(source + first).all : Lanes{};
    for (double *target = row(k) + stride, *end = row(size_); target < end; target += stride) {
      if (target[k] == 0) continue;
      const double multiplier = target[k] * reciprocal;
      const Lanes own = lanes_at(target + first).all - multiplier * head;
      lanes_at(target + first).all = places == place ? multiplier + Lanes{} : own;
      for (std::size_t j = first + kLanes; j <= last; j += kLanes)
        lanes_at(target + j).all -= multiplier * lanes_at(source + j).all;
    }
  }

  const Pattern& pattern_;
  std::size_t size_, stride_;
  std::vector<double> matrix_;  ///< L below the diagonal, U above it, and the reciprocals of the pivots on it.
  std::vector<double> scales_;
  std::vector<std::size_t> swaps_;
  std::vector<std::pair<std::size_t, std::size_t>>
      ends_;  ///< The first and the last entry of each row that are not zero.
};

}  // namespace

std::unique_ptr<Lu> make_dense_lu(const Pattern& pattern) {
  if (pattern.rows() == 1) return std::make_unique<ScalarLu>();
  return std::make_unique<DenseLu>(pattern);
}

std::unique_ptr<Lu> make_lu(const Pattern& pattern, Pivoting pivoting) {
  constexpr std::size_t kSmall = 16, kLargestInPlace = 500;
  const std::size_t size = pattern.rows();
  const bool sparse =
      size > (pivoting == Pivoting::InPlace ? kLargestInPlace : kSmall) && pattern.columns.size() * 3 < size * size;
  std::unique_ptr<Lu> lu = sparse ? make_sparse_lu(pattern, pivoting) : nullptr;
  return lu ? std::move(lu) : make_dense_lu(pattern);
}

}  // namespace sheave::runtime
