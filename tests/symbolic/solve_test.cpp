#include "compiler/symbolic/solve.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/symbolic/random_code.h"
#include "tests/symbolic/sample.h"

namespace sheave::symbolic {
namespace {

using tests::RandomCode;
using tests::Sample;

/// The solution for x, as text.
std::string solved(const std::string& equation, const std::string& declarations = "Real x; input Real a, b;") {
  Sample sample(declarations + " input Boolean c; equation " + equation + ";");
  const ir::Equation& only = sample.model.equations.equations.front();
  return sample.text(solve(sample.builder, only.left, only.right, sample.variable("x")->variable));
}

/// An expression that is linear in x.
std::string linear(RandomCode& random, int depth) {
  if (depth == 0) return random.fill({"x", "(x + #)", "(# - x)", "(#*x)"}, {"a", "b"}, 1);
  std::string text;
  for (const char letter : random.fill(
           {"(@ + @)", "(@ - @)", "(# - @)", "(-@)", "(#*@)", "(@*#)", "(@/(2 + sin(#)))", "(if # > # then @ else @)"},
           {"a", "b"}, 1)) {
    text += letter == '@' ? linear(random, depth - 1) : std::string(1, letter);
  }
  return text;
}

TEST(Solve, RandomSolutionsSatisfyTheirEquations) {
  int checked = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomCode random(seed);
    std::string text = linear(random, 3) + " = ";
    text += seed % 2 ? linear(random, 1) : random.expression({"a", "b"}, 2);
    SCOPED_TRACE(text);
    Sample sample("Real x; input Real a, b; equation " + text + ";");
    const ir::Equation& equation = sample.model.equations.equations.front();
    const ir::Expr* x = sample.variable("x");
    const ir::Expr* residual = sample.builder.subtract(equation.left, equation.right);
    const auto parts = split_linear(sample.builder, residual, x->variable);
    ASSERT_TRUE(parts);

    // x has no value yet, so evaluating the parts also shows that they are free of it.
    sample.set(sample.variable("a"), random.number());
    sample.set(sample.variable("b"), random.number());
    const double coefficient = sample.value(parts->coefficient);
    const double rest = sample.value(parts->rest);
    EXPECT_TRUE(ir::same(coefficient_in(sample.builder, residual, x->variable), parts->coefficient));
    if (std::fabs(coefficient) < 1e-3) continue;
    const double root = sample.value(solve(sample.builder, equation.left, equation.right, x->variable));
    sample.set(x, root);
    EXPECT_NEAR(sample.value(residual), 0, 1e-9 * (1 + std::fabs(rest)));
    sample.set(x, 1.5);
    EXPECT_NEAR(sample.value(residual), 1.5 * coefficient + rest, 1e-9 * (1 + std::fabs(rest)));
    ++checked;
  }
  EXPECT_GT(checked, 250);
}

TEST(Solve, GivesPlainForms) {
  EXPECT_EQ(solved("a*x = b"), "b/a");
  EXPECT_EQ(solved("0 = a - x"), "a");
  EXPECT_EQ(solved("x + x = a"), "a/2.0");
  EXPECT_EQ(solved("a*x + x = a*x + b"), "b");
}

TEST(Solve, NeverPicksOneRootOfSeveral) {
  for (const char* equation :
       {"x*x = a", "x^2 = a", "sin(x) = a", "abs(x) = a", "x - x = a", "x = if x > 0 then a else b"}) {
    EXPECT_EQ(solved(equation), "none") << equation;
  }
}

TEST(Solve, HandlesOtherTypes) {
  EXPECT_EQ(solved("not x = c", "Boolean x;"), "not c");
  EXPECT_EQ(solved("n = x + 1", "Integer x; input Integer n;"), "n - 1");
  EXPECT_EQ(solved("n = 2*x", "Integer x; input Integer n;"), "none");
}

TEST(Solve, UsesAnInverseAnnotation) {
  const std::string declarations = R"(
    function f input Real u; input Real k; output Real w = k*exp(u); annotation(inverse(u = g(w, k))); end f;
    function g input Real w; input Real k; output Real u = log(w/k); end g;
    Real x; input Real a, b;)";
  EXPECT_EQ(solved("2*f(x + 1, b) = a", declarations), "M.g(a/2.0, b) - 1.0");
  EXPECT_EQ(solved("f(b, x) = a", declarations), "none");
}

}  // namespace
}  // namespace sheave::symbolic
