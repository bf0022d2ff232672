#include "compiler/symbolic/constants.h"

#include <gtest/gtest.h>

#include "tests/symbolic/random_code.h"
#include "tests/symbolic/sample.h"

namespace sheave::symbolic {
namespace {

using tests::Sample;

/// The constant that f(x, 0) is, by these statements on its inputs u and k and its output w.
std::string constant(const std::string& statements) {
  Sample sample("function f input Real u; input Real k; output Real w; algorithm " + statements +
                " end f; input Real x; Real z = f(x, 0);");
  return sample.text(ConstantFinder(sample.builder).find(sample.definition("z")));
}

TEST(Constants, FollowZeroThroughStatements) {
  EXPECT_EQ(constant("w := k/u; if u > 1 then w := w + k*exp(u); end if; w := w + 2;"), "2.0");
  EXPECT_EQ(constant("w := u; if k < 1 then w := 3; return; end if; w := u;"), "3.0");
}

TEST(Constants, TellOneUnknownFromAnother) {
  EXPECT_EQ(constant("w := sin(u); w := w - u;"), "none");
  EXPECT_EQ(constant("w := sin(u); w := if w > u then 1 else k;"), "none");
  EXPECT_EQ(constant("w := k; while w < u loop w := w + 1; end while;"), "none");
  EXPECT_EQ(constant("w := if u > 1 then f(u - 1, k) + 1 else k;"), "none");
}

TEST(Constants, WhatIsFoundInARandomFunctionIsItsValue) {
  int found = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    tests::RandomCode random(seed);
    const std::string function =
        "function f input Real x; input Real y; output Real b; protected Real a, v[3]; Integer n; algorithm\n" +
        random.algorithm(true) + "end f;";
    SCOPED_TRACE(function);
    Sample sample(function + "input Real x; Real z = f(x, 0);");
    const ir::Expr* value = ConstantFinder(sample.builder).find(sample.definition("z"));
    if (!value) continue;
    ++found;
    sample.set(sample.variable("x"), random.number());
    EXPECT_NEAR(sample.value(sample.definition("z")), value->real, 1e-12);
  }
  EXPECT_GT(found, 20);
}

}  // namespace
}  // namespace sheave::symbolic
