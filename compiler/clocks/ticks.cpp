#include "compiler/clocks/ticks.h"

namespace sheave::clocks {

using ir::TypeKind;

const Expr* Ticks::first() {
  if (!started_) started_ = remember(build_.boolean(true), {place_});
  return build_.logical_not(build_.special(Op::Pre, {started_}));
}

const Expr* Ticks::now() { return now_ ? now_ : now_ = remember(build_.time(), {place_}); }

const Expr* Ticks::new_variable(const ir::Type* type, const Expr* start) {
  const ir::Builder::At at(build_, place_);
  ir::Variable& variable = build_.new_variable(model_, type, ir::Variability::Continuous);
  variable.start = start;
  return variable.node;
}

const Expr* Ticks::remember(const Expr* value, ir::Origin origin) {
  const Expr* variable = new_variable(value->type);
  assign(variable, value, origin);
  return variable;
}

void Ticks::assign(const Expr* variable, const Expr* value, ir::Origin origin) {
  make_discrete(variable);
  act({ir::StatementKind::Assign, origin.place, {variable}, {value}}, origin.instance);
}

void Ticks::adopt(const Expr* variable) {
  make_discrete(variable);
  adopted_.push_back(variable);
}

void Ticks::make_discrete(const Expr* variable) {
  ir::Variable& own = model_.variables[variable->variable];
  own.variability = ir::Variability::Discrete;
  own.fixed = true;
  if (own.attributes->state_select == ir::StateSelect::Default) return;
  auto* attributes = build_.arena().make<ir::Attributes>(*own.attributes);
  attributes->state_select = ir::StateSelect::Default;
  own.attributes = attributes;
}

void Ticks::act(ir::Statement statement, const ir::Path* instance) {
  std::vector<ir::Clause>& clauses = model_.equations.clauses;
  const auto [clause, is_new] = clauses_.emplace(instance, clauses.size());
  if (is_new) clauses.push_back({{ir::StatementKind::When, place_, {}, {}, {{trigger_}}}, instance});
  clauses[clause->second].statement.branches[0].body.push_back(std::move(statement));
}

const Expr* Schedule::start_time(Place place) {
  if (start_time_) return start_time_;
  start_time_ = build_.new_variable(model_, build_.type(TypeKind::Real), ir::Variability::Parameter).node;
  model_.initial.equations.push_back({start_time_, build_.time(), {place}});
  return start_time_;
}

const Expr* Schedule::scaled(const Expr* interval, Ratio factor) {
  return build_.divide(build_.multiply(interval, build_.real(static_cast<double>(factor.numerator()))),
                       build_.real(static_cast<double>(factor.denominator())));
}

const Expr* Schedule::periodic_interval(const BaseClock& base, Ratio factor) {
  return scaled(base.constructor ? base.constructor->operand(0) : build_.real(1), factor);
}

/// Each periodic partition has a sample() of its own, so that a slow one costs no events in between. Ticks that
/// coincide come out within five roundings of each other, and the runtime takes those for one instant.
Ticks Schedule::ticks(const Partition& partition, Rate rate) {
  const ir::Builder::At at(build_, partition.place);
  const BaseClock& base = timing_.bases[partition.base];
  const Expr* due = nullptr;
  if (base.is_periodic()) {
    const ir::Builder::At clock(build_, base.constructor ? base.constructor->place : Place());
    due = build_.special(Op::Sample, {build_.add(start_time(partition.place), periodic_interval(base, rate.shift)),
                                      periodic_interval(base, rate.period)});
  } else {
    const auto in_parts = [&](Ratio length) {
      const auto each = base.parts / length.denominator();  // It divides exactly.
      return build_.multiply(build_.real(static_cast<double>(length.numerator())),
                             build_.real(static_cast<double>(each)));
    };
    const Counter& own = counter(partition.base);
    const Expr* since = build_.subtract(own.passed, in_parts(rate.shift));
    const Expr* phase = build_.builtin(ir::Builtin::Mod, since, in_parts(rate.period));
    due = build_.logical_and(own.active, build_.logical_and(build_.relation(Op::GreaterEqual, since, build_.real(0)),
                                                            build_.relation(Op::Equal, phase, build_.real(0))));
  }
  return {model_, build_, define(build_, model_, model_.equations, due, {partition.place}), partition.place};
}

const Schedule::Counter& Schedule::counter(Index base) {
  std::optional<Counter>& known = counters_[base];
  if (known) return *known;
  const Expr* clock = timing_.bases[base].constructor;
  const ir::Builder::At at(build_, clock->place);
  const Expr *due = nullptr, *next = nullptr;
  if (clock->op == Op::EventClock) {
    // One event iteration late, because the condition may depend on what the tick computes.
    due = build_.special(Op::Pre, {clock->operand(0)});
  } else {
    ir::Variable& instant = build_.new_variable(model_, build_.type(TypeKind::Real), ir::Variability::Discrete);
    instant.start = start_time(clock->place);
    next = instant.node;
    due = build_.logical_and(build_.logical_not(build_.special(Op::Initial)),
                             build_.relation(Op::GreaterEqual, build_.time(), build_.special(Op::Pre, {next}), true));
  }
  Ticks ticks(model_, build_, define(build_, model_, model_.equations, due, {clock->place}), clock->place);
  const Expr* count = ticks.new_variable(build_.type(TypeKind::Real));
  const Expr* passed = build_.special(Op::Pre, {count});
  ticks.assign(count, build_.add(passed, build_.real(1)), {clock->place});
  if (next) schedule_next(timing_.bases[base], ticks, passed, next);
  return known.emplace(Counter{ticks.active(), passed});
}

/// A rational clock's intervals are added up in its own whole units, so that its ticks do not drift.
void Schedule::schedule_next(const BaseClock& base, Ticks& ticks, const Expr* passed, const Expr* next) {
  const Expr* clock = base.constructor;
  const ir::Origin origin{clock->place};
  const bool rational = clock->op == Op::RationalClock;
  const auto before = [&](const Expr* variable) { return build_.special(Op::Pre, {variable}); };
  const Expr* parts = build_.real(static_cast<double>(base.parts));
  const Expr* part = build_.builtin(ir::Builtin::Mod, passed, parts);
  const Expr* begins = build_.relation(Op::Equal, part, build_.real(0));
  const Expr *length = ticks.new_variable(next->type), *elapsed = ticks.new_variable(next->type);
  // Specification 16.3: a rational clock takes the value from this tick, and a real one that from the last.
  const Expr* wanted = rational ? build_.to_real(clock->operand(0)) : before(clock->operand(0));
  ticks.assign(length, build_.if_else(begins, wanted, before(length)), origin);
  ticks.assign(elapsed, build_.if_else(begins, build_.add(before(elapsed), before(length)), before(elapsed)), origin);
  const Expr* ahead = build_.divide(build_.multiply(length, build_.add(part, build_.real(1))), parts);
  const Expr* seconds = build_.divide(build_.add(elapsed, ahead), rational ? clock->operand(1) : build_.real(1));
  ticks.assign(next, build_.add(start_time(origin.place), seconds), origin);
  const std::string message = fmt::format("the interval of this clock, which {} gives, must be positive",
                                          quoted_name(model_, clock->operand(0)->variable));
  ticks.act({ir::StatementKind::Assert,
             origin.place,
             {},
             {build_.relation(Op::Greater, next, build_.time()), build_.string(message), build_.boolean(false)}},
            nullptr);
}

/// Specification 16.10.
const Expr* Schedule::interval(const Partition& partition, Rate rate, Ticks& ticks) {
  const BaseClock& base = timing_.bases[partition.base];
  if (base.is_periodic()) return periodic_interval(base, rate.period);
  const Expr* clock = base.constructor;
  const Expr* first = clock->operand(clock->count - 1);
  if (clock->op != Op::EventClock) {
    const Expr* start = build_.to_real(start_of(build_, model_.variables[clock->operand(0)->variable]));
    first = scaled(clock->op == Op::RationalClock ? build_.divide(start, clock->operand(1)) : start, rate.period);
  }
  return build_.if_else(ticks.first(), first, build_.subtract(ticks.now(), build_.special(Op::Pre, {ticks.now()})));
}

}  // namespace sheave::clocks
