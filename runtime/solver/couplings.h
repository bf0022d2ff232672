// How much of one state's error can reach another. The nodes are the rows of the solver's Jacobian: the states, and
// then its border.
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
    std::uint32_t entry;  ///< In the Jacobian's values.
    float share;          ///< Zero, or a power of two up to 1. It only ever rises, and in the border it is 1.
  };

  /// `jacobian` must outlive this. Between states, the shares are zero until `renew`.
  Couplings(const Jacobian& jacobian, std::size_t states, double longest_step);

  std::uint32_t nodes() const { return jacobian_.pattern().rows(); }
  std::span<const Edge> from(std::uint32_t node) const {
    return {edges_.data() + starts_[node], starts_[node + 1] - starts_[node]};
  }
  /// The Jacobian is current. Appends each state that now passes on more.
  void renew(std::span<const double> states, std::vector<std::uint32_t>& stronger);

 private:
  double response_time(std::uint32_t state);

  const Jacobian& jacobian_;
  double longest_step_;
  std::vector<std::uint32_t> starts_;
  std::vector<Edge> edges_;
  std::vector<double> times_;  ///< Of each state's response.
  std::vector<double> row_;    ///< One of the Jacobian's, in full; zero between uses.
};

}  // namespace sheave::runtime
