#include "compiler/structure/reduce/simplify.h"

#include "compiler/structure/reduce/aliases.h"
#include "compiler/structure/reduce/semi_linear.h"

namespace sheave::structure {
namespace {

/// Substitutes what has been eliminated, but leaves der(): a derivative is made only if its term stays.
class Propagation {
 public:
  Propagation(Workspace& work, ParameterValues& values)
      : work_(work), values_(values), substitute_(work.build, [&work](const Expr* expr, Rewriter& inner) {
          return expr->op == Op::Variable ? inner(work.of(expr).value) : nullptr;
        }) {}

  /// Returns whether another round may find more.
  bool run(const std::vector<bool>& pruned) {
    bool uncovered = false;
    std::erase_if(work_.running, [&](EquationId id) {
      Equation& equation = work_.equations[id];
      for (const Expr** side : {&equation.left, &equation.right}) {
        const std::uint32_t terms = (*side)->count;
        *side = substitute_(*side);
        if (pruned[equation.written]) *side = values_.prune_and_freeze(*side);
        uncovered |= terms > 1 && (*side)->count < terms;
      }
      const bool gone = equation.kind == Equation::Kind::Real && (make_parameter(equation.left, equation.right) ||
                                                                  make_parameter(equation.right, equation.left));
      uncovered |= gone;
      return gone;
    });
    for (Facts& facts : work_.facts) facts.value = substitute_(facts.value);
    return uncovered;
  }

 private:
  bool make_parameter(const Expr* variable, const Expr* value) {
    const bool negated = variable->op == Op::Negate;
    if (negated) variable = variable->operand(0);
    if (variable->op != Op::Variable || work_.of(variable).source != Source::Equation ||
        value->variability > ir::Variability::Parameter || work_.reads_from(value, Source::Initialization) ||
        work_.reads_from(value, Source::Runtime)) {
      return false;
    }
    const ir::Builder::At at(work_.build, work_.model.variables[variable->variable].place);
    if (negated) value = work_.build.negate(value);
    work_.of(variable).value = value->is_literal() ? value : work_.holder(value, {});
    return true;
  }

  Workspace& work_;
  ParameterValues& values_;
  Rewriter substitute_;
};

void resolve_all(Workspace& work) {
  for (const std::vector<EquationId>* ids : {&work.running, &work.initial}) {
    for (const EquationId id : *ids) {
      Equation& equation = work.equations[id];
      equation.left = work.resolve(equation.left);
      equation.right = work.resolve(equation.right);
    }
  }
  for (std::vector<lower::Action>* actions : {&work.actions, &work.initial_actions}) {
    for (lower::Action& action : *actions) {
      action.guard = work.resolve(action.guard);
      for (const Expr*& operand : action.operands) operand = work.resolve(operand);
    }
  }
  for (Previous& previous : work.previous) {
    previous.value = work.holder(work.resolve(previous.value), {work.model.variables[previous.variable].place});
  }
}

}  // namespace

void simplify(Workspace& work, ParameterValues& values, const std::vector<bool>& pruned) {
  // What a few rounds leave is solved like any equation.
  constexpr int kRounds = 8;
  for (int round = 0; round < kRounds; ++round) {
    eliminate_aliases(work, values);
    regularize_semi_linear(work);
    if (!Propagation(work, values).run(pruned)) break;
  }
  resolve_all(work);
}

}  // namespace sheave::structure
