// The last few values of some smooth functions of time, from which others nearby are guessed.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace sheave::runtime {

/// It allocates only when it is made.
class Trail {
 public:
  /// Of this many functions.
  explicit Trail(std::size_t size);

  bool empty() const { return now_.points == 0; }
  /// Of the newest point.
  double time() const { return now_.times[0]; }
  std::span<const double> values() const { return std::span(now_.differences).first(size_); }

  /// `afresh` forgets the points before this one.
  void add(double time, std::span<const double> values, bool afresh);
  /// Leaves only the point that was the newest before the last `add`, unless that was afresh.
  void drop();
  /// Evaluates the polynomials through the points, each as far as its terms shrink, so that a kink or a jump among the
  /// older points does little harm. False, with nothing written, if there is only one point or `time` is far from them.
  bool guess(double time, std::span<double> values) const;

 private:
  static constexpr std::size_t kMostPoints = 5;

  struct Table {
    std::size_t points = 0;
    std::array<double, kMostPoints> times{};  ///< The newest first.
    std::vector<double> differences;          ///< The divided ones, by their order and then by function.
  };

  std::size_t size_;
  Table now_, before_;
};

}  // namespace sheave::runtime
