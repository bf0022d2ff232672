#include "compiler/structure/equations/simplify.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/structure/equations/aliases.h"
#include "compiler/structure/equations/idle_terms.h"
#include "compiler/structure/equations/semi_linear.h"

namespace sheave::structure {
namespace {

/// Substitutes what has been eliminated, but leaves der(): a derivative is made only if its term stays.
class Propagation {
 public:
  explicit Propagation(Equations& equations)
      : equations_(equations), substitute_(variables_.build, [this](const Expr* expr, Rewriter& inner) {
          return expr->op == Op::Variable ? inner(variables_.of(expr).value) : nullptr;
        }) {}

  /// Returns whether another round may find more.
  bool run() {
    bool uncovered = false;
    std::unordered_set<VariableId> conditioned;
    for (const EquationId id : equations_.initial) {
      const Row reads = variables_.in({substitute_(equations_[id].left), substitute_(equations_[id].right)});
      conditioned.insert(reads.begin(), reads.end());
    }
    std::erase_if(equations_.running, [&](EquationId id) {
      Equation& equation = equations_[id];
      const std::uint32_t left_terms = equation.left->count, right_terms = equation.right->count;
      equation.left = substitute_(equation.left);
      equation.right = substitute_(equation.right);
      if (only_keeps(equation) && conditioned.contains(equation.left->variable))
        drop_idle_terms(equation, equations_.values());
      drop_idle_terms_if_needed(equation, equations_.values());
      uncovered |= (left_terms > 1 && equation.left->count < left_terms) ||
                   (right_terms > 1 && equation.right->count < right_terms);
      const bool gone = equation.kind == Equation::Kind::Real && (make_parameter(equation.left, equation.right) ||
                                                                  make_parameter(equation.right, equation.left));
      uncovered |= gone;
      return gone;
    });
    for (VariableId id = 0; id < variables_.size(); ++id) variables_[id].value = substitute_(variables_[id].value);
    return uncovered;
  }

 private:
  /// Whether it is an assignment that the parameters make x = pre(x). An initial condition on x then determines pre(x),
  /// which it could not with other values. A when-clause has that form during initialisation whatever they are.
  bool only_keeps(const Equation& equation) const {
    if (equation.kind != Equation::Kind::Assignment || equation.right->op != Op::If) return false;
    const Expr* kept = equations_.values().prune(equation.right);
    return kept->op == Op::Variable && variables_.of(kept).source == Source::Previous &&
           std::ranges::count(variables_.in({equation.right}), variables_.is_initial->variable) == 0;
  }

  bool make_parameter(const Expr* variable, const Expr* value) {
    const bool negated = variable->op == Op::Negate;
    if (negated) variable = variable->operand(0);
    if (variable->op != Op::Variable || variables_.of(variable).source != Source::Equation ||
        value->variability > ir::Variability::Parameter || variables_.reads_from(value, Source::Initialization) ||
        variables_.reads_from(value, Source::Runtime)) {
      return false;
    }
    const ir::Builder::At at(variables_.build, variables_.declaration(variable->variable).place);
    if (negated) value = variables_.build.negate(value);
    variables_.of(variable).value = value->is_literal() ? value : equations_.holder(value, {});
    return true;
  }

  Equations& equations_;
  Variables& variables_ = equations_.variables();
  Rewriter substitute_;
};

}  // namespace

void simplify(Equations& equations) {
  // What a few rounds leave is solved like any equation.
  constexpr int kRounds = 8;
  for (int round = 0; round < kRounds; ++round) {
    eliminate_aliases(equations);
    regularize_semi_linear(equations);
    if (!Propagation(equations).run()) break;
  }
  equations.resolve();
  Variables& variables = equations.variables();
  for (Previous& previous : variables.previous) {
    previous.value =
        equations.holder(variables.resolve(previous.value), {variables.declaration(previous.variable).place});
  }
}

}  // namespace sheave::structure
