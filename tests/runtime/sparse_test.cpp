#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "runtime/algebra/dissection.h"
#include "runtime/algebra/frontal_factors.h"
#include "runtime/algebra/listed_factors.h"
#include "tests/runtime/matrices.h"

namespace sheave::runtime {
namespace {

constexpr std::size_t kNoLimit = ~std::size_t{0};

double uniform(std::mt19937& random) { return std::uniform_real_distribution<double>(-1, 1)(random); }

PivotOrder diagonal_order(std::uint32_t size) {
  std::vector<std::uint32_t> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return {numbers, numbers, {0, size}};
}

/// Gives each row a diagonal of either sign that outweighs the rest.
void make_dominant(Rows& rows, std::mt19937& random) {
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    double sum = 0.1;
    for (const auto& [column, value] : rows[i]) sum += column == i ? 0 : std::abs(value);
    rows[i][i] = std::copysign(sum, uniform(random));
  }
}

/// Each row reaches up to `most` others, none of them past the end of its block.
Rows random_rows(std::uint32_t size, std::uint32_t block, std::uint32_t most, std::mt19937& random) {
  Rows rows(size);
  for (std::uint32_t i = 0; i < size; ++i) {
    const std::uint32_t end = std::min(size, (i / block + 1) * block);
    for (auto count = random() % (most + 1); count > 0; --count) rows[i][random() % end] = uniform(random);
  }
  make_dominant(rows, random);
  return rows;
}

Rows grid(std::uint32_t side, std::mt19937& random) {
  Rows rows(std::size_t{side} * side);
  for (std::uint32_t i = 0; i < rows.size(); ++i) {
    for (const std::uint32_t j : {i % side > 0 ? i - 1 : i, i >= side ? i - side : i}) {
      rows[i][j] = uniform(random);
      rows[j][i] = uniform(random);
    }
  }
  make_dominant(rows, random);
  return rows;
}

/// The greatest error in a solution that is known. `solve` replaces a right-hand side.
double error_of(const Matrix& matrix, const auto& solve) {
  std::vector<double> x(matrix.pattern.rows());
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = std::sin(static_cast<double>(i + 1));
  std::vector<double> found = matrix.times(x);
  solve(found.data());
  double error = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!std::isfinite(found[i])) return HUGE_VAL;
    error = std::max(error, std::abs(found[i] - x[i]));
  }
  return error;
}

double error_with(const Matrix& matrix, auto& factors) {
  const std::vector<double> ones(matrix.pattern.rows(), 1);
  return error_of(matrix, [&](double* b) { factors.solve(b, ones.data()); });
}

bool has_negative_determinant(const Matrix& matrix) {
  const std::unique_ptr<Lu> dense = make_dense_lu(matrix.pattern);
  EXPECT_GT(dense->factor(matrix.values), 0);
  return dense->has_negative_determinant();
}

TEST(ListedFactors, SolveBlockTriangularSystemsInEitherOrder) {
  std::mt19937 random(1);
  for (std::uint32_t round = 0; round < 200; ++round) {
    const std::uint32_t size = 1 + round / 3, block = 1 + random() % size;
    const Matrix matrix = matrix_of(random_rows(size, block, 4, random));
    PivotOrder order = diagonal_order(size);
    for (std::uint32_t end = block; end < size; end += block) order.blocks.insert(order.blocks.end() - 1, end);
    const std::optional<PivotOrder> sparsest =
        sparsest_order(matrix.pattern, matrix.values, order, {0.1, round % 2 == 0});
    EXPECT_TRUE(!sparsest || round % 2 == 1 || sparsest->rows == sparsest->columns);
    for (const PivotOrder& pivots : {order, sparsest.value_or(order)}) {
      ListedFactors factors(matrix.pattern, pivots);
      factors.factor(std::vector<double>(matrix.values.size(), NAN));  // Nothing of these may be left.
      factors.factor(matrix.values);
      EXPECT_LT(error_with(matrix, factors), 1e-10) << round;
      const bool odd = std::ranges::count_if(factors.pivots(), [](double pivot) { return pivot < 0; }) % 2 != 0;
      EXPECT_EQ(odd != pivots.is_odd(), has_negative_determinant(matrix)) << round;
    }
  }
}

TEST(SparsestOrder, LeavesTheHubOfAStarToTheEndAndKeepsItsLimits) {
  constexpr std::uint32_t kSize = 30;
  Rows rows(kSize);
  for (std::uint32_t i = 0; i < kSize; ++i) rows[0][i] = rows[i][0] = 0.1, rows[i][i] = 1;
  const Matrix star = matrix_of(rows);
  const auto order_within = [&](std::size_t entries, std::size_t work) {
    return sparsest_order(star.pattern, star.values, diagonal_order(kSize), {0.1, false, entries, work});
  };
  EXPECT_EQ(ListedFactors(star.pattern, diagonal_order(kSize)).size(), kSize * kSize);
  const PivotOrder order = order_within(star.values.size(), kNoLimit).value_or(diagonal_order(kSize));
  EXPECT_EQ(ListedFactors(star.pattern, order).size(), star.values.size());
  EXPECT_FALSE(order_within(star.values.size() - 1, kNoLimit));
  EXPECT_FALSE(order_within(kNoLimit, kSize));
}

TEST(SparsestOrder, RefusesASingularMatrixAndNeverLosesDigits) {
  const Matrix singular = matrix_of({{{0, 1}, {1, -1}}, {{0, -1}, {1, 1}}});
  EXPECT_FALSE(sparsest_order(singular.pattern, singular.values, diagonal_order(2), {0.1}));
  // The cheapest pivots follow a recurrence that grows fivefold at each step, into the last row.
  constexpr std::uint32_t kSize = 30;
  Rows rows(kSize);
  for (std::uint32_t i = 0; i + 1 < kSize; ++i) rows[i] = {{i, 0.2}, {i + 1, -1}};
  for (std::uint32_t i = 0; i < kSize; ++i) rows.back()[i] = 1;
  const Matrix matrix = matrix_of(rows);
  const std::optional<PivotOrder> order = sparsest_order(matrix.pattern, matrix.values, diagonal_order(kSize), {0.1});
  if (!order) return;
  ListedFactors factors(matrix.pattern, *order);
  factors.factor(matrix.values);
  EXPECT_LT(error_with(matrix, factors), 1e-10);
}

TEST(SparsestOrder, TakesAShaftFromBothEnds) {
  // The angles come first, and then the speeds.
  constexpr std::uint32_t kDisks = 500;
  Rows rows(std::size_t{2} * kDisks);
  for (std::uint32_t i = 0; i < kDisks; ++i) {
    rows[i] = {{i, 1}, {kDisks + i, -0.1}};
    for (std::uint32_t j = i > 0 ? i - 1 : 0; j < std::min(i + 2, kDisks); ++j) {
      rows[kDisks + i][j] = rows[kDisks + i][kDisks + j] = i == j ? 1 : -0.4;
    }
  }
  const Matrix shaft = matrix_of(rows);
  const PivotOrder given = diagonal_order(2 * kDisks);
  const PivotOrder order = sparsest_order(shaft.pattern, shaft.values, given, {0.1, true}).value_or(given);
  EXPECT_NEAR(order.rows.back(), 1.5 * kDisks, 0.1 * kDisks);
  EXPECT_EQ(ListedFactors(shaft.pattern, order).size(), shaft.values.size());
}

TEST(FrontalFactors, SolveGridsAndUnsymmetricPatternsInPieces) {
  std::mt19937 random(2);
  for (std::uint32_t round = 0; round < 120; ++round) {
    const Matrix matrix =
        matrix_of(round % 4 == 0 ? grid(1 + round / 4, random) : random_rows(round, round, round % 7, random));
    FrontalFactors factors(matrix.pattern, diagonal_order(matrix.pattern.rows()));
    EXPECT_FALSE(factors.factor(std::vector<double>(matrix.values.size(), NAN), 1e3));
    ASSERT_TRUE(factors.factor(matrix.values, 1e3)) << round;
    EXPECT_LT(error_with(matrix, factors), 1e-12) << round;
  }
}

TEST(FrontalFactors, RefuseOnlyASmallPivotThatDoesHarm) {
  const Matrix harmful = matrix_of({{{0, 1e-9}, {1, 1}}, {{0, 1}, {1, 1e-9}}});
  EXPECT_FALSE(FrontalFactors(harmful.pattern, diagonal_order(2)).factor(harmful.values, 1e3));
  const Matrix harmless = matrix_of({{{0, 1e-9}, {1, 1}}, {{1, 1}}});
  EXPECT_TRUE(FrontalFactors(harmless.pattern, diagonal_order(2)).factor(harmless.values, 1e3));
}

TEST(Dissection, OrdersEveryNodeOnceAndAMeanLast) {
  constexpr std::uint32_t kSide = 40, kMean = kSide * kSide;
  std::mt19937 random(3);
  Rows rows = grid(kSide, random);
  rows.resize(kMean + 50);  // Some nodes are on their own.
  for (std::uint32_t i = 0; i < kMean; ++i) rows[i][kMean] = rows[kMean][i] = 1;
  std::vector<std::uint32_t> order = dissect(matrix_of(rows).pattern);
  EXPECT_EQ(order.back(), kMean);
  std::ranges::sort(order);
  EXPECT_EQ(order, diagonal_order(kMean + 50).rows);
}

TEST(Dissection, TakesAGridInCubicWork) {
  // George's cuts along the rows and columns take 829/84 times the side cubed, for half of a symmetric matrix.
  constexpr std::uint32_t kSide = 80;
  std::mt19937 random(4);
  const Pattern pattern = matrix_of(grid(kSide, random)).pattern;
  EXPECT_LT(plan_fronts(pattern, diagonal_order(kSide * kSide)).work(), 2 * 829.0 / 84 * std::pow(kSide, 3));
}

/// Uses it for long enough to reach every way of factoring.
void expect_solutions(Lu& lu, const Matrix& matrix, bool negative) {
  for (int use = 0; use < 30; ++use) {
    ASSERT_GT(lu.factor(matrix.values), 0);
    EXPECT_LT(error_of(matrix, [&](double* b) { lu.solve(b); }), 1e-9) << use;
    EXPECT_EQ(lu.has_negative_determinant(), negative) << use;
  }
}

TEST(SparseLu, FollowsItsMatrixThroughBadPivotsAndSingularity) {
  std::mt19937 random(5);
  for (std::uint32_t round = 0; round < 12; ++round) {
    // The grid is large enough for fronts. The row that is added to it makes a second block.
    Rows rows = round < 2 ? grid(36, random) : random_rows(8 * round, 40, 4, random);
    if (round % 2 == 1) rows.push_back({{0, 1e6}, {static_cast<std::uint32_t>(rows.size()), 1e5}});
    // Rows that share a pattern can trade values, which moves the large entries off the old pivots.
    for (const auto& [column, value] : rows[1]) rows[0].try_emplace(column, 0);
    for (const auto& [column, value] : rows[0]) rows[1].try_emplace(column, 0);
    for (const std::uint32_t i : {0, 1}) {
      for (auto& [column, value] : rows[i]) value = column == i ? 1 : 1e-13;
    }
    const Matrix first = matrix_of(rows);
    std::swap(rows[0], rows[1]);
    const Matrix swapped = matrix_of(rows);
    rows[0] = rows[1];
    const Matrix singular = matrix_of(rows);
    const bool negative = has_negative_determinant(first);
    const std::unique_ptr<Lu> lu =
        make_sparse_lu(first.pattern, round % 4 < 2 ? Pivoting::Accuracy : Pivoting::Sparsity);
    expect_solutions(*lu, first, negative);
    expect_solutions(*lu, swapped, !negative);
    EXPECT_LT(lu->factor(singular.values), 1e-14) << round;
    expect_solutions(*lu, first, negative);
  }
}

}  // namespace
}  // namespace sheave::runtime
