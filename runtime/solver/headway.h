// Notices a run that should not go on although each of its steps succeeds.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/engine/experiment.h"

namespace sheave::runtime {

class Headway {
 public:
  explicit Headway(const Experiment& experiment) : experiment_(experiment), checked_time_(experiment.start) {}

  /// An event has changed the equations.
  void restart() { level_ = 0; }
  /// After each step, with the derivatives at its end and the sizes of the states. A step is `laboured` if it took
  /// several attempts or a new Jacobian, or hardly got further than it erred. Gives the reason to stop, if there is
  /// one.
  std::optional<std::string> check(double time, double length, std::span<const double> slopes,
                                   std::span<const double> sizes, bool laboured);
  /// The state whose derivative grows without bound, if that was the reason.
  std::optional<std::size_t> culprit() const { return culprit_; }

 private:
  bool nears_pole(double time, double length, std::span<const double> slopes, std::span<const double> sizes);

  Experiment experiment_;
  std::size_t level_ = 0;            ///< How many of the marks the steps have shrunk past.
  std::vector<double> last_slopes_;  ///< Of the step before, once the last mark is next.
  std::vector<double> fastest_;      ///< The greatest rate at which each has grown since then.
  double since_mark_ = 0;
  std::array<std::vector<double>, 2> slopes_;  ///< At the first two marks.
  std::optional<std::size_t> culprit_;
  std::uint64_t steps_ = 0, laboured_ = 0;  ///< Since the pace was last checked.
  double checked_time_;
};

}  // namespace sheave::runtime
