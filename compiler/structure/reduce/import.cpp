#include "compiler/structure/reduce/import.h"

#include "compiler/structure/reduce/idle_rates.h"

namespace sheave::structure {
namespace {

bool binds_object(const lower::Equation& equation) {
  return equation.left->op == Op::Variable && equation.left->type->kind == ir::TypeKind::Object;
}

/// An input with a binding is the left side of one of the first equations, which the count has to spare.
void find_inputs(Workspace& work, const lower::Dae& dae) {
  auto spare = static_cast<std::ptrdiff_t>(dae.equations.size());
  for (VariableId id = 0; id < work.time->variable; ++id) {
    Facts& facts = work.facts[id];
    if (work.model.variables[id].causality == ir::Causality::Input) facts.source = Source::Runtime;
    spare -= facts.source == Source::Equation || facts.source == Source::Event;
  }
  for (const lower::Equation& equation : dae.equations) {
    if (spare <= 0) break;
    if (equation.left->op != Op::Variable || work.of(equation.left).source != Source::Runtime) continue;
    work.of(equation.left).source = equation.left->type->kind == ir::TypeKind::Real ? Source::Equation : Source::Event;
    --spare;
  }
  for (VariableId id = 0; id < work.time->variable; ++id) {
    work.facts[id].varies = work.facts[id].source == Source::Runtime && work.node(id)->type->kind == ir::TypeKind::Real;
  }
}

class Importer {
 public:
  Importer(Workspace& work, const lower::Dae& dae, ParameterValues& values)
      : work_(work),
        build_(work.build),
        values_(values),
        idle_rates_(work, dae, values),
        rewrite_(work.build, [this](const Expr* expr, Rewriter&) { return replacement(expr); }) {}

  EquationId equation(const lower::Equation& written, bool pruned) {
    const Expr *left = rewrite_(written.left), *right = rewrite_(written.right);
    if (pruned) {
      left = values_.prune_and_freeze(left);
      right = values_.prune_and_freeze(right);
    }
    return work_.new_equation(left, right, written.origin);
  }

  std::vector<lower::Action> actions(std::vector<lower::Action> all) {
    for (lower::Action& action : all) {
      action.guard = rewrite_(action.guard);
      for (const Expr*& operand : action.operands) operand = rewrite_(operand);
      const Expr* target = action.kind == lower::Action::Kind::Reinit ? action.operands[0] : nullptr;
      if (target && target->op == Op::Variable) work_.of(target).select = ir::StateSelect::Always;
    }
    return all;
  }

  /// Specification 8.6.
  void add_initial_condition(VariableId id) {
    const ir::Variable& variable = work_.model.variables[id];
    const Facts& facts = work_.facts[id];
    const ir::Origin origin{variable.place, variable.path ? variable.path->parent : nullptr};
    if (facts.source == Source::Initialization) {
      if (facts.binding) work_.initial.push_back(equation({variable.node, facts.binding, origin}, false));
      return;
    }
    if (!facts.fixed || (facts.source != Source::Equation && facts.source != Source::Event)) return;
    const Expr* target = variable.node;
    if (variable.variability == ir::Variability::Discrete) {
      const auto found = previous_.find(id);
      if (found == previous_.end()) return;
      target = found->second;
    }
    work_.initial.push_back(work_.new_equation(target, work_.start_of(id), origin));
    work_.equations.back().fixes = id;
  }

 private:
  const Expr* replacement(const Expr* expr) {
    switch (expr->op) {
      case Op::Variable:
        return work_.of(expr).value;
      case Op::Time:
        return work_.time;
      case Op::Initial:
        return work_.is_initial;
      case Op::Terminal:
        return work_.is_terminal;
      case Op::Pre:
        return previous(expr->operand(0));
      case Op::Edge: {
        const Expr* rises = build_.logical_and(expr->operand(0), build_.logical_not(previous(expr->operand(0))));
        return build_.logical_and(build_.logical_not(work_.is_initial), rises);
      }
      case Op::Multiply:
        return idle_rates_.is_idle(expr) ? build_.real(0) : nullptr;
      case Op::Der:
        if (expr->operand(0)->op == Op::Variable) work_.of(expr->operand(0)).differentiated = true;
        return nullptr;
      default:
        return nullptr;
    }
  }

  const Expr* previous(const Expr* variable) {
    if (variable->op != Op::Variable) return build_.map(variable, [&](const Expr* part) { return previous(part); });
    const Expr*& known = previous_[variable->variable];
    if (known) return known;
    const ir::Builder::At at(build_, work_.model.variables[variable->variable].place);
    known = work_.new_variable(variable->type, Source::Previous);
    work_.of(known).start = work_.of(variable).start;
    work_.of(known).min = work_.of(variable).min;
    work_.of(known).max = work_.of(variable).max;
    work_.previous.push_back({variable, variable->variable, known->variable});
    return known;
  }

  Workspace& work_;
  ir::Builder& build_;
  ParameterValues& values_;
  IdleRates idle_rates_;
  Rewriter rewrite_;
  std::unordered_map<VariableId, const Expr*> previous_;
};

}  // namespace

void classify_variables(Workspace& work, const lower::Dae& dae) {
  for (const VariableId id : dae.initial_variables) work.facts[id].source = Source::Initialization;
  find_inputs(work, dae);
  for (const lower::Equation& equation : dae.equations) {
    if (binds_object(equation)) {
      work.of(equation.left).source = Source::Binding;
      work.of(equation.left).binding = equation.right;
    } else if (equation.assignment &&
               work.model.variables[equation.left->variable].variability == ir::Variability::Discrete) {
      work.of(equation.left).source = Source::Event;
    }
  }
}

void import_equations(Workspace& work, const lower::Dae& dae, ParameterValues& values,
                      const std::vector<bool>& pruned) {
  const Index declared = work.size();
  Importer importer(work, dae, values);
  for (Index i = 0; i < dae.equations.size(); ++i) {
    const lower::Equation& written = dae.equations[i];
    if (binds_object(written)) continue;
    work.running.push_back(importer.equation(written, pruned[i]));
    work.equations.back().written = i;
    if (written.assignment && work.of(written.left).source == Source::Event)
      work.equations.back().kind = Equation::Kind::Assignment;
  }
  for (const lower::Equation& written : dae.initial_equations) work.initial.push_back(importer.equation(written, true));
  work.actions = importer.actions(dae.actions);
  work.initial_actions = importer.actions(dae.initial_actions);
  for (VariableId id = 0; id < declared; ++id) importer.add_initial_condition(id);
}

}  // namespace sheave::structure
