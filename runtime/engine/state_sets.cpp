#include "runtime/engine/state_sets.h"

#include <algorithm>
#include <cmath>

#include "runtime/algebra/elimination.h"
#include "runtime/failure.h"
#include "runtime/text.h"

namespace sheave::runtime {
namespace {

/// How many times greater another choice's determinant must be, so that the choice does not flicker.
constexpr double kAdvantage = 1.5;

bool is_selected(const Machine& machine, const StateSet& set, std::size_t candidate) {
  for (std::size_t i = 0; i < set.states.size(); ++i) {
    if (machine[set.selection[i * set.candidates.size() + candidate]] != 0) return true;
  }
  return false;
}

/// Factors the constraints by all the candidates, or by only those that are not states now.
Elimination factor(const Machine& machine, const StateSet& set, bool all) {
  const std::size_t width = set.candidates.size(), rows = width - set.states.size();
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < width; ++j) {
    if (all || !is_selected(machine, set, j)) columns.push_back(j);
  }
  std::vector<double> matrix;
  for (std::size_t i = 0; i < rows; ++i) {
    for (const std::size_t j : columns) matrix.push_back(machine[set.matrix[i * width + j]]);
  }
  Elimination elimination;
  elimination.factor(matrix, rows, columns.size(), 0);
  return elimination;
}

bool choose(Machine& machine, const StateSet& set, bool first) {
  const std::size_t width = set.candidates.size(), rows = width - set.states.size();
  machine.run(set.compute_matrix);
  const Elimination best = factor(machine, set, true);
  if (best.rank() < rows) {
    throw Failure(machine.message_at(Code::Singular, set.site,
                                     "the constraints on " + list_text(machine.explainer().names_of(set.candidates)) +
                                         " are singular here, whichever of these are states"));
  }
  if (!first && best.log_determinant() < factor(machine, set, false).log_determinant() + std::log(kAdvantage))
    return false;
  std::vector<std::size_t> chosen(best.column_order().begin() + static_cast<std::ptrdiff_t>(rows),
                                  best.column_order().end());
  std::sort(chosen.begin(), chosen.end());
  for (const Slot slot : set.selection) machine[slot] = 0;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    machine[set.selection[i * width + chosen[i]]] = 1;
    machine[set.states[i]] = machine[set.candidates[chosen[i]]];
  }
  return true;
}

}  // namespace

bool choose_states(Machine& machine, bool first) {
  bool changed = false;
  for (const StateSet& set : machine.description().state_sets) changed |= choose(machine, set, first);
  return changed;
}

}  // namespace sheave::runtime
