#include "runtime/results/table.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "runtime/messages/text.h"
#include "runtime/messages/text_file.h"
#include "runtime/results/spelling.h"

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

/// "speed [rpm]" or "speed (rpm)". Without the space it is a subscript or der(), unless the name is time.
std::pair<std::string_view, std::string_view> split_unit(std::string_view heading) {
  if (!heading.ends_with(']') && !heading.ends_with(')')) return {heading, {}};
  const std::size_t open = heading.ends_with(']') ? heading.rfind('[') : heading.find('(');
  if (open == std::string_view::npos) return {heading, {}};
  const std::string_view name = heading.substr(0, open);
  if (!name.empty() && !name.ends_with(' ') && !equal_but_for_case(name, "time")) return {heading, {}};
  return {trim(name), trim(heading.substr(open + 1, heading.size() - open - 2))};
}

bool names_time(const Record& record) {
  return std::ranges::any_of(
      record.cells, [](const std::string& cell) { return equal_but_for_case(split_unit(cell).first, "time"); });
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
  const Record header = rows_[*found];
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(*found) + 1);
  take_header(header);
  std::ranges::replace(units_, std::string("-"), std::string());
  if (rows_.empty()) throw error(header, "the table has no rows below its column names");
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

void Table::take_header(const Record& header) {
  for (const std::string& cell : header.cells) {
    const auto [name, unit] = split_unit(cell);
    names_.emplace_back(name);
    units_.emplace_back(unit);
  }
  std::vector<std::string> sorted = names_;
  std::erase(sorted, std::string());
  std::ranges::sort(sorted);
  if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
    throw error(header, "two columns are named " + in_quotes(*twice));
  }
  if (!names_time(header) || rows_.empty() || count_numbers(rows_.front()) > 0) return;
  const std::vector<std::string>& cells = rows_.front().cells;
  for (std::size_t i = 0; i < std::min(cells.size(), units_.size()); ++i) {
    const auto [bare, bracketed] = split_unit(cells[i]);
    units_[i] = bare.empty() ? bracketed : cells[i];
  }
  rows_.erase(rows_.begin());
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

std::size_t Table::time_column() const {
  const auto found =
      std::ranges::find_if(names_, [](const std::string& name) { return equal_but_for_case(name, "time"); });
  return found == names_.end() ? 0 : static_cast<std::size_t>(found - names_.begin());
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

Failure Table::error(std::size_t row, std::string text) const { return error(rows_[row], std::move(text)); }

Failure Table::error(const Record& record, std::string text) const {
  std::string line = text_.substr(record.offset, text_.find('\n', record.offset) - record.offset);
  return Failure({.code = Code::File, .location = {file_, record.line, 1, std::move(line)}, .text = std::move(text)});
}

}  // namespace sheave::runtime
