// A loop through discrete variables while running.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "runtime/engine/machine.h"

namespace sheave::runtime {

/// In real time it allocates only for a message.
class MixedSolver {
 public:
  MixedSolver(Machine& machine, const MixedLoop& loop);

  /// Finds values of the loop's discrete variables that reproduce themselves. False once the machine has the failure.
  bool settle();
  /// Whether a trial of the last search had no fault, so that its relations were compared.
  bool has_compared() const { return compared_; }

 private:
  enum class Verdict : std::uint8_t { Consistent, Changed, Faulted };

  void read(std::vector<double>& values) const;
  Verdict trial();
  bool iterate(bool singly);
  bool try_booleans();
  bool search_neighbours();

  Machine& machine_;
  const MixedLoop& loop_;
  std::size_t most_iterations_;
  std::vector<double> first_, values_, next_;  ///< Before the search, in a trial, and after that.
  std::vector<std::size_t> seen_;              ///< The hashes of the values that an iteration has tried.
  std::vector<char> flipped_;
  int unsolved_ = 0;
  bool solves_reals_ = false, compared_ = false;
  std::optional<Message> fault_;  ///< Of the first trial that had one.
};

}  // namespace sheave::runtime
