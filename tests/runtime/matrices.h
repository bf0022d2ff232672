// Sparse matrices for the tests of runtime/algebra.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/algebra/lu.h"

namespace sheave::runtime {

struct Matrix {
  Pattern pattern;
  std::vector<double> values;

  std::vector<double> times(const std::vector<double>& x) const {
    std::vector<double> product(pattern.rows());
    for (std::uint32_t i = 0; i < pattern.rows(); ++i) {
      for (std::uint32_t k = pattern.starts[i]; k < pattern.starts[i + 1]; ++k)
        product[i] += values[k] * x[pattern.columns[k]];
    }
    return product;
  }
};

/// The value in each column, of each row.
using Rows = std::vector<std::map<std::uint32_t, double>>;

inline Matrix matrix_of(const Rows& rows) {
  Matrix matrix;
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) {
      matrix.pattern.columns.push_back(column);
      matrix.values.push_back(value);
    }
    matrix.pattern.starts.push_back(static_cast<std::uint32_t>(matrix.values.size()));
  }
  return matrix;
}

}  // namespace sheave::runtime
