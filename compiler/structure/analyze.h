#pragma once

#include <string>
#include <vector>

#include "compiler/lower/lower.h"
#include "compiler/structure/system.h"

namespace sheave::structure {

struct Options {
  /// Parameters with computed bindings can be set after compilation too.
  bool tunable = false;
  /// Also gives Description::linearization.
  bool linearization = false;
  /// Also gives Analysis::explanation.
  bool explain = false;
};

struct Analysis {
  System system;
  /// The states chosen, equations differentiated, algebraic loops and events, each with its source line.
  std::string explanation;
};

/// Removes aliases, reduces the index, chooses states, and sorts the equations of simulation and of initialisation.
/// Throws an Error, or Reported, for a model that cannot be solved.
Analysis analyze(lower::Dae dae, const Options& options, ir::Builder& builder, symbolic::Differentiator& differentiator,
                 Diagnostics& diagnostics);

}  // namespace sheave::structure
