#include "compiler/lower/lower.h"

#include <gtest/gtest.h>

#include "tests/symbolic/random_code.h"
#include "tests/symbolic/sample.h"

namespace sheave::lower {
namespace {

struct Lowered : tests::Sample {
  using Sample::Sample;

  const Equation& equation_of(const std::string& name) const {
    for (const Equation& equation : dae.equations) {
      if (equation.left == variable(name)) return equation;
    }
    throw Error(Code::Internal, Place(), "'{}' has no equation", name);
  }

  symbolic::Differentiator differentiator{builder};
  Dae dae = lower(model, builder, differentiator, diagnostics);
};

TEST(Lower, TheEquationsOfARandomAlgorithmComputeWhatItDoes) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    tests::RandomCode random(seed);
    const std::string algorithm = random.algorithm(seed % 2);
    SCOPED_TRACE(algorithm);
    // As parameters, x and y let any condition decide an Integer.
    Lowered lowered(
        tests::function_of(algorithm, "Inline = false") +
        "parameter Real x(fixed = false), y(fixed = false); Real a, b, v[3], z, expected = f(x, y); Integer n;"
        "algorithm\n" +
        algorithm + "z := a + 2*b + v*{3, 5, 7} + n;");
    lowered.set(lowered.variable("x"), random.number());
    lowered.set(lowered.variable("y"), random.number());
    for (const Equation& equation : lowered.dae.equations) lowered.set(equation.left, lowered.value(equation.right));
    EXPECT_NEAR(lowered.value(lowered.variable("z")), lowered.value(lowered.variable("expected")), 1e-10);
  }
}

TEST(Lower, AnAlgorithmsEquationsGrowWithItsLength) {
  const Lowered lowered("Real x; algorithm x := time; for i in 1:200 loop x := x*x - x; end for;");
  EXPECT_LE(lowered.dae.equations.size(), 201);
  for (const Equation& equation : lowered.dae.equations) EXPECT_LE(equation.right->count, 2);
}

TEST(Lower, ALongLoopWithoutEventsBecomesACall) {
  const Lowered lowered("Real x; algorithm x := 0; for i in 1:1000000 loop x := x + sin(i*time); end for;");
  EXPECT_EQ(lowered.dae.equations.size(), 1);
  EXPECT_EQ(lowered.equation_of("x").right->op, ir::Op::Call);
}

TEST(Lower, AWhenClauseKeepsItsVariablesBetweenEdges) {
  const Lowered lowered("Real x; equation when time > 1 then x = 2; end when;");
  const Equation& equation = lowered.equation_of("x");
  EXPECT_TRUE(equation.assignment);
  EXPECT_EQ(lowered.dae.model.variables[equation.left->variable].variability, ir::Variability::Discrete);
  ASSERT_EQ(equation.right->op, ir::Op::If);
  EXPECT_EQ(equation.right->operand(0)->op, ir::Op::Edge);
  EXPECT_EQ(lowered.text(equation.right->operand(2)), "pre(x)");
}

TEST(Lower, OnlyTheDiscreteOutputsOfAnAlgorithmAreAssignments) {
  const Lowered lowered("Real x; Integer n; algorithm x := time; n := 2;");
  EXPECT_FALSE(lowered.equation_of("x").assignment);
  EXPECT_TRUE(lowered.equation_of("n").assignment);
}

TEST(Lower, ActionsKeepTheirOrderAndTheirGuards) {
  const Lowered lowered(R"(input Boolean c; Real x; algorithm x := time;
    if c then assert(x < 1, "late"); else terminate("done"); end if;)");
  const std::vector<Action>& actions = lowered.dae.actions;
  ASSERT_EQ(actions.size(), 2);
  EXPECT_EQ(actions[0].kind, Action::Kind::Assert);
  EXPECT_EQ(lowered.text(actions[0].guard), "c");
  EXPECT_EQ(actions[1].kind, Action::Kind::Terminate);
  EXPECT_EQ(lowered.text(actions[1].guard), "not c");
}

TEST(Lower, DefinesPartialDerivativesOfFunctions) {
  Lowered lowered(R"(function f input Real p; input Real q; output Real w = p^3*q^2; end f;
    function f_ppq = der(f, p, p, q); input Real x; Real z = f_ppq(x, 5);)");
  lowered.set(lowered.variable("x"), 2);
  EXPECT_DOUBLE_EQ(lowered.value(lowered.equation_of("z").right), 12 * 2 * 5);
}

}  // namespace
}  // namespace sheave::lower
