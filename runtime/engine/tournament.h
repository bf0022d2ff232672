// A key for each of a fixed number of items, in a tree that finds the least without looking at the rest.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <vector>

#include "runtime/engine/experiment.h"

namespace sheave::runtime {

/// Only the constructor allocates. An item whose key is kNever, as all are at first, takes no part. No key may be NaN.
class Tournament {
 public:
  explicit Tournament(std::size_t items) : leaves_(std::bit_ceil(items)), keys_(2 * leaves_, kNever) {}

  double least() const { return keys_[1]; }
  /// An item with the least key. Some item must take part.
  std::size_t winner() const {
    std::size_t node = 1;
    while (node < leaves_) node = keys_[2 * node] == keys_[node] ? 2 * node : 2 * node + 1;
    return node - leaves_;
  }

  void set(std::size_t item, double key) {
    for (std::size_t node = leaves_ + item; node > 0 && keys_[node] != key; node /= 2) {
      keys_[node] = key;
      key = node == 1 ? key : std::min(key, keys_[node ^ 1U]);
    }
  }

  /// Visits the items whose keys are no greater than `bound`, by rising number. `visit` may set its own item's key.
  template <class Visit>
  void for_each_up_to(double bound, const Visit& visit, std::size_t node = 1) const {
    if (!(keys_[node] <= bound) || keys_[node] == kNever) return;
    if (node >= leaves_) return visit(node - leaves_);
    for_each_up_to(bound, visit, 2 * node);
    for_each_up_to(bound, visit, 2 * node + 1);
  }

 private:
  std::size_t leaves_;
  std::vector<double> keys_;  ///< Node n has the lesser of nodes 2n and 2n + 1. The items follow the inner nodes.
};

}  // namespace sheave::runtime
