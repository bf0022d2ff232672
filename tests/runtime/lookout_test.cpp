// Event location, on signals that are formulas of the time. Each is walked as if one step covered the whole run.
#include "runtime/solver/events/lookout.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <set>
#include <tuple>

#include "runtime/solver/noise.h"

namespace sheave::runtime {
namespace {

using Kind = Signal::Kind;
using Finding = Lookout::Finding;

constexpr double kBand = 1e-10;

class Formulas final : public Subject {
 public:
  /// Each is an operation of its own, unless `instance` makes it one more of the first.
  Formulas& add(Kind kind, std::function<double(double)> formula, SiteId instance = 0) {
    formulas_.emplace_back(kind, std::move(formula), instance);
    return *this;
  }

  bool read(double time, std::vector<Signal>& signals) override {
    ++readings;
    signals.clear();
    for (const auto& [kind, formula, instance] : formulas_) {
      const double noise = kind == Kind::Margin ? kBand : 0;
      const auto operation = static_cast<std::uint32_t>(instance == 0 ? signals.size() : 0);
      signals.emplace_back(kind, instance, operation, formula(time) + noise, noise);
    }
    return std::ranges::none_of(signals, [](const Signal& signal) { return std::isnan(signal.value); });
  }
  std::uint32_t text_of(SiteId /*site*/) const override { return 0; }
  void give_up(SiteId /*site*/) override { ADD_FAILURE() << "a signal was given up"; }

  /// Goes up to the first event or fault, or else to the time 1.
  Finding walk() {
    Lookout lookout(*this, {}, 0.002);
    lookout.restart(0);
    Finding finding = Finding::Clear;
    while (finding != Finding::Event && finding != Finding::Fault && lookout.time() < 1) {
      finding = lookout.move(1);
      stops.push_back(lookout.time());
      if (finding != Finding::Corner) continue;
      corners.push_back(lookout.time());
      if (corners_matter) lookout.note_overlooked();
    }
    reached = lookout.time();
    return finding;
  }

  bool corners_matter = false;
  int readings = 0;
  double reached = 0;
  std::vector<double> stops, corners;

 private:
  std::vector<std::tuple<Kind, std::function<double(double)>, SiteId>> formulas_;
};

TEST(Lookout, LocatesTheFirstOfTwoCrossings) {
  Formulas model;
  model.add(Kind::Margin, [](double t) { return 0.3001 - t; }).add(Kind::Margin, [](double t) { return 0.09 - t * t; });
  ASSERT_EQ(model.walk(), Finding::Event);
  EXPECT_NEAR(model.reached, 0.3, 10 * kBand);
  EXPECT_LT(model.readings, 60);
}

TEST(Lookout, FindsADipHoweverNarrow) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const double centre = std::uniform_real_distribution(0.1, 0.9)(random);
    const double width = std::pow(10, std::uniform_real_distribution(-9.0, -2.0)(random));
    const auto offset = [=](double t) { return (t - centre) / width; };
    Formulas parabola, bell, wedge;
    parabola.add(Kind::Margin,
                 [=](double t) { return (t - centre) * (t - centre) / std::max(width, 1e-6) - std::max(width, 1e-6); });
    bell.add(Kind::Margin, [=](double t) { return std::exp(-1) - std::exp(-offset(t) * offset(t)); })
        .add(Kind::Growth, [=](double t) { return -offset(t) * offset(t); });
    wedge.add(Kind::Margin, [=](double t) { return std::min(std::abs(offset(t)) - 1, 1.0); }).add(Kind::Corner, offset);
    ASSERT_EQ(parabola.walk(), Finding::Event) << width;
    EXPECT_NEAR(parabola.reached, centre - std::max(width, 1e-6), 1e-9);
    for (Formulas* model : {&bell, &wedge}) {
      ASSERT_EQ(model->walk(), Finding::Event) << width;
      EXPECT_NEAR(model->reached, centre - width, 1e-3 * width);
    }
  }
}

TEST(Lookout, PassesAMarginThatOnlyTouches) {
  Formulas model;
  model.add(Kind::Margin, [](double t) { return 1 - std::cos(50 * t - 1); }).add(Kind::Wave, [](double t) {
    return 50 * t;
  });
  EXPECT_EQ(model.walk(), Finding::Clear);
  EXPECT_LT(model.readings, 400);
}

TEST(Lookout, StopsAtEveryCornerOfAFastWave) {
  constexpr double kRate = 1000 * std::numbers::pi;
  Formulas model;
  model.add(Kind::Wave, [](double t) { return kRate * t; }).add(Kind::Corner, [](double t) {
    return std::sin(kRate * t) - 0.999;
  });
  model.corners_matter = true;
  model.walk();
  ASSERT_EQ(model.corners.size(), 1000);
  EXPECT_NEAR(model.corners.back(), (999 * std::numbers::pi - std::asin(0.999)) / kRate, 1e-9);
}

TEST(Lookout, PassesOverMostOfACrowdOfHarmlessCorners) {
  constexpr SiteId kParts = 4000;
  Formulas model;
  for (SiteId part = 1; part < kParts; ++part) {
    model.add(Kind::Corner, [=](double t) { return t - 1.0 * part / kParts; }, part);
  }
  model.walk();
  EXPECT_LT(model.readings, kParts / 2);
}

TEST(Lookout, ReadsBetweenHarmlessCornersThatItNoLongerLocates) {
  constexpr double kRate = 400 * std::numbers::pi, kLevel = 0.1;
  Formulas model;
  model.add(Kind::Wave, [](double t) { return kRate * t; });
  for (const double level : {-kLevel, kLevel}) {
    model.add(Kind::Corner, [=](double t) { return std::sin(kRate * t - 1) - level; });
  }
  model.walk();
  std::set<long> visited;
  for (const double t : model.stops) {
    if (std::abs(std::sin(kRate * t - 1)) < kLevel) visited.insert(std::lround((kRate * t - 1) / std::numbers::pi));
  }
  EXPECT_EQ(visited.size(), 400);
  EXPECT_LT(model.corners.size(), 200);
}

/// Nothing is overlooked here, as when a factor of zero hides the pulses from the derivatives for now.
TEST(Lookout, StopsInEveryPulseThatCornersMake) {
  constexpr double kRate = 100 * std::numbers::pi;
  const auto wave = [](double t) { return std::sin(kRate * t - 1); };
  Formulas wedges, windows;
  wedges.add(Kind::Corner, wave).add(Kind::Corner, [=](double t) { return std::abs(wave(t)) - 1e-4; });
  windows.add(Kind::Corner, wave).add(Kind::Corner, [=](double t) { return wave(t) - 1e-4; });
  for (Formulas* model : {&wedges, &windows}) {
    model->add(Kind::Wave, [](double t) { return kRate * t; }).walk();
    std::set<long> visited;
    for (const double t : model->stops) {
      if (wave(t) < 1e-4 && wave(t) > (model == &wedges ? -1e-4 : 0))
        visited.insert(std::lround((kRate * t - 1) / std::numbers::pi));
    }
    EXPECT_EQ(visited.size(), 100);
  }
}

TEST(Lookout, CrossesASpliceInFewReadings) {
  Formulas flat, splice;
  flat.add(Kind::Corner, [](double t) { return t + 1; }).walk();
  splice.add(Kind::Knee, [](double t) { return std::tan(0.999999999 * std::numbers::pi * (t - 0.5)); }).walk();
  EXPECT_LT(splice.readings, flat.readings + 25);
}

TEST(Lookout, FindsTheCornerOfASignalThatStaysAtItsLevel) {
  Formulas formulas;
  formulas.add(Kind::Corner, [](double t) { return std::max(0.4321 - t, -1e-17); }).walk();
  ASSERT_FALSE(formulas.corners.empty());
  EXPECT_NEAR(formulas.corners[0], 0.4321, 1e-9);
  EXPECT_LT(formulas.readings, 300);
}

TEST(Lookout, FollowsADecayInLongStrides) {
  Formulas flat, decay;
  flat.add(Kind::Corner, [](double t) { return t + 1; }).walk();
  decay.add(Kind::Corner, [](double t) { return std::exp(-500 * t); }).walk();
  EXPECT_LT(decay.readings, flat.readings + 10);
}

TEST(Lookout, LearnsToPassOverNoise) {
  Formulas model;
  model.add(Kind::Corner, [&model](double) { return 1e-16 * scatter(model.readings); });
  model.add(Kind::Margin, [](double t) { return 0.7 - t; });
  ASSERT_EQ(model.walk(), Finding::Event);
  EXPECT_NEAR(model.reached, 0.7, 10 * kBand);
  EXPECT_LT(model.readings, 1000);
}

TEST(Lookout, GoesRightUpToAFault) {
  Formulas model;
  model.add(Kind::Knee, [](double t) { return std::sqrt(0.6 - t); });
  ASSERT_EQ(model.walk(), Finding::Fault);
  EXPECT_NEAR(model.reached, 0.6, 1e-13);
}

}  // namespace
}  // namespace sheave::runtime
