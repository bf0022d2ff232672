#include "compiler/symbolic/inline.h"

#include <gtest/gtest.h>

#include "tests/symbolic/random_code.h"
#include "tests/symbolic/sample.h"

namespace sheave::symbolic {
namespace {

using tests::Sample;

/// What becomes of f(x), where `rest` follows the declarations of f's input u and output w.
std::string inlined(const std::string& rest, const std::string& others = "") {
  Sample sample("function f input Real u; output Real w; " + rest + " end f;" + others +
                "input Real x; Real z = f(x);");
  return sample.text(Inliner(sample.builder).rewrite(sample.definition("z")));
}

TEST(Inline, RandomFunctionsKeepTheirValues) {
  int changed = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    tests::RandomCode random(seed);
    const std::string function = tests::function_of(random.algorithm(false), "Inline = true");
    SCOPED_TRACE(function);
    Sample sample(function + "input Real x, y; Real z = f(x, y);");
    const ir::Expr* call = sample.definition("z");
    const ir::Expr* body = Inliner(sample.builder).rewrite(call);
    changed += body != call;
    sample.set(sample.variable("x"), random.number());
    sample.set(sample.variable("y"), random.number());
    EXPECT_NEAR(sample.value(body), sample.value(call), 1e-10);
  }
  EXPECT_GT(changed, 100);
}

TEST(Inline, TakesSmallFunctionsUnasked) {
  EXPECT_EQ(inlined("algorithm w := 2*u; w := w + 1;"), "2.0*x + 1.0");
  EXPECT_EQ(inlined("algorithm w := 1; if u > 0 then return; end if; w := u;"), "if not x > 0.0 then x else 1.0");
}

TEST(Inline, LeavesWhatItMust) {
  EXPECT_EQ(inlined("algorithm w := u; annotation(Inline = false);"), "M.f(x)");
  EXPECT_EQ(inlined("algorithm assert(u > 0, \"positive\"); w := u; annotation(Inline = true);"), "M.f(x)");
  EXPECT_EQ(inlined("algorithm while w < u loop w := w + 1; end while; annotation(Inline = true);"), "M.f(x)");
  EXPECT_EQ(inlined("algorithm w := u; for i in 1:60 loop w := w*w; end for; annotation(Inline = true);"), "M.f(x)");
  EXPECT_EQ(inlined("algorithm w := exp(u); annotation(LateInline = true, inverse(u = g(w)));",
                    "function g input Real w; output Real u = log(w); end g;"),
            "M.f(x)");
}

}  // namespace
}  // namespace sheave::symbolic
