#include "compiler/structure/equations/events.h"

#include <algorithm>
#include <utility>

#include "compiler/symbolic/solve.h"

namespace sheave::structure {
namespace {

using ir::Builtin;
using ir::TypeKind;

/// Solving and differentiating an equation for each of its variables is quadratic in its length.
constexpr std::size_t kLongestSum = 32;
/// The operand of a Transport that is its value at the start.
constexpr std::size_t kFirstProfileValue = 5;

class Extractor {
 public:
  explicit Extractor(Equations& equations)
      : equations_(equations), build_(variables_.build), always_(build_.boolean(true)) {}

  /// Relations are taken literally in what is evaluated only during initialisation.
  bool initial = false;

  void extract(Equation& equation) {
    origin_ = equation.origin;
    equation.left = rewrite(equation.left, always_);
    equation.right = rewrite(equation.right, always_);
  }

  void extract(lower::Action& action) {
    origin_ = action.origin;
    action.guard = rewrite(action.guard, always_);
    for (const Expr*& operand : action.operands) operand = rewrite(operand, action.guard);
  }

 private:
  const Expr* rewrite(const Expr* expr, const Expr* guard) {
    if (expr->count == 0 || expr->variability <= ir::Variability::Parameter) return expr;
    const auto inner = [this](const Expr* part, const Expr* condition) { return rewrite(part, condition); };
    if (!expr->has_locals && expr->has_events) {
      if (const Expr* choice = rewrite_guarded(build_, expr, guard, inner)) return choice;
    }
    if (expr->op == Op::Call) {
      const auto found = calls_.find(expr);
      if (found != calls_.end() && (!expr->has_events || ir::same(found->second.guard, guard)))
        return found->second.call;
    }
    const ir::Builder::At at(build_, expr->place ? expr->place : origin_.place);
    const Expr* result = build_.map(expr, [&](const Expr* operand) { return rewrite(operand, guard); });
    if (expr->op == Op::Call) calls_[expr] = {guard, result};
    if (result->op != expr->op || result->has_locals) return result;
    switch (result->op) {
      case Op::Sample:
        return initial ? build_.boolean(false) : sample(result);
      case Op::Delay:
        return initial ? result->operand(0) : delay(result);
      case Op::Transport:
        return initial ? result->operand(kFirstProfileValue) : transport(result);
      case Op::Add:
        return initial ? result : shortened(result);
      default:
        if (initial || !result->events || !has_continuous_operand(result)) return result;
        return result->is_relation() ? relation(result, guard) : rounding(result, guard);
    }
  }

  bool is_continuous(const Expr* expr) {
    const Row reads = variables_.in({expr});
    return std::any_of(reads.begin(), reads.end(), [&](VariableId id) {
      const Source source = variables_[id].source;
      return source == Source::Equation || source == Source::Delay || source == Source::Transport ||
             (source == Source::Runtime && variables_.node(id)->type->kind == TypeKind::Real);
    });
  }

  bool has_continuous_operand(const Expr* expr) {
    return expr->op != Op::Equal && expr->op != Op::NotEqual && expr->operand(0)->type->is(TypeKind::Real) &&
           is_continuous(expr);
  }

  ir::Origin here() const { return {build_.place, origin_.instance}; }

  /// Operands are watched all the time, so one that can fail is computed only where the model would compute it.
  const Expr* operand(const Expr* value, const Expr* guard) {
    if (may_fault(value)) value = build_.if_else(guard, value, build_.real(0));
    const Expr*& variable = operands_[value];
    return variable ? variable : variable = equations_.follower(value, here());
  }

  const Expr* watch(const Expr* value, Relation relation) {
    const Expr*& result = results_[value];
    if (result) return result;
    result = variables_.add(value->type, Source::Event);
    equations_.running.push_back(equations_.add(result, value, here()));
    equations_.back().kind = Equation::Kind::Compare;
    equations_.relations[result->variable] = relation;
    return result;
  }

  /// If left - right is `time` less something that changes only at events, or the reverse: that instant, and the sign.
  std::pair<const Expr*, double> as_instant(const Expr* left, const Expr* right) {
    const auto parts = symbolic::split_linear(build_, build_.subtract(left, right), variables_.time->variable);
    if (!parts || !(parts->coefficient->equals(1) || parts->coefficient->equals(-1)) || is_continuous(parts->rest))
      return {};
    const double sign = parts->coefficient->number();
    return {sign > 0 ? build_.negate(parts->rest) : parts->rest, sign};
  }

  const Expr* relation(const Expr* written, const Expr* guard) {
    const Expr *left = written->operand(0), *right = written->operand(1);
    bool greater = written->op == Op::Greater || written->op == Op::GreaterEqual;
    const bool strict = written->op == Op::Greater || written->op == Op::Less;
    if (const auto [instant, sign] = as_instant(left, right); instant) {
      left = variables_.time;
      right = instant;
      greater = greater == (sign > 0);
    }
    // a < b is the opposite of a >= b, so that both are one event.
    const Relation watched{operand(left, guard), operand(right, guard), !greater, variables_.in({written})};
    const Expr* result = watch(
        build_.relation(strict == greater ? Op::Greater : Op::GreaterEqual, watched.left, watched.right), watched);
    return greater ? result : build_.logical_not(result);
  }

  /// Specification 3.7.2.
  const Expr* rounding(const Expr* call, const Expr* guard) {
    const auto whole = [&](const Expr* value, bool truncated) {
      const Expr* held = operand(value, guard);
      return watch(
          truncated ? build_.builtin(Builtin::Div, held, build_.real(1)) : build_.builtin(Builtin::Floor, held),
          {.left = held, .shown = variables_.in({call})});
    };
    const Expr* x = call->operand(0);
    switch (call->builtin) {
      case Builtin::Floor:
        return whole(x, false);
      case Builtin::Ceil:
        return build_.negate(whole(build_.negate(x), false));
      case Builtin::Integer:
        return build_.builtin(Builtin::Integer, whole(x, false));
      case Builtin::Div:
      case Builtin::Mod:
      case Builtin::Rem: {
        const Expr* quotient = whole(build_.divide(x, call->operand(1)), call->builtin != Builtin::Mod);
        return call->builtin == Builtin::Div ? quotient
                                             : build_.subtract(x, build_.multiply(quotient, call->operand(1)));
      }
      default:
        return call;
    }
  }

  const Expr* sample(const Expr* call) {
    const Expr*& active = results_[call];
    if (active) return active;
    active = variables_.add(call->type, Source::Runtime);
    equations_.samples.push_back(
        {active, equations_.holder(call->operand(0), here()), equations_.holder(call->operand(1), here()), here()});
    return active;
  }

  /// Has the runtime give `result` from its record `number`, for which it needs `operand`. It starts as `first`.
  void replay(const Expr* result, Equation::Kind kind, std::size_t number, const Expr* operand, const Expr* first) {
    const EquationId at_start = equations_.add(result, first, here());
    equations_.index(at_start);
    equations_.running.push_back(equations_.add(result, operand, here()));
    Equation& equation = equations_.back();
    equation.kind = kind;
    equation.delay = static_cast<Index>(number);
    equation.at_start = at_start;
  }

  /// The runtime gives only the past, so that no loop goes through it. A delay that may be zero is then a choice
  /// between that and the present, which is an equation like any other.
  const Expr* delay(const Expr* call) {
    if (call->operand(1)->equals(0)) return call->operand(0);
    const Expr*& result = results_[call];
    if (result) return result;
    const Expr* past = variables_.add_real(Source::Delay);
    const auto held = [&](std::size_t index) { return equations_.holder(call->operand(index), here()); };
    const Delay made{equations_.follower(call->operand(0), here()), held(1), held(2),
                     !is_parameter_expression(call->operand(1)) || values_(call->operand(1)) == 0};
    replay(past, Equation::Kind::Delay, equations_.delays.size(), made.delay, made.input);
    equations_.delays.push_back(made);
    if (!made.varies) return result = past;
    const Expr* is_late = build_.relation(Op::Greater, made.delay, build_.real(0));
    return result = equations_.follower(build_.if_else(is_late, past, made.input), here());
  }

  /// The result needs only the position. The inputs and the direction may depend on it, and are read afterwards.
  const Expr* transport(const Expr* call) {
    const Expr*& result = results_[call];
    if (result) return result;
    result = variables_.add_real(Source::Transport);
    const auto followed = [&](const Expr* value) { return equations_.follower(value, here()); };
    Transport made{followed(call->operand(0)), followed(call->operand(1)), followed(call->operand(2)),
                   followed(build_.if_else(call->operand(3), build_.real(1), build_.real(0)))};
    for (const Expr* value : call->operands().subspan(kFirstProfileValue - 1))
      made.profile.push_back(equations_.holder(value, here()));
    replay(result, Equation::Kind::Transport, equations_.transports.size(), made.position, made.profile[1]);
    equations_.transports.push_back(std::move(made));
    return result;
  }

  const Expr* shortened(const Expr* sum) {
    if (sum->count <= kLongestSum || !sum->type->is(TypeKind::Real) || may_fault(sum)) return sum;
    if (const auto found = sums_.find(sum); found != sums_.end()) {
      // Equations that repeat a sum share one variable for it.
      return found->second = equations_.follower(found->second, here());
    }
    std::vector<const Expr*> parts;
    for (ir::Exprs terms = sum->operands(); !terms.empty();) {
      const std::size_t count = std::min(terms.size(), kLongestSum / 2);
      parts.push_back(equations_.follower(build_.sum(terms.first(count)), here()));
      terms = terms.subspan(count);
    }
    const Expr* result = shortened(build_.sum(parts));
    return sums_[sum] = result;
  }

  struct Rewritten {
    const Expr *guard, *call;
  };

  Equations& equations_;
  Variables& variables_ = equations_.variables();
  ParameterValues& values_ = equations_.values();
  ir::Builder& build_;
  const Expr* always_;
  ir::Origin origin_;
  /// Apart, since one floor(x) may be both an operand under noEvent() and a value that changes only at events.
  std::unordered_map<const Expr*, const Expr*, ir::ExprHash, ir::ExprSame> operands_, results_;
  std::unordered_map<const Expr*, const Expr*, ir::ExprHash, ir::ExprSame> sums_;
  std::unordered_map<const Expr*, Rewritten> calls_;
};

Rewriter for_phase(const Variables& variables, bool initial) {
  return {variables.build, [&variables, initial](const Expr* expr, Rewriter& inner) -> const Expr* {
            ir::Builder& build = variables.build;
            if (expr == variables.is_initial) return build.boolean(initial);
            if (expr->op != Op::Homotopy) return nullptr;
            const Expr* actual = inner(expr->operand(0));
            if (!initial) return actual;
            // Specification 3.7.4.3. Each end of the path evaluates only its own side.
            const Expr *share = variables.homotopy, *simplified = inner(expr->operand(1));
            const Expr* blend = build.add(build.multiply(share, actual),
                                          build.multiply(build.subtract(build.real(1), share), simplified));
            return build.if_else(build.relation(Op::GreaterEqual, share, build.real(1)), actual,
                                 build.if_else(build.relation(Op::Greater, share, build.real(0)), blend, simplified));
          }};
}

void separate_phases(Equations& equations, std::span<const EquationId> running_ids,
                     std::span<const EquationId> initial_ids) {
  const Variables& variables = equations.variables();
  Rewriter starting = for_phase(variables, true), running = for_phase(variables, false);
  const auto rewrite = [&](EquationId id, Rewriter& rewriter) {
    equations[id].left = rewriter(equations[id].left);
    equations[id].right = rewriter(equations[id].right);
    equations.index(id);
  };
  const auto is_phase = [&](VariableId id) {
    return id == variables.is_initial->variable || id == variables.homotopy->variable;
  };
  for (const EquationId id : running_ids) {
    Equation& equation = equations.index(id);
    const bool copies = equation.kind == Equation::Kind::Assignment && equation.right->op == Op::Variable;
    if (!copies && std::none_of(equation.reads.begin(), equation.reads.end(), is_phase)) continue;
    // An inactive when-clause says x = pre(x), perhaps through copies, which may determine either: so no Assignment.
    equation.at_start = equations.add(equation.left, equation.right, equation.origin);
    rewrite(equation.at_start, starting);
    rewrite(id, running);
  }
  for (const EquationId id : initial_ids) rewrite(id, starting);
}

void use_actual_in_actions(Equations& equations) {
  Rewriter actual(equations.variables().build, [](const Expr* expr, Rewriter& inner) {
    return expr->op == Op::Homotopy ? inner(expr->operand(0)) : nullptr;
  });
  equations.rewrite_actions([&](const Expr* part) { return actual(part); });
}

/// The call that a replayed equation stands for.
const Expr* replayed_call(const Equations& equations, const Equation& equation) {
  ir::Builder& build = equations.variables().build;
  const ir::Builder::At at(build, equation.origin.place);
  if (equation.kind == Equation::Kind::Delay) {
    const Delay& delay = equations.delays[equation.delay];
    return build.special(Op::Delay, {delay.input, delay.delay, delay.longest});
  }
  const Transport& transport = equations.transports[equation.delay];
  std::vector<const Expr*> operands{transport.input, transport.far_input, transport.position,
                                    build.relation(Op::Greater, transport.inward, build.real(0))};
  operands.insert(operands.end(), transport.profile.begin(), transport.profile.end());
  return build.special(Op::Transport, operands);
}

}  // namespace

void extract_events(Equations& equations) {
  const std::vector<EquationId> written = equations.running, initial = equations.initial;
  Extractor extractor(equations), literal(equations);
  literal.initial = true;
  for (const EquationId id : written) extractor.extract(equations[id]);
  for (lower::Action& action : equations.actions) extractor.extract(action);
  for (const EquationId id : initial) literal.extract(equations[id]);
  for (lower::Action& action : equations.initial_actions) literal.extract(action);
  separate_phases(equations, equations.running, equations.initial);
  use_actual_in_actions(equations);
}

void define_delay_rates(Equations& equations) {
  Variables& variables = equations.variables();
  std::unordered_map<VariableId, std::pair<const Expr*, ir::Origin>> meanings;
  for (const EquationId id : equations.running) {
    const Equation& equation = equations[id];
    if (equation.is_replayed())
      meanings[equation.left->variable] = {replayed_call(equations, equation), equation.origin};
  }
  const std::size_t first = equations.running.size();
  Extractor extractor(equations);
  for (const auto [of, rate] : std::exchange(variables.undefined_rates, {})) {
    const auto [meaning, origin] = meanings.at(of);
    meanings[rate] = {variables.time_derivative(meaning), origin};
    variables[rate].source = Source::Equation;
    equations.running.push_back(equations.add(variables.node(rate), meanings[rate].first, origin));
    extractor.extract(equations.back());
  }
  separate_phases(equations, std::span(equations.running).subspan(first), {});
}

}  // namespace sheave::structure
