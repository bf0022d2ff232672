#include "runtime/results/table.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "base/text.h"
#include "base/text_file.h"
#include "runtime/results/heading.h"
#include "runtime/results/spelling.h"
#include "runtime/units.h"

namespace sheave::runtime {
namespace {

using Record = Table::Record;

/// Splits RFC 4180 text. Cells are trimmed, and empty cells at a record's end and empty records are dropped.
class Splitter {
 public:
  Splitter(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// Nothing at the end of the text.
  std::optional<Record> next() {
    while (at_ < text_.size()) {
      Record record{.line = line_, .offset = at_};
      for (bool more = true; more; at_ = std::min(at_ + 1, text_.size())) {
        record.cells.emplace_back(trim(cell()));
        more = text_.substr(at_).starts_with(separator_);
      }
      ++line_;
      while (!record.cells.empty() && record.cells.back().empty()) record.cells.pop_back();
      if (!record.cells.empty() && !record.cells[0].starts_with("```")) return record;
    }
    return std::nullopt;
  }

  bool has_open_quote() const { return quoted_; }

 private:
  std::string cell() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    std::string text;
    quoted_ = text_.substr(at_).starts_with('"');
    for (at_ += quoted_ ? 1 : 0; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (!quoted_ && (c == separator_ || c == '\n')) break;
      if (c == '\n') ++line_;
      if (quoted_ && c == '"') {
        quoted_ = text_.substr(at_ + 1).starts_with('"');
        if (!quoted_) continue;
        ++at_;
      }
      text += c;
    }
    return text;
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 1;
  bool quoted_ = false;
};

/// A comma may be a decimal mark, and a title may hold anything, so the rarer marks go first and the last row decides.
char find_separator(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \t\n`") + 1);
  const std::string_view last_line = text.substr(text.rfind('\n') + 1);
  for (const char separator : {'\t', ';'}) {
    if (last_line.find(separator) != std::string_view::npos) return separator;
  }
  return ',';
}

bool is_named_time(std::string_view name) { return equal_but_for_case(name, "time"); }

bool names_time(const Record& record) {
  return std::ranges::any_of(record.cells, [](const std::string& cell) {
    const Heading heading = split_heading(cell);
    return unit_of_time_name(heading.name) || (is_name_of_clock(heading.name) && as_unit_of_time(heading.unit));
  });
}

/// A cell of a row of units, without its brackets.
std::string_view unit_in(std::string_view cell) {
  const Heading heading = split_heading(cell);
  return heading.name.empty() ? heading.unit : cell;
}

/// A unit stands above a number. That tells it from an enumeration literal such as `A`, in a table of cases.
bool is_row_of_units(const Record& row, const Record& below) {
  bool has_unit = false;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::string& cell = row.cells[i];
    if (cell == "1") continue;
    if (is_numeral(cell)) return false;
    const bool is_unit = cell == "-" || parse_unit(unit_in(cell));
    has_unit = has_unit || (is_unit && i < below.cells.size() && is_numeral(below.cells[i]));
  }
  return has_unit;
}

bool same_unit(std::string_view a, std::string_view b) {
  const std::optional<Conversion> conversion = find_conversion(a, b);
  return conversion && conversion->scale == 1 && conversion->offset == 0;
}

std::size_t count_filled(const Record& record) {
  return record.cells.size() - static_cast<std::size_t>(std::ranges::count(record.cells, std::string()));
}

std::size_t count_numbers(const Record& record) {
  return static_cast<std::size_t>(std::ranges::count_if(record.cells, is_numeral));
}

/// Among the rows without numbers that come before the first row of mostly numbers: the last that names time, or else
/// the widest. Of equally wide ones, the first after the last gap.
std::optional<std::size_t> find_header(std::span<const Record> records) {
  std::optional<std::size_t> timed, widest;
  for (std::size_t i = 0; i < records.size() && 2 * count_numbers(records[i]) <= count_filled(records[i]); ++i) {
    if (count_numbers(records[i]) > 0) continue;
    if (names_time(records[i])) timed = i;
    const std::size_t width = count_filled(records[i]), best = widest ? count_filled(records[*widest]) : 0;
    const bool heads_numbers = i + 1 < records.size() && count_numbers(records[i + 1]) > 0;
    if (width > best || (width == best && heads_numbers && records[i].line > records[i - 1].line + 1)) widest = i;
  }
  return timed ? timed : widest;
}

}  // namespace

Table Table::read(const std::string& path) {
  auto text = read_text_file(path);
  if (const Message* refusal = std::get_if<Message>(&text)) throw Failure(Code::File, refusal->text);
  return {path, std::get<std::string>(std::move(text))};
}

Table::Table(std::string file, std::string text) : file_(std::move(file)), text_(std::move(text)) {
  if (text_.find('\0') != std::string::npos) {
    throw Failure(Code::File, in_quotes(file_) + " is not text; save it as CSV in UTF-8");
  }
  normalise_line_ends(text_);
  const bool declares_separator = text_.starts_with("sep=") && text_.size() > 4;
  const char separator = declares_separator ? text_[4] : find_separator(text_);
  Splitter splitter(text_, separator);
  if (declares_separator) splitter.next();
  while (std::optional<Record> record = splitter.next()) rows_.push_back(std::move(*record));
  if (rows_.empty()) throw Failure(Code::File, in_quotes(file_) + " is empty");
  if (splitter.has_open_quote()) throw error(rows_.back(), "a quotation mark in this row is never closed");

  const std::optional<std::size_t> found = find_header(rows_);
  if (!found) throw error(rows_.front(), "the table needs a row of column names above its values");
  header_ = rows_[*found];
  take_names();
  for (std::size_t i = 0; i < *found; ++i) take_units_above(rows_[i], i + 1 == *found);
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(*found) + 1);
  if (rows_.size() > 1 && is_row_of_units(rows_[0], rows_[1])) {
    take_units(rows_[0]);
    rows_.erase(rows_.begin());
  }
  if (rows_.empty()) throw header_error("the table has no rows below its column names");
  for (Record& row : rows_) {
    if (row.cells.size() > names_.size()) {
      throw error(row, "this row has " + std::to_string(row.cells.size()) + " values, and the header names " +
                           std::to_string(names_.size()) +
                           (separator == ',' ? "; a decimal comma needs semicolons between the values" : ""));
    }
    row.cells.resize(names_.size());
  }
  find_decimal_mark(separator);
}

void Table::take_names() {
  for (const std::string& cell : header_.cells) {
    const auto [name, unit] = split_heading(cell);
    names_.emplace_back(name);
    units_.emplace_back(unit == "-" ? "" : unit);
  }
  std::vector<std::string> sorted = names_;
  std::erase(sorted, std::string());
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw header_error("two columns are named " + in_quotes(*twice));
  }
}

void Table::take_units(const Record& row) {
  for (std::size_t i = 0; i < std::min(row.cells.size(), units_.size()); ++i) {
    const std::string_view unit = unit_in(row.cells[i]);
    if (unit.empty() || unit == "-") continue;
    if (!units_[i].empty() && !same_unit(units_[i], unit)) {
      throw error(row, "the column " + in_quotes(names_[i]) + " is in " + in_quotes(units_[i]) +
                           " by its heading, and in " + in_quotes(unit) + " by this row");
    }
    units_[i] = unit;
  }
}

/// Titles and notes stand there too. A row that could be either is refused, since units that are dropped give wrong
/// numbers.
void Table::take_units_above(const Record& row, bool is_next_to_header) {
  std::size_t units = 0, others = 0;
  bool is_telling = false;
  for (std::size_t i = 0; i < std::min(row.cells.size(), names_.size()); ++i) {
    const std::string& cell = row.cells[i];
    if (cell.empty() || cell == "-" || cell == "1") continue;
    const std::string_view unit = unit_in(cell);
    const bool is_time = unit_of_time_name(names_[i]).has_value() && as_unit_of_time(unit).has_value();
    ++(is_time || parse_unit(unit) ? units : others);
    is_telling = is_telling || is_time || equal_but_for_case(cell, "unit") || equal_but_for_case(cell, "units");
  }
  const bool fills_columns = row.cells.size() > 1;
  if (units == 0 || !(is_telling || (fills_columns && units > others))) return;
  if (others == 0 && fills_columns && is_next_to_header) return take_units(row);
  throw error(row, "this row may hold the columns' units; if it does, put it below their names, and else remove it");
}

void Table::find_decimal_mark(char separator) {
  for (const Record& row : rows_) {
    for (const std::string& cell : row.cells) {
      decimal_mark_ = decimal_mark_of(cell);
      if (decimal_mark_ != 0) return;
    }
  }
  if (separator == ',') decimal_mark_ = '.';
}

std::optional<std::size_t> Table::time_column() const {
  // The lower the rank, the plainer it is that a column holds the time.
  constexpr int kNotTime = 4;
  const auto rank = [this](std::size_t column) {
    const std::string& name = names_[column];
    if (is_named_time(name)) return 0;
    if (unit_of_time_name(name) && (units_[column].empty() || as_unit_of_time(units_[column]))) {
      return name.starts_with("t_") ? 2 : 1;
    }
    return is_name_of_clock(name) && as_unit_of_time(units_[column]) ? 3 : kNotTime;
  };
  std::vector<int> ranks;
  for (std::size_t column = 0; column < names_.size(); ++column) ranks.push_back(rank(column));
  const auto best = std::ranges::min_element(ranks);
  if (*best == kNotTime || std::ranges::count(ranks, *best) > 1) return std::nullopt;
  // A first column in seconds is as likely to be the time as a later one that only a part of its name suggests.
  if (*best > 0 && ranks[0] >= 3 && as_unit_of_time(units_[0]) && best != ranks.begin()) return std::nullopt;
  return static_cast<std::size_t>(best - ranks.begin());
}

std::vector<double> Table::seconds(std::size_t column) const {
  const std::string& name = names_[column];
  const std::string_view in_name = unit_of_time_name(name).value_or("");
  const std::string_view unit = !units_[column].empty() ? std::string_view(units_[column])
                                : !in_name.empty()      ? in_name
                                                        : "s";
  const std::string_view spelling = as_unit_of_time(unit).value_or("");
  const std::optional<Conversion> to_seconds = find_conversion(spelling, "s");
  if (!to_seconds) {
    throw header_error("the column " + in_quotes(name) + " is in " + in_quotes(unit) + ", which is no unit of time");
  }
  if (!in_name.empty() && !same_unit(in_name, spelling)) {
    throw header_error("the column " + in_quotes(name) + " has the unit " + in_quotes(unit) +
                       ", and another in its name");
  }
  // Division gives 0.7 for 700 ms, where a product would miss that output instant by a rounding error.
  const double parts = std::round(1 / to_seconds->scale);
  const bool divides = parts > 1 && std::abs(parts * to_seconds->scale - 1) < 1e-12;
  std::vector<double> times = numbers(column);
  for (double& time : times) time = divides ? time / parts : (*to_seconds)(time);
  return times;
}

double Table::number(std::size_t row, std::size_t column) const {
  const std::string& cell = rows_[row].cells[column];
  const std::optional<double> value = read_numeral(cell, decimal_mark_ == 0 ? '.' : decimal_mark_);
  if (value && (decimal_mark_ != 0 || value == read_numeral(cell, ','))) return *value;
  if (equal_but_for_case(cell, "true")) return 1;
  if (equal_but_for_case(cell, "false")) return 0;

  const std::string place = " in the column " + in_quotes(names_[column]);
  if (cell.empty()) throw error(row, "a value is missing" + place);
  std::string why = " is not a number";
  if (is_numeral(cell)) {
    why = decimal_mark_ == 0 ? " could be a fraction or thousands; give it a fourth decimal, or remove the mark"
                             : " does not fit the table's decimal mark, which is " + in_quotes({&decimal_mark_, 1});
  }
  throw error(row, in_quotes(cell) + place + why);
}

bool Table::is_gap(std::size_t row, std::size_t column) const {
  const auto says = [&](const char* word) { return equal_but_for_case(rows_[row].cells[column], word); };
  return says("") || says("NaN") || says("NA") || says("N/A") || says("#N/A") || says("null");
}

std::vector<double> Table::numbers(std::size_t column) const {
  std::vector<double> values(rows());
  for (std::size_t row = 0; row < rows(); ++row) values[row] = number(row, column);
  return values;
}

std::string Table::literal(std::size_t row, std::size_t column) const {
  const std::string& cell = rows_[row].cells[column];
  if (cell.empty() || is_numeral(cell)) return exact_text(number(row, column));
  for (const char* truth : {"true", "false"}) {
    if (equal_but_for_case(cell, truth)) return truth;
  }
  return cell;
}

Failure Table::error(const Record& record, std::string text) const {
  std::string line = text_.substr(record.offset, text_.find('\n', record.offset) - record.offset);
  return Failure({.code = Code::File, .location = {file_, record.line, 1, std::move(line)}, .text = std::move(text)});
}

}  // namespace sheave::runtime
