#include "runtime/solver/methods/vector.h"

#include <algorithm>
#include <new>

#include "runtime/algebra/lanes.h"
#include "runtime/solver/scaling.h"

namespace sheave::runtime {
namespace {

// A result may be one of the operands, but overlaps none in part, so the loops are safe to vectorise.

void linear_sum(double a, N_Vector x, double b, N_Vector y, N_Vector z) {
  const double *first = values_of(x).data(), *second = values_of(y).data();
  const std::span<double> result = values_of(z);
  in_lanes(result.size(), [=](std::size_t i) { result[i] = a * first[i] + b * second[i]; });
}

void scale(double factor, N_Vector x, N_Vector z) {
  if (factor == 1 && x == z) return;
  const double* source = values_of(x).data();
  const std::span<double> result = values_of(z);
  in_lanes(result.size(), [=](std::size_t i) { result[i] = factor * source[i]; });
}

void fill(double value, N_Vector z) { std::fill(values_of(z).begin(), values_of(z).end(), value); }

/// In place of the root mean square, which would let one of many states be far off.
double norm(N_Vector x, N_Vector weights) { return weighted_norm(values_of(x), values_of(weights)); }

template <int Count>
void combine(const double* factors, N_Vector* vectors, std::span<double> result) {
  const double* sources[Count];
  double weights[Count];
  for (int k = 0; k < Count; ++k) {
    sources[k] = values_of(vectors[k]).data();
    weights[k] = factors[k];
  }
  in_lanes(result.size(), [=](std::size_t i) {
    double sum = weights[0] * sources[0][i];
    for (int k = 1; k < Count; ++k) sum += weights[k] * sources[k][i];
    result[i] = sum;
  });
}

/// IDA combines no more vectors than its highest order, 5, and one.
int linear_combination(int count, double* factors, N_Vector* vectors, N_Vector z) {
  constexpr decltype(&combine<1>) kByCount[] = {combine<1>, combine<2>, combine<3>, combine<4>, combine<5>, combine<6>};
  if (count < 1 || count > static_cast<int>(std::size(kByCount))) return -1;
  kByCount[count - 1](factors, vectors, values_of(z));
  return 0;
}

/// The sums must be made in order, since IDA passes each one's result as an operand of the next.
int linear_sums(int count, double a, N_Vector* x, double b, N_Vector* y, N_Vector* z) {
  for (int k = 0; k < count; ++k) linear_sum(a, x[k], b, y[k], z[k]);
  return 0;
}

int scale_each(int count, double* factors, N_Vector* x, N_Vector* z) {
  for (int k = 0; k < count; ++k) scale(factors[k], x[k], z[k]);
  return 0;
}

}  // namespace

Vector make_vector(std::size_t size, SUNContext context) {
  Vector vector(N_VNew_Serial(static_cast<sunindextype>(size), context));
  if (!vector) throw std::bad_alloc();
  N_Vector_Ops operations = vector->ops;
  operations->nvlinearsum = linear_sum;
  operations->nvscale = scale;
  operations->nvconst = fill;
  operations->nvwrmsnorm = norm;
  operations->nvlinearcombination = linear_combination;
  operations->nvlinearsumvectorarray = linear_sums;
  operations->nvscalevectorarray = scale_each;
  return vector;
}

}  // namespace sheave::runtime
