// Each pass on small models, with the invariants of what it hands on.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/structure/equations/prepare.h"
#include "compiler/structure/invariants.h"
#include "tests/symbolic/sample.h"

namespace sheave::structure {
namespace {

using Names = std::set<std::string>;

constexpr const char* kPendulum = R"(Real x(start = 1), y, vx, vy, f;
  equation der(x) = vx; der(y) = vy; der(vx) = -f*x; der(vy) = -f*y - 9.81; x^2 + y^2 = 1;)";

class Passes : public tests::Sample {
 public:
  explicit Passes(const std::string& body, bool tunable = false) : Sample(body), tunable_(tunable) {}

  Equations prepared() {
    Equations equations = prepare(dae_, tunable_, builder, differentiator_);
    check_invariants(equations);
    return equations;
  }

  Reduced reduced() {
    Reduced result = reduce(prepared(), dae_, diagnostics.sources());
    check_invariants(result);
    return result;
  }

  Sorted sorted() {
    Sorted result = sort(reduced(), diagnostics);
    check_invariants(result);
    return result;
  }

  VariableId id(const std::string& name) const { return variable(name)->variable; }

 private:
  bool tunable_;
  symbolic::Differentiator differentiator_{builder};
  lower::Dae dae_ = lower::lower(model, builder, differentiator_, diagnostics);
};

Names names(const Equations& equations, Row ids) {
  Names all;
  for (const VariableId id : ids) all.insert(equations.variables().name(id));
  return all;
}

/// How often each written equation that is left was differentiated.
std::map<Index, int> orders(const Equations& equations) {
  std::map<Index, int> counts;
  for (const EquationId id : equations.running) {
    if (equations[id].written != kNone) counts[equations[id].written] += equations[id].integral != kNone;
  }
  return counts;
}

std::string ladder(int sections, const std::string& resistance) {
  return fmt::format(R"(Real v[{0} + 1], i[{0}];
    equation v[1] = time; v[{0} + 1] = 10*i[{0}];
    for k in 1:{0} loop v[k] - v[k + 1] = {1}*i[k]; end for;
    for k in 2:{0} loop i[k - 1] = i[k] + 0.5*v[k]; end for;)",
                     sections, resistance);
}

TEST(Prepare, AliasesAndConstantsLeaveNoEquation) {
  Passes passes("Real a, b, c, d; equation a = -b; c = 3; d = a; der(a) = c*d;");
  const Equations equations = passes.prepared();
  ASSERT_EQ(equations.running.size(), 1);
  EXPECT_EQ(names(equations, equations[equations.running[0]].reads), (Names{"a", "der(a)"}));
  EXPECT_EQ(passes.text(equations.variables()[passes.id("b")].value), "-a");
}

TEST(Prepare, ARelationAndItsOppositeAreOneEvent) {
  EXPECT_EQ(Passes("Real x = sin(time); Boolean a = x > 0.5, b = x <= 0.5;").prepared().relations.size(), 1);
}

TEST(ReduceIndex, AnOrdinaryDifferentialEquationIsLeftAlone) {
  const Reduced reduced = Passes("Real x, y; equation der(x) = y*y; y = sin(x);").reduced();
  EXPECT_EQ(orders(reduced.equations), (std::map<Index, int>{{0, 0}, {1, 0}}));
  EXPECT_EQ(names(reduced.equations, reduced.states.variables), Names{"x"});
}

TEST(ReduceIndex, APendulumsConstraintIsDifferentiatedTwice) {
  const Reduced reduced = Passes(kPendulum).reduced();
  EXPECT_EQ(orders(reduced.equations), (std::map<Index, int>{{0, 1}, {1, 1}, {2, 0}, {3, 0}, {4, 2}}));
  EXPECT_EQ(reduced.states.variables.size(), 2);
  ASSERT_EQ(reduced.states.sets.size(), 2);
  EXPECT_EQ(names(reduced.equations, reduced.states.sets[1].candidates), (Names{"x", "y"}));
}

TEST(ReduceIndex, AChainOfDerivativesOfTimeHasNoState) {
  const Reduced reduced =
      Passes("Real a, b, c, d; equation a = sin(time); b = der(a); c = der(b); d = der(c);").reduced();
  EXPECT_EQ(orders(reduced.equations), (std::map<Index, int>{{0, 3}, {1, 2}, {2, 1}, {3, 0}}));
  EXPECT_TRUE(reduced.states.variables.empty());
}

TEST(ReduceIndex, StateSelectDecidesBetweenGearedBodies) {
  for (const std::string select : {"prefer", "avoid"}) {
    const Reduced reduced = Passes("Real a, b(stateSelect = StateSelect." + select +
                                   "), t; equation der(a) = 1 - t; der(b) = 2*t; a = 2*b;")
                                .reduced();
    EXPECT_EQ(names(reduced.equations, reduced.states.variables), Names{select == "prefer" ? "b" : "a"});
  }
}

TEST(ReduceIndex, APreferredVariableWithoutADerivativeDoesNotHinderAnother) {
  const Reduced reduced = Passes(R"(
    function opaque input Real u; output Real y; external "C"; end opaque;
    Real u1, u2, t1(stateSelect = StateSelect.prefer), t2(stateSelect = StateSelect.prefer);
    equation der(u1) = -t1; der(u2) = -t2; u1 = 4*t1; t2 = opaque(u2);)")
                              .reduced();
  EXPECT_EQ(names(reduced.equations, reduced.states.variables), (Names{"t1", "u2"}));
}

TEST(ReduceIndex, ASingularModelIsAnError) {
  EXPECT_THROW(Passes("Real x, y, z; equation der(x) = y + z; x = time; x = 2*time;").reduced(), Error);
}

TEST(IdleTerms, AParameterIsFrozenOnlyIfTheStructureNeedsIt) {
  const auto is_frozen = [](const std::string& equations) {
    Passes passes("parameter Real k = 0; Real x, y; equation " + equations, true);
    return passes.reduced().equations.variables()[passes.id("k")].frozen;
  };
  EXPECT_FALSE(is_frozen("der(x) = -y; y = 1 + k*x;"));
  EXPECT_TRUE(is_frozen("k*der(x) = y - x; y = sin(time);"));  // It holds a derivative.
  EXPECT_TRUE(is_frozen("der(x) = y; x = sin(time) + k*y;"));  // It hides a constraint.
  EXPECT_TRUE(is_frozen("x = time + k*y^3; y = 2*x;"));        // It closes a loop.
}

TEST(Tearing, ARingHasOneUnknown) {
  const Sorted sorted = Passes("Real a, b, c, d; equation a = time - 2*d; b = 3*a; c = b + a; d = 4*c;").sorted();
  ASSERT_EQ(sorted.schedule.loops.size(), 1);
  const Loop& loop = sorted.schedule.loops[0];
  EXPECT_TRUE(loop.linear);
  EXPECT_EQ(loop.unknowns.size(), 1);
  EXPECT_EQ(loop.inner.size(), 3);
}

TEST(Tearing, ANonlinearVariableWithAStartValueIsTheUnknown) {
  const Sorted sorted = Passes("Real a, b(start = -2), c; equation a = b*b; c = 2*a + b; c = time - b;").sorted();
  ASSERT_EQ(sorted.schedule.loops.size(), 1);
  EXPECT_FALSE(sorted.schedule.loops[0].linear);
  EXPECT_EQ(names(sorted.equations, sorted.schedule.loops[0].unknowns), Names{"b"});
}

TEST(Tearing, NothingIsSolvedThroughACoefficientThatVaries) {
  const Sorted sorted = Passes("Real a, b; equation time*a + (1 - time)*b = 1; (1 - time)*a - time*b = 0;").sorted();
  ASSERT_EQ(sorted.schedule.loops.size(), 1);
  EXPECT_TRUE(sorted.schedule.loops[0].linear);
  EXPECT_EQ(sorted.schedule.loops[0].unknowns.size(), 2);
}

// Each section of the ladder multiplies an error by about 52, so a chain through four would pass a million.
TEST(Tearing, ALadderIsCutBeforeItAmplifiesErrors) {
  EXPECT_EQ(Passes(ladder(2, "100")).sorted().schedule.loops.at(0).unknowns.size(), 1);
  EXPECT_GE(Passes(ladder(40, "100")).sorted().schedule.loops.at(0).unknowns.size(), 5);
}

TEST(Tearing, AMechanismIsTornAtItsAccelerations) {
  const Sorted sorted =
      Passes(R"(Real w[3], a[3, 4], f[3, 4], turn[4, 4] = {{cos(i*time + j) for i in 1:4} for j in 1:4};
    equation a[1] = turn[1]*der(w[1]); f[3] = 2*a[3] + turn*a[3];
    for k in 2:3 loop a[k] = turn*a[k - 1] + turn[1]*der(w[k]); f[k - 1] = turn*f[k] + turn*a[k - 1]; end for;
    for k in 1:3 loop turn[1]*f[k] = time; end for;)")
          .sorted();
  EXPECT_EQ(names(sorted.equations, sorted.schedule.loops.at(0).unknowns),
            (Names{"der(w[1])", "der(w[2])", "der(w[3])"}));
}

TEST(Tearing, ADenseSystemKeepsItsOwnUnknowns) {
  const Sorted sorted =
      Passes("Real y[70]; equation {{if i == j then 70 else sin(i*j) for j in 1:70} for i in 1:70}*y = fill(time, 70);")
          .sorted();
  EXPECT_EQ(sorted.schedule.loops.at(0).unknowns.size(), 70);
}

TEST(Sort, ARelationInALoopIsCut) {
  const Sorted sorted = Passes("Real s, v; equation v = if s > 0 then 0 else s; v + 2*s = sin(time);").sorted();
  ASSERT_FALSE(sorted.schedule.mixed_loops.empty());
  EXPECT_EQ(sorted.schedule.mixed_loops[0].cut.size(), 1);
}

TEST(Invariants, ABrokenPromiseIsFound) {
  Passes passes("Real x, y, z; equation der(x) = z; y = sin(x); z = cos(y);");
  Equations equations = passes.prepared();
  equations[equations.running[1]].right = passes.variable("z");
  EXPECT_THROW(check_invariants(equations), Error);

  Reduced reduced = passes.reduced();
  reduced.equations.variables()[passes.id("y")].state = true;
  EXPECT_THROW(check_invariants(reduced), Error);

  Sorted sorted = passes.sorted();
  std::ranges::reverse(sorted.running.continuous);
  EXPECT_THROW(check_invariants(sorted), Error);
}

}  // namespace
}  // namespace sheave::structure
