// The gain round a sampled loop, at the rate at which the loop really runs. Only that gives its true margins.
#pragma once

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/linear/linear_system.h"

namespace sheave::driver {

/// A signal at which a system has been opened: the input that its readers get, and the output that it is.
struct Opening {
  Eigen::Index input, output;
  std::string name;
};

/// The steps that begin with a tick that changes the signal, if it is held; or with one that reads it, if nothing else
/// does. Nothing if it flows on between the ticks.
std::optional<std::vector<std::size_t>> ticks_of(const HybridSystem& opened, const Opening& opening);
/// If those ticks are evenly spaced, leaves one step for each.
void follow_ticks(LinearSystem& system, const std::vector<std::size_t>& ticks);

/// For a signal that flows between the ticks, so that no sampled input can stand for it. The loop gain L follows from
/// the poles: 1 + L is the closed loop's characteristic polynomial over the open loop's.
class GainFromPoles {
 public:
  /// `closed` has not been opened there. Throws a Failure unless a factor at the signal multiplies L by the same, as it
  /// does where all that passes the signal also passes one sample.
  GainFromPoles(const HybridSystem& closed, const Opening& opening);

  /// At a frequency in Hz.
  std::complex<double> operator()(double frequency) const { return gain(closed_, frequency); }

 private:
  using Poles = std::vector<std::complex<double>>;

  std::complex<double> gain(const Poles& poles, double frequency) const;

  double period_;
  Poles open_, closed_;  ///< Each less 1, which keeps the slow ones exact.
};

}  // namespace sheave::driver
