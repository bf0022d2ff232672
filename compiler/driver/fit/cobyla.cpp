#include "compiler/driver/fit/cobyla.h"

#include <nlopt.h>

#include <algorithm>
#include <exception>
#include <memory>

#include "compiler/driver/lazy_library.h"

namespace sheave::driver {
namespace {

/// NLopt is under the LGPL, and only this command needs it, so it is loaded when it is needed.
const LazyLibrary& nlopt() {
  static const LazyLibrary library(SHEAVE_NLOPT, "optimising", "libnlopt0");
  return library;
}

#define NLOPT(name) SHEAVE_FUNCTION_OF(nlopt(), name)

/// NLopt asks for the objective and the constraints apart, and no exception may pass through it.
struct Problem {
  FunctionRef<std::vector<double>(std::span<const double>)> evaluate;
  nlopt_opt method;
  std::vector<double> values, point;
  std::exception_ptr failure;

  const std::vector<double>& at(std::span<const double> wanted) {
    if (failure || std::ranges::equal(wanted, point)) return values;
    point.assign(wanted.begin(), wanted.end());
    try {
      values = evaluate(wanted);
    } catch (...) {
      failure = std::current_exception();
      NLOPT(nlopt_force_stop)(method);
    }
    return values;
  }
};

double objective(unsigned size, const double* point, double* /*gradient*/, void* problem) {
  return static_cast<Problem*>(problem)->at({point, size}).front();
}

void constraint_values(unsigned count, double* values, unsigned size, const double* point, double* /*gradient*/,
                       void* problem) {
  std::copy_n(static_cast<Problem*>(problem)->at({point, size}).begin() + 1, count, values);
}

}  // namespace

bool search(FunctionRef<std::vector<double>(std::span<const double>)> evaluate, std::size_t constraints,
            std::vector<double> start, double step) {
  constexpr double kTolerance = 1e-7;
  constexpr int kRunsForEach = 250;
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> method(
      NLOPT(nlopt_create)(NLOPT_LN_COBYLA, static_cast<unsigned>(start.size())), NLOPT(nlopt_destroy));
  Problem problem{evaluate, method.get(), std::vector<double>(1 + constraints)};
  NLOPT(nlopt_set_min_objective)(method.get(), objective, &problem);
  NLOPT(nlopt_add_inequality_mconstraint)
  (method.get(), static_cast<unsigned>(constraints), constraint_values, &problem, nullptr);
  NLOPT(nlopt_set_lower_bounds1)(method.get(), 0);
  NLOPT(nlopt_set_upper_bounds1)(method.get(), 1);
  NLOPT(nlopt_set_initial_step1)(method.get(), step);
  NLOPT(nlopt_set_xtol_abs1)(method.get(), kTolerance);
  NLOPT(nlopt_set_maxeval)(method.get(), kRunsForEach * static_cast<int>(start.size()));
  double least = 0;
  const nlopt_result result = NLOPT(nlopt_optimize)(method.get(), start.data(), &least);
  if (problem.failure) std::rethrow_exception(problem.failure);
  return result == NLOPT_SUCCESS || result == NLOPT_XTOL_REACHED || result == NLOPT_ROUNDOFF_LIMITED;
}

}  // namespace sheave::driver
