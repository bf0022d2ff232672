#include "runtime/solver/couplings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sheave::runtime {

Couplings::Couplings(const Jacobian& jacobian, std::size_t states, double longest_step)
    : jacobian_(jacobian),
      longest_step_(longest_step),
      starts_(nodes() + 1),
      edges_(jacobian.values().size()),
      times_(states),
      row_(nodes()) {
  const Pattern& pattern = jacobian.pattern();
  for (const std::uint32_t column : pattern.columns) ++starts_[column];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t row = 0; row < nodes(); ++row) {
    for (std::uint32_t entry = pattern.starts[row]; entry < pattern.starts[row + 1]; ++entry) {
      const std::uint32_t column = pattern.columns[entry];
      edges_[--starts_[column]] = {row, entry, row != column && std::max(row, column) < states ? 0.0F : 1.0F};
    }
  }
}

/// For so long a state gathers an error: until the step ends, it decays, or it swings back with another state.
double Couplings::response_time(std::uint32_t state) {
  const Pattern& pattern = jacobian_.pattern();
  const std::span<const double> values = jacobian_.values();
  const std::uint32_t first = pattern.starts[state], end = pattern.starts[state + 1];
  for (std::uint32_t entry = first; entry < end; ++entry) row_[pattern.columns[entry]] = values[entry];
  double squared_rate = 0;
  for (const Edge& edge : from(state)) {
    if (edge.to < times_.size()) squared_rate = std::max(squared_rate, std::abs(values[edge.entry] * row_[edge.to]));
  }
  for (std::uint32_t entry = first; entry < end; ++entry) row_[pattern.columns[entry]] = 0;
  return squared_rate > 0 ? std::min(longest_step_, 1 / std::sqrt(squared_rate)) : longest_step_;
}

void Couplings::renew(std::span<const double> states, std::vector<std::uint32_t>& stronger) {
  constexpr double kLeastShare = 1e-30;
  for (std::uint32_t state = 0; state < states.size(); ++state) times_[state] = response_time(state);
  for (std::uint32_t state = 0; state < states.size(); ++state) {
    // Sizes stop at 1, but a greater state errs in proportion to its value.
    const double excess = std::max(std::abs(states[state]), 1.0);
    for (std::uint32_t k = starts_[state]; k < starts_[state + 1]; ++k) {
      Edge& edge = edges_[k];
      if (edge.share == 1) continue;
      const double share = std::abs(jacobian_.values()[edge.entry]) * times_[edge.to] * excess;
      if (share <= std::max<double>(edge.share, kLeastShare)) continue;
      edge.share = share < 1 ? std::ldexp(2.0F, std::ilogb(share)) : 1;
      if (stronger.empty() || stronger.back() != state) stronger.push_back(state);
    }
  }
}

}  // namespace sheave::runtime
