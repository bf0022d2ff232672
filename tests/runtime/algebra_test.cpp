#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "runtime/algebra/factors.h"
#include "runtime/algebra/jacobian.h"
#include "tests/runtime/matrices.h"

namespace sheave::runtime {
namespace {

Matrix full_matrix(std::uint32_t size, std::vector<double> values) {
  Matrix matrix{.values = std::move(values)};
  for (std::uint32_t k = 0; k < size * size; ++k) {
    matrix.pattern.columns.push_back(k % size);
    if (k % size == size - 1) matrix.pattern.starts.push_back(k + 1);
  }
  return matrix;
}

/// Three entries a row and none on the diagonal, so that pivoting is needed.
Pattern cyclic_pattern(std::uint32_t size) {
  Pattern pattern;
  for (std::uint32_t i = 0; i < size; ++i) {
    for (const std::uint32_t offset : {1, 2, 4}) pattern.columns.push_back((i + offset) % size);
    pattern.starts.push_back(3 * (i + 1));
  }
  return pattern;
}

TEST(Lu, DenseAndSparseSolveWhenTheLargestEntriesMove) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (const std::uint32_t size : {5, 17, 60}) {
    Matrix matrix{.pattern = cyclic_pattern(size)};
    for (const bool sparse : {false, true}) {
      const std::unique_ptr<Lu> lu = sparse ? make_sparse_lu(matrix.pattern) : make_dense_lu(matrix.pattern);
      for (std::uint32_t round = 0; round < 6; ++round) {
        matrix.values.clear();
        for (std::uint32_t k = 0; k < 3 * size; ++k)
          matrix.values.push_back(k % 3 == round % 3 ? 3 : 1e-3 * uniform(random));
        std::vector<double> x(size);
        for (double& value : x) value = uniform(random);
        std::vector<double> solution = matrix.times(x);
        ASSERT_GT(lu->factor(matrix.values), 0);
        lu->solve(solution.data());
        for (std::uint32_t i = 0; i < size; ++i) EXPECT_NEAR(solution[i], x[i], 1e-12);
      }
    }
  }
}

TEST(Lu, DenseSolvesFullMatricesOfEveryLength) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (std::uint32_t size = 1; size < 70; ++size) {
    std::vector<double> values(std::size_t{size} * size), x(size);
    for (auto* numbers : {&values, &x}) std::ranges::generate(*numbers, [&] { return uniform(random); });
    const Matrix matrix = full_matrix(size, values);
    const std::unique_ptr<Lu> lu = make_dense_lu(matrix.pattern);
    ASSERT_GT(lu->factor(matrix.values), 0);
    std::vector<double> solution = matrix.times(x);
    lu->solve(solution.data());
    for (std::uint32_t i = 0; i < size; ++i) EXPECT_NEAR(solution[i], x[i], 1e-9) << size;
  }
}

TEST(Factors, AcceptAPivotThatIsTinyButNoRoundingError) {
  const Matrix matrix = full_matrix(2, {1, 1, 1, 1 + std::ldexp(1.0, -40)});
  Factors factors(matrix.pattern);
  factors.factor(matrix.values);
  ASSERT_FALSE(factors.singular());
  std::vector<double> solution = matrix.times({2, 3});
  factors.solve(solution.data());
  EXPECT_NEAR(solution[0], 2, 1e-3);
  EXPECT_NEAR(solution[1], 3, 1e-3);
}

TEST(Factors, TellADependentEquationFromAContradiction) {
  const Matrix matrix = full_matrix(3, {1, -1, 0, 0, 0.1, -0.1, 0.3, 0, -0.3});
  Factors factors(matrix.pattern);
  factors.factor(matrix.values);
  ASSERT_TRUE(factors.singular());
  const std::vector<double> direction = factors.null_vector();
  EXPECT_NEAR(direction[0] / direction[1], 1, 1e-12);
  EXPECT_NEAR(direction[0] / direction[2], 1, 1e-12);
  std::vector<double> consistent = matrix.times({1, 2, 4}), contradictory = {1, 1, 1};
  EXPECT_LT(factors.solve(consistent.data()), 1e-14);
  EXPECT_GT(factors.solve(contradictory.data()), 0.1);
}

TEST(Factors, FindAContradictionInAnyUnits) {
  const Matrix matrix = full_matrix(2, {1, -1, -2, 2});
  Factors factors(matrix.pattern);
  factors.factor(matrix.values);
  for (const double unit : {1e-20, 1.0, 1e20}) {
    std::vector<double> b = {unit, unit}, noise = b;
    EXPECT_GT(factors.solve(b.data()), 0.1);
    EXPECT_LT(factors.solve(noise.data(), std::vector{1e12 * unit, 0.0}), 1e-11);
  }
}

TEST(Factors, KeepTheRankAndTheSolutionInAnyUnits) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> exponent(-20, 20), entry(0.5, 1);
  for (int round = 0; round < 300; ++round) {
    const std::uint32_t size = 5 + round % 4;
    const bool singular = round % 3 == 0;
    std::vector<double> units(size), x(size);
    for (std::uint32_t j = 0; j < size; ++j) x[j] = entry(random) * (units[j] = std::pow(10, exponent(random)));
    Matrix matrix{.pattern = cyclic_pattern(size)};
    for (std::uint32_t i = 0; i < size; ++i) {
      // A row that adds up to zero makes it singular, and a dominant entry regular.
      const double a = entry(random), b = entry(random), unit = std::pow(10, exponent(random));
      for (const double value : {singular ? -a - b : -2 * (a + b), a, b})
        matrix.values.push_back(unit * value / units[matrix.pattern.columns[matrix.values.size()]]);
    }
    Factors factors(matrix.pattern);
    factors.factor(matrix.values);
    ASSERT_EQ(factors.singular(), singular) << round;
    if (singular) continue;
    std::vector<double> solution = matrix.times(x);
    factors.solve(solution.data());
    for (std::uint32_t j = 0; j < size; ++j) EXPECT_NEAR(solution[j] / x[j], 1, 1e-6) << round;
  }
}

TEST(Jacobian, EqualsDenseForwardAccumulationAndHasTheWholeDiagonal) {
  constexpr std::uint32_t kInputs = 12, kNodes = 50;
  std::mt19937 random(2);
  for (int round = 0; round < 20; ++round) {
    Chain chain{.inputs = kInputs};
    std::vector<double> slots;
    std::vector<std::vector<double>> dense(kNodes, std::vector<double>(kInputs));
    for (std::uint32_t i = 0; i < kInputs; ++i) dense[i][i] = 1;
    for (std::uint32_t node = kInputs; node < kNodes; ++node) {
      for (auto count = random() % 4; count > 0; --count) {
        const auto from = static_cast<std::uint32_t>(random() % node);
        chain.edges.push_back({from, static_cast<Slot>(slots.size()), -0.5});
        slots.push_back(static_cast<double>(random() % 7) - 3);
        for (std::uint32_t j = 0; j < kInputs; ++j) dense[node][j] += -0.5 * slots.back() * dense[from][j];
      }
      chain.edge_starts.push_back(static_cast<std::uint32_t>(chain.edges.size()));
    }
    for (std::uint32_t row = 0; row < kInputs; ++row) chain.outputs.push_back(kNodes - 1 - row);

    Jacobian jacobian(chain, {});
    jacobian.accumulate(slots.data(), {});
    const Pattern& pattern = jacobian.pattern();
    for (std::uint32_t row = 0; row < kInputs; ++row) {
      std::vector<double> found(kInputs);
      int diagonals = 0;
      for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
        found[pattern.columns[k]] = jacobian.values()[k];
        diagonals += pattern.columns[k] == row ? 1 : 0;
      }
      EXPECT_EQ(found, dense[chain.outputs[row]]);
      EXPECT_EQ(diagonals, 1);
    }
  }
}

/// Gives the new node.
std::uint32_t add_node(Chain& chain, const std::vector<Chain::Edge>& edges) {
  chain.edges.insert(chain.edges.end(), edges.begin(), edges.end());
  chain.edge_starts.push_back(static_cast<std::uint32_t>(chain.edges.size()));
  return chain.inputs + static_cast<std::uint32_t>(chain.edge_starts.size()) - 2;
}

TEST(Jacobian, EqualsTangentsThroughConstantsAndLoopsHoweverWideItsRowsAre) {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const Matrix own = full_matrix(2, {1, 1, -1, 1});
  Factors factors(own.pattern);
  factors.factor(own.values);
  for (std::uint32_t round = 0; round < 40; ++round) {
    // The first has too many terms to be listed.
    const std::uint32_t inputs = round == 0 ? 200 : 1 + round % 9, nodes = round == 0 ? 4000 : 60;
    Chain chain{.inputs = inputs};
    std::vector<double> slots(20), tangents(inputs);
    for (auto* values : {&slots, &tangents}) std::ranges::generate(*values, [&] { return uniform(random); });
    const auto any_node = [&] { return static_cast<std::uint32_t>(random() % tangents.size()); };
    while (tangents.size() < nodes) {
      if (random() % 10 == 0) {
        const std::uint32_t a = any_node(), b = random() % 3 == 0 ? kNone : any_node();
        chain.implicits.push_back({0, add_node(chain, {}), {a, b}});
        add_node(chain, {});
        const double first = tangents[a], second = b == kNone ? 0 : tangents[b];
        tangents.insert(tangents.end(), {(second - first) / 2, -(first + second) / 2});
        continue;
      }
      std::vector<Chain::Edge> edges(1 + random() % (round == 0 ? 12 : 4));
      double tangent = 0;
      for (Chain::Edge& edge : edges) {
        edge = {any_node(), random() % 2 == 0 ? kNone : static_cast<Slot>(random() % slots.size()), uniform(random)};
        tangent += edge.factor * (edge.slot == kNone ? 1 : slots[edge.slot]) * tangents[edge.from];
      }
      add_node(chain, edges);
      tangents.push_back(tangent);
    }
    for (std::uint32_t row = 0; row < nodes / 5; ++row) chain.outputs.push_back(any_node());

    Jacobian jacobian(chain);
    const std::vector<Factors*> loops(chain.implicits.size(), &factors);
    jacobian.accumulate(std::vector<double>(slots.size(), 7).data(), loops);  // Nothing of this may be left.
    jacobian.accumulate(slots.data(), loops);
    const std::vector<double> found =
        Matrix{jacobian.pattern(), {jacobian.values().begin(), jacobian.values().end()}}.times(tangents);
    for (std::size_t row = 0; row < found.size(); ++row) EXPECT_NEAR(found[row], tangents[chain.outputs[row]], 1e-12);
  }
}

TEST(Jacobian, EqualsTangentsWhenItTakesSeveralInputsAtATime) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (std::uint32_t inputs = 1; inputs < 40; ++inputs) {
    Chain chain{.inputs = inputs};
    std::vector<double> slots(20), tangents(inputs);
    for (auto* values : {&slots, &tangents}) std::ranges::generate(*values, [&] { return uniform(random); });
    while (tangents.size() < 8 * inputs) {
      std::vector<Chain::Edge> edges(random() % 6);
      double tangent = 0;
      for (Chain::Edge& edge : edges) {
        const Slot slot = random() % 2 == 0 ? kNone : static_cast<Slot>(random() % slots.size());
        edge = {static_cast<std::uint32_t>(random() % tangents.size()), slot, uniform(random)};
        tangent += edge.factor * (slot == kNone ? 1 : slots[slot]) * tangents[edge.from];
      }
      chain.outputs.push_back(add_node(chain, edges));
      tangents.push_back(tangent);
    }
    chain.outputs.insert(chain.outputs.end(), {kNone, inputs - 1});

    Jacobian jacobian(chain);
    jacobian.accumulate(std::vector<double>(slots.size(), NAN).data(), {});
    jacobian.accumulate(slots.data(), {});
    const std::vector<double> found =
        Matrix{jacobian.pattern(), {jacobian.values().begin(), jacobian.values().end()}}.times(tangents);
    for (std::size_t row = 0; row < found.size(); ++row)
      EXPECT_NEAR(found[row], chain.outputs[row] == kNone ? 0 : tangents[chain.outputs[row]], 1e-12) << inputs;
  }
}

TEST(Jacobian, DropsRoundingErrorsAndSlopesThatAreNotFinite) {
  const std::vector<double> slots = {0.1, 0.2, -0.3, INFINITY, NAN};
  Chain chain{.inputs = 1};
  chain.outputs = {add_node(chain, {{0, 0, 1}, {0, 1, 1}, {0, 2, 1}}),
                   add_node(chain, {{0, kNone, 0.1}, {0, kNone, 0.2}, {0, kNone, -0.3}}),
                   add_node(chain, {{0, 3, 1}, {0, 4, 1}, {0, 0, 2}})};
  Jacobian jacobian(chain);
  jacobian.accumulate(slots.data(), {});
  EXPECT_EQ(std::vector(jacobian.values().begin(), jacobian.values().end()), (std::vector{0.0, 0.0, 0.2}));
}

TEST(Jacobian, BorderKeepsASumOverAllInputsSparse) {
  // Each output is its own input plus half the sum of all.
  constexpr std::uint32_t kInputs = 400;
  Chain chain{.inputs = kInputs};
  for (std::uint32_t i = 0; i < kInputs; ++i) chain.edges.push_back({i, kNone, 1});
  chain.edge_starts.push_back(kInputs);
  for (std::uint32_t i = 0; i < kInputs; ++i) {
    chain.edges.insert(chain.edges.end(), {{i, kNone, 1}, {kInputs, kNone, 0.5}});
    chain.edge_starts.push_back(static_cast<std::uint32_t>(chain.edges.size()));
    chain.outputs.push_back(kInputs + 1 + i);
  }
  Jacobian jacobian(chain, {});
  jacobian.accumulate(nullptr, {});
  ASSERT_EQ(jacobian.pattern().rows(), kInputs + 1);
  EXPECT_EQ(jacobian.values().size(), 3 * kInputs + 1);

  const std::unique_ptr<Lu> lu = make_lu(jacobian.pattern());
  ASSERT_GT(lu->factor(jacobian.values()), 0);
  std::vector<double> x(kInputs, 1 + 0.5 * kInputs);
  x.push_back(0);
  lu->solve(x.data());
  for (std::uint32_t i = 0; i < kInputs; ++i) EXPECT_NEAR(x[i], 1, 1e-10);
}

}  // namespace
}  // namespace sheave::runtime
