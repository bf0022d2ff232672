#include "compiler/driver/study/measures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "base/text.h"
#include "runtime/failure.h"
#include "runtime/results/columns.h"
#include "runtime/run/averages.h"
#include "runtime/run/peaks.h"
#include "runtime/units.h"

namespace sheave::driver {
namespace {

using Kind = Measure::Kind;
using runtime::Failure;

constexpr std::array<std::string_view, 6> kKindNames = {"final", "min", "max", "mean", "rms", "at"};

bool is_average(const Measure& measure) { return measure.kind == Kind::Mean || measure.kind == Kind::Rms; }

std::optional<double> seconds_of(std::string_view text) {
  const std::optional<runtime::Quantity> quantity = runtime::parse_quantity(text);
  if (!quantity) return parse_number(text);
  const std::optional<runtime::Conversion> conversion = runtime::find_conversion(quantity->unit, "s");
  return conversion ? std::optional((*conversion)(quantity->number)) : std::nullopt;
}

/// Takes the measures that come from a run's rows.
class Meter final : public runtime::ResultSink {
 public:
  explicit Meter(std::span<const Measure> measures) : values(measures.size(), NAN), measures_(measures) {}

  void begin(const runtime::Description& /*description*/, std::span<const runtime::Column> columns) override {
    std::unordered_map<const runtime::Variable*, std::size_t> places;
    for (const runtime::Column& column : columns) places.emplace(column.variable, places.size());
    for (const Measure& measure : measures_) columns_.push_back(places.at(measure.column.variable));
  }

  void row(std::span<const double> row) override {
    end = row[0];
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Measure& measure = measures_[i];
      const double value = row[columns_[i]];
      // Each comparison is false for the NaN that a measure starts with.
      if (measure.kind == Kind::Min && value >= values[i]) continue;
      if (measure.kind == Kind::Max && value <= values[i]) continue;
      if (measure.kind != Kind::At || runtime::is_due(end, measure.time)) values[i] = value;
    }
  }

  void finish() override {}

  std::vector<double> values;
  double end = 0;  ///< The time of the last row.

 private:
  std::span<const Measure> measures_;
  std::vector<std::size_t> columns_;
};

/// The extremes between a run's rows. Variables that are equal share one search.
class Extremes {
 public:
  explicit Extremes(std::span<const Measure> measures) {
    for (const Measure& measure : measures) {
      const std::optional<Key> key = key_of(measure);
      if (key && numbers_.emplace(*key, peaks.size()).second) peaks.push_back({key->first, key->second});
    }
  }

  /// The measure's value, given that of the rows.
  double widen(const Measure& measure, double value) const {
    const std::optional<Key> key = key_of(measure);
    if (!key) return value;
    const double peak = peaks[numbers_.at(*key)].value;
    return (measure.kind == Kind::Max ? std::max(value, peak) : std::min(value, -peak)) + 0.0;
  }

  std::vector<runtime::Peak> peaks;

 private:
  using Key = std::pair<runtime::Slot, double>;

  static std::optional<Key> key_of(const Measure& measure) {
    const runtime::Variable* variable = measure.column.variable;
    const bool is_extreme = measure.kind == Kind::Min || measure.kind == Kind::Max;
    if (!is_extreme || variable == nullptr || variable->role != runtime::Role::Continuous) return std::nullopt;
    return Key(variable->slot, (measure.kind == Kind::Max) != variable->negated ? 1 : -1);
  }

  std::map<Key, std::size_t> numbers_;
};

/// Has the run give the rows that the measures need.
void ask_for(std::span<const Measure> measures, const runtime::Description& description, runtime::RunOptions& options) {
  const runtime::Experiment experiment = runtime::experiment_of(description, options);
  options.selection.clear();
  std::set<const runtime::Variable*> seen;
  for (const Measure& measure : measures) {
    if (seen.insert(measure.column.variable).second) options.columns.push_back(measure.column);
    if (measure.kind != Kind::At) continue;
    if (!runtime::is_due(experiment.start, measure.time) || !runtime::is_due(measure.time, experiment.stop)) {
      throw Failure(Code::Usage, "the time of " + measure.name() + " is outside the run, which is from " +
                                     number_text(experiment.start) + " to " + number_text(experiment.stop));
    }
    options.instants.push_back(measure.time);
  }
  std::ranges::sort(options.instants);
}

}  // namespace

std::string Measure::name() const {
  const std::string operands = kind == Kind::At ? column.name + ", " + exact_text(time) : column.name;
  return std::string(kKindNames[static_cast<std::size_t>(kind)]) + '(' + operands + ')';
}

std::vector<Measure> read_measure(const runtime::Description& description, std::string_view text) {
  const auto require = [text](bool holds) {
    if (holds) return;
    throw Failure(Code::Usage,
                  "a measure is final(V), min(V), max(V), mean(V), rms(V) or at(V, TIME), not " + in_quotes(text));
  };
  text = trim(text);
  const std::size_t open = text.find('(');
  const auto* const kind = std::ranges::find(kKindNames, trim(text.substr(0, open)));
  require(kind != kKindNames.end() && open != std::string_view::npos && text.ends_with(')'));
  Measure measure{static_cast<Kind>(kind - kKindNames.begin())};
  std::string_view pattern = text.substr(open + 1, text.size() - open - 2);
  if (measure.kind == Kind::At) {
    const std::size_t comma = pattern.rfind(',');
    const std::optional<double> time = seconds_of(trim(pattern.substr(comma + 1)));
    require(comma != std::string_view::npos && time.has_value());
    measure.time = time.value_or(0);
    pattern = pattern.substr(0, comma);
  }
  require(!trim(pattern).empty());
  std::vector<Measure> measures;
  for (runtime::Column& column : runtime::select_columns(description, std::array{std::string(trim(pattern))})) {
    measure.column = std::move(column);
    if (measure.column.variable != nullptr) measures.push_back(measure);
  }
  // The time is a column of every result, so it counts only when it is all that matches: final(time).
  if (measures.empty() && !is_average(measure)) measures.push_back(measure);
  require(!measures.empty());
  return measures;
}

std::vector<Measure> sweep_measures(const runtime::Description& description, std::span<const std::string> selection,
                                    std::span<const std::string> texts) {
  std::vector<Measure> measures;
  if (texts.empty() || !selection.empty()) {
    for (const runtime::Column& column : runtime::select_columns(description, selection)) {
      if (column.variable == nullptr) continue;
      for (const Kind kind : {Kind::Final, Kind::Min, Kind::Max}) measures.push_back({kind, column});
    }
  }
  for (const std::string& text : texts) {
    for (Measure& measure : read_measure(description, text)) measures.push_back(std::move(measure));
  }
  std::set<std::string> names;
  std::erase_if(measures, [&](const Measure& measure) { return !names.insert(measure.name()).second; });
  return measures;
}

std::vector<std::string> names_of(std::span<const Measure> measures) {
  std::vector<std::string> names;
  for (const Measure& measure : measures) names.push_back(measure.name());
  return names;
}

Measured run_measured(const runtime::Description& description, const SheaveRoutine* routines,
                      runtime::RunOptions options, runtime::Host host, std::span<const Measure> measures) {
  try {
    ask_for(measures, description, options);
  } catch (const Failure& failure) {
    host.messages.report(failure.message());
    return {{.status = Status::Usage}};
  }
  std::vector<runtime::Average> averages;
  for (const Measure& measure : measures) {
    if (is_average(measure)) averages.push_back({measure.column.variable});
  }
  Meter meter(measures);
  host.results = &meter;
  if (!averages.empty()) host.averages = &averages;
  Extremes extremes(measures);
  if (!extremes.peaks.empty()) host.peaks = &extremes.peaks;
  Measured measured{runtime::run(description, routines, options, host)};
  if (measured.outcome.status != Status::Done) return measured;

  auto average = averages.begin();
  for (std::size_t i = 0; i < measures.size(); ++i) {
    const Measure& measure = measures[i];
    meter.values[i] = extremes.widen(measure, meter.values[i]);
    if (is_average(measure)) meter.values[i] = measure.kind == Kind::Mean ? average++->mean : average++->rms;
    if (measure.kind != Kind::At || runtime::is_due(measure.time, meter.end)) continue;
    host.messages.report(
        {.code = Code::Assertion,
         .text = "the model terminates at time " + number_text(meter.end) + ", before " + measure.name()});
    measured.outcome.status = Status::Stopped;
    return measured;
  }
  measured.values = std::move(meter.values);
  return measured;
}

}  // namespace sheave::driver
