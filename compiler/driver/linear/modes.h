// The modes of a linear system.
#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace sheave::driver {

/// An eigenvalue; one with an imaginary part stands for its conjugate too.
struct Mode {
  double real = 0, imaginary = 0;
  double frequency = 0;  ///< The natural, undamped one, in Hz.
  double damping = 0;    ///< The ratio to critical damping; negative if the mode grows, and zero if the eigenvalue is.
};

/// Of the finite matrix `a`, given by rows, each less `shift`. Those that are then zero within rounding are exactly so.
/// Throws a runtime::Failure if they cannot be found.
std::vector<std::complex<double>> eigenvalues_of(std::span<const double> a, std::size_t order, double shift);

/// Of the finite matrix `a`, given by rows; in order of frequency. With a `period`, `a` gives the states that much
/// later, and what dies away within one period has no mode. Throws a runtime::Failure if they cannot be found.
std::vector<Mode> find_modes(std::span<const double> a, std::size_t order, double period = 0);

}  // namespace sheave::driver
