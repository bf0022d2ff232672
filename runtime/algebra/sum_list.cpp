#include "runtime/algebra/sum_list.h"

#include <algorithm>
#include <limits>

#include "runtime/algebra/lanes.h"
#include "runtime/algebra/ranking.h"

namespace sheave::runtime {

namespace {

using LaneBits = std::int64_t __attribute__((vector_size(sizeof(Lanes))));

/// A sum, and the sum of its terms' sizes.
template <class Number>
struct Total;

template <>
struct Total<double> {
  static constexpr std::size_t kWidth = 1;
  double sum = -0.0, magnitude = -0.0;  // Adding to these costs nothing.

  void add(double weight, const double* number) {
    sum += weight * *number;
    magnitude += std::abs(weight * *number);
  }
  void store(double* target) const { *target = denoised(sum, magnitude); }
};

template <>
struct Total<Lanes> {
  static constexpr std::size_t kWidth = kLanes;
  static constexpr std::int64_t kSizeBits = std::numeric_limits<std::int64_t>::max();
  Lanes sum = -Lanes{}, magnitude = -Lanes{};

  void add(double weight, const double* numbers) {
    const Lanes term = weight * lanes_at(numbers).all;
    sum += term;
    magnitude += Lanes(LaneBits(term) & kSizeBits);
  }
  void store(double* target) const {
    lanes_at(target).all = Lanes(LaneBits(sum) & (Lanes(LaneBits(sum) & kSizeBits) > kSumRounding * magnitude));
  }
};

}  // namespace

template <class Number>
[[gnu::always_inline]] inline SumList::Cursor SumList::compute_as(Group group, Cursor cursor, double* numbers) {
  const auto compute_all = [&](auto terms) __attribute__((always_inline)) {
    constexpr std::size_t kWidth = Total<Number>::kWidth;
    for (const std::uint32_t* end = cursor.target + group.sums; cursor.target < end; cursor.term += terms) {
      Total<Number> total;
      for (std::size_t k = 0; k < terms; ++k) {
        const Term& term = cursor.term[k];
        total.add(term.factor * numbers[kWidth * term.first], numbers + kWidth * term.second);
      }
      total.store(numbers + kWidth * *cursor.target++);
    }
    return cursor;
  };
  switch (group.terms) {
    case 1:
      return compute_all(std::integral_constant<std::size_t, 1>());
    case 2:
      return compute_all(std::integral_constant<std::size_t, 2>());
    case 3:
      return compute_all(std::integral_constant<std::size_t, 3>());
    default:
      return compute_all(std::size_t{group.terms});
  }
}

SumList::Cursor SumList::compute(Group group, Cursor cursor, double* numbers) {
  return compute_as<double>(group, cursor, numbers);
}

void SumList::run_in_lanes(double* numbers) const {
  run_wide([&] {
    Cursor cursor{terms_.data(), targets_.data()};
    for (const Group& group : groups_) cursor = compute_as<Lanes>(group, cursor, numbers);
  });
}

SumList::Multiple SumList::Writer::add(std::span<const Term> terms, std::uint32_t target) {
  // Terms that are all multiples of one number, which may be the 1, only need their factors added.
  const std::uint32_t place = terms.empty() ? 0 : std::max(terms[0].first, terms[0].second);
  const auto is_multiple = [place](const Term& term) {
    return std::min(term.first, term.second) == 0 && std::max(term.first, term.second) == place;
  };
  if (!std::ranges::all_of(terms, is_multiple)) {
    list(terms, target);
    return {1, target};
  }
  double sum = 0, magnitude = 0;
  for (const Term& term : terms) {
    sum += term.factor;
    magnitude += std::abs(term.factor);
  }
  return {denoised(sum, magnitude), place};
}

void SumList::Writer::keep(Multiple& value, std::uint32_t target) {
  if (value.place == target) return;
  const Term term{value.factor, 0, value.place};
  list({&term, 1}, target);
  value = {1, target};
}

void SumList::Writer::list(std::span<const Term> terms, std::uint32_t target) {
  std::uint32_t level = 0;
  for (const Term& term : terms) level = std::max({level, levels_[term.first], levels_[term.second]});
  levels_[target] = level + 1;
  sums_.push_back({level, target, static_cast<std::uint32_t>(terms_.size()), static_cast<std::uint32_t>(terms.size())});
  terms_.insert(terms_.end(), terms.begin(), terms.end());
}

void SumList::Writer::add_action(std::uint32_t number, std::span<const std::uint32_t> operands, std::size_t first,
                                 std::size_t count) {
  std::uint32_t level = 0;
  for (const std::uint32_t place : operands) level = std::max(level, levels_[place]);
  std::ranges::fill(std::span(levels_).subspan(first, count), level + 1);
  sums_.push_back({level, number, 0, 0});
}

SumList SumList::Writer::finish() && {
  for (const auto key : {&Sum::terms, &Sum::level}) {
    std::vector<std::uint32_t> keys(sums_.size());
    std::ranges::transform(sums_, keys.begin(), key);
    arrange(sums_, ranks_of(std::move(keys)));
  }
  SumList list;
  list.terms_.reserve(terms_.size());
  list.targets_.reserve(sums_.size());
  for (const Sum& sum : sums_) {
    if (list.groups_.empty() || list.groups_.back().terms != sum.terms) list.groups_.push_back({sum.terms, 0});
    ++list.groups_.back().sums;
    list.targets_.push_back(sum.target);
    list.terms_.insert(list.terms_.end(), terms_.begin() + sum.first_term, terms_.begin() + sum.first_term + sum.terms);
  }
  return list;
}

}  // namespace sheave::runtime
