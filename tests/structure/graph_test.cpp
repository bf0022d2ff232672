#include "compiler/structure/graph/graph.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include "compiler/structure/graph/matching.h"

namespace sheave::structure {
namespace {

using Rows = std::vector<std::vector<Index>>;

Rows random_rows(std::mt19937& random, Index rows, Index columns) {
  Rows made(rows);
  const auto percent = 5 + random() % 40;
  for (std::vector<Index>& row : made) {
    for (Index column = 0; column < columns; ++column) {
      if (random() % 100 < percent) row.push_back(column);
    }
  }
  return made;
}

Matching matched(const Rows& rows, Index columns) {
  Matching matching;
  for (const std::vector<Index>& row : rows) matching.add_row(row);
  for (Index column = 0; column < columns; ++column) matching.enable(column);
  matching.maximize();
  return matching;
}

/// By trying every assignment. `taken` is a set of columns.
int largest(const Rows& rows, std::size_t next, unsigned taken) {
  if (next == rows.size()) return 0;
  int best = largest(rows, next + 1, taken);
  for (const Index column : rows[next]) {
    if ((taken >> column & 1U) == 0) best = std::max(best, 1 + largest(rows, next + 1, taken | 1U << column));
  }
  return best;
}

TEST(Matching, IsAsLargeAsAnyAndFindsTheDulmageMendelsohnParts) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto columns = static_cast<Index>(1 + random() % 7);
    const Rows rows = random_rows(random, static_cast<Index>(1 + random() % 7), columns);
    const Matching matching = matched(rows, columns);
    const int size = largest(rows, 0, 0);

    std::set<Index> used, spare_rows, spare_columns;
    for (Index row = 0; row < rows.size(); ++row) {
      const Index column = matching.column_of(row);
      if (column != kNone) {
        ASSERT_EQ(std::count(rows[row].begin(), rows[row].end(), column), 1);
        ASSERT_TRUE(used.insert(column).second);
      }
      Rows without = rows;
      without[row].clear();
      if (largest(without, 0, 0) == size) spare_rows.insert(row);
    }
    for (Index column = 0; column < columns; ++column) {
      if (largest(rows, 0, 1U << column) == size) spare_columns.insert(column);
    }
    const std::vector<Index> competing = matching.competing_rows(), undetermined = matching.undetermined_columns();
    ASSERT_EQ(used.size(), size) << trial;
    ASSERT_EQ(std::set(competing.begin(), competing.end()), spare_rows) << trial;
    ASSERT_EQ(std::set(undetermined.begin(), undetermined.end()), spare_columns) << trial;
    ASSERT_EQ(matching.is_perfect(), spare_rows.empty() && spare_columns.empty()) << trial;
  }
}

TEST(Matching, AFailedSearchReachesOneRowMoreThanColumns) {
  const Rows rows{{0, 1}, {1}, {2}};
  Matching matching = matched(rows, 3);
  const std::vector<Index> extra{0};
  ASSERT_FALSE(matching.augment(matching.add_row(extra)));
  EXPECT_EQ(std::vector(matching.reached_rows().begin(), matching.reached_rows().end()), (std::vector<Index>{3, 0, 1}));
  EXPECT_EQ(matching.reached_columns().size(), 2U);
}

TEST(Components, AreTheCyclesAndComeAfterWhatTheyNeed) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const auto size = static_cast<Index>(1 + random() % 12);
    const Rows rows = random_rows(random, size, size);
    std::vector<Index> writer(size);
    std::iota(writer.begin(), writer.end(), 0);
    std::shuffle(writer.begin(), writer.end(), random);

    std::vector<std::vector<bool>> needs(size, std::vector<bool>(size));
    for (Index row = 0; row < size; ++row) {
      for (const Index column : rows[row]) needs[row][writer[column]] = true;
    }
    for (Index via = 0; via < size; ++via) {
      for (Index a = 0; a < size; ++a) {
        for (Index b = 0; b < size; ++b) needs[a][b] = needs[a][b] || (needs[a][via] && needs[via][b]);
      }
    }

    const Graph graph(rows.begin(), rows.end());
    const Lists components = strong_components(graph, writer);
    ASSERT_EQ(components.items.size(), size);
    std::vector<Index> block(size);
    for (Index i = 0; i < components.size(); ++i) {
      for (const Index row : components[i]) block[row] = i;
      ASSERT_EQ(is_cyclic(components[i], graph, writer), needs[components[i][0]][components[i][0]]) << trial;
    }
    for (Index a = 0; a < size; ++a) {
      for (Index b = 0; b < size; ++b) {
        ASSERT_EQ(block[a] == block[b], a == b || (needs[a][b] && needs[b][a])) << trial;
        ASSERT_TRUE(!needs[a][b] || block[b] <= block[a]) << trial;
      }
    }
  }
}

TEST(Components, AMillionLongChainNeedsNoStack) {
  constexpr Index kSize = 1'000'000;
  std::vector<Index> numbers(kSize);
  std::iota(numbers.begin(), numbers.end(), 0);
  Graph graph;
  for (Index row = 1; row < kSize; ++row) graph.emplace_back(&numbers[row], 1);
  graph.emplace_back();
  const Lists components = strong_components(graph, numbers);
  ASSERT_EQ(components.size(), kSize);
  EXPECT_EQ(components[0][0], kSize - 1);
}

}  // namespace
}  // namespace sheave::structure
