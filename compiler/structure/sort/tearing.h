#pragma once

#include "compiler/structure/reduce/parameters.h"

namespace sheave::structure {

/// A block of equations as an iteration on a few of its variables.
struct Tearing {
  struct Solved {
    EquationId equation;
    VariableId variable;
  };

  std::vector<VariableId> unknowns;
  std::vector<Solved> inner;  ///< In an order in which they follow from the unknowns.
  std::vector<EquationId> residuals;
  bool linear = true;
  std::vector<VariableId> coefficient_reads;  ///< What the matrix of a linear block depends on.
};

/// An inner equation is solved only where the coefficient is a parameter expression that is not zero, and only while
/// chains of them stay short and amplify rounding errors little.
Tearing tear(Workspace& work, ParameterValues& values, std::span<const EquationId> equations,
             std::span<const VariableId> variables);

}  // namespace sheave::structure
