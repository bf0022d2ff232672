// Finds a root of one system, time after time: by Newton's method from the guess, and else by a wider search.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/engine/newton.h"

namespace sheave::runtime {

class RootFinder {
 public:
  /// `system` must outlive it.
  explicit RootFinder(NonlinearSystem& system);

  /// Where the guess comes from.
  enum class Guess : std::uint8_t {
    Start,   ///< The start values.
    Before,  ///< The root at this instant, before the equations switched.
    Nearby,  ///< The root of the same equations a moment ago.
  };
  struct Options {
    Guess guess = Guess::Start;
    /// A failure is better than a root far from the guess, since the caller can try a shorter step. If the Jacobian is
    /// singular, no shorter step may help, so the search goes on near the guess.
    bool tentative = false;
    /// Unknowns that are rounding noise are made exactly zero.
    bool rounded = false;
    /// Only a few iterations of Newton's method are made, with no search and no allocation.
    bool brief = false;
  };
  /// Replaces the guess by a root, which is then the point that was last evaluated; or else returns false.
  ///
  /// The first root, and one that is reached by a jump, is exchanged for one within all bounds if it is outside some
  /// and the search finds another. A root that drifts out of bounds is followed, unless the guess leads to one within
  /// them. When the equations have switched, the caller has `newton` forget its Jacobian first.
  bool solve(std::vector<double>& x, Options options);

  /// The one that `solve` was last given.
  const std::vector<double>& guess() const { return guess_; }
  Newton& newton() { return *newton_; }

 private:
  bool has_jumped(const std::vector<double>& x, Guess guess) const;
  bool is_within_bounds(const std::vector<double>& x);
  bool search(std::vector<double>& x, bool far);
  bool conclude(std::vector<double>& x, bool found);
  bool try_from(std::vector<double> guess, bool bounded);
  bool try_perturbed(int first, int last);
  bool try_magnitudes();

  NonlinearSystem& system_;
  std::span<const Attributes> attributes_;
  std::unique_ptr<Newton> newton_;
  std::vector<double> guess_;
  std::vector<double> sizes_;                ///< How far the search moves each unknown at first.
  std::optional<std::vector<double>> root_;  ///< The best that the search has found.
  bool outside_ = false;                     ///< The last search found no root within bounds.
};

}  // namespace sheave::runtime
