#include "runtime/results/recorder.h"

#include <fnmatch.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <random>

#include "runtime/results/chart.h"
#include "runtime/results/columns.h"
#include "tests/results/fixture.h"

namespace sheave::runtime {
namespace {

using Words = std::vector<std::string>;

class Results : public Fixture {
 protected:
  Words select(const Words& patterns) {
    Words names;
    for (const Column& column : select_columns(model, patterns)) names.push_back(column.name);
    return names;
  }

  /// Two rows.
  void record(const Destinations& destinations, const Words& selection = {}) {
    Recorder recorder(model, selection, destinations);
    slots[k] = 7;
    recorder.begin(slots);
    for (const double time : {0.0, 0.1}) {
      slots[kTimeSlot] = time;
      slots[w] = -3 * time;
      slots[n] = 1e6;
      ASSERT_EQ(recorder.record(slots), kNone);
    }
    recorder.finish();
  }

  Slot w = add("a.w", {.description = text("Speed"), .unit = text("rad/s"), .display_unit = text("1/min")});
  Slot alias = add("b.w", {.slot = w, .negated = true});
  Slot n = add("n[1,2]", {.type = ValueType::Integer, .role = Role::Discrete});
  Slot k = add("k", {.role = Role::Parameter});
  Slot slope = add("a.w", {.order = 1, .hidden = true});
  Slot label = add("label", {.type = ValueType::String, .role = Role::Discrete});
};

TEST_F(Results, SelectsPublicVariablesByPatternAndOthersByName) {
  EXPECT_EQ(select({}), (Words{"time", "a.w", "b.w", "n[1,2]"}));
  EXPECT_EQ(select({"*"}), select({}));
  EXPECT_EQ(select({"b.w", "?.w", "time"}), (Words{"time", "b.w", "a.w"}));
  EXPECT_EQ(select({"k", "der(a.w)", "n[1, 2]"}), (Words{"time", "k", "der(a.w)", "n[1,2]"}));
  EXPECT_HAS(refusal([&] { select({"[ab].w"}); }), "matches no variable");
  EXPECT_HAS(refusal([&] { select({"a.W"}); }), "did you mean 'a.w'?");
  EXPECT_HAS(refusal([&] { select({"n"}); }), "did you mean 'n[*'?");
  EXPECT_HAS(refusal([&] { select({"k*"}); }), "exact name");
  EXPECT_HAS(refusal([&] { select({"label"}); }), "is not a number");
}

TEST_F(Results, WildcardsAgreeWithTheCLibrary) {
  std::mt19937 random(1);
  const auto word = [&](std::string_view letters) {
    std::string made(random() % 7, ' ');
    for (char& c : made) c = letters[random() % letters.size()];
    return made;
  };
  for (int i = 0; i < 20'000; ++i) {
    const std::string pattern = word("ab*?"), name = word("ab");
    ASSERT_EQ(matches(pattern, name), fnmatch(pattern.c_str(), name.c_str(), 0) == 0) << pattern << ' ' << name;
  }
  EXPECT_TRUE(matches("'?'", "'ω'"));
}

TEST_F(Results, WritesCsv) {
  add("'say \"x\"'");
  record({.result = path("r.csv")});
  EXPECT_EQ(read("r.csv"),
            "time,a.w,b.w,\"n[1,2]\",\"'say \"\"x\"\"'\"\n"
            "0,0,0,1000000,0\n"
            "0.1,-0.30000000000000004,0.30000000000000004,1000000,0\n");
}

TEST_F(Results, EveryRealReadsBackExactly) {
  Recorder recorder(model, Words{"?.w"}, {.result = path("r.csv")});
  recorder.begin(slots);
  std::mt19937_64 random(2);
  std::vector<double> written;
  while (written.size() < 20'000) {
    slots[w] = random() % 4 == 0 ? -slots[w] : std::bit_cast<double>(random());
    const Slot refused = recorder.record(slots);
    ASSERT_EQ(refused, std::isfinite(slots[w]) ? kNone : w);
    if (refused == kNone) written.push_back(slots[w]);
  }
  recorder.finish();
  std::string csv = read("r.csv");
  char* at = csv.data() + csv.find('\n');
  for (const double value : written) {
    for (const double expected : {0.0, value, -value}) ASSERT_EQ(std::strtod(at + 1, &at), expected);
  }
  EXPECT_STREQ(at, "\n");
}

TEST_F(Results, WritesMatWithAliasesAndParametersStoredOnce) {
  record({.result = path("r.mat")});
  const std::string bytes = read("r.mat");
  std::map<std::string, std::string> matrices;
  for (std::size_t at = 0; at < bytes.size();) {
    std::array<std::uint32_t, 5> header{};
    std::memcpy(header.data(), &bytes[at], sizeof header);
    const auto [type, rows, columns, imaginary, name_size] = header;
    const std::size_t size = std::map<std::uint32_t, std::size_t>{{0, 8}, {20, 4}, {51, 1}}.at(type) * rows * columns;
    at += sizeof header;
    matrices[&bytes[at]] = bytes.substr(at + name_size, size);
    at += name_size + size;
  }
  const auto packed = []<typename T>(std::initializer_list<T> values) {
    return std::string(reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T));
  };
  using namespace std::string_literals;
  EXPECT_EQ(matrices["name"], "time\0\0\0a.w\0\0\0\0b.w\0\0\0\0n[1,2]\0k\0\0\0\0\0\0"s);
  EXPECT_HAS(matrices["description"], "Speed [rad/s|1/min]");
  EXPECT_EQ(matrices["dataInfo"], packed({0, 1, 0, -1, 2, 2, 0, -1, 2, -2, 0, -1, 2, 3, 0, -1, 1, 2, 0, 0}));
  EXPECT_EQ(matrices["data_1"], packed({0.0, 7.0, 0.1, 7.0}));
  EXPECT_EQ(matrices["data_2"], packed({0.0, 0.0, 1e6, 0.1, -3 * 0.1, 1e6}));
}

TEST_F(Results, PlotsInDisplayUnitsAndKeepsNamesAsText) {
  add("'<b>&\x01'");
  record({.plot = path("r.svg")});
  const std::string svg = read("r.svg");
  EXPECT_HAS(svg, ">[1/min]<");
  EXPECT_HAS(svg, ">-3<");  // -0.3 rad/s is -2.86 turns a minute.
  EXPECT_HAS(svg, ">'&#60;b&#62;&#38; '<");
}

TEST_F(Results, APlotOfManyVariablesSaysWhatItLeftOut) {
  for (int i = 0; i < 20; ++i) add("x" + std::to_string(i));
  record({.plot = path("r.svg")}, {"x*"});
  EXPECT_HAS(read("r.svg"), "8 of 20 variables");
}

TEST_F(Results, AChartKeepsAPeakAmongManyRows) {
  Chart chart{.panels = {{.curves = {{.name = "x"}}}}};
  std::vector<double>& values = chart.panels[0].curves[0].values;
  for (int i = 0; i < 200'000; ++i) {
    chart.times.push_back(i);
    values.push_back(i == 0 ? 1 : 0);
  }
  const std::string without = draw_svg(chart);
  values[123'456] = 1;
  EXPECT_NE(draw_svg(chart), without);
  EXPECT_LT(without.size(), 30'000U);
}

TEST_F(Results, ABooleanThatStaysTrueIsDrawnBetweenZeroAndOne) {
  const std::string svg =
      draw_svg({.times = {5, 6}, .panels = {{.unit = Chart::kBoolean, .curves = {{"locked", {1, 1}}}}}});
  EXPECT_HAS(svg, ">0<");
  EXPECT_EQ(svg.find(">1.1<"), std::string::npos);
}

TEST_F(Results, AChartOfAnyRangeHasOnlyFiniteNumbers) {
  for (const double low : {0.0, -1.7e308, 5e-324, 1.0}) {
    for (const double high : {low, std::nextafter(low, 2.0), 1.7e308}) {
      const std::string svg = draw_svg({.times = {low, high}, .panels = {{.curves = {{"x", {low, high}}}}}});
      EXPECT_EQ(svg.find("NaN"), std::string::npos) << low << ' ' << high;
      EXPECT_EQ(svg.find("inf"), std::string::npos) << low << ' ' << high;
    }
  }
}

TEST_F(Results, AFileIsUntouchedUntilTheRunBegins) {
  Recorder(model, {}, {.result = write("r.csv", "earlier")}).finish();
  EXPECT_EQ(read("r.csv"), "earlier");
}

TEST_F(Results, RefusesWhatCannotBeWritten) {
  EXPECT_HAS(refusal([&] { Recorder(model, {}, {.result = path("absent/r.csv")}); }), "No such file");
  EXPECT_HAS(refusal([&] { Recorder(model, {}, {.plot = folder}); }), "it is a folder");
  std::filesystem::create_symlink(write("M.mo", "model"), path("link.csv"));
  EXPECT_HAS(refusal([&] { Recorder(model, {}, {.result = path("link.csv")}); }), "Modelica source");
  for (const char* name : {"full.csv", "full.mat"}) {
    std::filesystem::create_symlink("/dev/full", path(name));
    EXPECT_HAS(refusal([&] { record({.result = path(name)}); }), "No space left");
  }
  EXPECT_HAS(refusal([&] { record({.result = path("r.csv"), .plot = "/dev/full"}); }), "No space left");
  EXPECT_HAS(read("r.csv"), "\n0.1,");
}

}  // namespace
}  // namespace sheave::runtime
