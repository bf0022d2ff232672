#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "compiler/codegen/codegen.h"
#include "compiler/driver/compilation.h"
#include "runtime/engine/engine.h"

namespace sheave::codegen::test {
namespace {

using Kind = runtime::Signal::Kind;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// The parameter is whether the code is optimised.
class Signals : public testing::TestWithParam<bool>, public MessageSink {
 protected:
  void trace(const std::string& model) {
    driver::Compilation compilation({.sources = {SHEAVE_SIGNALS}, .model = "Signals." + model}, *this);
    tables::System system;
    ASSERT_EQ(compilation.attempt([&] { system = compilation.analyze().system; }), Status::Done);
    const Program program = compile(system, compilation.sources(), compilation.externals(), {GetParam(), GetParam()});
    runtime::Engine engine(system.description, program.model().routines, *this);
    engine.prepare({});
    engine.solve_initial();
    engine.begin();
    ASSERT_TRUE(engine.trace(signals_));
    derivatives_.assign(engine.derivatives().begin(), engine.derivatives().end());
  }

  std::vector<double> values(Kind kind) const {
    std::vector<double> found;
    for (const runtime::Signal& signal : signals_) {
      if (signal.kind() == kind) found.push_back(signal.value);
    }
    return found;
  }

  void report(const Message& message) override { ADD_FAILURE() << message.text; }

  std::vector<runtime::Signal> signals_;
  std::vector<double> derivatives_;
};

INSTANTIATE_TEST_SUITE_P(Code, Signals, testing::Bool());

TEST_P(Signals, NoneComesFromParametersAlone) {
  trace("Parameters");
  EXPECT_THAT(values(Kind::Corner), UnorderedElementsAre(11, 30, 30));
  EXPECT_THAT(values(Kind::Opaque), IsEmpty());
}

TEST_P(Signals, EachCallSaysWhichInputsVary) {
  trace("Swapped");
  EXPECT_THAT(values(Kind::Corner), UnorderedElementsAre(21, 41, 41));
  EXPECT_EQ(values(Kind::Opaque).size(), 1);
}

TEST_P(Signals, AnIterationsResultIsSeen) {
  trace("Bisection");
  EXPECT_THAT(values(Kind::Corner), ElementsAre(4 - 0.3, 51));
}

TEST_P(Signals, TooManyMakeAModelOpaque) {
  trace("Endless");
  EXPECT_LT(signals_.size(), 1'100'000);
  EXPECT_EQ(values(Kind::Opaque).size(), 1);
  EXPECT_EQ(derivatives_.at(0), 1'100'000.0 * (1'100'000 + 3) / 2);
}

TEST_P(Signals, ARepeatedSineIsComputedOnceAndABranchStillGuards) {
  trace("Repeats");
  EXPECT_THAT(values(Kind::Wave), ElementsAre(1));
  EXPECT_THAT(derivatives_, UnorderedElementsAre(2 * std::sin(1.0), std::sin(1.0), -std::sin(1.0)));
}

}  // namespace
}  // namespace sheave::codegen::test
