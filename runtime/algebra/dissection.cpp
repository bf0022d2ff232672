#include "runtime/algebra/dissection.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace sheave::runtime {
namespace {

/// A cut is a set of nodes that are equally far from one end of their piece (George and Liu).
class Dissection {
 public:
  explicit Dissection(const Pattern& graph) : graph_(graph), nodes_(graph.rows()), marks_(graph.rows()) {
    std::iota(nodes_.begin(), nodes_.end(), 0);
  }

  std::vector<std::uint32_t> order() && {
    // A node that touches much of the mesh, as a mean does, would make all others seem near each other.
    constexpr double kCrowded = 10;
    const double most = kCrowded * std::sqrt(nodes_.size());
    const auto crowded =
        std::ranges::partition(nodes_, [&](std::uint32_t node) { return graph_.row(node).size() <= most; });
    pieces_.emplace_back(nodes_.begin(), crowded.begin());
    while (!pieces_.empty()) {
      const Piece piece = pieces_.back();
      pieces_.pop_back();
      split(piece);
    }
    return std::move(nodes_);
  }

 private:
  using Piece = std::span<std::uint32_t>;

  /// Gives the piece's nodes a mark of their own.
  void mark(Piece piece) {
    ++mark_;
    for (const std::uint32_t node : piece) marks_[node] = mark_;
  }

  /// Adds the marked nodes that `root` leads to to `found_`, nearest first, and takes their marks away.
  void search(std::uint32_t root) {
    ends_.clear();
    std::size_t next = found_.size();
    found_.push_back(root);
    marks_[root] = 0;
    while (next < found_.size()) {
      for (ends_.push_back(found_.size()); next < ends_.back(); ++next) {
        for (const std::uint32_t node : graph_.row(found_[next])) {
          if (marks_[node] != mark_) continue;
          marks_[node] = 0;
          found_.push_back(node);
        }
      }
    }
  }

  void split(Piece piece) {
    constexpr std::size_t kSmall = 32;
    if (piece.size() <= kSmall) return static_cast<void>(std::ranges::sort(piece));
    mark(piece);
    found_.clear();
    for (const std::uint32_t node : piece) {
      if (marks_[node] != mark_) continue;
      const std::size_t first = found_.size();
      search(node);
      if (found_.size() - first < piece.size()) pieces_.push_back(piece.subspan(first, found_.size() - first));
    }
    if (ends_.front() == 1) {  // It is connected.
      mark(piece);
      const std::uint32_t end = found_.back();
      found_.clear();
      search(end);
      cut(piece);
    }
    std::ranges::copy(found_, piece.begin());
  }

  /// Moves the best cut to the end of `found_`: the one that is smallest for the nodes that it parts.
  void cut(Piece piece) {
    constexpr double kMostUneven = 8;
    std::size_t first = 0, last = 0;
    double best = 0;
    for (std::size_t level = 1; level + 1 < ends_.size(); ++level) {
      const auto near = static_cast<double>(ends_[level - 1]), far = static_cast<double>(piece.size() - ends_[level]);
      const double worth = near * far / static_cast<double>(ends_[level] - ends_[level - 1]);
      if (worth <= best || near > kMostUneven * far || far > kMostUneven * near) continue;
      best = worth;
      first = ends_[level - 1];
      last = ends_[level];
    }
    if (best == 0) return static_cast<void>(std::ranges::sort(found_));
    std::rotate(found_.data() + first, found_.data() + last, found_.data() + found_.size());
    pieces_.push_back(piece.first(first));
    pieces_.push_back(piece.subspan(first, piece.size() - last));
  }

  const Pattern& graph_;
  std::vector<std::uint32_t> nodes_, marks_, found_;
  std::uint32_t mark_ = 0;
  std::vector<std::size_t> ends_;  ///< Of each distance from the last search's root, in `found_`.
  std::vector<Piece> pieces_;      ///< Those parts of `nodes_` that have yet to be ordered.
};

}  // namespace

std::vector<std::uint32_t> dissect(const Pattern& graph) { return Dissection(graph).order(); }

}  // namespace sheave::runtime
