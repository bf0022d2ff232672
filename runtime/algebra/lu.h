// LU factorisation of square matrices, dense or sparse, behind one interface.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace sheave::runtime {

/// Where a matrix may be other than zero, by rows. Its values are kept apart, in the same order.
struct Pattern {
  std::vector<std::uint32_t> starts{0};  ///< Row i has the entries from starts[i] to starts[i + 1].
  std::vector<std::uint32_t> columns;

  std::uint32_t rows() const { return static_cast<std::uint32_t>(starts.size() - 1); }
  /// Its columns.
  std::span<const std::uint32_t> row(std::uint32_t i) const {
    return {columns.data() + starts[i], starts[i + 1] - starts[i]};
  }
};

/// The pattern that it is made for must outlive it.
class Lu {
 public:
  virtual ~Lu() = default;
  /// Returns the least pivot of the matrix with each row scaled to a greatest entry of 1; 0 if it has no factors.
  virtual double factor(std::span<const double> values) = 0;
  /// Replaces b by the solution of A*x = b.
  virtual void solve(double* b) = 0;
  /// The same, but how often it is called has no effect on the rounding of later solutions.
  virtual void solve_aside(double* b) { solve(b); }
  /// Of a matrix that has factors.
  virtual bool has_negative_determinant() const = 0;
};

/// What a sparse matrix's pivots are chosen for.
enum class Pivoting : std::uint8_t {
  Accuracy,
  Sparsity,  ///< Smaller pivots are accepted where that saves fill, which suits the matrix of an iteration.
  /// To allocate nothing. KLU does whenever it chooses its pivots anew, so it gets only the very largest matrices.
  InPlace,
};

/// Dense for a small or full matrix, and sparse for the rest.
std::unique_ptr<Lu> make_lu(const Pattern& pattern, Pivoting pivoting = Pivoting::Accuracy);
std::unique_ptr<Lu> make_dense_lu(const Pattern& pattern);
/// Defined in runtime/link; null in a program that is linked without KLU.
std::unique_ptr<Lu> make_sparse_lu(const Pattern& pattern, Pivoting pivoting = Pivoting::Accuracy);

}  // namespace sheave::runtime
