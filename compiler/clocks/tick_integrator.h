// The work of `integrate`, for its own source files.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/clocks/integration.h"

namespace sheave::clocks {

using Values = std::vector<const Expr*>;

class TickIntegrator {
 public:
  TickIntegrator(const structure::StateSpace& system, const Expr* step, Ticks& ticks, ir::Model& model,
                 ir::Builder& builder);
  std::vector<lower::Equation> run(Method method);

 private:
  enum class Instant : std::uint8_t { Last, Halfway, This };
  using Choice = structure::StateSpace::Choice;
  /// What stands for each of some Variables, or for Time.
  using Substitution = std::unordered_map<const Expr*, const Expr*>;

  // From one tick to the next: integration.cpp
  const Expr* last(const Expr* variable);
  ir::Origin origin_of(const Expr* variable) const;
  Values last(Values variables);
  std::size_t position(const Expr* state) const;
  const Expr* stand_in(const Expr* variable) const;
  void note_state_machines();
  bool has_memory(const Matched& matched);
  const Expr* selected(const Values& selection, std::size_t row, const Values& values);
  void choose_next(const Choice& choice);
  void note_reinit(const lower::Action& action);
  Values first_slopes();
  Values advanced(double share, const Values& slopes);
  Values sum(Values a, double factor, const Values& b);
  Values later_values(Method method);
  std::vector<Block> copy(const std::vector<Block>& blocks, const Values& wanted, Substitution& known);
  const Expr* twin(const Expr* variable);
  Values evaluate(const std::vector<Block>& blocks, Values wanted, Substitution known, const Expr* condition);
  Values stage(const Values& states, Instant instant, const Expr* condition = nullptr);
  Values integrated_by_solver();

  // The first tick: first_tick.cpp
  std::vector<Block> initial_blocks();
  Values first_values(std::vector<lower::Equation>& equations);
  Values evaluate_initial(const std::vector<Block>& blocks, const Values& wanted, const Expr* reset);
  void choose_first(const Choice& choice, const std::vector<Block>& blocks, Values& first,
                    std::vector<lower::Equation>& equations);
  void check_root(const Expr* variable, const Expr* initial);
  void check_roots(const std::vector<Block>& blocks);
  void check_at_first_tick(const lower::Equation& condition, std::string_view fault);

  const structure::StateSpace& system_;
  const Expr* step_;
  Ticks& ticks_;
  ir::Model& model_;
  ir::Builder& build_;
  Values states_, rates_;
  Values slopes_;  ///< The derivatives at the last tick.
  Values active_;  ///< Whether each state takes a step at this tick.
  Values resets_;  ///< Whether it starts again. Null for one that starts only at the first tick.
  std::unordered_set<const Expr*> switches_;  ///< See ir::Synchronous.
  Substitution next_selection_;               ///< For each entry of a selection, its value in the next step.
  Values kept_, starts_;             ///< The states after any reinit() or choice, at this tick and at the last.
  const Expr* restarted_ = nullptr;  ///< Whether there was one at the last tick. Null if there never is.
  std::vector<Block> blocks_;        ///< They give all else from the states.
};

}  // namespace sheave::clocks
