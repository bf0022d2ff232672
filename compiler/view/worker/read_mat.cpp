#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "compiler/view/worker/result_file.h"
#include "runtime/failure.h"
#include "runtime/units.h"

namespace sheave::view {
namespace {

template <class T>
double load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return static_cast<double>(value);
}

/// By the tens digit of a matrix's type.
constexpr std::pair<std::size_t, double (*)(const char*)> kElements[] = {
    {8, load<double>},       {4, load<float>},         {4, load<std::int32_t>},
    {2, load<std::int16_t>}, {2, load<std::uint16_t>}, {1, load<std::uint8_t>}};

/// Seen as a list of records, such as names or instants, whichever way round the file has it.
struct Matrix {
  std::size_t records() const { return transposed ? columns : rows; }
  std::size_t fields() const { return transposed ? rows : columns; }
  double at(std::size_t record, std::size_t field) const {
    const std::size_t index = transposed ? record * rows + field : field * rows + record;
    return kElements[element].second(data + index * kElements[element].first);
  }
  std::string text(std::size_t record) const {
    std::string letters;
    for (std::size_t i = 0; record < records() && i < fields() && at(record, i) > 0 && at(record, i) < 256; ++i) {
      letters += static_cast<char>(static_cast<unsigned char>(at(record, i)));
    }
    return std::string(trim(letters));
  }

  const char* data = nullptr;
  std::size_t element = 0, rows = 0, columns = 0;
  bool transposed = false;
  bool is_cut_off = false;
};

[[noreturn]] void refuse(const std::string& path, const std::string& why) {
  throw runtime::Failure(Code::File, "cannot read " + in_quotes(path) + ": " + why);
}

std::map<std::string, Matrix> matrices_in(std::string_view bytes, const std::string& path) {
  if (bytes.starts_with("MATLAB")) refuse(path, "it is in MATLAB's format 5 or later; save it with -v4, or as CSV");
  std::map<std::string, Matrix> found;
  for (std::array<std::uint32_t, 5> header{}; bytes.size() >= sizeof(header);) {
    std::memcpy(header.data(), bytes.data(), sizeof(header));
    bytes.remove_prefix(sizeof(header));
    const auto [type, rows, columns, imaginary, name_length] = header;
    if (type / 10 >= std::size(kElements) || imaginary != 0 || name_length > bytes.size()) break;
    const std::string_view name = bytes.substr(0, name_length);
    bytes.remove_prefix(name_length);
    const std::size_t column_size = rows * kElements[type / 10].first;
    // A run that was killed leaves a last matrix with fewer columns than it claims, or with none counted yet.
    const std::size_t present = column_size == 0 ? 0 : bytes.size() / column_size;
    const bool is_uncounted = columns == 0 && name.starts_with("data_2");
    Matrix matrix{bytes.data(), type / 10, rows, is_uncounted ? present : std::min<std::size_t>(columns, present)};
    matrix.is_cut_off = matrix.columns != columns;
    found[std::string(name.substr(0, name.find('\0')))] = matrix;
    if (matrix.columns < columns && column_size > 0) break;
    bytes.remove_prefix(matrix.columns * column_size);
  }
  return found;
}

/// Takes "Speed [rad/s|rev/min]" apart. Dymola adds remarks such as ":#(type=Boolean)" inside the brackets.
/// Other brackets, as in "Speed of shaft[1]" or "Loss [see the manual]", are part of the description.
void read_comment(const std::string& comment, ResultFile::Variable& variable) {
  const std::size_t open = comment.ends_with(']') ? comment.rfind('[') : std::string::npos;
  variable.description = comment;
  if (open == std::string::npos || (open > 0 && comment[open - 1] != ' ')) return;
  std::string units = comment.substr(open + 1, comment.size() - open - 2);
  const bool is_only_remark = units.starts_with(":#");
  units = units.substr(0, units.find(":#"));
  const std::size_t bar = units.find('|');
  if (!is_only_remark && !runtime::parse_unit(units.substr(0, bar))) return;
  variable.description = trim(std::string_view(comment).substr(0, open));
  variable.unit = units.substr(0, bar);
  if (bar != std::string::npos) variable.display_unit = units.substr(bar + 1);
}

}  // namespace

ResultFile read_mat(const std::string& path) {
  const auto bytes = std::make_shared<const std::string>(read_bytes(path).value_or(""));
  std::map<std::string, Matrix> matrices = matrices_in(*bytes, path);
  if (matrices["Aclass"].text(0) != "Atrajectory") refuse(path, "it is not the result of a Modelica tool");
  const bool transposed = matrices["Aclass"].text(3) == "binTrans";
  for (auto& [name, matrix] : matrices) matrix.transposed = transposed;
  const Matrix names = matrices["name"], places = matrices["dataInfo"], fixed = matrices["data_1"],
               data = matrices["data_2"];
  if (data.records() == 0 || data.fields() == 0) refuse(path, "it has no rows");
  if (places.records() != names.records() || places.fields() < 2) refuse(path, "its list of variables is damaged");

  ResultFile file{.variables = {{.name = "time", .unit = "s"}},
                  .caveat = data.is_cut_off ? "is cut off, so it may hold only the first part of its run" : "",
                  .rows = data.records(),
                  .columns = data.fields()};
  for (std::size_t i = 0; i < names.records(); ++i) {
    const double matrix = places.at(i, 0), position = std::abs(places.at(i, 1));
    ResultFile::Variable variable{.name = names.text(i), .negated = places.at(i, 1) < 0};
    if (matrix == 0 || (position == 1 && equal_but_for_case(variable.name, "time"))) continue;
    const Matrix& holder = matrix == 1 ? fixed : data;
    if (matrix > 2 || holder.records() == 0 || !(position >= 1 && position <= static_cast<double>(holder.fields()))) {
      refuse(path, "it has no values for " + in_quotes(variable.name));
    }
    variable.column = static_cast<std::size_t>(position) - 1;
    if (matrix == 1) variable.constant = fixed.at(0, std::exchange(variable.column, 0));
    read_comment(matrices["description"].text(i), variable);
    file.variables.push_back(std::move(variable));
  }
  file.value = [bytes, data](std::size_t row, std::size_t column) { return data.at(row, column); };
  return file;
}

}  // namespace sheave::view
