// A CSV file with a header, as people and spreadsheets save it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/failure.h"

namespace sheave::runtime {

/// docs/results.md lists the forms that are read. What is wrong or ambiguous is thrown as a Failure with its line.
class Table {
 public:
  static Table read(const std::string& path);
  /// `file` is for messages.
  Table(std::string file, std::string text);

  const std::vector<std::string>& names() const { return names_; }
  /// From "speed [rpm]", or from a row of units next to the header. Empty where there is none.
  const std::vector<std::string>& units() const { return units_; }
  /// The column that plainly holds the time, if there is one.
  std::optional<std::size_t> time_column() const;
  /// That column, or another that the caller takes for the time, in seconds.
  std::vector<double> seconds(std::size_t column) const;
  std::size_t rows() const { return rows_.size(); }
  bool is_blank(std::size_t row, std::size_t column) const { return rows_[row].cells[column].empty(); }
  /// Whether the cell is blank, or says that there is no value, as NaN, NA and #N/A do.
  bool is_gap(std::size_t row, std::size_t column) const;
  /// A cell, which must be a finite number; true and false are 1 and 0.
  double number(std::size_t row, std::size_t column) const;
  std::vector<double> numbers(std::size_t column) const;
  /// A cell as Modelica writes it, if it is a number or a Boolean; else as it stands.
  std::string literal(std::size_t row, std::size_t column) const;
  /// An error at a row's line, or at the header's.
  Failure error(std::size_t row, std::string text) const { return error(rows_[row], std::move(text)); }
  Failure header_error(std::string text) const { return error(header_, std::move(text)); }

  struct Record {
    std::uint32_t line = 0;
    std::size_t offset = 0;  ///< Of its first byte.
    std::vector<std::string> cells;
  };

 private:
  Failure error(const Record& record, std::string text) const;
  void take_names();
  void take_units(const Record& row);
  void take_units_above(const Record& row, bool is_next_to_header);
  void find_decimal_mark(char separator);

  std::string file_, text_;
  std::vector<std::string> names_, units_;
  Record header_;
  std::vector<Record> rows_;
  char decimal_mark_ = 0;  ///< Zero if no cell shows it.
};

}  // namespace sheave::runtime
