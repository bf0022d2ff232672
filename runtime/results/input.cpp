#include "runtime/results/input.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "runtime/failure.h"
#include "runtime/names.h"
#include "runtime/results/table.h"

namespace sheave::runtime {
namespace {

using Series = InputTable::Series;

std::string backwards(double from, double to) {
  return "time runs backwards, from " + exact_text(from) + " to " + exact_text(to);
}

bool all_finite(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

std::size_t time_column_of(const Table& table) {
  if (const std::optional<std::size_t> column = table.time_column()) return *column;
  throw table.header_error(
      "it is not plain which column holds the time; name that one 'time', with its unit if that is not seconds, as in "
      "'time [ms]'");
}

/// A cell that is no gap and no number is the worse fault, and leaves no values.
void read_with_gaps(const Table& table, std::size_t column, Series& series) {
  try {
    for (std::size_t row = 0; row < table.rows(); ++row)
      series.values.push_back(table.is_gap(row, column) ? NAN : table.number(row, column));
  } catch (const Failure& failure) {
    series.values.clear();
    series.fault = failure.message();
  }
}

/// By its exact name; else by a name that differs only in case, unless that is another input's.
const Series* find_series(const InputTable& table, const std::string& name, const std::vector<std::string>& inputs) {
  const Series* found = nullptr;
  for (const Series& series : table.series()) {
    if (series.name == name) return &series;
    if (equal_but_for_case(series.name, name) && std::ranges::count(inputs, series.name) == 0) found = &series;
  }
  return found;
}

void warn(MessageSink& messages, std::string text) {
  messages.report({.severity = Severity::Warning, .code = Code::Usage, .text = std::move(text)});
}

/// An input without a unit, such as a block's connector, has that of a variable that is equal to it.
Variable with_unit(const Description& description, const Variable& input) {
  if (input.unit != 0) return input;
  const auto equal = std::ranges::find_if(
      description.variables, [&](const Variable& other) { return other.slot == input.slot && other.unit != 0; });
  return equal == description.variables.end() ? input : *equal;
}

Conversion conversion_for(const Series& series, const Description& description, const Variable& input,
                          MessageSink& messages) {
  if (series.unit.empty()) return {};
  const Variable variable = with_unit(description, input);
  const std::string& unit = description.texts[variable.unit];
  const std::string column = "the column " + in_quotes(series.name);
  if (unit.empty()) {
    if (const std::optional<Unit> given = parse_unit(series.unit); given && (given->scale != 1 || given->offset != 0)) {
      warn(messages, column + " is in " + in_quotes(series.unit) +
                         ", but its input has no unit to convert it to, so the numbers are taken as they stand");
    }
    return {};
  }
  if (const auto conversion = find_conversion(series.unit, unit, variable.relative)) return *conversion;
  throw Failure(Code::File, column + " does not fit its input's unit: " + no_conversion_text(series.unit, unit));
}

}  // namespace

InputTable InputTable::read(const std::string& path) {
  const Table table = Table::read(path);
  const std::size_t time_column = time_column_of(table);
  std::vector<double> times = table.seconds(time_column);
  for (std::size_t row = 1; row < times.size(); ++row) {
    if (times[row] < times[row - 1]) throw table.error(row, backwards(times[row - 1], times[row]));
  }
  std::vector<Series> all;
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    if (column == time_column) continue;
    Series& series = all.emplace_back(Series{.name = table.names()[column], .unit = table.units()[column]});
    try {
      series.values = table.numbers(column);
    } catch (const Failure& failure) {
      series.fault = failure.message();
      read_with_gaps(table, column, series);
    }
  }
  InputTable inputs(std::move(times), std::move(all));
  inputs.time_name_ = table.names()[time_column];
  return inputs;
}

InputTable::InputTable(std::vector<double> times, std::vector<Series> series)
    : times_(std::move(times)), series_(std::move(series)) {
  if (times_.empty() || !all_finite(times_)) throw Failure(Code::Usage, "inputs need finite times, at least one");
  if (const auto late = std::ranges::is_sorted_until(times_); late != times_.end()) {
    throw Failure(Code::Usage, "in the inputs, " + backwards(late[-1], *late));
  }
  for (Series& one : series_) {
    if (one.fault || (one.values.size() == times_.size() && all_finite(one.values))) continue;
    one.fault = {.code = Code::Usage,
                 .text = "the column " + in_quotes(one.name) + " needs a finite value for each of the " +
                         std::to_string(times_.size()) + " times"};
    const auto is_infinite = [](double value) { return std::isinf(value); };
    if (one.values.size() != times_.size() || std::ranges::any_of(one.values, is_infinite)) throw Failure(*one.fault);
  }
}

InputSignals::InputSignals(const Description& description, const InputTable& table, double start, double stop,
                           MessageSink& messages)
    : times_(table.times()) {
  std::vector<std::string> inputs, missing;
  for (const std::uint32_t input : description.inputs) {
    inputs.push_back(full_name(description, description.variables[input]));
  }
  if (inputs.empty()) throw Failure(Code::Usage, in_quotes(description.name) + " has no top-level Real input to drive");
  if (std::ranges::count(inputs, table.time_name()) > 0) {
    throw Failure(Code::File, "the column " + in_quotes(table.time_name()) +
                                  " is an input's, so no column holds the time; name that one 'time'");
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Variable& variable = description.variables[description.inputs[i]];
    const Series* series = find_series(table, inputs[i], inputs);
    if (series == nullptr && variable.order > 0) {
      // Values are linear between rows, so the slope of a slope is zero.
      const Slot integral = description.variables[description.inputs[i - 1]].slot;
      if (signals_.empty() || signals_.back().slot != integral || signals_.back().is_slope) continue;
      signals_.push_back({signals_.back().values, variable.slot, {signals_.back().conversion.scale, 0}, true});
      continue;
    }
    if (series == nullptr) {
      missing.push_back(in_quotes(inputs[i]));
      continue;
    }
    if (series->fault) throw Failure(*series->fault);
    Conversion conversion = conversion_for(*series, description, variable, messages);
    if (variable.negated) conversion = {-conversion.scale, -conversion.offset};
    signals_.push_back({&series->values, variable.slot, conversion});
  }
  const std::string lack = "the inputs have no column for " + list_text(missing);
  if (signals_.empty()) throw Failure(Code::Usage, lack);
  if (!missing.empty()) warn(messages, lack + "; an input without one keeps its start value");
  if (start < times_.front() || stop > times_.back()) {
    warn(messages, "the inputs cover only the times from " + number_text(times_.front()) + " to " +
                       number_text(times_.back()) + "; outside them the nearest values are held");
  }
  if (std::ranges::any_of(signals_, &Signal::is_slope)) add_slopes();
  find_corners();
  enter(0);
  while (next_jump() <= start) pass_jump();
}

/// A slope jumps at each corner. So each row becomes two, with the slopes before it and after it.
void InputSignals::add_slopes() {
  std::vector<double> times;
  std::vector<InputTable::Series> all(signals_.size());
  for (std::size_t row = 0; row < times_.size(); ++row) {
    for (const std::size_t end : {row, row + 1}) {
      times.push_back(times_[row]);
      const double span = end > 0 && end < times_.size() ? times_[end] - times_[end - 1] : 0;
      for (std::size_t i = 0; i < signals_.size(); ++i) {
        const std::vector<double>& values = *signals_[i].values;
        const double slope = span > 0 ? (values[end] - values[end - 1]) / span : 0;
        all[i].values.push_back(signals_[i].is_slope ? slope : values[row]);
      }
    }
  }
  with_slopes_ = std::make_shared<const InputTable>(std::move(times), std::move(all));
  times_ = with_slopes_->times();
  for (std::size_t i = 0; i < signals_.size(); ++i) signals_[i].values = &with_slopes_->series()[i].values;
}

bool InputSignals::differ(std::size_t a, std::size_t b) const {
  return std::ranges::any_of(signals_,
                             [&](const Signal& signal) { return (*signal.values)[a] != (*signal.values)[b]; });
}

void InputSignals::find_corners() {
  for (std::size_t row = 0; row < times_.size(); ++row) {
    if ((row > 0 && differ(row - 1, row)) || (row + 1 < times_.size() && differ(row, row + 1))) {
      corners_.push_back(times_[row]);
    }
  }
}

void InputSignals::enter(std::size_t row) {
  first_ = last_ = row;
  while (last_ + 1 < times_.size() && (times_[last_ + 1] > times_[last_] || !differ(last_, last_ + 1))) ++last_;
}

double InputSignals::next_jump() const { return last_ + 1 < times_.size() ? times_[last_] : HUGE_VAL; }

void InputSignals::pass_jump() {
  enter(static_cast<std::size_t>(std::ranges::upper_bound(times_, times_[last_]) - times_.begin()) - 1);
}

double InputSignals::next_corner(double time) const {
  const auto corner = std::ranges::upper_bound(corners_, time);
  return corner == corners_.end() ? HUGE_VAL : *corner;
}

void InputSignals::apply(double time, std::span<double> slots) const {
  const double* const times = times_.data();
  time = std::clamp(time, times[first_], times[last_]);
  const auto before = static_cast<std::size_t>(std::upper_bound(times + first_, times + last_ + 1, time) - times) - 1;
  const std::size_t after = std::min(before + 1, last_);
  const double fraction = after == before ? 0 : (time - times[before]) / (times[after] - times[before]);
  for (const Signal& signal : signals_) {
    slots[signal.slot] = signal.conversion(std::lerp((*signal.values)[before], (*signal.values)[after], fraction));
  }
}

}  // namespace sheave::runtime
