// Neither what is remembered nor how code is optimised may change a bit of what a model computes or reports.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <set>
#include <thread>

#include "compiler/codegen/codegen.h"
#include "compiler/codegen/plan/call_graph.h"
#include "compiler/driver/compilation.h"
#include "compiler/ir/expand.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/memo.h"
#include "tests/codegen/bench.h"

namespace sheave::codegen::test {
namespace {

using Bits = std::vector<std::uint64_t>;
using States = std::array<double, 6>;

std::uint64_t bits_of(double value) { return std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value); }

class Substance : public testing::Test, public MessageSink {
 protected:
  Substance() {
    EXPECT_EQ(compilation_.attempt([&] { system_ = compilation_.analyze().system; }), Status::Done);
  }

  Program compiled(const Options& options) {
    return compile(system_, compilation_.sources(), compilation_.externals(), options);
  }

  std::unique_ptr<runtime::Engine> engine_of(const Program& program) {
    auto engine = std::make_unique<runtime::Engine>(system_.description, program.model().routines, *this);
    engine->prepare({});
    engine->solve_initial();
    engine->begin();
    return engine;
  }

  /// The derivatives, the Jacobian and perhaps the signals; or nothing after a fault.
  static Bits outcome(runtime::Engine& engine, const States& states, bool watched) {
    engine.set_states(states);
    std::vector<runtime::Signal> signals;
    if (!(watched ? engine.trace(signals) : engine.try_compute(runtime::Stage::Derivatives))) return {};
    Bits bits;
    for (const double value : engine.derivatives()) bits.push_back(bits_of(value));
    for (const double value : engine.state_jacobian()->values()) bits.push_back(bits_of(value));
    for (const runtime::Signal& signal : signals) {
      if (signal.kind() == runtime::Signal::Kind::Margin) continue;  // It depends on the last event.
      bits.insert(bits.end(), {signal.origin(), bits_of(signal.value), bits_of(signal.noise)});
    }
    return bits;
  }

  /// There are few values, so that calls repeat. The first is outside a domain, and the last breaks an assertion.
  static States random_states(std::mt19937& random) {
    constexpr std::array kValues{0.0, 0.5, 0.5, 0.75, 1.0, 1.0, 1.25, 1.25, 2.0};
    States states;
    for (double& state : states) state = kValues.at(random() % kValues.size());
    return states;
  }

  void report(const Message& message) override { ADD_FAILURE() << message.text; }

  driver::Compilation compilation_{{.sources = {SHEAVE_SUBSTANCE}}, *this};
  tables::System system_;
};

TEST_F(Substance, ItsCostlyFunctionsAreRemembered) {
  CallGraph calls;
  std::set<std::string> remembered;
  for (const tables::Step& step : system_.routines[system_.description.routines.derivatives].steps) {
    ir::walk(step.value, [&](const ir::Expr* node) {
      if (node->op == ir::Op::Call && calls.is_remembered(*node->function))
        remembered.insert(node->function->name.str());
      return true;
    });
  }
  EXPECT_EQ(remembered, (std::set<std::string>{"Substance.density", "Substance.energy", "Substance.mixture"}));
}

TEST_F(Substance, EarlierCallsLeaveNoTrace) {
  const Program program = compiled({.optimize = false});
  const auto seasoned = engine_of(program);
  std::mt19937 random(1);
  int faults = 0;
  for (int i = 0; i < 400; ++i) {
    // One that may not allocate remembers nothing.
    runtime::Engine forgetful(system_.description, program.model().routines, *this);
    forgetful.machine().real_time = true;
    forgetful.machine()[runtime::kInitialSlot] = 0;
    const States states = random_states(random);
    const bool watched = random() % 2 == 0;
    const Bits expected = outcome(forgetful, states, watched);
    faults += expected.empty() ? 1 : 0;
    ASSERT_EQ(outcome(*seasoned, states, watched), expected) << i;
  }
  EXPECT_GT(faults, 40);
  EXPECT_LT(faults, 360);
}

TEST_F(Substance, AFunctionReportsEachDivisorOnce) {
  const Program program = compiled({});
  const auto engine = engine_of(program);
  engine->set_states(States{0.9, 1.1, 1.2, 0.8, 0.7, 1.3});
  std::vector<runtime::Signal> signals;
  ASSERT_TRUE(engine->trace(signals));
  // `energy` divides by its first input and takes 15 powers of it. Only der(x[5]) passes it x[6], once.
  const auto is_it = [](const runtime::Signal& signal) {
    return signal.kind() == runtime::Signal::Kind::Divisor && signal.value == 1.3;
  };
  EXPECT_EQ(std::ranges::count_if(signals, is_it), 1);
}

TEST_F(Substance, QuickAndUpgradedCodeAgree) {
  const Program quick = compiled({.optimize = false});
  const Program upgraded = compiled({.upgrade_at_once = true});
  const Program built = load(compile_object(system_, compilation_.sources(), compilation_.externals()).files);
  const auto first = engine_of(quick), second = engine_of(upgraded), third = engine_of(built);
  std::mt19937 random(2);
  std::uniform_real_distribution<double> spread(0.7, 1.3);
  for (int i = 0; i < 400; ++i) {
    States states = random_states(random);
    for (double& state : states) state *= spread(random);
    ASSERT_EQ(outcome(*first, states, false), outcome(*second, states, false)) << i;
    ASSERT_EQ(outcome(*first, states, false), outcome(*third, states, false)) << i;
  }
}

TEST_F(Substance, ThreadsAgreeWhileCodeIsUpgraded) {
  const Program upgraded = compiled({.upgrade_at_once = true});
  const Program changing = compiled({});
  const auto run = [&](unsigned seed) {
    const auto first = engine_of(upgraded), second = engine_of(changing);
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> spread(0.7, 1.3);
    for (int i = 0; i < 1500; ++i) {
      States states;
      for (double& state : states) state = spread(random);
      ASSERT_EQ(outcome(*first, states, i % 2 == 0), outcome(*second, states, i % 2 == 0)) << i;
    }
  };
  const std::jthread other(run, 3);
  run(4);
}

struct Memory : testing::Test, runtime::Server, MessageSink {
  struct Call {
    SheaveCall head;
    double input;
  };

  /// Makes a call whose output is twice its input, and says whether it was known.
  bool known(double input, bool checked = true, bool has_effect = false) {
    Call call{{.checked = checked ? 1U : 0U, .inputs = 1, .outputs = 1}, input};
    if (const void* output = sheave_recall(&machine, &call.head)) {
      EXPECT_EQ(*static_cast<const double*>(output), 2 * input);
      return true;
    }
    machine.effects += has_effect ? 1 : 0;
    if (void* output = sheave_remember(&machine, &call.head)) *static_cast<double*>(output) = 2 * input;
    return false;
  }

  bool serve(SheaveService /*service*/, std::uint32_t /*index*/) override { return true; }
  void report(const Message& /*message*/) override {}

  runtime::Description description;
  runtime::Machine machine{description, nullptr, *this, *this};
};

TEST_F(Memory, AnswersOnlyForTheSameBits) {
  EXPECT_FALSE(known(0.0));
  EXPECT_TRUE(known(0.0));
  EXPECT_FALSE(known(-0.0));
}

TEST_F(Memory, AnUncheckedCallDoesNotAnswerForACheckedOne) {
  EXPECT_FALSE(known(1, false));
  EXPECT_FALSE(known(1, true));
  EXPECT_TRUE(known(1, false));
}

TEST_F(Memory, ACallWithEffectsIsMadeAgain) {
  EXPECT_FALSE(known(1, true, true));
  EXPECT_FALSE(known(1));
}

TEST_F(Memory, GrowsToHoldTheCallsOfAnEvaluation) {
  int hits = 0;
  for (int evaluation = 0; evaluation < 3; ++evaluation) {
    machine.memo().begin_evaluation();
    hits = 0;
    for (int i = 0; i < 500; ++i) hits += known(293.15 + i) ? 1 : 0;
  }
  EXPECT_GT(hits, 350);
}

TEST(Powers, AreAccurateAndTheSameWhenUpgraded) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> logarithm(-8, 8);
  for (const double exponent : {0.25, 0.5, 0.75, -0.5, -1.75, 1.5, 3.25, 23.5, 0.33, 64.25}) {
    std::vector<double> bases{0.0, -0.0, -2.0, 16.0, 1e-310, 1e300, HUGE_VAL};
    while (bases.size() < 20) bases.push_back(std::exp(logarithm(random)));
    Bench bench;
    bench.system.routines[0].checked = false;
    for (const double base : bases) {
      const ir::Expr* x = bench.variable(base);
      bench.assign(x, bench.b.power(x, bench.b.real(exponent)));
    }
    const std::vector<double> slots =
        bench.run(compile(bench.system, bench.sources, bench.externals, {.upgrade_at_once = true})).value();
    for (std::size_t i = 0; i < bases.size(); ++i) {
      const double found = sheave_power(bases[i], exponent), exact = std::pow(bases[i], exponent);
      EXPECT_EQ(bits_of(slots[bench.system.slots[i]]), bits_of(found)) << bases[i] << '^' << exponent;
      if (std::isnormal(exact)) {
        EXPECT_NEAR(found / exact, 1, 0x1p-52 * (3 + std::abs(exponent))) << bases[i] << '^' << exponent;
      } else {
        EXPECT_EQ(bits_of(found), bits_of(exact)) << bases[i] << '^' << exponent;
      }
    }
  }
}

TEST(Dispatchers, HandOverToEachOther) {
  std::mt19937 random(6);
  Bench bench;
  bench.system.routines[0].use = tables::Routine::Use::Once;
  const ir::Expr* total = bench.variable(0);
  const ir::Expr* one = bench.variable(1);
  double expected = 0;
  // Each pattern of signs is a shape, and these are far more than one dispatcher takes.
  for (int i = 0; i < 2000; ++i) {
    std::vector<const ir::Expr*> terms{total};
    for (int k = 0; k < 10; ++k) {
      const bool adds = random() % 2 == 0;
      terms.push_back(adds ? one : bench.b.negate(one));
      expected += adds ? 1 : -1;
    }
    bench.assign(total, bench.b.sum(terms));
  }
  EXPECT_EQ(bench.run(true).value()[bench.slot(total)], expected);
}

}  // namespace
}  // namespace sheave::codegen::test
