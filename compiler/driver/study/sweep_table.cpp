#include "compiler/driver/study/sweep_table.h"

#include <algorithm>
#include <fstream>

#include "compiler/syntax/storage.h"
#include "runtime/failure.h"
#include "runtime/messages/text.h"
#include "runtime/results/csv.h"

namespace sheave::driver {

SweepTable::SweepTable(std::string path, const Cases& cases, const std::vector<std::string>& summary_names,
                       std::string settings)
    : path_(std::move(path)), settings_(std::move(settings)), cases_(cases), summary_size_(summary_names.size()) {
  runtime::check_writable(path_);
  for (const std::string& name : cases.names()) header_ += runtime::csv_field(name) + ',';
  header_ += "status,";
  for (const std::string& name : summary_names) header_ += runtime::csv_field(name) + ',';
  header_ += "message";
}

std::string SweepTable::case_fields(std::size_t index) const {
  std::string fields;
  for (const std::string& value : cases_[index]) fields += runtime::csv_field(value) + ',';
  std::ranges::replace(fields, '\n', ' ');  // A row is one line.
  return fields;
}

void SweepTable::resume() {
  const auto require = [this](bool holds, const std::string& why) {
    if (holds) return;
    throw runtime::Failure(Code::Usage, "cannot resume " + runtime::in_quotes(path_) + ": " + why +
                                            "; without --resume the sweep starts afresh");
  };
  if (!syntax::is_file(path_)) return;
  std::string line;
  if (std::getline(std::ifstream(settings_path()), line)) {
    require(line == settings_, "the model, its inputs or the options have changed");
  }
  std::ifstream table(path_);
  require(table.is_open(), "it cannot be read");
  // A last line without its end was cut short.
  const auto next_line = [&] { return std::getline(table, line) && !table.eof(); };
  if (!next_line()) return;
  require(line == header_, "it has other columns");
  for (kept_bytes_ = line.size() + 1; next_line(); kept_bytes_ += line.size() + 1) {
    require(rows_ < cases_.size(), "it has more rows than the sweep has runs");
    const std::string fields = case_fields(rows_++);
    require(line.starts_with(fields), "its row " + std::to_string(rows_) + " has other parameters");
    if (!line.starts_with(fields + "0,")) ++failures_;
  }
}

void SweepTable::add(const Summary& summary) {
  if (!file_) {
    file_.emplace(path_, kept_bytes_);
    if (syntax::is_file(path_)) runtime::write_file(settings_path(), settings_ + '\n');
    if (kept_bytes_ == 0) file_->write(header_ + '\n');
  }
  std::string row = case_fields(rows_) + std::to_string(static_cast<int>(summary.status)) + ',';
  for (const double value : summary.values) row += runtime::exact_text(value + 0.0) + ',';
  row.append(summary_size_ - summary.values.size(), ',');
  file_->write(row + runtime::csv_field(summary.error) + '\n');
  file_->flush();
  ++rows_;
  if (summary.status != Status::Done) ++failures_;
}

void SweepTable::close() {
  if (file_) file_->close();
}

}  // namespace sheave::driver
