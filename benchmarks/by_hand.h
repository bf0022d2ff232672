// Two models of Benchmarks.mo as a programmer would write them for speed, with every parameter a constant.
#pragma once

namespace sheave::benchmarks {

/// `x` has the n angles and then the n speeds, and `rate` gets their derivatives.
void shaft_line(int n, double time, const double* x, double* rate);

/// `x` has the n by n temperatures, by rows.
void brake_disk(int n, double time, const double* x, double* rate);

}  // namespace sheave::benchmarks
