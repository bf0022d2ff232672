#include "compiler/driver/linear/modes.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <tuple>
#include <utility>

#include "runtime/failure.h"

namespace sheave::driver {
namespace {

using Matrix = Eigen::MatrixXd;

/// Scales the states by powers of two until each row is as large as its column (Parlett and Reinsch), so that rounding
/// errors do not depend on the states' units.
void balance(Matrix& a) {
  constexpr int kMostPasses = 100;
  bool changed = true;
  for (int pass = 0; changed && pass < kMostPasses; ++pass) {
    changed = false;
    for (Eigen::Index i = 0; i < a.rows(); ++i) {
      const double diagonal = std::exchange(a(i, i), 0.0);
      const double column = a.col(i).lpNorm<1>(), row = a.row(i).lpNorm<1>();
      const int exponent = column > 0 && row > 0 ? (std::ilogb(row) - std::ilogb(column)) / 2 : 0;
      a.col(i) *= std::ldexp(1.0, exponent);
      a.row(i) *= std::ldexp(1.0, -exponent);
      a(i, i) = diagonal;
      changed = changed || exponent != 0;
    }
  }
}

/// Splits off the eigenvalues that are zero. A free body has a double one, which rounding would otherwise turn into a
/// pair as large as the square root of the precision, one of which seems to grow.
void deflate(Matrix& a) {
  constexpr int kLongestChain = 4;
  for (int round = 0; round < kLongestChain && a.rows() > 0; ++round) {
    const Eigen::ColPivHouseholderQR<Matrix> qr(a);
    if (qr.rank() == a.rows()) return;
    const Matrix range = Matrix(qr.householderQ()).leftCols(qr.rank());
    a = Matrix(range.transpose() * Matrix(a * range));
  }
}

struct Spectrum {
  std::vector<std::complex<double>> values;
  double noise = 0;  ///< Their rounding error.
};

Spectrum spectrum_of(std::span<const double> a, std::size_t order, double shift) {
  const auto size = static_cast<Eigen::Index>(order);
  Matrix matrix = Eigen::Map<const Matrix>(a.data(), size, size).transpose();
  matrix.diagonal().array() -= shift;
  balance(matrix);
  deflate(matrix);
  Spectrum spectrum{std::vector<std::complex<double>>(order - static_cast<std::size_t>(matrix.rows()))};
  if (matrix.rows() == 0) return spectrum;
  const Eigen::EigenSolver<Matrix> solver(matrix, false);
  if (solver.info() != Eigen::Success) throw runtime::Failure(Code::NoConvergence, "the eigenvalues cannot be found");
  spectrum.values.insert(spectrum.values.end(), solver.eigenvalues().begin(), solver.eigenvalues().end());
  spectrum.noise = Eigen::NumTraits<double>::epsilon() * matrix.lpNorm<1>();
  return spectrum;
}

}  // namespace

std::vector<std::complex<double>> eigenvalues_of(std::span<const double> a, std::size_t order, double shift) {
  return spectrum_of(a, order, shift).values;
}

std::vector<Mode> find_modes(std::span<const double> a, std::size_t order, double period) {
  constexpr double kGone = 1e-5, kUnchanged = 1e-12;
  const Spectrum spectrum = spectrum_of(a, order, period > 0 ? 1 : 0);
  const double noise = spectrum.noise / (period > 0 ? period : 1);
  std::vector<Mode> modes;
  for (std::complex<double> value : spectrum.values) {
    if (value.imag() < 0 || (period > 0 && std::abs(value + 1.0) < kGone)) continue;
    if (period > 0 && std::abs(value) < kUnchanged && value.imag() == 0) value = 0;
    if (period > 0) value = std::log(std::complex(value.real() + 1, std::abs(value.imag()))) / period;
    const double magnitude = std::abs(value);
    const double real = value.imag() > 0 && std::abs(value.real()) <= noise ? 0 : value.real();
    modes.push_back({real, value.imag(), magnitude / (2 * std::numbers::pi), real == 0 ? 0 : -real / magnitude});
  }
  std::ranges::sort(modes, {}, [](const Mode& mode) { return std::tuple(mode.frequency, mode.real); });
  return modes;
}

}  // namespace sheave::driver
