// Measured tables, matched with a model's variables.
#pragma once

#include <string>
#include <vector>

#include "runtime/results/input.h"
#include "runtime/run/run.h"

namespace sheave::driver {

/// One experiment, which is one run.
struct Measurement {
  struct Series {
    runtime::Column column;
    std::vector<double> values;  ///< At the table's times, in the variable's own unit; NaN for a gap.
  };
  /// Of each series, at each of the times that were asked for.
  struct Prediction {
    std::vector<double> values;               ///< By series.
    std::vector<std::vector<double>> slopes;  ///< The same for each of the options' sensitivities.
  };

  /// A column that names a variable is to be fitted, and one that names an input drives it. The others get a warning.
  /// Throws a Failure.
  Measurement(const runtime::Description& description, std::string source, runtime::InputTable data,
              MessageSink& messages);

  /// Runs as far as the first `rows` times.
  Status predict(const runtime::Description& description, const SheaveRoutine* routines, runtime::RunOptions options,
                 runtime::Host host, std::size_t rows, Prediction& prediction) const;

  std::string name;
  runtime::InputTable table;
  std::vector<Series> series;
  bool drives = false;
};

}  // namespace sheave::driver
