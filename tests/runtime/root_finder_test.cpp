// The nonlinear solver on formulas. Most are solved in random units, from 1e-20 to 1e20, which must not matter.
#include "runtime/engine/root_finder.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <random>

#include "runtime/engine/far_methods.h"

namespace sheave::runtime {
namespace {

using Complex = std::complex<double>;
using Point = std::vector<Complex>;
using Vector = std::vector<double>;
using Guess = RootFinder::Guess;

/// A formula is written for complex numbers, so that a tiny imaginary step gives its exact slopes.
using Formula = std::function<Point(const Point&)>;

Complex magnitude(Complex x) { return x.real() < 0 ? -x : x; }
Complex root(Complex x) { return x.real() < 0 ? NAN : std::sqrt(x); }

Pattern full_pattern(std::size_t size) {
  Pattern pattern;
  for (std::uint32_t k = 0; k < size * size; ++k) {
    pattern.columns.push_back(k % size);
    if (k % size == size - 1) pattern.starts.push_back(k + 1);
  }
  return pattern;
}

/// A formula, with each unknown and each equation in a unit of its own. The seed 0 leaves all units at 1.
class Problem final : public NonlinearSystem {
 public:
  Problem(Formula formula, std::vector<Attributes> attributes, unsigned seed = 0)
      : formula_(std::move(formula)),
        attributes_(std::move(attributes)),
        size_(attributes_.size()),
        pattern_(full_pattern(size_)),
        factors_(pattern_),
        finder_(*this) {
    std::mt19937 random(seed);
    const auto draw = [&] { return seed == 0 ? 1 : std::pow(10, static_cast<double>(random() % 4001) / 100 - 20); };
    for (Attributes& own : attributes_) {
      const double unit = units_.emplace_back(draw());
      own = {own.start * unit, own.nominal * unit, own.min * unit, own.max * unit};
      x_.push_back(own.start);
      row_units_.push_back(draw());
    }
  }

  int evaluations = 0, linearizations = 0;
  std::function<bool(const Point&)> others_admit = [](const Point&) { return true; };

  bool solve(RootFinder::Options options = {}) {
    const bool solved = finder_.solve(x_, options);
    EXPECT_TRUE(!solved || x_ == here_) << "the last evaluation must be at the root";
    return solved;
  }
  double operator[](std::size_t i) const { return x_[i] / units_[i]; }

  std::span<const Attributes> attributes() const override { return attributes_; }
  bool evaluate(std::span<const double> x, std::span<double> residuals) override {
    ++evaluations;
    here_.assign(x.begin(), x.end());
    const Point values = formula_(point());
    for (std::size_t i = 0; i < size_; ++i) residuals[i] = values[i].real() * row_units_[i];
    return std::ranges::all_of(residuals, [](double value) { return std::isfinite(value); });
  }
  bool linearize() override {
    ++linearizations;
    Vector slopes(size_ * size_);
    for (std::size_t j = 0; j < size_; ++j) {
      Point moved = point();
      const double step = 1e-20 * std::abs(moved[j]) + 1e-150;
      moved[j] += Complex(0, step);
      const Point values = formula_(moved);
      for (std::size_t i = 0; i < size_; ++i) {
        const double slope = values[i].imag() / step * row_units_[i] / units_[j];
        slopes[i * size_ + j] = std::isfinite(slope) ? slope : 0;
      }
    }
    factors_.factor(slopes);
    return true;
  }
  Factors& factors() override { return factors_; }
  void measure_terms(std::span<double> terms) override {
    std::ranges::fill(terms, 0);
    for (std::size_t k = 0; k < size_ * size_; ++k)
      terms[k / size_] += std::abs(factors_.values()[k] * here_[k % size_]);
  }
  bool others_within_bounds() override { return others_admit(point()); }

 private:
  Point point() const {
    Point values;
    for (std::size_t j = 0; j < size_; ++j) values.emplace_back(here_[j] / units_[j]);
    return values;
  }

  Formula formula_;
  std::vector<Attributes> attributes_;
  std::size_t size_;
  Pattern pattern_;
  Factors factors_;
  RootFinder finder_;
  Vector units_, row_units_, x_, here_;
};

Formula scalar(const std::function<Complex(Complex)>& residual) {
  return [residual](const Point& x) { return Point{residual(x[0])}; };
}

constexpr unsigned kSeeds = 30;

void expect_root(const Formula& formula, const std::vector<Attributes>& attributes, const Vector& expected,
                 double absolute = 0) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Problem problem(formula, attributes, seed);
    ASSERT_TRUE(problem.solve()) << "seed " << seed;
    for (std::size_t i = 0; i < expected.size(); ++i)
      ASSERT_NEAR(problem[i], expected[i], 1e-9 * std::abs(expected[i]) + absolute) << "seed " << seed;
  }
}

void expect_no_root(const std::function<Complex(Complex)>& residual, double start) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Problem problem(scalar(residual), {{.start = start}}, seed);
    ASSERT_FALSE(problem.solve()) << "seed " << seed << " gave " << problem[0];
  }
}

TEST(RootFinder, SolvesAFlowLawFromZero) {
  expect_root(scalar([](Complex q) { return q + q * magnitude(q) - 2.0; }), {{}}, {1});
  expect_root(scalar([](Complex q) { return q * magnitude(q) + 4.0; }), {{}}, {-2});
  expect_root(
      [](const Point& q) { return Point{q[0] + q[1] - 3.0, 4.0 * q[0] * magnitude(q[0]) - q[1] * magnitude(q[1])}; },
      {{}, {}}, {1, 2});
}

TEST(RootFinder, CrossesFortyOrdersOfMagnitude) {
  for (const double start : {1e-40, 1e-20, 1e20, 1e40}) {
    SCOPED_TRACE(start);
    expect_root(scalar([](Complex x) { return x * x - 4.0; }), {{.start = start}}, {2});
    expect_root(scalar([](Complex x) { return x * x * x + x - 10.0; }), {{.start = start}}, {2});
    expect_root(scalar([](Complex x) { return root(x) - 3.0; }), {{.start = start}}, {9});
    expect_root(scalar([](Complex x) { return std::log(root(x)) - 1.0; }), {{.start = start}}, {std::exp(2)});
    expect_root(scalar([](Complex x) { return 1.0 / x - 4.0; }), {{.start = start}}, {0.25});
  }
}

TEST(RootFinder, ClimbsAndDescendsAnExponential) {
  const Formula diode = scalar([](Complex v) { return 1e-12 * (std::exp(v / 0.026) - 1.0) - 1.0; });
  for (const double start : {-1000.0, -10.0, 0.0, 5.0, 18.0, 1000.0}) {
    SCOPED_TRACE(start);
    expect_root(diode, {{.start = start}}, {0.026 * std::log(1e12 + 1)});
  }
}

TEST(RootFinder, FindsWhereTwoExponentialsAreBothFinite) {
  // Two equal diodes and 100 ohms, on the supply that drives 4 A. The second voltage follows from the first.
  const double drop = 0.026 * std::log(4e12 + 1);
  const auto current = [](Complex v) { return 1e-12 * (std::exp(v / 0.026) - 1.0); };
  const auto residual = [&](Complex v) { return current(v) - current(400 + 2 * drop - v - 100.0 * current(v)); };
  for (const double start : {-200.0, 0.0}) expect_root(scalar(residual), {{.start = start}}, {drop});
}

TEST(RootFinder, ReachesARootAtZeroWhateverItsSlope) {
  for (const double power : {1.0 / 3, 0.5, 1.0, 1.75, 2.0, 3.0}) {
    SCOPED_TRACE(power);
    const auto law = [&](Complex x) { return x == 0.0 ? x : x * std::pow(magnitude(x), power - 1); };
    expect_root(scalar(law), {{.start = 0.7}}, {0}, 1e-40);
  }
}

TEST(RootFinder, SolvesStandardSystems) {
  SCOPED_TRACE("Rosenbrock's, and a circle with a hyperbola");
  expect_root([](const Point& x) { return Point{10.0 * (x[1] - x[0] * x[0]), 1.0 - x[0]}; },
              {{.start = -1.2}, {.start = 1}}, {1, 1});
  expect_root([](const Point& x) { return Point{x[0] * x[0] + x[1] * x[1] - 25.0, x[0] * x[1] - 12.0}; },
              {{.start = 10}, {.start = 1}}, {4, 3});
}

TEST(RootFinder, TakesTheRootBesideTheGuess) {
  const Formula cubic = scalar([](Complex x) { return x * (x - 1.0) * (x + 1.0); });
  expect_root(cubic, {{.start = 1e6}}, {1});
  expect_root(cubic, {{.start = -0.8}}, {-1});
  expect_root(cubic, {{.start = 0.2}}, {0}, 1e-15);
}

TEST(RootFinder, LetsBoundsPickTheRoot) {
  const Formula carriers = scalar([](Complex n) { return n * (n - 1e6) - 1.0; });
  expect_root(carriers, {{.start = 1, .min = 0}}, {1e6 + 1e-6});
  expect_root([](const Point& x) { return Point{x[0] - x[1] - 1e6, x[0] * x[1] - 1.0}; },
              {{.start = -1e7, .min = 0}, {.min = 0}}, {1e6 + 1e-6, 1e-6});
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Problem problem(carriers, {{.start = 1}}, seed);
    problem.others_admit = [](const Point& x) { return x[0].real() >= 1e6; };
    ASSERT_TRUE(problem.solve());
    EXPECT_NEAR(problem[0], 1e6, 1e-3);
  }
}

TEST(RootFinder, KeepsTheOnlyRootThoughItIsOutOfBounds) {
  expect_root(scalar([](Complex x) { return x * x * x + x + 2.0; }), {{.min = 0}}, {-1});
}

TEST(RootFinder, FindsNoRootWhereThereIsNone) {
  expect_no_root([](Complex x) { return x * x + 1.0; }, 1);
  expect_no_root([](Complex x) { return root(x) + 1.0; }, 1);
  expect_no_root([](Complex x) { return 1.0 / (x * x - 2.0); }, std::numbers::sqrt2);
  expect_no_root([](Complex x) { return std::sin(x) + 1.001; }, 1);
  expect_no_root([](Complex x) { return x + (x.real() < 0 ? -1.0 : 1.0); }, 1);
}

TEST(RootFinder, LeavesAPoleThatItStartsOn) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Problem problem(scalar([](Complex x) { return std::tan(x) - 5.0; }), {{.start = std::numbers::pi / 2}}, seed);
    ASSERT_TRUE(problem.solve());
    EXPECT_NEAR(std::tan(problem[0]), 5, 1e-6);
  }
}

TEST(RootFinder, AcceptsARootThatRoundingHides) {
  // No number makes these residuals zero, and their slopes do not show the 1e5 or the 1.
  expect_root(scalar([](Complex q) { return (1e5 + q) - 1e5 + 1e-12; }), {{}}, {0}, 1e-10);
  expect_root(scalar([](Complex v) { return std::exp(v) - 1.0 - 1e-30; }), {{.start = 1}}, {0}, 1e-15);
  const auto noisy = [](Complex x) { return x - 2.0 + 1e-8 * std::sin(1e15 * x.real()); };
  expect_root(scalar(noisy), {{.start = 1}}, {2}, 1e-7);
}

TEST(RootFinder, FollowsAFlowThroughZeroAndDownToNothing) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    double pressure = 1;
    Problem problem(scalar([&](Complex q) { return q * magnitude(q) - pressure; }), {{.start = 1}}, seed);
    ASSERT_TRUE(problem.solve());
    for (const double flow : {0.5, 0.0, 0.0, -1e-3, 1e-9, 1e-18, 0.0, 1e-15, 2.0}) {
      pressure = flow * std::abs(flow);
      ASSERT_TRUE(problem.solve({.guess = Guess::Nearby, .tentative = true})) << seed << " " << flow;
      ASSERT_NEAR(problem[0], flow, 1e-9 * std::abs(flow) + 1e-40) << seed;
    }
  }
}

TEST(RootFinder, TakesZeroForAFlowThatHasDiedAway) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    double pressure = 1;
    Problem problem(scalar([&](Complex q) { return q * magnitude(q) - pressure; }), {{.start = 1}}, seed);
    ASSERT_TRUE(problem.solve());
    for (const double tiny : {-1e-230, 1e-250, 4.0}) {
      pressure = tiny;
      ASSERT_TRUE(problem.solve({.guess = Guess::Nearby})) << seed << " " << tiny;
      ASSERT_NEAR(problem[0], tiny > 1 ? 2 : 0, tiny > 1 ? 1e-9 : 1e-15) << seed;
    }
  }
}

TEST(RootFinder, FailsATrialRatherThanLeaveItsBranch) {
  double level = -1.9;
  const Formula fold = scalar([&](Complex x) { return x * x * x - 3.0 * x - level; });
  Problem trial(fold, {{.start = 1.5}}), final(fold, {{.start = 1.5}});
  ASSERT_TRUE(trial.solve() && final.solve());
  level = -2.1;
  EXPECT_FALSE(trial.solve({.guess = Guess::Nearby, .tentative = true}));
  ASSERT_TRUE(final.solve({.guess = Guess::Nearby}));
  EXPECT_LT(final[0], -2);
}

TEST(RootFinder, FollowsACurveRoundItsFolds) {
  // x^3 - 3*x = 18 has only the root 3, beyond folds at -1 and 1.
  Problem problem([](const Point& x) { return Point{x[0] * x[1] - 3.0 * x[0] - 18.0, x[1] - x[0] * x[0]}; }, {{}, {}});
  Vector offered;
  EXPECT_TRUE(follow_curve(problem, Vector{-1.1, 1.21}, Vector{1, 10}, [&](const Vector& x) {
    offered = x;
    return true;
  }));
  ASSERT_EQ(offered.size(), 2U);
  EXPECT_NEAR(offered[0], 3, 1e-3);
  EXPECT_NEAR(offered[1], 9, 1e-2);
}

TEST(RootFinder, CreepsWhereOneUnknownSendsAnotherAstray) {
  // A pressure drives a flow that carries heat away. Beyond its range the temperature is not defined.
  const Formula cooled = [](const Point& x) {
    const Complex flow = x[0] - 100.0 + 1e-9, temperature = std::abs(x[1] - 300.0) < 50 ? x[1] : NAN;
    return Point{flow - 1.0, flow * (temperature - 290.0) - 20.0};
  };
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Problem problem(cooled, {{.start = 100}, {.start = 300}}, seed);
    Vector x{problem.attributes()[0].start, problem.attributes()[1].start};
    ASSERT_TRUE(creep(problem, x)) << seed;
    EXPECT_NEAR(x[0] / problem.attributes()[0].start, 1.01, 1e-9) << seed;
    EXPECT_NEAR(x[1] / problem.attributes()[1].start, 310.0 / 300, 1e-9) << seed;
    EXPECT_LE(problem.linearizations, 3);
  }
}

TEST(RootFinder, NeedsNoSlopesAtRestAndNoticesTheLeastMove) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    double level = 2;
    Problem problem(scalar([&](Complex x) { return x * x - level; }), {{.start = 1}}, seed);
    for (const Guess guess : {Guess::Start, Guess::Nearby, Guess::Nearby}) ASSERT_TRUE(problem.solve({.guess = guess}));
    problem.evaluations = problem.linearizations = 0;
    for (int count = 0; count < 50; ++count) ASSERT_TRUE(problem.solve({.guess = Guess::Nearby}));
    EXPECT_EQ(problem.evaluations, 50);
    EXPECT_EQ(problem.linearizations, 0);
    level += 1e-13;
    ASSERT_TRUE(problem.solve({.guess = Guess::Nearby}));
    EXPECT_NEAR(problem[0], std::sqrt(level), 2e-15);
  }
}

TEST(RootFinder, NeedsLittleWorkFromTheLastRoot) {
  double level = 10;
  Problem problem(scalar([&](Complex x) { return x * x * x + x - level; }), {{.start = 1}});
  ASSERT_TRUE(problem.solve());
  problem.evaluations = problem.linearizations = 0;
  constexpr int kSolves = 100;
  for (int count = 0; count < kSolves; ++count) {
    level += 1e-3;
    ASSERT_TRUE(problem.solve({.guess = Guess::Nearby}));
  }
  EXPECT_LE(problem.evaluations, 3 * kSolves);
  EXPECT_EQ(problem.linearizations, kSolves);
}

}  // namespace
}  // namespace sheave::runtime
