// Sums of products over one array of numbers, which are listed once and then computed many times.
//
// Most have only a few terms, so a loop over each would spend its time on branches. Independent sums with the same
// number of terms are therefore computed together. A constant, or a multiple of one number, is not computed at all.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

namespace sheave::runtime {

/// Of a sum, as a share of its terms' sizes.
inline constexpr double kSumRounding = 2e-15;

/// `magnitude` is the sum of the terms' sizes. What is only their rounding error is zero, and so is what is not finite.
inline double denoised(double sum, double magnitude) { return std::abs(sum) > kSumRounding * magnitude ? sum : 0; }

class SumList {
 public:
  /// The factor times the number at that place. The number at place 0 is 1.
  struct Multiple {
    double factor = 1;
    std::uint32_t place = 0;
  };
  /// The factor times the numbers at both places.
  struct Term {
    double factor;
    std::uint32_t first, second;
  };
  class Writer;

  /// Computes the sums, denoised, and calls act(number) for each action when its operands are ready.
  void run(double* numbers, const auto& act) const {
    Cursor cursor{terms_.data(), targets_.data()};
    for (const Group& group : groups_) {
      if (group.terms > 0) {
        cursor = compute(group, cursor, numbers);
      } else {
        for (std::uint32_t k = 0; k < group.sums; ++k) act(*cursor.target++);
      }
    }
  }
  /// The same as `run` without actions, where each place has four numbers. Of a term's first place only the first
  /// counts.
  void run_in_lanes(double* numbers) const;

 private:
  struct Group {
    std::uint32_t terms;  ///< Of each sum. Actions have none.
    std::uint32_t sums;
  };
  struct Cursor {
    const Term* term;
    const std::uint32_t* target;
  };

  static Cursor compute(Group group, Cursor cursor, double* numbers);
  template <class Number>
  static Cursor compute_as(Group group, Cursor cursor, double* numbers);

  std::vector<Group> groups_;
  std::vector<Term> terms_;
  std::vector<std::uint32_t> targets_;  ///< Of each sum, its place; of each action, its number.
};

/// Each place is written once, and before it is read.
class SumList::Writer {
 public:
  /// There are this many places.
  explicit Writer(std::size_t places) : levels_(places) {}

  /// Gives the sum's value, for which it uses the place `target` only if it has to.
  Multiple add(std::span<const Term> terms, std::uint32_t target);
  /// Has a value put at the place `target`, unless it is there.
  void keep(Multiple& value, std::uint32_t target);
  /// Something that the caller does. It reads the places `operands`, and writes `count` from `first` on.
  void add_action(std::uint32_t number, std::span<const std::uint32_t> operands, std::size_t first, std::size_t count);
  SumList finish() &&;

 private:
  struct Sum {
    std::uint32_t level, target, first_term, terms;
  };

  void list(std::span<const Term> terms, std::uint32_t target);

  std::vector<std::uint32_t> levels_;  ///< Of each place: how many sums in a row it takes to compute it.
  std::vector<Sum> sums_;
  std::vector<Term> terms_;
};

}  // namespace sheave::runtime
