// The methods of integration, and the integrator that drives them, on systems written by hand.
#include "runtime/solver/stepper.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "runtime/solver/headway.h"
#include "runtime/solver/integrator.h"
#include "runtime/solver/methods/shifted_matrix.h"
#include "runtime/solver/methods/step_ends.h"

namespace sheave::runtime {
namespace {

using Vector = std::vector<double>;

/// Its Jacobian is dense, and by differences.
class Formula final : public System {
 public:
  using Slopes = std::function<Vector(double, std::span<const double>)>;

  Formula(std::uint32_t size, Slopes slopes) : size_(size), formula_(std::move(slopes)) {
    values_.resize(std::size_t{size} * size);
    for (std::uint32_t row = 0; row < size; ++row) {
      for (std::uint32_t column = 0; column < size; ++column) pattern_.columns.push_back(column);
      pattern_.starts.push_back((row + 1) * size);
    }
  }

  std::size_t size() const override { return size_; }

  const double* evaluate(double time, std::span<const double> states) override {
    time_ = time;
    states_.assign(states.begin(), states.end());
    slopes_ = formula_(time, states);
    return std::ranges::all_of(slopes_, [](double slope) { return std::isfinite(slope); }) ? slopes_.data() : nullptr;
  }

  std::optional<MatrixView> jacobian() override {
    for (std::size_t column = 0; column < size_; ++column) {
      Vector moved = states_;
      const double change = 1e-7 * (1 + std::abs(moved[column]));
      moved[column] += change;
      const Vector slopes = formula_(time_, moved);
      for (std::size_t row = 0; row < size_; ++row)
        values_[row * size_ + column] = (slopes[row] - slopes_[row]) / change;
    }
    return MatrixView{&pattern_, values_};
  }

 private:
  std::size_t size_;
  Slopes formula_;
  Pattern pattern_;
  double time_ = 0;
  Vector states_, slopes_, values_;
};

Formula oscillator() {
  return {2, [](double, std::span<const double> x) { return Vector{x[1], -x[0]}; }};
}

std::unique_ptr<Stepper> make(Method method, System& system, const Scaling& scaling) {
  return (method == Method::Dop853 ? make_dop853 : method == Method::Radau ? make_radau : make_ida)(system, scaling);
}

/// With equal steps, which a loose tolerance leaves alone.
double error_with_steps(Method method, int steps) {
  Formula system = oscillator();
  const std::vector<Scaling::State> states(2, {.nominal = 1});
  Scaling scaling(states, {.tolerance = 0.5});
  const auto stepper = make(method, system, scaling);
  const Vector start = {1, 0}, slopes = {0, -1};
  scaling.restart(0, start, slopes);
  stepper->restart(start, slopes, 4.0 / steps);
  for (int step = 1; step <= steps; ++step) {
    EXPECT_TRUE(stepper->step(4.0 * step / steps, kNever));
    scaling.observe(stepper->time(), stepper->states(), stepper->slopes());
  }
  EXPECT_EQ(stepper->time(), 4);
  return std::hypot(stepper->states()[0] - std::cos(4), stepper->states()[1] + std::sin(4));
}

TEST(Stepper, TheOneStepMethodsHaveTheirOrders) {
  EXPECT_NEAR(std::log2(error_with_steps(Method::Dop853, 8) / error_with_steps(Method::Dop853, 16)), 8, 0.3);
  EXPECT_NEAR(std::log2(error_with_steps(Method::Radau, 8) / error_with_steps(Method::Radau, 16)), 5, 0.3);
}

class EachStepper : public testing::TestWithParam<Method> {};

TEST_P(EachStepper, InterpolatesAndKeepsToItsLimits) {
  Formula system = oscillator();
  const std::vector<Scaling::State> states(2, {.nominal = 1});
  Scaling scaling(states, {.stop = 5, .tolerance = 1e-8});
  const auto stepper = make(GetParam(), system, scaling);
  Vector values = {1, 0}, slopes = {0, -1};
  scaling.restart(0, values, slopes);
  stepper->restart(values, slopes, 1e-4);
  while (stepper->time() < 5) {
    const double from = stepper->time();
    ASSERT_TRUE(stepper->step(5, 0.3));
    ASSERT_LE(stepper->time() - from, 0.3 * (1 + 1e-12));
    scaling.observe(stepper->time(), stepper->states(), stepper->slopes());
    const double time = std::lerp(from, stepper->time(), 0.37);
    stepper->interpolate(time, values);
    stepper->differentiate(time, slopes);
    ASSERT_NEAR(values[0], std::cos(time), 1e-6);
    ASSERT_NEAR(slopes[0], -std::sin(time), 1e-4);
  }
  EXPECT_EQ(stepper->time(), 5);
}

INSTANTIATE_TEST_SUITE_P(Methods, EachStepper, testing::Values(Method::Dop853, Method::Radau, Method::Ida),
                         [](const auto& info) { return std::string(kMethodNames[static_cast<int>(info.param)]); });

struct Integration {
  Integration(System& system, const Vector& start, const Experiment& experiment, bool costly = false) {
    std::vector<Scaling::State> states(start.size());
    for (std::uint32_t i = 0; i < states.size(); ++i) states[i].kind = i;
    Integrator integrator(system, states, experiment, counts);
    if (costly) integrator.expect_costly_evaluations();
    integrator.restart(experiment.start, start, {system.evaluate(experiment.start, start), start.size()});
    while (!defeat && integrator.time() < experiment.stop) defeat = integrator.step(experiment.stop, kNever);
    time = integrator.time();
    const std::span<const double> reached = integrator.states_at(time);
    end.assign(reached.begin(), reached.end());
  }

  std::uint64_t steps(Method method) const { return counts.steps_by_method[static_cast<std::size_t>(method)]; }

  SolverCounts counts;
  std::optional<Integrator::Defeat> defeat;
  double time = 0;
  Vector end;
};

TEST(Integrator, JoinsShortStepsAndInterpolatesInAllOfThem) {
  Formula system = oscillator();
  const std::vector<Scaling::State> states(2, {.nominal = 1});
  SolverCounts counts;
  Integrator integrator(system, states, {.stop = 20, .method = Method::Ida}, counts);
  integrator.restart(0, Vector{1, 0}, Vector{0, -1});
  std::uint64_t calls = 0;
  for (double from = 0; from < 20; from = integrator.time(), ++calls) {
    ASSERT_FALSE(integrator.step(20, 0.35, kNever));
    ASSERT_LE(integrator.time() - from, 0.35 * (1 + 1e-12));
    for (const double share : {0.0, 0.1, 0.4, 0.7, 1.0}) {
      const double time = std::lerp(from, integrator.time(), share);
      ASSERT_NEAR(integrator.states_at(time)[0], std::cos(time), 3e-4);
    }
  }
  EXPECT_LT(2 * calls, counts.steps);
}

TEST(StepEnds, ReproducesAPolynomialOfEachStepsOrder) {
  std::minstd_rand random(1);
  std::uniform_real_distribution<double> length(0.1, 0.4);
  for (int order = 1; order <= StepEnds::kHighestOrder; ++order) {
    StepEnds ends(3);
    Vector times = {0}, value = {1};
    ends.restart(value);
    for (int step = 1; step < 12; ++step) {
      times.push_back(times.back() + length(random));
      ends.add(times.back(), Vector{std::pow(1 + times.back(), order)}, std::min(step, order));
    }
    for (const double time : {times[8] + 0.01, times[9], times[10] + 0.05, times[11]}) {
      ends.interpolate(time, value);
      EXPECT_NEAR(value[0] / std::pow(1 + time, order), 1, 1e-13);
      ends.differentiate(time, value);
      EXPECT_NEAR(value[0] / std::pow(1 + time, order - 1), order, 1e-11);
    }
  }
}

TEST(Integrator, KeepsAVibrationForAThousandPeriods) {
  Formula system = oscillator();
  const Integration run(system, {1, 0}, {.stop = 6283});
  EXPECT_NEAR(std::hypot(run.end[0], run.end[1]), 1, 1e-5);
  EXPECT_EQ(run.steps(Method::Ida), 0);
}

TEST(Integrator, LeavesTheExplicitMethodWhenTheSystemTurnsStiff) {
  // The solution is sin(t) whatever the rate is.
  Formula system(1, [](double t, std::span<const double> x) {
    return Vector{std::cos(t) + std::exp(2 * t - 4) * (std::sin(t) - x[0])};
  });
  const Integration run(system, {0}, {.stop = 12});
  EXPECT_NEAR(run.end[0], std::sin(12), 1e-5);
  EXPECT_GT(run.steps(Method::Dop853), 0);
  EXPECT_GT(run.steps(Method::Radau), 0);
  EXPECT_LT(run.counts.steps, 500);
}

TEST(Integrator, SavesCostlyEvaluationsOnlyWhereErrorsDieAway) {
  Formula stiff(1,
                [](double t, std::span<const double> x) { return Vector{std::cos(t) + 1e4 * (std::sin(t) - x[0])}; });
  const Integration lavish(stiff, {0}, {.stop = 50}), thrifty(stiff, {0}, {.stop = 50}, true);
  EXPECT_NEAR(thrifty.end[0], std::sin(50), 1e-5);
  EXPECT_LT(thrifty.counts.residual_evaluations, lavish.counts.residual_evaluations);
  Formula ringing = oscillator();
  const Integration run(ringing, {1, 0}, {.stop = 628}, true);
  EXPECT_NEAR(std::hypot(run.end[0], run.end[1]), 1, 1e-6);
}

TEST(Integrator, StopsAtAPole) {
  Formula system(1, [](double, std::span<const double> x) { return Vector{-1 / x[0]}; });
  for (const Method method : {Method::Dop853, Method::Radau, Method::Ida}) {
    const Integration run(system, {1}, {.stop = 2, .method = method});
    EXPECT_TRUE(run.defeat);
    EXPECT_NEAR(run.time, 0.5, 1e-4);
  }
}

TEST(Integrator, IsNotHeldByStairsOfRounding) {
  // The sum with 1 moves in stairs, and the state comes to rest on the edge of one.
  Formula system(1, [](double, std::span<const double> x) {
    const volatile double sum = 1 + x[0];
    return Vector{3.3e-14 - 100 * (sum - 1)};
  });
  const Integration run(system, {0}, {});
  EXPECT_FALSE(run.defeat);
  EXPECT_NEAR(run.end[0], 3.3e-16, 1e-14);
  EXPECT_LT(run.counts.steps, 3000);
}

TEST(Integrator, StartsFromRestInFewSteps) {
  // Near the start, 1 - exp(-t) is mostly rounding.
  Formula system(2, [](double t, std::span<const double> x) { return Vector{x[1], 1 - std::exp(-t)}; });
  for (const Method method : {Method::Dop853, Method::Radau, Method::Ida}) {
    const Integration run(system, {0, 0}, {.method = method});
    EXPECT_NEAR(run.end[0], 0.5 - std::exp(-1), 1e-5);
    EXPECT_LT(run.counts.steps, 250);
  }
}

TEST(ShiftedMatrix, KeepsRoundingErrorsFromAStateAtRest) {
  // The first state follows the last, which is at rest, but the second's row has the better pivot.
  const Pattern pattern{{0, 2, 4, 5}, {0, 2, 0, 1, 2}};
  ShiftedMatrix matrix(pattern, 3, ShiftedMatrix::Shift::Real);
  for (int k = 1; k < 50; ++k) {
    ASSERT_TRUE(matrix.factor(Vector{0, 1e3, -3 - 0.1 * k, 0.7, 0}, 1));
    Vector values{0, 0.1 * k, 0};
    matrix.solve(values);
    EXPECT_NEAR(values[0], 0, 1e-29);
    EXPECT_NEAR(values[1], k / 3.0, 1e-12);
  }
}

TEST(Headway, TellsAPoleFromAStateThatSetsOut) {
  const auto stops = [](const Vector& slopes, double size) {
    const Experiment experiment;
    Headway headway(experiment);
    const Vector resolutions{1e6, 1e3, 100, 1};
    bool stopped = false;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      const double length = resolutions[i] * experiment.resolution(0.5);
      stopped = headway.check(0.5, length, {&slopes[i], 1}, {&size, 1}, false).has_value();
    }
    return stopped;
  };
  EXPECT_TRUE(stops({1, 1e3, 1e4, 1e6}, 1));
  EXPECT_FALSE(stops({0, 1e3, 1e4, 1e6}, 1));
  EXPECT_FALSE(stops({1, 1e3, 1e4, 1e6}, 1e20));
}

}  // namespace
}  // namespace sheave::runtime
