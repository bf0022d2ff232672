// The size of each state, which sets its absolute tolerance: its `nominal` value if it has one, and otherwise 1, unless
// the run shows that it is far smaller. The bands of relations on such a state follow. docs/mathematics.md has the
// rule.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/instance.h"
#include "runtime/solver/couplings.h"

namespace sheave::runtime {

class StateSizes {
 public:
  /// `instance` has been prepared, and must outlive this.
  explicit StateSizes(Instance& instance);

  std::span<const double> values() const { return sizes_; }
  /// Whether any is still below 1 for want of a nominal value. If not, the rest has nothing to do.
  bool any_small() const { return !small_.empty(); }

  /// Forgets what it has seen.
  void reset();
  bool is_coupled() const { return couplings_.has_value(); }
  /// The instance's Jacobian has been renewed near these states. From the first time, states pass their sizes on.
  void couple(const Jacobian& jacobian, std::span<const double> states);
  /// The states have had these values.
  void observe(std::span<const double> states);
  /// A step has been taken. A state that is mostly error is rounding noise, which no step could resolve.
  void discount_noise(double step, std::span<const double> slopes, std::span<const double> errors);
  /// The integrator cannot go on. Gives some small states the size 1, or returns false if there is none.
  bool relax();

 private:
  struct Small {
    std::uint32_t state;
    double least;  ///< Its size is no less, whatever it has been seen to be.
    int steps = 0;
    double travel = 0, error = 0;  ///< Summed over those steps.
    bool smooth = false;
    bool suspect = false;  ///< It was at rest when the integrator last could not go on.
  };

  struct Operand {
    std::uint32_t relation, state;
  };

  bool is_at_rest(const Small& small) const { return seen_[small.state] < small.least; }
  void review_suspects();
  void raise(std::uint32_t state, double size);
  void spread();
  void update();

  Instance& instance_;
  std::optional<Couplings> couplings_;
  std::vector<double> seen_;  ///< For each node of the couplings, its own size or the greatest that has reached it.
  std::vector<bool> seeded_;  ///< States that start very small, and so take no size from others.
  std::vector<Small> small_;
  std::vector<Operand> operands_;
  std::vector<double> sizes_;
  std::vector<std::uint32_t> pending_;  ///< Nodes that have more to pass on.
  int lenient_steps_ = 0;               ///< For so many more, the suspects have the size 1.
};

}  // namespace sheave::runtime
