#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

namespace sheave::codegen {

/// Numbers distinct sequences of words from 0, in the order in which they are first seen.
class Numbering {
 public:
  using Key = std::vector<std::uint64_t>;

  /// The key's number, and whether it is new.
  std::pair<std::uint32_t, bool> number(const Key& key) {
    const auto [entry, added] = numbers_.try_emplace(key, static_cast<std::uint32_t>(numbers_.size()));
    return {entry->second, added};
  }

 private:
  struct Hash {
    std::size_t operator()(const Key& key) const {
      std::uint64_t hash = 0;
      for (const std::uint64_t word : key) hash = (hash ^ (hash >> 29U) ^ word) * 0x9e3779b97f4a7c15U;
      return hash;
    }
  };

  std::unordered_map<Key, std::uint32_t, Hash> numbers_;
};

}  // namespace sheave::codegen
