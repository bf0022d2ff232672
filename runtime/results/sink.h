// Where a run's rows go.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "runtime/description.h"

namespace sheave::runtime {

struct Column {
  std::string name;
  const Variable* variable = nullptr;  ///< Null for time.
};

/// Each call may throw a Failure, which ends the run.
class ResultSink {
 public:
  virtual ~ResultSink() = default;
  /// Once initialisation has succeeded. The first column is time. Both arguments last until `finish` has returned.
  virtual void begin(const Description& description, std::span<const Column> columns) = 0;
  virtual void row(std::span<const double> values) = 0;
  /// After `begin`, whether or not the run reached its end.
  virtual void finish() = 0;
};

/// Keeps the whole result in memory.
class MemorySink final : public ResultSink {
 public:
  void begin(const Description& description, std::span<const Column> columns) override;
  void row(std::span<const double> values) override;
  void finish() override {}

  std::size_t rows() const { return names.empty() ? 0 : data.size() / names.size(); }
  double at(std::size_t row, std::size_t column) const { return data[row * names.size() + column]; }

  std::vector<std::string> names;
  std::vector<double> data;  ///< By rows.
};

}  // namespace sheave::runtime
