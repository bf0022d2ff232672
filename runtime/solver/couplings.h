// How much of one state's error can reach another within a step. The nodes are the rows of the solver's Jacobian: the
// states, and then its border.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/algebra/jacobian.h"

namespace sheave::runtime {

class Couplings {
 public:
  struct Edge {
    std::uint32_t to;
    float share;  ///< A power of two up to 1. It only ever rises.
  };

  /// `jacobian` is current, and must outlive this. An entry that is zero has yet to show its strength, so it has the
  /// full share, as have those of the border.
  Couplings(const Jacobian& jacobian, std::span<const double> states, double longest_step);

  std::uint32_t nodes() const { return jacobian_.pattern().rows(); }
  std::span<const Edge> from(std::uint32_t node) const {
    return {edges_.data() + starts_[node], starts_[node + 1] - starts_[node]};
  }
  /// The Jacobian has been renewed. Appends each state that now passes on more.
  void renew(std::span<const double> states, std::vector<std::uint32_t>& stronger);

 private:
  struct Weak {
    std::uint32_t entry, edge;  ///< In the Jacobian's values, and in `edges_`.
  };

  float share_of(std::uint32_t entry, std::span<const double> states) const;

  const Jacobian& jacobian_;
  double longest_step_;
  std::vector<std::uint32_t> starts_;
  std::vector<Edge> edges_;
  std::vector<Weak> weak_;
};

}  // namespace sheave::runtime
