#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "base/text.h"
#include "compiler/view/worker/result_file.h"
#include "runtime/results/table.h"

namespace sheave::view {
namespace {

/// A failed run of a sweep leaves cells empty, and other tools write `nan`; both are gaps.
std::vector<double> numbers_in(const runtime::Table& table, std::size_t column) {
  std::vector<double> values(table.rows(), NAN);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (table.is_blank(row, column)) continue;
    const std::string text = table.literal(row, column);
    values[row] = text == "true" ? 1 : text == "false" ? 0 : parse_number(text).value_or(NAN);
  }
  return values;
}

std::string text_in(const runtime::Table& table, std::size_t row, std::size_t column) {
  return table.is_blank(row, column) ? "" : table.literal(row, column);
}

/// For a parameter whose values are words or arrays. `literals` gets them, in the order in which they first appear.
std::vector<double> ordinals_in(const runtime::Table& table, std::size_t column, std::vector<std::string>& literals) {
  std::map<std::string, double> ordinals;
  std::vector<double> values;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto [entry, is_new] = ordinals.try_emplace(text_in(table, row, column), literals.size() + 1);
    if (is_new) literals.push_back(entry->first);
    values.push_back(entry->second);
  }
  return values;
}

/// The number of columns if there is none of that name.
std::size_t column_of(const runtime::Table& table, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(table.names(), name) - table.names().begin());
}

/// A run that failed has no dots, which would be easy to miss.
std::string failures_in(const runtime::Table& sweep, std::size_t status, std::size_t message) {
  const std::vector<double> statuses = numbers_in(sweep, status);
  const auto has_failed = [](double value) { return value > 0; };
  const auto first = static_cast<std::size_t>(std::ranges::find_if(statuses, has_failed) - statuses.begin());
  if (first == statuses.size()) return {};
  return fmt::format("has no values for {} of its {} runs; row {} says: {}",
                     std::ranges::count_if(statuses, has_failed), statuses.size(), first + 1,
                     text_in(sweep, first, message));
}

}  // namespace

ResultFile read_csv(const std::string& path) {
  const runtime::Table table = runtime::Table::read(path);
  // A logger's file may have a status and a message too, but no measures between them.
  const std::size_t status = column_of(table, "status"), message = column_of(table, "message");
  const bool is_sweep = status < message && message < table.names().size() && table.names()[status + 1].ends_with(')');
  // A sweep may vary a parameter whose name or unit suggests the time.
  const std::optional<std::size_t> time = is_sweep ? std::nullopt : table.time_column();
  ResultFile file{.rows = table.rows()};
  const auto columns = std::make_shared<std::vector<std::vector<double>>>();
  if (time) {
    columns->push_back(table.seconds(*time));
    file.variables.push_back({.name = "time", .unit = "s"});
  }
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    if (column == time || table.names()[column].empty()) continue;
    ResultFile::Variable variable{
        .name = table.names()[column], .unit = table.units()[column], .column = columns->size()};
    const bool is_varied = is_sweep && column < status;
    std::vector<double> values = numbers_in(table, column);
    if (std::ranges::all_of(values, [](double value) { return std::isnan(value); })) {
      if (!is_varied) continue;
      values = ordinals_in(table, column, variable.literals);
    }
    if (is_varied) file.varied.push_back(variable.name);
    file.variables.push_back(std::move(variable));
    columns->push_back(std::move(values));
  }
  if (columns->size() < 2) throw table.header_error("the table needs two columns of numbers to be plotted");
  const auto falls = [](double before, double after) { return !(before <= after); };
  file.is_table = is_sweep || std::ranges::adjacent_find(columns->front(), falls) != columns->front().end();
  if (is_sweep) file.caveat = failures_in(table, status, message);
  file.columns = columns->size();
  file.value = [columns](std::size_t row, std::size_t column) { return (*columns)[column][row]; };
  return file;
}

}  // namespace sheave::view
