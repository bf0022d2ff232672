#include "runtime/algebra/sum_list.h"

#include <algorithm>

#include "runtime/algebra/ranking.h"

namespace sheave::runtime {

SumList::Cursor SumList::compute(Group group, Cursor cursor, double* numbers) {
  const auto compute_all = [&](auto terms) {
    for (const std::uint32_t* end = cursor.target + group.sums; cursor.target < end; cursor.term += terms) {
      const auto product = [&](std::size_t k) {
        return cursor.term[k].factor * numbers[cursor.term[k].first] * numbers[cursor.term[k].second];
      };
      double sum = product(0), magnitude = std::abs(sum);
      for (std::size_t k = 1; k < terms; ++k) {
        const double term = product(k);
        sum += term;
        magnitude += std::abs(term);
      }
      numbers[*cursor.target++] = denoised(sum, magnitude);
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
  const Term term{value.factor, value.place, 0};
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
