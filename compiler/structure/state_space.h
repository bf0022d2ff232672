// Index reduction of a part of a model on its own.
#pragma once

#include "compiler/lower/lower.h"

namespace sheave::structure {

/// Equations without der(). Given the states and the inputs, they determine the other unknowns.
struct StateSpace {
  struct State {
    const ir::Expr *variable, *rate;  ///< Variables.
    const ir::Expr* start;            ///< The most trusted among its aliases.
  };

  /// States that must be chosen while running: `states` = `selection` * `candidates`. All are Variables.
  struct Choice {
    std::vector<const ir::Expr*> states;
    std::vector<State> candidates;
    std::vector<const ir::Expr*> selection;  ///< By rows. They are unknowns that have no equation.
    std::vector<const ir::Expr*> matrix;     ///< The constraints' slopes by the candidates, by rows.
    std::vector<lower::Equation> equations;  ///< Those of the selection, which are no part of initialisation.
    ir::Origin origin;
  };

  std::vector<ir::VariableId> unknowns;
  std::vector<const ir::Expr*> inputs;  ///< Variables that are known, and have no derivative.
  std::vector<lower::Equation> equations;
  std::vector<lower::Action> actions;
  /// The initial equations, and then those for fixed start values.
  std::vector<lower::Equation> initial;
  std::vector<ir::VariableId> initial_unknowns;  ///< Those of initial algorithms.
  std::vector<State> states;                     ///< Empty in what `to_state_space` is given.
  std::vector<Choice> choices;                   ///< So are these. Their states are among `states`.
};

/// Takes equations that may have der(), Pre and Time, and no other operator of models. Any variable that is neither
/// unknown nor an input is known and constant. Adds the derivatives to the model's variables. Throws an Error if the
/// equations are singular, or need the derivative of an input.
StateSpace to_state_space(const StateSpace& written, ir::Model& model, ir::Builder& builder,
                          symbolic::Differentiator& differentiator, const Sources& sources);

}  // namespace sheave::structure
