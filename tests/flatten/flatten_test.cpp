// Small texts in, flat equations out; and which parameters become structural.
#include "compiler/flatten/flatten.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/external/externals.h"
#include "compiler/ir/print.h"
#include "compiler/syntax/library.h"

namespace sheave::flatten {
namespace {

using Texts = std::vector<std::string>;

class Flatten : public testing::Test, private MessageSink {
 protected:
  /// `body` is what stands between `model M` and `end M`.
  void given(const std::string& body, std::vector<Override> overrides = {}) {
    library_.add_text("M.mo", "model M " + body + " end M;");
    model_ = flatten(library_, {"M", std::move(overrides)}, builder_, externals_, diagnostics_);
  }

  Texts equations() const {
    Texts texts;
    for (const ir::Equation& equation : model_.equations.equations) texts.push_back(ir::to_string(equation, model_));
    return texts;
  }

  Texts structural() const {
    Texts names;
    for (const ir::Variable& variable : model_.variables) {
      if (variable.structural) names.push_back(ir::to_string(variable.path));
    }
    std::sort(names.begin(), names.end());
    return names;
  }

 private:
  void report(const Message& message) override { ADD_FAILURE() << message.text; }

  Sources sources_;
  Diagnostics diagnostics_{sources_, *this};
  syntax::Library library_{sources_, diagnostics_};
  ir::Builder builder_;
  external::Externals externals_;
  ir::Model model_;
};

TEST_F(Flatten, WritesOutArrayEquations) {
  given("Real x[2]; parameter Real A[2, 2] = [1, 2; 3, 4]; equation der(x) = A*x;");
  EXPECT_EQ(equations(), (Texts{"der(x[1]) = A[1,1]*x[1] + A[1,2]*x[2]", "der(x[2]) = A[2,1]*x[1] + A[2,2]*x[2]"}));
  EXPECT_EQ(structural(), Texts{});
}

TEST_F(Flatten, UnrollsLoopsWithoutTheBranchesThatAreNotTaken) {
  given("Real x[3]; equation for i in 1:3 loop x[i] = if i == 1 then time else x[i - 1]; end for;");
  EXPECT_EQ(equations(), (Texts{"x[1] = time", "x[2] = x[1]", "x[3] = x[2]"}));
}

TEST_F(Flatten, WritesOutRecordEquations) {
  given("record R Real a; Integer n; end R; R r, s = R(time, 2); equation r = s;");
  EXPECT_EQ(equations(), (Texts{"s.a = time", "s.n = 2", "r.a = s.a", "r.n = s.n"}));
}

TEST_F(Flatten, MergesTheBranchesOfAVaryingIfEquation) {
  given("Real a, b; equation if time > 1 then a = 1; b = 2; else b = 3; a = 4; end if;");
  EXPECT_EQ(equations(), (Texts{"a = if time > 1.0 then 1.0 else 4.0", "b = if time > 1.0 then 2.0 else 3.0"}));
}

TEST_F(Flatten, FreezesASizeAndWhatItIsComputedFrom) {
  given("parameter Integer k = 1, n = 2*k, other = n; parameter Real g = 3; Real x[n] = fill(g, n);");
  EXPECT_EQ(structural(), (Texts{"k", "n"}));
}

TEST_F(Flatten, TakesTheSizeOfATableWithoutFreezingItsValues) {
  given("parameter Real g = 2, table[:] = {g, 2*g}; Real y[size(table, 1)] = table;");
  EXPECT_EQ(structural(), Texts{});
}

TEST_F(Flatten, LeavesTheConditionOfAnIfExpressionAlone) {
  given("parameter Boolean on = true; Real y = if on then time else 0;");
  EXPECT_EQ(structural(), Texts{});
}

TEST_F(Flatten, LeavesAChoiceBetweenFormulasAlone) {
  given(R"(parameter Real k = 2; Real x;
           equation if k > 1 then der(x) = -k*x; else der(x) = -x; assert(x > 0, "x"); end if;)");
  EXPECT_EQ(structural(), Texts{});
}

TEST_F(Flatten, FreezesAChoiceBetweenStructures) {
  given("parameter Real T = 2; Real x; equation if T > 0 then der(x) = (1 - x)/T; else x = 1; end if;", {{"T", "0"}});
  EXPECT_EQ(equations(), Texts{"x = 1.0"});
  EXPECT_EQ(structural(), Texts{"T"});
}

TEST_F(Flatten, FreezesOnRequest) {
  given("parameter Real a = 1 annotation(Evaluate = true); parameter Real b = a;");
  EXPECT_EQ(structural(), Texts{"a"});
}

}  // namespace
}  // namespace sheave::flatten
