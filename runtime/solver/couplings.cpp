#include "runtime/solver/couplings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sheave::runtime {

Couplings::Couplings(const Jacobian& jacobian, std::span<const double> states, double longest_step)
    : jacobian_(jacobian), longest_step_(longest_step), starts_(nodes() + 1), edges_(jacobian.values().size()) {
  const Pattern& pattern = jacobian.pattern();
  for (const std::uint32_t column : pattern.columns) ++starts_[column];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t row = 0; row < nodes(); ++row) {
    for (std::uint32_t entry = pattern.starts[row]; entry < pattern.starts[row + 1]; ++entry) {
      const std::uint32_t column = pattern.columns[entry], edge = --starts_[column];
      const bool measured = row != column && std::max(row, column) < states.size() && jacobian.values()[entry] != 0;
      edges_[edge] = {row, measured ? share_of(entry, states) : 1};
      if (edges_[edge].share < 1) weak_.push_back({entry, edge});
    }
  }
}

/// Sizes stop at 1, but a greater state errs in proportion to its value.
float Couplings::share_of(std::uint32_t entry, std::span<const double> states) const {
  constexpr double kLeast = 1e-30;
  const double value = std::abs(states[jacobian_.pattern().columns[entry]]);
  const double share = std::abs(jacobian_.values()[entry]) * longest_step_ * std::max(value, 1.0);
  return share < 1 ? std::ldexp(2.0F, std::ilogb(std::max(share, kLeast))) : 1;
}

void Couplings::renew(std::span<const double> states, std::vector<std::uint32_t>& stronger) {
  for (const auto [entry, edge] : weak_) {
    const float share = share_of(entry, states);
    if (share <= edges_[edge].share) continue;
    edges_[edge].share = share;
    stronger.push_back(jacobian_.pattern().columns[entry]);
  }
  std::erase_if(weak_, [&](const Weak& weak) { return edges_[weak.edge].share == 1; });
}

}  // namespace sheave::runtime
