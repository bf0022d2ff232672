// The size of each state, which sets its absolute tolerance: its `nominal` value if it has one, and otherwise 1, unless
// the run shows that it is far smaller. The bands of relations on such a state follow. docs/mathematics.md has the
// rule.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/algebra/lu.h"
#include "runtime/engine/instance.h"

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
  void spread(std::uint32_t node, double size);
  void update();

  Instance& instance_;
  Pattern dependents_;        ///< Of each node of the Jacobian's chain. A state depends on its derivative.
  std::vector<double> seen_;  ///< For each node, the greatest size among the states that it depends on.
  std::vector<bool> seeded_;  ///< States that start very small, and so take no size from others.
  std::vector<Small> small_;
  std::vector<Operand> operands_;
  std::vector<double> sizes_;
  std::vector<std::uint32_t> pending_;
  int lenient_steps_ = 0;  ///< For so many more, the suspects have the size 1.
};

}  // namespace sheave::runtime
