// A model's top-level inputs, driven from a table over time.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/message.h"
#include "runtime/description.h"
#include "runtime/units.h"

namespace sheave::runtime {

/// Values are linear between rows. Two rows of one time are a jump.
class InputTable {
 public:
  struct Series {
    std::string name;
    std::vector<double> values;    ///< NaN for a gap. There are none if a cell is neither that nor a number.
    std::string unit;              ///< Empty means the input's own.
    std::optional<Message> fault;  ///< Why it cannot drive an input, which matters only if one needs it.
  };

  /// One column must plainly hold the time. Throws a Failure that names the line at fault.
  static InputTable read(const std::string& path);
  /// Throws a Failure unless each series has a finite value or NaN for each time, and time does not run backwards.
  InputTable(std::vector<double> times, std::vector<Series> series);

  const std::vector<double>& times() const { return times_; }
  /// Of the column that the times came from.
  const std::string& time_name() const { return time_name_; }
  const std::vector<Series>& series() const { return series_; }

 private:
  std::vector<double> times_;
  std::string time_name_;
  std::vector<Series> series_;
};

/// One run's view of a table. The derivative of an input is the table's slope, unless it has a column of its own.
class InputSignals {
 public:
  /// Throws a Failure if no column names an input. Warns of an input without a column, and of a run that goes past
  /// the table's ends, where the values are held. `table` must outlive it. It starts after any jump at `start`.
  InputSignals(const Description& description, const InputTable& table, double start, double stop,
               MessageSink& messages);

  /// Writes the inputs' slots. Whatever `time` is, it stays on this side of the next jump, and of the last.
  void apply(double time, std::span<double> slots) const;
  /// The time of the next jump, which is a time event; or infinity.
  double next_jump() const;
  /// At that event, between the row before and the row after.
  void pass_jump();
  /// The first time after `time` at which a slope changes, or infinity. A step that ends there misses no pulse.
  double next_corner(double time) const;

 private:
  struct Signal {
    const std::vector<double>* values;
    Slot slot;
    Conversion conversion;
    bool is_slope = false;
  };

  bool differ(std::size_t a, std::size_t b) const;
  void add_slopes();
  void find_corners();
  void enter(std::size_t row);

  std::span<const double> times_;
  std::shared_ptr<const InputTable> with_slopes_;  ///< Takes the place of the table, if slopes are needed.
  std::vector<Signal> signals_;
  std::vector<double> corners_;
  std::size_t first_ = 0, last_ = 0;  ///< The rows between two jumps.
};

}  // namespace sheave::runtime
