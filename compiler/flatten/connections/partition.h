#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace sheave::flatten {

/// Disjoint sets of the numbers from 0, whose members can be listed. A set is known by its least member.
class Partition {
 public:
  using Member = std::uint32_t;

  /// New numbers are each alone.
  void grow(std::size_t size) {
    const std::size_t old = parent_.size();
    if (size <= old) return;
    for (std::vector<Member>* list : {&parent_, &next_}) {
      list->resize(size);
      std::iota(list->begin() + static_cast<std::ptrdiff_t>(old), list->end(), static_cast<Member>(old));
    }
  }

  Member find(Member member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  /// False if they were in one set already.
  bool join(Member a, Member b) {
    a = find(a);
    b = find(b);
    if (a == b) return false;
    if (a > b) std::swap(a, b);
    parent_[b] = a;
    std::swap(next_[a], next_[b]);
    return true;
  }

  /// All in the set of `member`, which comes first.
  std::vector<Member> members(Member member) const {
    std::vector<Member> all{member};
    while (next_[all.back()] != member) all.push_back(next_[all.back()]);
    return all;
  }

 private:
  std::vector<Member> parent_;
  std::vector<Member> next_;  ///< Each set is a ring.
};

}  // namespace sheave::flatten
