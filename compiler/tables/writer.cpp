#include "compiler/tables/writer.h"

#include <algorithm>

#include "compiler/structure/sort/guesses.h"
#include "compiler/tables/hoister.h"
#include "compiler/tables/shared_calls.h"

namespace sheave::tables {

using Use = Routine::Use;

runtime::RoutineId Writer::routine(std::vector<Step> steps, Use use, bool checked) {
  if (steps.empty()) return kNone;
  std::vector<runtime::SiteId>& sites = system_.description.routine_sites.emplace_back();
  for (const Step& each : steps) {
    if (each.site != kNone) sites.push_back(each.site);
  }
  const bool often = use == Use::EachStep || use == Use::AtOutputs;
  if (often || variables.has_calls()) share_calls(variables.build, slots, steps, often);
  system_.routines.push_back({std::move(steps), use, checked});
  return static_cast<runtime::RoutineId>(system_.routines.size() - 1);
}

runtime::RoutineId Writer::routine(std::span<const TaskId> tasks, Use use) {
  std::vector<Step> steps;
  steps.reserve(tasks.size());
  for (const TaskId id : tasks) steps.push_back(step(id, use));
  return routine(std::move(steps), use);
}

runtime::RoutineId Writer::routine_between_events(std::span<const TaskId> tasks, Use use) {
  std::vector<Step> steps;
  steps.reserve(tasks.size());
  for (const TaskId id : tasks) {
    if (!solve_in_line(id, use, steps)) steps.push_back(step(id, use));
  }
  return routine(std::move(steps), use);
}

Step Writer::assignment(VariableId target, const Expr* value, ir::Origin origin) {
  return {.target = target, .site = labels.site(origin, target, variables.in({value})), .value = value};
}

Step Writer::with_detail(Step step, Step::Detail detail) {
  step.detail = variables.build.arena().make<Step::Detail>(detail);
  return step;
}

Step Writer::service(const Task& task, SheaveService kind, std::size_t index) {
  return with_detail({.kind = Step::Kind::Service},
                     {.reads = task.reads, .writes = task.writes, .service = kind, .index = static_cast<Index>(index)});
}

const Step& Writer::step(TaskId id, Use use) {
  steps_.resize(schedule.tasks.size());
  if (steps_[id]) return *steps_[id];
  const Task& task = schedule.tasks[id];
  const Equation& equation = equations[task.equation];
  if (task.kind == Task::Kind::Loop) return steps_[id].emplace(loop(task, use));
  if (task.kind == Task::Kind::MixedLoop) return steps_[id].emplace(mixed_loop(task, use));
  if (equation.kind == Equation::Kind::Transport)
    return steps_[id].emplace(service(task, SheaveTransport, equation.delay));
  if (equation.kind == Equation::Kind::Delay) return steps_[id].emplace(service(task, SheaveDelay, equation.delay));
  // Operands that change only at events need no watching, and are compared exactly.
  if (equation.kind == Equation::Kind::Compare && variables.any_varies(task.reads))
    return steps_[id].emplace(relation(task, equation));
  return steps_[id].emplace(Step{
      .target = task.target(), .site = labels.site(equation.origin, task.target(), task.reads), .value = task.value});
}

Step Writer::loop(const Task& task, Use use) {
  using Kind = runtime::Loop::Kind;
  const structure::Loop& source = schedule.loops[task.index];
  runtime::Loop made;
  if (source.linear)
    made.kind =
        use == Use::Once || variables.any_varies(source.coefficient_reads) ? Kind::Linear : Kind::LinearBetweenEvents;
  std::vector<TaskId> body = source.inner;
  body.insert(body.end(), source.residuals.begin(), source.residuals.end());
  std::vector<Step> invariants, steps;
  std::vector<const Expr*> values;
  Hoister hoister(variables.build, slots, source, invariants);
  for (const TaskId id : body) {
    steps.push_back(use == Use::EachStep ? hoister(step(id, use)) : step(id, use));
    values.push_back(steps.back().value);
  }
  made.invariants = routine(std::move(invariants), use);
  made.residuals = routine(std::move(steps), use);
  describe_variables(source, made);
  std::vector<VariableId> residuals;
  for (const TaskId id : source.residuals) {
    made.equations.push_back(step(id, use).site);
    residuals.push_back(schedule.tasks[id].target());
  }
  made.jacobian =
      chain(source.unknowns, body, residuals, made.kind == Kind::LinearBetweenEvents ? Use::AtEvents : use, values);
  system_.description.loops.push_back(std::move(made));
  return service(task, SheaveSolve, system_.description.loops.size() - 1);
}

void Writer::describe_variables(const structure::Loop& source, runtime::Loop& made) {
  std::vector<Step> late;
  const auto hint = [&](const Expr* attribute) {
    if (source.linear) return kNone;
    const Expr* value = structure::late_attribute(variables, attribute);
    if (!value) return slots.attribute(attribute);
    const Expr* held = slots.temporary();
    late.push_back(assignment(held->variable, value, {value->place}));
    return slots.of(held);
  };
  for (const VariableId id : source.unknowns) {
    const Facts& facts = variables[id];
    const runtime::Slot nominal = source.linear ? slots.attribute(facts.nominal) : hint(facts.nominal);
    made.unknowns.push_back({slots.of(id), hint(facts.start), nominal, hint(facts.min), hint(facts.max)});
  }
  for (const TaskId inner : source.inner) {
    const VariableId id = schedule.tasks[inner].target();
    const Facts& facts = variables[id];
    if (source.linear || (!facts.min && !facts.max)) continue;
    made.bounded.push_back({slots.of(id), kNone, hint(facts.nominal), hint(facts.min), hint(facts.max)});
  }
  made.attributes = routine(std::move(late), Use::Once, false);
}

Step Writer::mixed_loop(const Task& task, Use use) {
  const structure::MixedLoop& source = schedule.mixed_loops[task.index];
  std::vector<VariableId> cut, counts, reals;
  for (const TaskId id : std::span(source.body).last(source.cut.size())) {
    const Task& part = schedule.tasks[id];
    const ir::TypeKind kind = variables.node(part.target())->type->kind;
    const bool is_real = kind == ir::TypeKind::Real && equations[part.equation].kind != Equation::Kind::Compare;
    (kind == ir::TypeKind::Boolean ? cut : is_real ? reals : counts).push_back(part.target());
  }
  const auto booleans = static_cast<Index>(cut.size());
  cut.insert(cut.end(), counts.begin(), counts.end());
  cut.insert(cut.end(), reals.begin(), reals.end());
  const Task& last = schedule.tasks[source.body.back()];
  runtime::MixedLoop made{routine(source.body, use), slots.of(cut), booleans, static_cast<Index>(reals.size()),
                          labels.site(equations[last.equation].origin, kNone, last.reads)};
  system_.description.mixed_loops.push_back(std::move(made));
  return service(task, SheaveSettle, system_.description.mixed_loops.size() - 1);
}

Step Writer::relation(const Task& task, const Equation& equation) {
  using Kind = runtime::Relation::Kind;
  const structure::Relation& source = equations.relations.at(task.target());
  runtime::Relation made{.result = slots.of(task.target()),
                         .left = slots.of(source.left),
                         .right = slots.of(source.right),
                         .site = labels.site(equation.origin, kNone, source.shown),
                         .inverted = source.inverted};
  if (source.right) {
    const bool scheduled = equations.is_scheduled(source);
    const bool strict = task.value->op == Op::Greater;
    made.kind = scheduled ? (strict ? Kind::After : Kind::From) : (strict ? Kind::Greater : Kind::GreaterEqual);
    made.nominal =
        slots.attribute(variables.of(variables.of(source.left).nominal ? source.left : source.right).nominal);
  } else {
    made.kind = task.value->builtin == ir::Builtin::Floor ? Kind::Floor : Kind::Truncate;
  }
  system_.description.relations.push_back(made);
  return service(task, SheaveCompare, system_.description.relations.size() - 1);
}

}  // namespace sheave::tables
