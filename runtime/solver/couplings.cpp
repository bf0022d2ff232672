#include "runtime/solver/couplings.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/description.h"

namespace sheave::runtime {

Couplings::Couplings(std::size_t states, double horizon)
    : horizon_(horizon),
      response_times_(states, horizon),
      forgetting_(states),
      ringing_(states),
      starts_(states + 1),
      grows_(states),
      lags_(states) {}

/// Transposes the pattern between the states. A bordered Jacobian's extra unknowns are left out, which lowers rates.
void Couplings::index(const Pattern& pattern) {
  const auto size = static_cast<std::uint32_t>(ringing_.size());
  const auto for_each_entry = [&](std::uint32_t row, auto&& visit) {
    for (std::uint32_t entry = pattern.starts[row]; entry < pattern.starts[row + 1]; ++entry) {
      if (pattern.columns[entry] < size) visit(pattern.columns[entry], entry);
    }
  };
  diagonal_.resize(size);
  for (std::uint32_t row = 0; row < size; ++row) {
    for_each_entry(row, [&](std::uint32_t column, std::uint32_t entry) {
      if (column == row) diagonal_[row] = entry;
      starts_[column] += column == row ? 0 : 1;
    });
    if (std::ranges::max(pattern.row(row)) >= size) bordered_.push_back(row);
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  edges_.resize(starts_.back());
  entries_.resize(edges_.size());
  opposite_.resize(edges_.size());
  for (std::uint32_t row = 0; row < size; ++row) {
    for_each_entry(row, [&](std::uint32_t column, std::uint32_t entry) {
      if (column == row) return;
      edges_[--starts_[column]] = {row, 0};
      entries_[starts_[column]] = entry;
    });
  }
  std::vector<std::uint32_t> places(size, kNone);
  for (std::uint32_t row = 0; row < size; ++row) {
    for_each_entry(row, [&](std::uint32_t column, std::uint32_t entry) { places[column] = entry; });
    for (std::uint32_t k = starts_[row]; k < starts_[row + 1]; ++k) opposite_[k] = places[edges_[k].to];
    for_each_entry(row, [&](std::uint32_t column, std::uint32_t /*entry*/) { places[column] = kNone; });
  }
}

/// Two states that drive each other have the eigenvalues +-sqrt(J[i,k]*J[k,i]), if nothing damps them.
void Couplings::renew(const MatrixView& jacobian) {
  constexpr double kLightDamping = 0.25;  // As a share of critical damping.
  constexpr double kLeastGrowth = 0.01;   // Within the horizon.
  if (diagonal_.empty()) index(*jacobian.pattern);
  const std::span<const double> values = jacobian.values;
  fastest_rate_ = fastest_decay_ = 0;
  for (std::uint32_t state = 0; state < diagonal_.size(); ++state) {
    const double own = values[diagonal_[state]];
    double exchange = 0, ringing = 0, feedback = 0;
    for (std::uint32_t k = starts_[state]; k < starts_[state + 1]; ++k) {
      if (opposite_[k] == kNone) continue;
      const double product = values[entries_[k]] * values[opposite_[k]];
      const double least = (own + values[diagonal_[edges_[k].to]]) / (2 * kLightDamping);
      exchange += std::abs(product);
      feedback += std::sqrt(std::abs(product));
      if (-product > least * least) ringing -= product;
    }
    exchange = std::sqrt(exchange);
    forgetting_[state] = -own > 2 * feedback ? -own - feedback : 0;
    grows_[state] = own * horizon_ > kLeastGrowth;
    lags_[state] = -own > exchange;
    ringing_[state] = std::sqrt(ringing);
    response_times_[state] = 1 / std::max({std::abs(own), exchange, 1 / horizon_});
    fastest_rate_ = std::max(fastest_rate_, std::abs(own) + exchange);
    fastest_decay_ = std::max(fastest_decay_, -own);
  }
  for (std::size_t k = 0; k < edges_.size(); ++k) {
    edges_[k].gain = std::abs(values[entries_[k]]) * response_times_[edges_[k].to];
  }
}

}  // namespace sheave::runtime
