#include "compiler/units/unit.h"

#include <gtest/gtest.h>

namespace sheave::units {
namespace {

Unit unit(const char* text) { return Unit::parse(text).value(); }

TEST(Unit, KnowsWhichAreTheSame) {
  const std::pair<const char*, const char*> pairs[] = {{"N.m", "J"},
                                                       {"V.A", "N.m.rad/s"},
                                                       {"Ohm.F", "s"},
                                                       {"H/Ohm", "s"},
                                                       {"J/(kg.K)", "m2.s-2.K-1"},
                                                       {"l", "dm3"},
                                                       {"(J/kg)/(kg/m3)", "m5/(kg.s2)"},
                                                       {"N/mm2", "MPa"},
                                                       {"T.m2", "V.s"},
                                                       {"km/h", "m/(mh)"},
                                                       {"kg", "Mg.mm/m"},
                                                       {"rad/s", "1/s"},
                                                       {"m+2", "m.m"},
                                                       {"degC", "K"},
                                                       {"hPa", "mbar"}};
  for (const auto& [a, b] : pairs) EXPECT_TRUE(unit(a).same_size(unit(b))) << a << " and " << b;
}

TEST(Unit, TellsAFactorFromADimension) {
  for (const auto& [a, b] : {std::pair("mm", "m"), {"deg", "rad"}, {"rev/min", "rad/s"}, {"min", "s"}}) {
    EXPECT_TRUE(unit(a).same_dimension(unit(b))) << a;
    EXPECT_FALSE(unit(a).same_size(unit(b))) << a;
  }
  EXPECT_FALSE(unit("N.m").same_dimension(unit("rad/s")));
}

TEST(Unit, KeepsTheSymbolsThatWereWritten) {
  EXPECT_EQ(unit("N.m.s/rad").times(unit("rad/s")).text(), "N.m");
  EXPECT_EQ(unit("(J/kg)/(kg/m3)").text(), "J.m3/kg2");
  EXPECT_EQ(unit("m.s-2").text(), "m/s2");
  EXPECT_EQ(unit("kg.K").to_the(-1)->text(), "1/(K.kg)");
  EXPECT_EQ(unit("N/(m.kg)").to_the(0.5)->text(), "1/s");
  EXPECT_FALSE(unit("m").to_the(0.5));
}

}  // namespace
}  // namespace sheave::units
