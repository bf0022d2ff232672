#include "runtime/solver/trail.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

namespace sheave::runtime {
namespace {

void add(Trail& trail, double time, double value, bool afresh = false) { trail.add(time, {&value, 1}, afresh); }

double guess(const Trail& trail, double time) {
  double value = NAN;
  trail.guess(time, {&value, 1});
  return value;
}

TEST(Trail, GuessesSmoothFunctionsToTheFifthOrder) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> stride(0.005, 0.01);
  const auto functions = [](double time) { return std::array{std::exp(time), 1e-9 * std::exp(-time), 7.0}; };
  Trail trail(3);
  double time = 0;
  for (int count = 0; count < 200; ++count) {
    trail.add(time, functions(time), false);
    for (const double way : {-0.003, 0.008}) {
      std::array<double, 3> found{};
      if (count < 4) continue;
      ASSERT_TRUE(trail.guess(time + way, found));
      for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i] / functions(time + way)[i], 1, 1e-10);
    }
    time += stride(random);
  }
}

TEST(Trail, KeepsNearTheLineWhateverTheOlderPointsAre) {
  std::mt19937 random(2);
  const auto draw = [&] { return std::pow(10, static_cast<double>(random() % 1600) / 100 - 12); };
  for (int count = 0; count < 1000; ++count) {
    Trail trail(1);
    for (double time : {-3 - draw(), -3.0, -1 - 1e-10}) add(trail, time, draw() - draw());
    add(trail, -1, 9);
    add(trail, 0, 10);
    ASSERT_NEAR(guess(trail, 1), 11, 3);
  }
}

TEST(Trail, GuessesNothingFromOnePointOrFarAway) {
  Trail trail(1);
  EXPECT_TRUE(trail.empty());
  add(trail, 0, 1);
  EXPECT_TRUE(std::isnan(guess(trail, 0.1)));
  add(trail, 1, 3);
  EXPECT_EQ(guess(trail, 2), 5);
  EXPECT_TRUE(std::isnan(guess(trail, 10)));
  add(trail, 1, 4);
  EXPECT_TRUE(std::isnan(guess(trail, 2)));
  add(trail, 2, 5, true);
  EXPECT_TRUE(std::isnan(guess(trail, 2.5)));
}

TEST(Trail, TakesBackItsNewestPoint) {
  Trail trail(1);
  for (const double time : {0, 1, 2}) add(trail, time, 10 * time);
  trail.drop();
  EXPECT_EQ(trail.time(), 1);
  EXPECT_EQ(trail.values()[0], 10);
  add(trail, 1.5, 11);
  EXPECT_EQ(guess(trail, 2), 12);
}

}  // namespace
}  // namespace sheave::runtime
