// A library's regression tests: models whose assertions decide, and whose results are held against stored ones.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/compilation.h"

namespace sheave::driver {

struct RegressionTest {
  std::string model;
  std::string reference;  ///< A CSV file, or empty.
};

/// The models with an `experiment` annotation among the requested classes and inside them. A model's reference is
/// Resources/References/FULL.NAME.csv in its library's folder. It belongs inside `compilation.attempt`.
std::vector<RegressionTest> find_tests(Compilation& compilation);

/// Compiles and simulates the test's model from the sources of `request`, and reports why it fails, if it does.
/// `tolerance` is how far the result may be from the reference, as a share of each column's range.
Status run_test(const RegressionTest& test, Request request, double tolerance, runtime::Host host);

}  // namespace sheave::driver
