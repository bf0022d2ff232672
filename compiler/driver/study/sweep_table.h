// A sweep's table as a CSV file, which is also its record of how far it got.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/study/sweep.h"
#include "runtime/results/output_file.h"

namespace sheave::driver {

/// Each call may throw a runtime::Failure. The file is left as it is until there is a row to add.
class SweepTable {
 public:
  /// `settings` stands for all that the rows depend on besides their cases. It is kept in a file beside the table,
  /// also a complete one, whose rows could otherwise pass for those of a changed model.
  SweepTable(std::string path, const Cases& cases, const std::vector<std::string>& summary_names, std::string settings);

  /// Takes over the whole rows of an earlier attempt, if there was one. Refuses the table of another sweep.
  void resume();
  /// The next case's row. It is in the file on return.
  void add(const Summary& summary);
  void close();

  std::size_t rows() const { return rows_; }
  std::size_t failures() const { return failures_; }

 private:
  std::string case_fields(std::size_t index) const;
  std::string settings_path() const { return path_ + ".resume"; }

  std::string path_, header_, settings_;
  const Cases& cases_;
  std::size_t summary_size_;
  std::optional<runtime::OutputFile> file_;
  std::uint64_t kept_bytes_ = 0;
  std::size_t rows_ = 0, failures_ = 0;
};

}  // namespace sheave::driver
