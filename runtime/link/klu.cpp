#include <amd.h>
#include <klu.h>

#include <algorithm>
#include <cmath>
#include <new>
#include <optional>
#include <utility>

#include "runtime/algebra/frontal_factors.h"
#include "runtime/algebra/listed_factors.h"
#include "runtime/algebra/lu.h"

namespace sheave::runtime {
namespace {

int* as_ints(std::vector<std::uint32_t>& numbers) { return reinterpret_cast<int*>(numbers.data()); }

/// KLU analyses the pattern and chooses pivots. It takes a matrix by columns, so it factors the transpose. Pivots that
/// last are handed on to ListedFactors, and a matrix that fills in goes to FrontalFactors if its diagonal will do.
class SparseLu final : public Lu {
 public:
  SparseLu(const Pattern& pattern, Pivoting pivoting)
      : size_(static_cast<int>(pattern.rows())),
        pivoting_(pivoting),
        pattern_(pattern),
        scaled_(pattern.columns.size()),
        scales_(pattern.rows()) {
    klu_defaults(&common_);
    common_.scale = -1;
    common_.tol = pivoting == Pivoting::Accuracy ? 0.1 : 0.001;  // The least pivot, as a share of the best.
    put_diagonal_first();
    symbolic_ = klu_analyze(size_, starts(), columns(), &common_);
    if (symbolic_ == nullptr) throw std::bad_alloc();
    consider_fronts();
  }

  SparseLu(const SparseLu&) = delete;
  SparseLu& operator=(const SparseLu&) = delete;

  ~SparseLu() override {
    klu_free_numeric(&numeric_, &common_);
    klu_free_symbolic(&symbolic_, &common_);
  }

  double factor(std::span<const double> values) override {
    if (!scale(values)) return 0;
    is_frontal_ = frontal_ && frontal_->factor(scaled_, 1 / common_.tol);
    return is_frontal_ || refactor() || choose_pivots() ? least_pivot() : 0;
  }

  void solve(double* b) override {
    if (!is_frontal_) count_uses(1);
    solve_aside(b);
  }

  void solve_aside(double* b) override {
    if (is_frontal_) return frontal_->solve(b, scales_.data());
    if (listed_) return listed_->solve(b, scales_.data());
    for (int i = 0; i < size_; ++i) b[i] *= scales_[i];
    klu_tsolve(symbolic_, numeric_, size_, 1, b, &common_);
  }

  bool has_negative_determinant() const override {
    const bool odd = std::ranges::count_if(pivots(), [](double pivot) { return pivot < 0; }) % 2 != 0;
    return odd != (is_frontal_ ? frontal_is_odd_ : is_odd_);
  }

 private:
  static constexpr std::uint64_t kLeastPatience = 40;

  int* starts() { return as_ints(pattern_.starts); }
  int* columns() { return as_ints(pattern_.columns); }

  /// KLU's search for blocks pivots on each row's first free entry. Off the diagonal, that would spoil the symmetry of
  /// the pattern, which its ordering needs: on a grid the factors would be almost full.
  void put_diagonal_first() {
    for (int row = 0; row < size_; ++row) {
      int *first = columns() + starts()[row], *last = columns() + starts()[row + 1];
      int* diagonal = std::find(first, last, row);
      if (diagonal == first || diagonal == last) continue;
      std::iter_swap(first, diagonal);
      swaps_.emplace_back(first - columns(), diagonal - columns());
    }
  }

  /// `pivot_columns` are those of the analysis, or of a factorisation.
  PivotOrder order_with(const int* pivot_columns) const {
    return {{symbolic_->Q, symbolic_->Q + size_},
            {pivot_columns, pivot_columns + size_},
            {symbolic_->R, symbolic_->R + symbolic_->nblocks + 1}};
  }

  /// Fronts ignore the blocks, so the matrix is ordered again as a whole. That must not cost much more fill.
  void consider_fronts() {
    constexpr double kLeastWork = 1e5, kLeastWorkPerEntry = 16, kMostFill = 2;
    const double entries = symbolic_->lnz + symbolic_->unz + symbolic_->nzoff;
    if (symbolic_->est_flops < std::max(kLeastWork, kLeastWorkPerEntry * entries)) return;
    if (symbolic_->structural_rank < size_) return;
    PivotOrder order = order_with(symbolic_->P);
    if (symbolic_->nblocks > 1) {
      std::vector<std::uint32_t> pivot_rows(size_), pivot_columns(size_), neighbours;
      for (int k = 0; k < size_; ++k) pivot_rows[order.columns[k]] = order.rows[k];
      for (int k = 0; k < size_; ++k) pivot_columns[order.rows[k]] = order.columns[k];
      for (const std::uint32_t column : pattern_.columns) neighbours.push_back(pivot_rows[column]);
      double facts[AMD_INFO];
      if (amd_order(size_, starts(), as_ints(neighbours), as_ints(order.rows), nullptr, facts) < AMD_OK) return;
      if (2 * facts[AMD_LNZ] > kMostFill * entries) return;
      for (int k = 0; k < size_; ++k) order.columns[k] = pivot_columns[order.rows[k]];
    }
    frontal_is_odd_ = frontal_.emplace(pattern_, order).order().is_odd();
  }

  bool scale(std::span<const double> values) {
    for (int row = 0; row < size_; ++row) {
      const int first = starts()[row], last = starts()[row + 1];
      double greatest = 0;
      for (int k = first; k < last; ++k) greatest = std::max(greatest, std::abs(values[k]));
      const double scale = scales_[row] = 1 / greatest;
      if (!std::isfinite(scale)) return false;
      for (int k = first; k < last; ++k) scaled_[k] = values[k] * scale;
    }
    for (const auto& [first, diagonal] : swaps_) std::swap(scaled_[first], scaled_[diagonal]);
    return true;
  }

  /// Keeps the order of the pivots, which is safe until one has shrunk far below what it was when chosen.
  bool refactor() {
    constexpr double kShrinkage = 1e-3;
    constexpr int kUses = 4;
    if (listed_) {
      listed_->factor(scaled_);
    } else if (numeric_ == nullptr ||
               klu_refactor(starts(), columns(), scaled_.data(), symbolic_, numeric_, &common_) == 0) {
      return false;
    }
    const auto is_good = [](double pivot, double chosen) { return std::abs(pivot) >= kShrinkage * std::abs(chosen); };
    if (!std::ranges::equal(pivots(), chosen_pivots_, is_good)) return false;
    count_uses(kUses);
    return true;
  }

  bool choose_pivots() {
    constexpr std::uint64_t kUsesThatPay = 300;
    if (listed_) patience_ = uses_ < patience_ + kUsesThatPay ? 2 * patience_ : kLeastPatience;
    listed_.reset();
    uses_ = 0;
    klu_free_numeric(&numeric_, &common_);
    numeric_ = klu_factor(starts(), columns(), scaled_.data(), symbolic_, &common_);
    if (numeric_ != nullptr) adopt(order_with(numeric_->Pnum));
    return numeric_ != nullptr;
  }

  void adopt(const PivotOrder& order) {
    chosen_pivots_.assign(pivots().begin(), pivots().end());
    is_odd_ = order.is_odd();
  }

  /// Making the lists costs as much as a few hundred solutions, so it waits until the pivots have lasted for a while.
  void count_uses(std::uint64_t uses) {
    if (std::exchange(uses_, uses_ + uses) < patience_ && uses_ >= patience_) list_operations();
  }

  void list_operations() {
    constexpr double kMostWork = 4e6, kMostWorkPerValue = 32;  // The lists take 8 bytes for each operation.
    constexpr double kSearchPerWork = 10, kSearchPerValue = 100, kMostFill = 1.1;
    if (numeric_ == nullptr) return;
    const auto values = static_cast<double>(scaled_.size());
    klu_flops(symbolic_, numeric_, &common_);
    const double work = common_.flops;
    if (work > kMostWork + kMostWorkPerValue * values) return;
    PivotOrder order = order_with(numeric_->Pnum);
    // KLU's order suits pivots on the diagonal. Where it has had to leave that, another may save most of the fill. The
    // matrix of an iteration keeps its pivots, since those off the diagonal pass rounding errors from state to state.
    const PivotSearch search{common_.tol, pivoting_ != Pivoting::Accuracy,
                             static_cast<std::size_t>(kMostFill * (numeric_->lnz + numeric_->unz - size_)),
                             static_cast<std::size_t>(kSearchPerWork * work + kSearchPerValue * values)};
    order = sparsest_order(pattern_, scaled_, order, search).value_or(order);
    listed_.emplace(pattern_, order).factor(scaled_);
    // The pivots of a matrix that is singular but for rounding may come out as zero this way.
    if (!std::ranges::all_of(pivots(), [](double pivot) { return std::isnormal(pivot); })) return listed_.reset();
    adopt(order);
    klu_free_numeric(&numeric_, &common_);
  }

  std::span<const double> pivots() const {
    if (is_frontal_) return frontal_->pivots();
    return listed_ ? listed_->pivots() : std::span(static_cast<const double*>(numeric_->Udiag), scales_.size());
  }

  double least_pivot() const {
    double least = 1;
    for (const double pivot : pivots()) {
      if (!std::isfinite(pivot)) return 0;
      least = std::min(least, std::abs(pivot));
    }
    return least;
  }

  int size_;
  Pivoting pivoting_;
  Pattern pattern_;
  std::vector<std::pair<int, int>> swaps_;  ///< The entries that have changed places.
  std::vector<double> scaled_, scales_, chosen_pivots_;
  std::optional<ListedFactors> listed_;  ///< In place of `numeric_`.
  std::optional<FrontalFactors> frontal_;
  bool is_frontal_ = false;                       ///< The last matrix has its factors there.
  bool is_odd_ = false, frontal_is_odd_ = false;  ///< As PivotOrder::is_odd.
  std::uint64_t uses_ = 0;                        ///< Since KLU last chose pivots, in solutions.
  std::uint64_t patience_ = kLeastPatience;       ///< The uses after which the operations are listed.
  klu_common common_;
  klu_symbolic* symbolic_ = nullptr;
  klu_numeric* numeric_ = nullptr;
};

}  // namespace

std::unique_ptr<Lu> make_sparse_lu(const Pattern& pattern, Pivoting pivoting) {
  return std::make_unique<SparseLu>(pattern, pivoting);
}

}  // namespace sheave::runtime
