// A stable sort by small whole numbers, in linear time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace sheave::runtime {

/// The place that each key has once they are sorted. Equal keys keep their order.
inline std::vector<std::uint32_t> ranks_of(std::vector<std::uint32_t> keys) {
  if (keys.empty()) return keys;
  std::vector<std::uint32_t> next(std::ranges::max(keys) + 2);
  for (const std::uint32_t key : keys) ++next[key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::uint32_t& key : keys) key = next[key]++;
  return keys;
}

/// Moves item i to the place ranks[i].
template <class Item>
void arrange(std::vector<Item>& items, std::span<const std::uint32_t> ranks) {
  std::vector<Item> arranged(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) arranged[ranks[i]] = items[i];
  items.swap(arranged);
}

}  // namespace sheave::runtime
