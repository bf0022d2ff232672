#include "compiler/codegen/plan/plan.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "compiler/codegen/plan/schedule.h"
#include "compiler/support/diagnostics.h"
#include "tests/codegen/bench.h"

namespace sheave::codegen::test {
namespace {

using ir::Expr;

struct Planned {
  explicit Planned(const tables::System& system)
      : constants(system.slots), shapes(system, constants, calls), plan(make_plan(system, shapes, constants, true)) {}

  std::vector<Kernel> loops() const {
    std::vector<Kernel> result;
    std::copy_if(plan.kernels.begin(), plan.kernels.end(), std::back_inserter(result),
                 [](const Kernel& kernel) { return kernel.loop; });
    return result;
  }

  Constants constants;
  CallGraph calls;
  Shapes shapes;
  Plan plan;
};

/// Families of assignments whose subscripts are shifted, strided or random, and which overwrite each other's operands.
void write_random_system(Bench& bench, std::mt19937& random) {
  const std::size_t size = 30 + random() % 40;
  std::vector<std::vector<const Expr*>> arrays;
  for (int i = 0; i < 5; ++i) arrays.push_back(bench.variables(size));
  for (int group = 0; group < 3; ++group) {
    std::vector<std::uint32_t> seeds(1 + random() % 3);
    for (std::uint32_t& seed : seeds) seed = static_cast<std::uint32_t>(random());
    for (std::size_t i = 0; i < size; ++i) {
      for (const std::uint32_t seed : seeds) {
        std::minstd_rand form(seed);
        const auto pick = [&] {
          const std::vector<const Expr*>& array = arrays[form() % arrays.size()];
          const std::array places{i, i, i + 1, i + size - 1, 2 * i, std::size_t{3}, std::size_t{random()}};
          return array[places.at(form() % places.size()) % size];
        };
        const Expr* factor = bench.b.real(form() % 2 == 0 ? 0.5 : 1 / (2.0 + static_cast<double>(i % 7)));
        const Expr* target = pick();
        const Expr* scaled = bench.b.multiply(factor, pick());
        bench.assign(target, form() % 2 == 0 ? scaled : bench.b.subtract(scaled, pick()));
      }
    }
  }
}

TEST(Schedule, KeepsTheOrderOfStepsThatTouchOneSlot) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    Bench bench;
    write_random_system(bench, random);
    Planned planned(bench.system);
    const tables::Routine& routine = bench.system.routines[0];
    const ShapedSteps steps = planned.shapes.add(routine);
    const Schedule schedule = Scheduler(bench.system, planned.shapes, planned.constants).schedule(routine, steps);
    ASSERT_EQ(schedule.order.size(), routine.steps.size());
    const auto sets_operand_of = [&](std::uint32_t writer, std::uint32_t other) {
      for (std::size_t i = 0; i < steps.operands(other).size(); ++i) {
        if (planned.shapes[steps.shapes[other]].operands[i].is_slot() &&
            steps.operands(other)[i] == bench.system.slots[routine.steps[writer].target]) {
          return true;
        }
      }
      return false;
    };
    for (std::size_t later = 0; later < schedule.order.size(); ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        const std::uint32_t a = schedule.order[earlier];
        const std::uint32_t b = schedule.order[later];
        ASSERT_TRUE(a < b || !(sets_operand_of(a, b) || sets_operand_of(b, a))) << "seed " << seed;
      }
    }
  }
}

TEST(Plan, RolledAndUnrolledCodeAgreeExactly) {
  std::size_t loops = 0;
  for (unsigned seed = 0; seed < 25; ++seed) {
    std::mt19937 random(seed);
    Bench bench;
    write_random_system(bench, random);
    loops += Planned(bench.system).loops().size();
    EXPECT_EQ(bench.run(true).value(), bench.run(false).value()) << "seed " << seed;
  }
  EXPECT_GT(loops, 25U);
}

TEST(Plan, ChainThroughComponentsIsOneLoop) {
  Bench bench;
  const auto x = bench.variables(500);
  const auto y = bench.variables(500);
  for (std::size_t i = 1; i < x.size(); ++i) {
    bench.assign(y[i], bench.b.builtin(ir::Builtin::Sin, x[i - 1]));
    bench.assign(x[i], bench.b.add(y[i], x[i]));
  }
  const Planned planned(bench.system);
  ASSERT_EQ(planned.plan.kernels.size(), 1U);
  EXPECT_EQ(planned.plan.kernels[0].pattern.size(), 2U);
  EXPECT_FALSE(planned.plan.kernels[0].independent);
  EXPECT_EQ(bench.run(true).value(), bench.run(false).value());
}

TEST(Plan, StencilIsOneKernelWithoutLists) {
  constexpr std::size_t kSide = 20;
  Bench bench;
  const auto u = bench.variables(kSide * kSide);
  const auto rate = bench.variables(kSide * kSide);
  for (std::size_t i = kSide; i < u.size() - kSide; ++i) {
    if (i % kSide == 0 || i % kSide == kSide - 1) continue;
    bench.assign(rate[i], bench.b.sum(std::array{u[i - 1], u[i + 1], u[i - kSide], u[i + kSide]}));
  }
  const Planned planned(bench.system);
  ASSERT_EQ(planned.plan.kernels.size(), 1U);
  const Kernel& kernel = planned.plan.kernels[0];
  EXPECT_TRUE(kernel.independent);
  EXPECT_EQ(kernel.lists, 0U);
  EXPECT_EQ(kernel.given_words, 1U);
  EXPECT_EQ(bench.run(true).value(), bench.run(false).value());
}

TEST(Plan, RoutinesOfOneShapeShareAKernel) {
  Bench bench;
  const tables::Routine empty = bench.system.routines[0];
  for (int copy = 0; copy < 1000; ++copy) {
    const auto x = bench.variables(6);
    for (std::size_t i = 1; i < x.size(); ++i) bench.assign(x[i], bench.b.multiply(x[i - 1], bench.b.real(2.5 + copy)));
    bench.system.routines.push_back(std::exchange(bench.system.routines[0], empty));
  }
  EXPECT_EQ(Planned(bench.system).plan.kernels.size(), 1U);
}

TEST(Plan, LongSumIsData) {
  Bench bench;
  std::vector<const Expr*> terms;
  for (int i = 1; i <= 1000; ++i) terms.push_back(i % 2 == 0 ? bench.variable(i) : bench.b.negate(bench.variable(i)));
  const Expr* total = bench.variable(0);
  bench.assign(total, bench.b.sum(terms));
  EXPECT_LT(Planned(bench.system).shapes[0].nodes, 10U);
  EXPECT_EQ(bench.run(true).value()[bench.slot(total)], 500);
}

TEST(Object, LoadsAndAgreesWithCodeInMemory) {
  std::mt19937 random(1);
  Bench bench;
  write_random_system(bench, random);
  const Program loaded = load(compile_object(bench.system, bench.sources, bench.externals).files);
  EXPECT_GT(loaded.model().description_size, 0U);
  EXPECT_EQ(bench.run(loaded).value(), bench.run(false).value());
  EXPECT_THROW(load({"not an object file"}), Error);
}

}  // namespace
}  // namespace sheave::codegen::test
