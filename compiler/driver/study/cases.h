// The parameter sets of a sweep.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/description.h"

namespace sheave::driver {

/// Every combination of the values of some axes, the last changing fastest. None of them is stored.
/// Each `add` throws a runtime::Failure for bad input.
class Cases {
 public:
  using Values = std::vector<std::string>;  ///< Modelica literals, one for each name.

  /// NAME=START:STEP:STOP, NAME=START:STOP or NAME=A,B,C.
  void add_variation(std::string_view text);
  /// A CSV file with a column for each parameter and a row for each case. Units are converted to the model's.
  void add_file(const std::string& path, const runtime::Description& description);
  void add_rows(const std::vector<std::string>& names, std::vector<Values> rows);

  const std::vector<std::string>& names() const { return names_; }
  std::size_t size() const { return size_; }
  Values operator[](std::size_t index) const;

 private:
  struct Axis {
    std::size_t size;
    std::function<Values(std::size_t)> at;
  };

  void add_range(const std::string& name, const std::vector<std::string>& parts);
  void add(const std::vector<std::string>& names, Axis axis);

  std::vector<std::string> names_;
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace sheave::driver
