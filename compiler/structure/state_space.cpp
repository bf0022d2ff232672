#include "compiler/structure/state_space.h"

#include <algorithm>

#include "compiler/structure/equations/aliases.h"
#include "compiler/structure/reduce/reduce.h"

namespace sheave::structure {
namespace {

/// Works on a copy of the model's variables, so that only those that the result needs are added to the model.
class Reduction {
 public:
  Reduction(const StateSpace& written, ir::Model& model, ir::Builder& builder, symbolic::Differentiator& differentiator)
      : written_(written),
        model_(model),
        build_(builder),
        dae_{{.place = model.place,
              .variables = model.variables,
              .components = model.components,
              .connections = model.connections,
              .open_connectors = model.open_connectors,
              .open_inputs = model.open_inputs},
             written.equations},
        differentiator_(differentiator),
        export_(builder, [this](const Expr* expr, Rewriter&) { return exported(expr); }) {}

  StateSpace run(const Sources& sources) {
    const Reduced reduced = reduce(prepare(), dae_, sources);
    variables_ = &reduced.equations.variables();
    check(reduced);
    return result(reduced);
  }

 private:
  /// Of the first pass, only aliases apply: events and parameters are left to the analysis of the whole model.
  Equations prepare() {
    Equations equations(dae_.model, build_, differentiator_, true);
    classify(equations.variables());
    order_parameters(equations.variables(), true);
    import_equations(equations);
    eliminate_aliases(equations);
    equations.resolve();
    for (EquationId id = 0; id < equations.size(); ++id) equations.index(id);
    return equations;
  }

  /// What is known and not a parameter counts as a pre() does: it is constant, and no alias takes its place.
  void classify(Variables& variables) const {
    std::vector<bool> unknown(variables.size());
    for (const VariableId id : written_.unknowns) unknown[id] = true;
    for (VariableId id = 0; id < variables.declared(); ++id) {
      if (!unknown[id] && !model_.variables[id].is_parameter()) variables[id].source = Source::Previous;
    }
    for (const lower::Equation& equation : written_.equations) {
      if (equation.assignment) variables.of(equation.left).source = Source::Event;
    }
  }

  const Expr* imported(const Expr* expr, Variables& variables) {
    if (expr->op == Op::Time) return variables.time;
    if (expr->op == Op::Der && expr->operand(0)->op == Op::Variable)
      variables.of(expr->operand(0)).differentiated = true;
    if (expr->op != Op::Pre) return nullptr;
    const Expr*& variable = previous_[expr];
    if (!variable) {
      variable = variables.add_previous(expr->operand(0));
      exported_[variable] = expr;
    }
    return variable;
  }

  void import_equations(Equations& equations) {
    Variables& variables = equations.variables();
    Rewriter import(build_, [&](const Expr* expr, Rewriter&) { return imported(expr, variables); });
    const auto import_equation = [&](const lower::Equation& equation) {
      const Expr* left = import(equation.left);
      return equations.add(left, import(equation.right), equation.origin);
    };
    for (const lower::Equation& equation : written_.equations) {
      equations.running.push_back(import_equation(equation));
      equations.back().written = static_cast<Index>(equations.running.size() - 1);
      if (equation.assignment) equations.back().kind = Equation::Kind::Assignment;
    }
    for (const lower::Equation& equation : written_.initial) equations.initial.push_back(import_equation(equation));
    for (const VariableId id : written_.unknowns) {
      const ir::Variable& variable = model_.variables[id];
      if (!variable.fixed || variable.variability != ir::Variability::Continuous) continue;
      equations.initial.push_back(equations.add(variable.node, variables.start_of(id), variables.origin(id)));
    }
    equations.actions = written_.actions;
    equations.rewrite_actions([&](const Expr* part) { return import(part); });
  }

  void check(const Reduced& reduced) const {
    const Equations& equations = reduced.equations;
    for (const EquationId id : equations.running) {
      const Equation& equation = equations[id];
      const auto is_read = [&](const Expr* input) { return std::ranges::count(equation.reads, input->variable) > 0; };
      if (equation.derivative == kNone || std::ranges::none_of(written_.inputs, is_read)) continue;
      throw Error(Code::Clock, equation.origin.place,
                  "this equation must be differentiated, but a value that is sampled or comes from another clock has "
                  "no derivative; pass it through a filter");
    }
  }

  const Expr* exported(const Expr* expr) {
    if (expr == variables_->time) return build_.time();
    if (expr->op != Op::Variable || expr->variable < variables_->declared()) return nullptr;
    const Expr*& known = exported_[expr];
    if (known) return known;
    const ir::Builder::At at(build_, variables_->declaration(expr->variable).place);
    known = build_.new_variable(model_, expr->type, ir::Variability::Continuous).node;
    added_.push_back(known->variable);
    return known;
  }

  lower::Equation export_equation(const Equation& equation) {
    const Expr* left = export_(equation.left);
    return {left, export_(equation.right), equation.origin, equation.kind == Equation::Kind::Assignment};
  }

  StateSpace::State export_state(VariableId id, VariableId rate) {
    const Expr* state = export_(variables_->node(id));
    return {state, export_(variables_->node(rate)), export_(variables_->start_of(id))};
  }

  /// The equations of its matrix are added to `all`.
  StateSpace::Choice export_choice(const StateSet& set, const Equations& equations, std::vector<lower::Equation>& all) {
    const ir::Builder::At at(build_, set.origin.place);
    StateSpace::Choice made{.origin = set.origin};
    for (const VariableId id : set.states) made.states.push_back(export_(variables_->node(id)));
    for (const VariableId id : set.candidates)
      made.candidates.push_back(export_state(id, (*variables_)[id].derivative));
    for (const VariableId id : set.selection) made.selection.push_back(export_(variables_->node(id)));
    for (const EquationId id : set.equations) made.equations.push_back(export_equation(equations[id]));
    for (const Expr* entry : set.matrix) {
      made.matrix.push_back(build_.new_variable(model_, entry->type, ir::Variability::Continuous).node);
      added_.push_back(made.matrix.back()->variable);
      all.push_back({made.matrix.back(), export_(entry), set.origin});
    }
    return made;
  }

  StateSpace result(const Reduced& reduced) {
    const Equations& equations = reduced.equations;
    const States& states = reduced.states;
    StateSpace made{written_.unknowns, written_.inputs};
    made.initial_unknowns = written_.initial_unknowns;
    for (const EquationId id : equations.running) {
      if (!equations[id].only_running) made.equations.push_back(export_equation(equations[id]));
    }
    for (const StateSet& set : states.sets) made.choices.push_back(export_choice(set, equations, made.equations));
    for (const VariableId id : written_.unknowns) {
      ir::Variable& variable = model_.variables[id];
      if ((*variables_)[id].value) {
        const ir::Origin origin{variable.place, variable.path ? variable.path->parent : nullptr};
        made.equations.push_back({variable.node, export_(variables_->resolve(variable.node)), origin});
      } else if (!variable.start) {
        variable.start = (*variables_)[id].start;  // That of an alias, as a first guess.
      }
    }
    for (const EquationId id : equations.initial) made.initial.push_back(export_equation(equations[id]));
    made.actions = equations.actions;
    for (lower::Action& action : made.actions) {
      action.guard = export_(action.guard);
      for (const Expr*& operand : action.operands) operand = export_(operand);
    }
    for (std::size_t i = 0; i < states.variables.size(); ++i)
      made.states.push_back(export_state(states.variables[i], states.rates[i]));
    made.unknowns.insert(made.unknowns.end(), added_.begin(), added_.end());
    return made;
  }

  const StateSpace& written_;
  ir::Model& model_;
  ir::Builder& build_;
  lower::Dae dae_;
  symbolic::Differentiator& differentiator_;
  const Variables* variables_ = nullptr;  ///< Those of the reduced equations, while they are exported.
  Rewriter export_;
  std::unordered_map<const Expr*, const Expr*, ir::ExprHash, ir::ExprSame> previous_;
  std::unordered_map<const Expr*, const Expr*> exported_;  ///< For each variable of the copy alone.
  std::vector<VariableId> added_;
};

}  // namespace

StateSpace to_state_space(const StateSpace& written, ir::Model& model, ir::Builder& builder,
                          symbolic::Differentiator& differentiator, const Sources& sources) {
  return Reduction(written, model, builder, differentiator).run(sources);
}

}  // namespace sheave::structure
