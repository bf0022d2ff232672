// When-clauses and algorithms as equations and actions.
#include "compiler/lower/statements.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/lower/outline.h"
#include "compiler/lower/when_rules.h"
#include "compiler/symbolic/execution.h"
#include "compiler/symbolic/forms.h"

namespace sheave::lower {

using namespace ir;

namespace {

// A loop is unrolled while that takes no more statements than this, since equations show what depends on what.
constexpr double kUnrolledAnyway = 2000;
constexpr double kUnrolledPerOutput = 16;
constexpr double kMostTurns = 2'000'000;

/// About how many statements a body runs, taking `guess` turns for a loop whose range is not literal.
double work_of(const Statements& body, double guess) {
  double work = 0;
  for (const Statement& statement : body) {
    double turns = 1;
    if (statement.kind == StatementKind::For) {
      const std::vector<const Expr*>& range = statement.operands;
      const bool known = range[0]->is_literal() && range[2]->is_literal();
      turns = known ? std::abs(range[2]->number() - range[0]->number()) + 1 : guess;
    }
    work += 1;
    for (const Statement::Branch& branch : statement.branches) work += turns * work_of(branch.body, guess);
  }
  return work;
}

bool is_only_for_models(StatementKind kind) {
  return kind == StatementKind::When || kind == StatementKind::Reinit || kind == StatementKind::Terminate;
}

bool is_trivial(const Expr* expr) {
  return expr->op == Op::Pre || expr->op == Op::Edge || expr->op == Op::Der ||
         (expr->count == 0 && expr->op != Op::Call);
}

/// Equations have no order, and a call without results is made after them all. So impure calls that may affect one
/// another's results need more.
bool order_of_calls_matters(const Statements& body) {
  int calls = 0;
  int for_effect = 0;
  symbolic::for_each_expression(body, [&](const Expr* expr) {
    walk(expr, [&](const Expr* node) { return calls += node->is_impure_call(), node->has_impure; });
  });
  symbolic::for_each_statement(body, [&](const Statement& statement) {
    for_effect +=
        statement.kind == StatementKind::Call && statement.targets.empty() && statement.operands[0]->is_impure_call();
  });
  if (calls == for_effect) return false;
  symbolic::for_each_statement(body,
                               [&](const Statement& statement) { calls += statement.kind == StatementKind::For; });
  return calls > 1;
}

bool has_impure_call(const Statements& body) {
  bool found = false;
  symbolic::for_each_expression(body, [&](const Expr* expr) { found |= expr->has_impure; });
  return found;
}

/// A value that is read becomes a variable, so the equations are in single-assignment form and linear in size.
class StatementLowering : symbolic::Execution {
 public:
  StatementLowering(Phase phase, const Path* instance, Builder& builder, Calls& calls, Dae& dae)
      : Execution(builder),
        initial_(phase == Phase::Initial),
        instance_(instance),
        calls_(calls),
        dae_(dae),
        equations_(initial_ ? dae.initial_equations : dae.equations) {
    at_event_ = phase == Phase::Tick;
  }

  void run_clause(const Clause& clause) {
    const Statements body{clause.statement};
    sequential_ = false;
    for_each_assigned(body, [&](const Expr* cell, Place) { add_output(cell, builder_.special(Op::Pre, {cell})); });
    define_outputs(body);
  }

  void run_algorithm(const Algorithm& algorithm) {
    const Builder::At at(builder_, algorithm.origin.place);
    std::unordered_set<VariableId> indirect;
    std::unordered_set<VariableId> direct;
    for_each_assigned(algorithm.body, [&](const Expr* cell, Place) {
      if (cell->op == Op::Variable) return void(direct.insert(cell->variable));
      indirect.insert(cell->operand(0)->variable);
      add_output(cell, cell->op == Op::Pre ? start_of(cell->operand(0)->variable) : builder_.real(0));
    });
    // Specification 11.1.2
    for (VariableId id : algorithm.outputs) {
      if (indirect.contains(id) && !direct.contains(id)) continue;
      const Variable& variable = dae_.model.variables[id];
      const bool discrete = variable.variability == Variability::Discrete;
      // In an initial algorithm, pre(v) is nearly always what is sought, through the equation v = pre(v).
      add_output(variable.node, discrete && !initial_ ? builder_.special(Op::Pre, {variable.node}) : start_of(id));
    }
    keeps_order_ = order_of_calls_matters(algorithm.body);
    define_outputs(algorithm.body);
  }

 private:
  const Expr* start_of(VariableId id) const {
    const Variable& variable = dae_.model.variables[id];
    if (variable.start) return variable.start;
    return symbolic::fallback_value(builder_, variable.type(), variable.attributes->min, variable.attributes->max);
  }

  /// What an algorithm gives a continuous variable may have to be solved for its inputs (specification 11.1.2).
  bool is_assignment(const Expr* cell) const {
    return cell->op == Op::Variable && (cell->type->kind != TypeKind::Real ||
                                        dae_.model.variables[cell->variable].variability == Variability::Discrete);
  }

  void add_output(const Expr* cell, const Expr* first_value) {
    if (value_of(cell)) return;
    add_cell(cell, first_value);
    outputs_.push_back(cell);
  }

  void define_outputs(const Statements& body) {
    symbolic::for_each_expression(body, [&](const Expr* expr) { calls_.define(expr); });
    run_in_order(body);
    for (const Expr* cell : outputs_) {
      const Value& value = *value_of(cell);
      equations_.push_back({cell, value.expr, {value.place, instance_}, is_assignment(cell)});
    }
  }

  const Expr* new_variable(const Expr* value, Variability variability, Place place) {
    const Builder::At at(builder_, place);
    Variable& variable = builder_.new_variable(dae_.model, value->type, variability);
    variable.hidden = true;
    if (initial_) dae_.initial_variables.push_back(variable.node->variable);
    equations_.push_back({variable.node, value, {place, instance_}, is_assignment(variable.node)});
    return variable.node;
  }

  const Expr* name(const Value& value) override {
    const Type* type = value.expr->type;
    if (!sequential_ || is_trivial(value.expr) || type->kind == TypeKind::Object) return value.expr;
    const Builder::At at(builder_, value.place);
    const Expr* guarded = builder_.if_else(value.guard, value.expr, builder_.zero(type));
    if (value.discrete || initial_ || type->kind == TypeKind::Real) {
      return new_variable(guarded, value.discrete ? Variability::Discrete : Variability::Continuous, value.place);
    }
    // Only a Real variable can change between events.
    if (type->kind == TypeKind::String) return value.expr;
    const Expr* real = new_variable(builder_.to_real(guarded), Variability::Continuous, value.place);
    if (type->kind == TypeKind::Boolean) return builder_.relation(Op::Greater, real, builder_.real(0.5));
    return builder_.convert(builder_.builtin(Builtin::Integer, builder_.add(real, builder_.real(0.5))), type);
  }

  Exprs outputs(const Expr* call) override {
    return at_event_ && call->function->generate_events ? Exprs() : calls_.inliner().outputs(call);
  }

  bool unrolls(const Statement& loop, double count) override {
    const Statements& body = loop.branches[0].body;
    const double worthwhile = kUnrolledAnyway + kUnrolledPerOutput * static_cast<double>(outputs_.size());
    if (count * work_of(body, count) > worthwhile && !needs_equations(body)) return false;
    if ((turns_ += count) <= kMostTurns) return true;
    throw Error(Code::Limit, loop.place,
                "the loops of this algorithm generate events in more than {} turns, which is the limit; use noEvent",
                kMostTurns);
  }

  /// Whether a function could not do the same.
  bool needs_equations(const Statements& body) const {
    bool needs = false;
    symbolic::for_each_statement(body, [&](const Statement& inner) { needs |= is_only_for_models(inner.kind); });
    const auto has_own_record = [](const Expr* node) {
      return node->has_locals && (node->op == Op::Delay || node->op == Op::Transport || node->op == Op::Sample);
    };
    symbolic::for_each_expression(body, [&](const Expr* expr) {
      needs |= (expr->has_events && !at_event_ && !initial_) || any_node(expr, has_own_record);
    });
    return needs;
  }

  /// Each stretch of statements with impure calls becomes one call of a function. Each of those counts up a variable,
  /// the baton, and so must wait for the one before.
  void run_in_order(const Statements& body) {
    if (!keeps_order_) return run(body);
    const auto stays = [&](const Statement& statement) { return needs_equations({statement}); };
    for (auto first = body.begin(); first != body.end();) {
      const auto end = stays(*first) ? first + 1 : std::find_if(first, body.end(), stays);
      Statements stretch(first, end);
      if (stays(*std::exchange(first, end)) || !has_impure_call(stretch)) {
        run(stretch);
        continue;
      }
      const Expr* count = baton();
      stretch.push_back(symbolic::assignment(builder_.place, count, builder_.add(count, builder_.integer(1))));
      run_as_call(stretch);
    }
  }

  const Expr* baton() {
    const bool discrete = at_event_ || initial_;
    const Expr*& known = batons_[discrete];
    if (known) return known;
    const Type* type = builder_.type(discrete ? TypeKind::Integer : TypeKind::Real);
    Variable& variable = builder_.new_variable(dae_.model, type, Variability::Continuous);
    variable.hidden = true;
    if (initial_) dae_.initial_variables.push_back(variable.node->variable);
    add_output(variable.node, builder_.zero(type));
    return known = variable.node;
  }

  void act(Action::Kind kind, std::vector<const Expr*> operands) {
    (initial_ ? dae_.initial_actions : dae_.actions)
        .push_back({kind, guard_, std::move(operands), {builder_.place, instance_}, at_event_});
  }

  void require(const Expr* condition, const char* message) override {
    if (condition->equals(1)) return;
    if (condition->equals(0) && guard_->equals(1)) throw Error(Code::Dimension, builder_.place, "{}", message);
    act(Action::Kind::Assert, {condition, builder_.string(message), builder_.boolean(false)});
  }

  void run_other(const Statement& statement) override {
    const std::vector<const Expr*>& operands = statement.operands;
    switch (statement.kind) {
      case StatementKind::Assert:
        if (const Expr* condition = read(operands[0]); !condition->equals(1)) {
          act(Action::Kind::Assert, {condition, read(operands[1]), read(operands[2])});
        }
        return;
      case StatementKind::Call:
        return act(Action::Kind::Call, {read_arguments(operands[0])});
      case StatementKind::Terminate:
        return act(Action::Kind::Terminate, {read(operands[0])});
      case StatementKind::Reinit:
        return run_reinit(statement);
      case StatementKind::When:
        return run_when(statement);
      default:
        return run_as_call({statement});
    }
  }

  void run_as_call(const Statements& body) {
    const Statement outlined = outline(builder_, body, bound_);
    if (at_event_ || initial_ || outlined.targets.empty()) return run(outlined);
    const Expr* call = read_arguments(outlined.operands[0]);
    for (std::size_t i = 0; i < outlined.targets.size(); ++i) {
      std::vector<const Expr*> parts;
      append_scalars(builder_, symbolic::output_of(builder_, call, i), parts);
      for (const Expr*& part : parts) part = symbolic::watched(builder_, part);
      Exprs rest = parts;
      assign(outlined.targets[i], assemble(builder_, outlined.targets[i]->type, rest));
    }
  }

  void run_reinit(const Statement& statement) {
    std::vector<const Expr*> targets;
    std::vector<const Expr*> values;
    append_scalars(builder_, expand(builder_, statement.targets[0], bound_), targets);
    append_scalars(builder_, builder_.to_real(read(statement.operands[0])), values);
    for (std::size_t i = 0; i < targets.size(); ++i) {
      // During initialisation it is an equation (specification 8.6).
      const bool initialises = guard_ == initial_guard_;
      if (initialises) dae_.initial_equations.push_back({targets[i], values[i], {statement.place, instance_}});
      const Expr* running = initialises ? builder_.logical_not(builder_.special(Op::Initial)) : builder_.boolean(true);
      for (const symbolic::Alternative& each : symbolic::alternatives(builder_, targets[i])) {
        choose(
            builder_.logical_and(running, each.condition), [&] { act(Action::Kind::Reinit, {each.target, values[i]}); },
            [] {});
      }
    }
  }

  struct Trigger {
    const Expr* condition;
    bool initial;
  };

  /// All the conditions are evaluated first, whichever branch is taken (specification 11.2.7).
  void run_when(const Statement& statement) {
    std::vector<Trigger> triggers;
    for (const Statement::Branch& branch : statement.branches) triggers.push_back(trigger_of(branch.condition));
    run_when_branches(statement.branches, triggers, guard_->equals(1));
  }

  Trigger trigger_of(const Expr* condition) {
    std::vector<const Expr*> parts;
    append_scalars(builder_, read(condition), parts);
    Trigger trigger{builder_.boolean(false), false};
    for (const Expr* part : parts) trigger.initial |= part->op == Op::Initial;
    if (trigger.initial) trigger.condition = builder_.special(Op::Initial);
    std::erase_if(parts, [](const Expr* part) { return part->is_literal() || part->op == Op::Initial; });
    trigger.condition = builder_.logical_or(trigger.condition, any_rises(parts));
    return trigger;
  }

  const Expr* any_rises(Exprs conditions) {
    if (conditions.empty()) return builder_.boolean(false);
    if (conditions.size() > 1) {
      const Expr* first = any_rises(conditions.first(conditions.size() / 2));
      return builder_.logical_or(first, any_rises(conditions.subspan(conditions.size() / 2)));
    }
    const Place place = conditions[0]->place ? conditions[0]->place : builder_.place;
    const Expr* value = builder_.logical_and(guard_, conditions[0]);
    return builder_.special(Op::Edge, {new_variable(value, Variability::Discrete, place)});
  }

  void run_when_branches(std::span<const Statement::Branch> branches, std::span<const Trigger> triggers,
                         bool may_initialise) {
    if (branches.empty()) return;
    const Trigger& trigger = triggers[0];
    const auto body = [&] {
      at_event_ = true;
      initial_guard_ = may_initialise && trigger.initial ? guard_ : nullptr;
      run_in_order(branches[0].body);
      at_event_ = false;
    };
    choose(trigger.condition, body,
           [&] { run_when_branches(branches.subspan(1), triggers.subspan(1), may_initialise && !trigger.initial); });
  }

  bool initial_;
  const Path* instance_;
  Calls& calls_;
  Dae& dae_;
  std::vector<Equation>& equations_;
  std::vector<const Expr*> outputs_;
  const Expr* initial_guard_ = nullptr;  ///< That of the when-branch being run, if it is active during initialisation.
  double turns_ = 0;
  bool keeps_order_ = false;
  const Expr* batons_[2] = {};  ///< Between events, and at them.
};

}  // namespace

void lower_section(const Section& section, Phase phase, Builder& builder, Calls& calls, Dae& dae,
                   Diagnostics& diagnostics) {
  std::vector<Equation>& equations = phase == Phase::Initial ? dae.initial_equations : dae.equations;
  equations.reserve(equations.size() + section.equations.size());
  for (const ir::Equation& equation : section.equations) {
    equations.push_back({calls.lower(equation.left), calls.lower(equation.right), equation.origin});
  }
  for (const Clause& clause : section.clauses) {
    diagnostics.attempt([&] { StatementLowering(phase, clause.instance, builder, calls, dae).run_clause(clause); });
  }
  for (const Algorithm& algorithm : section.algorithms) {
    diagnostics.attempt(
        [&] { StatementLowering(phase, algorithm.origin.instance, builder, calls, dae).run_algorithm(algorithm); });
  }
}

}  // namespace sheave::lower
