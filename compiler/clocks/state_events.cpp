#include "compiler/clocks/state_events.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "compiler/ir/expand.h"
#include "compiler/lower/when_rules.h"
#include "compiler/symbolic/forms.h"

namespace sheave::clocks {
namespace {

using ir::StatementKind;

/// What equations of a when-clause give a variable, or else `otherwise`.
const Expr* value_in(ir::Builder& build, std::span<const ir::Statement> equations, const Expr* variable,
                     const Expr* otherwise) {
  const Expr* value = otherwise;
  for (const ir::Statement& equation : equations) {
    if (equation.kind == StatementKind::Assign && equation.targets[0] == variable) return equation.operands[0];
    const Expr* unassigned = value;
    for (const ir::Statement::Branch& branch : std::views::reverse(equation.branches)) {
      const Expr* own = value_in(build, branch.body, variable, unassigned);
      if (own != value) value = branch.condition ? build.if_else(branch.condition, own, value) : own;
    }
  }
  return value;
}

void remove_assignments(ir::Statement& statement) {
  for (ir::Statement::Branch& branch : statement.branches) {
    std::erase_if(branch.body, [](const ir::Statement& inner) { return inner.kind == StatementKind::Assign; });
    std::ranges::for_each(branch.body, remove_assignments);
  }
}

class Replacer {
 public:
  Replacer(const Expr* reset, ir::Model& model, ir::Builder& builder) : reset_(reset), model_(model), build_(builder) {}

  std::vector<VariableId> run(ir::Section& section) {
    std::vector<VariableId> conditions;
    for (ir::Clause& clause : section.clauses) {
      if (clause.statement.kind != StatementKind::When) continue;
      for (const ir::Statement& made : make_if(clause.statement)) {
        section.equations.push_back({made.targets[0], made.operands[0], {made.place, clause.instance}});
        conditions.push_back(made.targets[0]->variable);
      }
      take_equations(clause, section.equations);
    }
    for (ir::Algorithm& algorithm : section.algorithms) replace_statements(algorithm);
    Rewriter starts(build_, [&](const Expr* expr, Rewriter&) {
      return expr->op == Op::Initial ? reset_ : expr->op == Op::ClockedSample ? expr : nullptr;
    });
    rewrite(section, starts);
    return conditions;
  }

 private:
  /// Returns the assignments of the variables for its conditions.
  ir::Statements make_if(ir::Statement& when) {
    const ir::Builder::At at(build_, when.place);
    lower::for_each_assigned({&when, 1}, [&](const Expr* cell, Place) {
      model_.variables[cell->variable].variability = ir::Variability::Discrete;
    });
    when.kind = StatementKind::If;
    ir::Statements conditions;
    for (ir::Statement::Branch& branch : when.branches) {
      std::vector<const Expr*> parts;
      ir::append_scalars(build_, branch.condition, parts);
      branch.condition = build_.boolean(false);
      for (const Expr* part : parts) {
        if (part->op != Op::Initial) {
          const Expr* variable = build_.new_variable(model_, part->type, ir::Variability::Discrete).node;
          conditions.push_back(symbolic::assignment(when.place, variable, part));
          part = build_.special(Op::Edge, {variable, reset_});
        }
        branch.condition = build_.logical_or(branch.condition, part);
      }
    }
    return conditions;
  }

  void take_equations(ir::Clause& clause, std::vector<ir::Equation>& equations) {
    const std::span<const ir::Statement> whole(&clause.statement, 1);
    std::map<VariableId, Place> assigned;
    lower::for_each_assigned(whole, [&](const Expr* cell, Place place) { assigned.emplace(cell->variable, place); });
    for (const auto& [id, place] : assigned) {
      const ir::Builder::At at(build_, place);
      const Expr* variable = model_.variables[id].node;
      equations.push_back({variable,
                           value_in(build_, whole, variable, build_.special(Op::Previous, {variable})),
                           {place, clause.instance}});
    }
    remove_assignments(clause.statement);
  }

  void replace_statements(ir::Algorithm& algorithm) {
    ir::Statements body;
    for (ir::Statement& statement : algorithm.body) {
      for (ir::Statement& made : statement.kind == StatementKind::When ? make_if(statement) : ir::Statements()) {
        algorithm.outputs.push_back(made.targets[0]->variable);
        body.push_back(std::move(made));
      }
      body.push_back(std::move(statement));
    }
    algorithm.body = std::move(body);
  }

  const Expr* reset_;
  ir::Model& model_;
  ir::Builder& build_;
};

}  // namespace

std::vector<VariableId> replace_whens(ir::Section& section, const Expr* reset, ir::Model& model, ir::Builder& builder) {
  return Replacer(reset, model, builder).run(section);
}

}  // namespace sheave::clocks
