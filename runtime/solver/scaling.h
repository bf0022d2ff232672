// How large an error each state may have in one step. It knows no method and no unit: a state's size comes from its
// `nominal` value and from what the run has shown. docs/methods.md gives the rules and their reasons.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/experiment.h"
#include "runtime/solver/couplings.h"

namespace sheave::runtime {

/// The greatest of the products' sizes, so that no state is diluted by the others. NaN if a value is not finite.
double weighted_norm(std::span<const double> values, std::span<const double> weights);

class Scaling {
 public:
  /// What the model says of a state.
  struct State {
    double nominal = 0;      ///< Zero if it has none.
    std::uint32_t kind = 0;  ///< States of one kind have the same unit. Kinds are numbered from zero.
  };

  Scaling(std::span<const State> states, const Experiment& experiment);

  /// A step has ended with these values.
  void observe(double time, std::span<const double> states, std::span<const double> slopes);
  /// The next step starts with these values. The last step's end does not count, since an event may have come first.
  void restart(double time, std::span<const double> states, std::span<const double> slopes);
  /// Until the time `until`, the states count as at least this large. Returns whether that matters for any.
  bool expect(std::span<const double> sizes, double until);
  /// A Jacobian from near the states last observed, when steps were of this length.
  void couple(const MatrixView& jacobian, double step = kNever);
  /// The rounding noise that has been found in each derivative, when steps were of this length. Returns whether that
  /// has loosened some state's tolerance. The `culprit` jitters, and holds the steps back.
  bool allow_for_noise(std::span<const double> noise, double step, double strictness,
                       std::optional<std::size_t> culprit);
  /// Whether any state's tolerance allows for noise.
  bool is_noisy() const { return is_noisy_; }
  /// The length of the steps when noise was last allowed for.
  double noisy_step() const { return noisy_step_; }

  /// One over the error that each state may have in a step of length `step`, from the states last observed to `end`.
  /// The tolerance is multiplied by `strictness`.
  void weigh(std::span<const double> end, double step, double strictness, std::span<double> weights) const;

  /// The states last observed.
  std::span<const double> states() const { return states_; }
  /// The greatest size of each derivative, before the last step.
  std::span<const double> steepest() const { return steepest_; }
  /// What the tolerance is a share of, for each state.
  std::span<const double> sizes() const { return sizes_; }
  /// The least change of a state that means more than the noise in its derivative.
  double noise(std::size_t state) const { return noise_[state] * couplings_.response_times()[state]; }
  const Couplings& couplings() const { return couplings_; }
  /// Whether a state's size is inferred, and it is outside its range so far.
  bool is_growing(std::size_t i) const {
    return is_inferred(i) && (states_[i] < lowest_[i] || states_[i] > highest_[i]);
  }
  /// Whether some state has no size yet, or only an expected one.
  bool lacks_sizes() const;
  /// A step this short may have any error in a state that it sets moving, or whose slope it multiplies.
  double instant() const { return instant_; }

 private:
  void take(double time, std::span<const double> states, std::span<const double> slopes);
  bool is_inferred(std::size_t i) const { return nominals_[i] == 0 || own_sizes_[i] < nominals_[i]; }
  void find_sizes();
  void share_sizes();

  Experiment experiment_;
  Couplings couplings_;
  double instant_ = 0, noisy_step_ = kNever;
  double expected_until_ = kNever;
  std::uint64_t observations_ = 0;
  bool is_noisy_ = false;
  std::vector<std::uint32_t> kinds_, queue_;
  std::vector<double> greatest_;  ///< The greatest size of each kind.

  // One value for each state
  std::vector<double> nominals_, states_, slopes_;
  std::vector<double> lowest_, highest_, steepest_;  ///< Its range and its greatest slope, before the present values.
  std::vector<double> expected_;                     ///< The size that it has from `expect`.
  std::vector<double> recent_;          ///< The greatest size of its value, in a memory that fades with each step.
  std::vector<double> recent_coupled_;  ///< `recent_` when the Jacobian was taken.
  std::vector<double> ring_times_;      ///< What turns `steepest_` into a size; huge unless it rings.
  std::vector<double> drives_;          ///< How far the other states' terms would move it, if they did not cancel.
  std::vector<double>
      reaches_;  ///< How far all the states that drive it would move it, were each the greatest of its kind.
  std::vector<double> floors_;   ///< The size at which the tolerance would reach the rounding of those terms.
  std::vector<double> noise_;    ///< The error that is allowed for noise, for each second of a step.
  std::vector<double> margins_;  ///< The factor from the noise that is found to that allowance.
  std::vector<double> depths_;   ///< The share of its span down to which a decay is followed.
  std::vector<double> spans_;    ///< Its size, if it had not died away.
  std::vector<double> own_sizes_, shared_sizes_, sizes_, shares_;
};

}  // namespace sheave::runtime
