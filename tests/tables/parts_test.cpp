// How much of a model's event must run in every iteration.
#include <gtest/gtest.h>

#include <string>

#include "compiler/structure/equations/prepare.h"
#include "compiler/tables/assemble.h"
#include "tests/symbolic/sample.h"

namespace sheave::tables {
namespace {

class Assembled : public tests::Sample {
 public:
  /// `x` is a state and `level` a discrete value. The clause is repeated for each i, and may assign d[i].
  Assembled(int clauses, const std::string& clause)
      : Sample(fmt::format("Real x, level = floor(x); Real d[{0}];"
                           "equation der(x) = 1; for i in 1:{0} loop {1} end for;",
                           clauses, clause)) {}

  std::size_t steps_that_always_run() const {
    std::size_t steps = 0;
    for (const runtime::Part& part : system.description.parts) {
      if (part.always && part.routine != runtime::kNone) steps += system.routines[part.routine].steps.size();
    }
    return steps;
  }

  symbolic::Differentiator differentiator{builder};
  lower::Dae dae = lower::lower(model, builder, differentiator, diagnostics);
  structure::Sorted sorted = structure::sort(
      structure::reduce(structure::prepare(dae, false, builder, differentiator), dae, diagnostics.sources()),
      diagnostics);
  System system = assemble(sorted, {}, diagnostics.sources());
};

TEST(Parts, WhatAlwaysRunsDoesNotGrowWithTheClauses) {
  for (const char* clause : {
           "when x > i then d[i] = x; end when;",
           "when i + level > x then d[i] = pre(d[i]) + time; end when;",
           "when time >= pre(d[i]) then d[i] = time + i; end when;",
           "when {initial(), sample(i, 1)} then d[i] = x; elsewhen x < -i then d[i] = -x; end when;",
           "when {initial(), x > i} then d[i] = x; assert(noEvent(x < 2*i), String(x)); end when;",
           "d[i] = if x > i then level else 0; assert(d[i] < 5, String(x));",
       }) {
    const Assembled few(150, clause), many(300, clause);
    ASSERT_FALSE(few.system.description.parts.empty()) << clause;
    EXPECT_EQ(few.steps_that_always_run(), many.steps_that_always_run()) << clause;
  }
}

TEST(Parts, EachOperandHasItsLadder) {
  const Assembled model(100, "when {x > i, time > i} then d[i] = x; end when;");
  const runtime::Description& description = model.system.description;
  ASSERT_EQ(description.ladders.size(), 2);
  EXPECT_NE(description.ladders[0].operand, description.ladders[1].operand);
  for (const runtime::Ladder& ladder : description.ladders) EXPECT_EQ(ladder.relations.size(), 100);
}

TEST(Parts, ASmallModelHasNone) {
  EXPECT_TRUE(Assembled(20, "when x > i then d[i] = x; end when;").system.description.parts.empty());
}

}  // namespace
}  // namespace sheave::tables
