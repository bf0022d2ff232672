// Results that are in files, whichever tool wrote them.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sheave::view {

struct ResultFile {
  struct Variable {
    std::string name, description, unit, display_unit;
    std::size_t column = 0;
    bool negated = false;
    std::optional<double> constant;     ///< For one that has no column.
    std::vector<std::string> literals;  ///< If its values are ordinals, what they stand for.
  };

  /// The first is the abscissa, in column 0.
  std::vector<Variable> variables;
  /// Its rows are cases, as in a sweep, and not instants in their order.
  bool is_table = false;
  /// The parameters that tell a sweep's cases apart.
  std::vector<std::string> varied;
  /// What the file lacks, if that is known, in words that follow its name.
  std::string caveat;
  std::size_t rows = 0, columns = 0;
  /// NaN where the file has no number.
  std::function<double(std::size_t row, std::size_t column)> value;
};

/// These throw a runtime::Failure. A MAT file is one of MATLAB 4, in the layout of Dymola and OpenModelica.
ResultFile read_csv(const std::string& path);
ResultFile read_mat(const std::string& path);

}  // namespace sheave::view
