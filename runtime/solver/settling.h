// A step's polynomial has a small error in a stiff state, and that makes a large one in what drives the state, such as
// a diode's current. So the state is moved until its derivative is the polynomial's slope.
#pragma once

#include <cstddef>
#include <vector>

namespace sheave::runtime {

class Engine;

struct Settling {
  /// In tolerances. More is no error of the polynomial, but something overlooked.
  static constexpr double kMostMove = 30;

  struct Stiff {
    std::size_t state;
    double slope;      ///< The polynomial's.
    double defect;     ///< By how much its derivative exceeds that.
    double slight;     ///< A defect that is of no account.
    double tolerance;  ///< Of the state.
  };

  std::vector<double> moves;  ///< One of Newton's corrections, for all states.
  std::vector<Stiff> stiff;   ///< Those that it is meant for, if a slight defect is allowed at all.
};

/// Makes the moves.
void settle_roughly(Engine& engine, const Settling& settling);
/// Goes on from there where that has left a defect: the Jacobian may be stale, and on the far side of a corner the
/// derivative may not depend on the state at all.
void settle_closely(Engine& engine, const Settling& settling);

}  // namespace sheave::runtime
