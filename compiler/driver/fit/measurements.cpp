#include "compiler/driver/fit/measurements.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "runtime/failure.h"
#include "runtime/names.h"

namespace sheave::driver {
namespace {

using runtime::Failure;
using runtime::Variable;

/// By its exact name, or else the only one in another case of letters.
const Variable* find_variable(const runtime::Description& description, const std::vector<std::string>& names,
                              const std::string& heading) {
  const auto is_alike = [&](const std::string& name) { return equal_but_for_case(name, heading); };
  auto found = std::ranges::find(names, heading);
  if (found == names.end() && std::ranges::count_if(names, is_alike) == 1)
    found = std::ranges::find_if(names, is_alike);
  return found == names.end() ? nullptr : &description.variables[static_cast<std::size_t>(found - names.begin())];
}

}  // namespace

Measurement::Measurement(const runtime::Description& description, std::string source, runtime::InputTable data,
                         MessageSink& messages)
    : name(std::move(source)), table(std::move(data)) {
  std::vector<std::string> names;
  for (const Variable& variable : description.variables) names.push_back(full_name(description, variable));
  for (const runtime::InputTable::Series& given : table.series()) {
    const std::string column = "the column " + in_quotes(given.name) + " of " + name;
    const Variable* variable = find_variable(description, names, given.name);
    if (variable == nullptr || variable->type != runtime::ValueType::Real) {
      const std::string hint = variable == nullptr ? suggestion(given.name, names) : "";
      messages.report({.severity = Severity::Warning,
                       .code = Code::Usage,
                       .text = column + " names no Real variable, and is not used" + hint});
      continue;
    }
    drives |= variable->causality == runtime::Causality::Input;
    if (variable->causality == runtime::Causality::Input) continue;
    const auto is_gap = [](double value) { return std::isnan(value); };
    if (given.fault && std::ranges::all_of(given.values, is_gap)) throw Failure(*given.fault);
    const std::string& unit = description.texts[variable->unit];
    const auto conversion = runtime::find_conversion(given.unit.empty() ? unit : given.unit, unit, variable->relative);
    if (!conversion && !unit.empty())
      throw Failure(Code::File,
                    column + " does not fit its variable: " + runtime::no_conversion_text(given.unit, unit));
    if (!conversion) {
      messages.report(
          {.severity = Severity::Warning,
           .code = Code::Usage,
           .text = column + " has a unit and its variable has none, so the numbers are taken as they stand"});
    }
    Series& made = series.emplace_back(Series{{full_name(description, *variable), variable}, given.values});
    std::ranges::transform(made.values, made.values.begin(), conversion.value_or(runtime::Conversion{}));
  }
  if (series.empty()) throw Failure(Code::Usage, "no column of " + name + " names a variable that could be fitted");
  if (drives || description.inputs.empty()) return;
  messages.report({.severity = Severity::Warning,
                   .code = Code::Usage,
                   .text = name + " has no column for the input " + in_quotes(names[description.inputs[0]]) +
                           "; an input without one keeps its start value"});
}

Status Measurement::predict(const runtime::Description& description, const SheaveRoutine* routines,
                            runtime::RunOptions options, runtime::Host host, std::size_t rows,
                            Prediction& prediction) const {
  const std::span<const double> times = std::span(table.times()).first(rows);
  const double start = options.start_time.value_or(description.start_time.value_or(0));
  if (times.front() < start) {
    throw Failure(Code::Usage, name + " begins at time " + number_text(times.front()) + ", before the start time " +
                                   number_text(start) + "; give --start-time");
  }
  options.stop_time = times.back();
  if (times.back() > start) options.interval = times.back() - start;
  options.instants.assign(times.begin(), times.end());
  options.event_rows = false;
  for (const Series& each : series) options.columns.push_back(each.column);
  runtime::MemorySink result;
  host.results = &result;
  if (drives) host.inputs = &table;
  const Status status = runtime::run(description, routines, options, host).status;
  if (status != Status::Done) return status;
  if (const double end = result.at(result.rows() - 1, 0); !runtime::is_due(times.back(), end)) {
    host.messages.report({.code = Code::Assertion,
                          .text = "the model terminates at time " + number_text(end) + ", before " + name + " ends"});
    return Status::Stopped;
  }

  prediction.values.resize(series.size() * rows);
  prediction.slopes.assign(options.sensitivities.size(), prediction.values);
  for (std::size_t i = 0, row = 0; i < rows; ++i) {
    while (row + 1 < result.rows() && result.at(row, 0) < times[i]) ++row;
    for (std::size_t s = 0; s < series.size(); ++s) {
      prediction.values[s * rows + i] = result.at(row, 1 + s);
      for (std::size_t k = 0; k < prediction.slopes.size(); ++k)
        prediction.slopes[k][s * rows + i] = result.at(row, 1 + (k + 1) * series.size() + s);
    }
  }
  return Status::Done;
}

}  // namespace sheave::driver
