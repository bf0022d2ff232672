#include "compiler/tables/assemble.h"

#include <algorithm>
#include <array>
#include <map>

#include "compiler/tables/actions.h"
#include "compiler/tables/flows.h"
#include "compiler/tables/hazards.h"
#include "compiler/tables/parts.h"
#include "compiler/tables/variables.h"

namespace sheave::tables {
namespace {

using Use = Routine::Use;

/// Hands out the tasks that must be done between events, each once.
class Demand {
 public:
  Demand(const Variables& variables, const structure::Schedule& schedule, std::span<const TaskId> continuous)
      : schedule_(schedule), wanted_(variables.size()) {
    std::copy_if(continuous.begin(), continuous.end(), std::back_inserter(left_),
                 [&](TaskId id) { return schedule.tasks[id].varies; });
  }

  void want(Row variables) {
    for (const VariableId id : variables) wanted_[id] = true;
  }

  std::vector<TaskId> take_wanted() {
    std::vector<TaskId> taken, left;
    for (auto id = left_.rbegin(); id != left_.rend(); ++id) {
      const Task& task = schedule_.tasks[*id];
      const bool wanted =
          std::any_of(task.writes.begin(), task.writes.end(), [&](VariableId written) { return wanted_[written]; });
      if (wanted) want(task.reads);
      (wanted ? taken : left).push_back(*id);
    }
    left_.assign(left.rbegin(), left.rend());
    std::reverse(taken.begin(), taken.end());
    return taken;
  }

  const std::vector<TaskId>& left() const { return left_; }

 private:
  const structure::Schedule& schedule_;
  std::vector<bool> wanted_;
  std::vector<TaskId> left_;
};

bool is_nonlinear_loop(const structure::Schedule& schedule, const Task& task) {
  return task.kind == Task::Kind::Loop && !schedule.loops[task.index].linear;
}

/// Marks the relations whose operands come, however indirectly, from a nonlinear loop.
void find_iterated_relations(Writer& writer, runtime::Description& description) {
  if (description.followed_loops.empty()) return;
  std::vector<bool> iterated(writer.variables.size());
  std::unordered_set<runtime::Slot> slots;
  for (const TaskId id : writer.sorted.running.continuous) {
    const Task& task = writer.schedule.tasks[id];
    const bool inherits = std::ranges::any_of(task.reads, [&](VariableId read) { return iterated[read]; });
    if (!inherits && !is_nonlinear_loop(writer.schedule, task)) continue;
    for (const VariableId written : task.writes) {
      iterated[written] = true;
      slots.insert(writer.slots.of(written));
    }
  }
  for (runtime::Relation& relation : description.relations) {
    relation.iterated = slots.contains(relation.left) || slots.contains(relation.right);
  }
}

/// Raises Description::row_stage to `stage`, if one of its tasks can have a fault or leave a bound.
void require_in_rows(Writer& writer, std::span<const TaskId> tasks, runtime::Stage stage,
                     const std::unordered_set<runtime::Slot>& bounded, runtime::Description& description) {
  const auto is_bounded = [&](VariableId id) { return bounded.contains(writer.slots.of(id)); };
  const bool needed = std::ranges::any_of(tasks, [&](TaskId id) {
    const Task& task = writer.schedule.tasks[id];
    return is_hazard(writer.variables, writer.schedule, task, stage <= runtime::Stage::Roots) ||
           std::ranges::any_of(task.writes, is_bounded);
  });
  if (needed) description.row_stage = stage;
}

void write_linearization(Writer& writer, runtime::Description& description) {
  const Variables& variables = writer.variables;
  std::vector<VariableId> inputs = writer.sorted.states.variables, outputs = writer.sorted.states.rates;
  for (VariableId id = 0; id < variables.declared(); ++id) {
    const ir::Variable& variable = variables.declaration(id);
    if (variable.type()->kind != ir::TypeKind::Real) continue;
    for (VariableId input = id; input != kNone && variables.is_input(input); input = variables[input].derivative)
      inputs.push_back(input);
    if (variable.causality == ir::Causality::Output) outputs.push_back(writer.slots.stored_in(id)->variable);
  }
  description.linearization = writer.chain(inputs, writer.sorted.running.continuous, outputs, Use::Once);
}

/// Returns the tasks that the derivatives need.
std::vector<TaskId> write_running(Writer& writer, const Options& options, runtime::Description& description) {
  const Variables& variables = writer.variables;
  Demand demand(variables, writer.schedule, writer.sorted.running.continuous);
  demand.want(writer.sorted.states.rates);
  std::vector<TaskId> derivatives = demand.take_wanted();
  for (const EquationId id : writer.equations.running) {
    const Equation& equation = writer.equations[id];
    if (equation.kind == Equation::Kind::Compare) demand.want(equation.reads);
    if (equation.is_replayed()) demand.want({&equation.left->variable, 1});
  }
  for (const structure::Delay& delay : writer.equations.delays) demand.want({&delay.input->variable, 1});
  for (const structure::Transport& each : writer.equations.transports)
    demand.want(std::array{each.input->variable, each.far_input->variable, each.inward->variable});
  // A nonlinear loop stays on its branch only if it is followed in short strides, whether or not a state needs it.
  for (const TaskId id : demand.left()) {
    const Task& task = writer.schedule.tasks[id];
    if (is_nonlinear_loop(writer.schedule, task)) demand.want(task.writes);
  }
  const std::vector<TaskId> roots = demand.take_wanted();
  for (const lower::Action& action : writer.equations.actions) {
    if (action.in_when) continue;
    demand.want(variables.in({action.guard}));
    for (const Expr* operand : action.operands) demand.want(variables.in({operand}));
  }
  const std::vector<TaskId> checked = demand.take_wanted();

  runtime::Routines& routines = description.routines;
  routines.derivatives = writer.routine_between_events(derivatives, Use::EachStep);
  routines.roots = writer.routine_between_events(roots, Use::EachStep);
  routines.checked = writer.routine_between_events(checked, Use::AtOutputs);
  routines.outputs = writer.routine_between_events(demand.left(), Use::AtOutputs);
  for (std::uint32_t i = 0; i < description.loops.size(); ++i) {
    if (description.loops[i].kind == runtime::Loop::Kind::Nonlinear) description.followed_loops.push_back(i);
  }
  routines.event = writer.routine(writer.sorted.running.all, Use::AtEvents);
  find_iterated_relations(writer, description);

  description.bounds = describe_bounds(variables, writer.slots, writer.labels);
  std::unordered_set<runtime::Slot> bounded;
  for (const runtime::Bound& bound : description.bounds) bounded.insert(bound.value);
  require_in_rows(writer, derivatives, runtime::Stage::Derivatives, bounded, description);
  require_in_rows(writer, roots, runtime::Stage::Roots, bounded, description);
  require_in_rows(writer, checked, runtime::Stage::Checks, bounded, description);
  require_in_rows(writer, demand.left(), runtime::Stage::Outputs, bounded, description);

  description.jacobian =
      writer.chain(writer.sorted.states.variables, derivatives, writer.sorted.states.rates, Use::AtOutputs);
  if (options.linearization) write_linearization(writer, description);
  return derivatives;
}

void describe_transport(Writer& writer, const Equation& equation, runtime::Description& description) {
  const structure::Transport& transport = writer.equations.transports[equation.delay];
  Slots& slots = writer.slots;
  runtime::Transport made{.result = slots.of(equation.left),
                          .input = slots.of(transport.input),
                          .far_input = slots.of(transport.far_input),
                          .position = slots.of(transport.position),
                          .inward = slots.of(transport.inward),
                          .site = writer.labels.site(equation.origin, kNone, equation.reads)};
  for (const ir::Expr* variable : transport.profile) made.profile.push_back(slots.of(variable));
  description.transports.resize(writer.equations.transports.size());
  description.transports[equation.delay] = std::move(made);
}

void describe_events(Writer& writer, runtime::Description& description) {
  const Variables& variables = writer.variables;
  Slots& slots = writer.slots;
  Labels& labels = writer.labels;
  for (const structure::Sample& sample : writer.equations.samples) {
    const runtime::SiteId site = labels.site(sample.origin, kNone, variables.in({sample.start, sample.interval}));
    description.samples.push_back({slots.of(sample.active), slots.of(sample.start), slots.of(sample.interval), site});
  }
  for (const EquationId id : writer.equations.running) {
    const Equation& equation = writer.equations[id];
    if (equation.kind == Equation::Kind::Transport) describe_transport(writer, equation, description);
    if (equation.kind != Equation::Kind::Delay) continue;
    const structure::Delay& delay = writer.equations.delays[equation.delay];
    description.delays.push_back({slots.of(equation.left), slots.of(delay.input), slots.of(delay.delay),
                                  slots.of(delay.longest), delay.varies,
                                  labels.site(equation.origin, kNone, variables.in({delay.delay, delay.longest}))});
  }
  for (const structure::Previous& previous : variables.previous) {
    const bool discrete = variables.declaration(previous.variable).variability == ir::Variability::Discrete;
    description.previous.push_back(
        {slots.of(previous.value), slots.of(previous.previous), discrete || !variables.of(previous.value).varies});
  }
}

/// The slots of these entries, and the routine that computes them.
std::pair<std::vector<runtime::Slot>, runtime::RoutineId> write_matrix(Writer& writer,
                                                                       std::span<const Expr* const> entries,
                                                                       ir::Origin origin) {
  std::vector<Step> steps;
  std::vector<VariableId> matrix;
  for (const Expr* entry : entries) {
    matrix.push_back(writer.slots.temporary()->variable);
    steps.push_back(writer.assignment(matrix.back(), entry, origin));
  }
  return {writer.slots.of(matrix), writer.routine(std::move(steps), Use::AtOutputs, false)};
}

/// States have one kind if they have the same unit or, lacking units, are the same derivative of one declaration.
std::vector<std::uint32_t> kinds_of_states(const Variables& variables, Row states) {
  std::map<std::tuple<std::string, std::uint32_t, int>, std::uint32_t> numbers;
  std::vector<std::uint32_t> kinds;
  for (VariableId id : states) {
    int order = 0;
    for (; !variables.declaration(id).path && variables[id].integral != kNone; ++order) id = variables[id].integral;
    const ir::Variable& variable = variables.declaration(id);
    const std::string& unit = variable.attributes->unit.str();
    const std::uint32_t declaration = !unit.empty() ? 0 : variable.path ? variable.place.offset : ~id;
    const auto next = static_cast<std::uint32_t>(numbers.size());
    kinds.push_back(numbers.try_emplace({unit, declaration, order}, next).first->second);
  }
  return kinds;
}

void describe_states(Writer& writer, runtime::Description& description) {
  const Variables& variables = writer.variables;
  Slots& slots = writer.slots;
  Labels& labels = writer.labels;
  for (const VariableId id : writer.sorted.states.variables)
    description.nominals.push_back(slots.attribute(variables[id].nominal));
  description.state_kinds = kinds_of_states(variables, writer.sorted.states.variables);
  for (const structure::StateSet& set : writer.sorted.states.sets) {
    const auto [matrix, routine] = write_matrix(writer, set.matrix, set.origin);
    description.state_sets.push_back({slots.of(set.states), slots.of(set.candidates), slots.of(set.selection), matrix,
                                      routine, labels.site(set.origin, kNone, set.candidates)});
  }
  for (const structure::ForcedChoice& choice : writer.sorted.states.forced_choices) {
    const auto [matrix, routine] = write_matrix(writer, choice.matrix, choice.origin);
    description.forced_choices.push_back({slots.of(choice.solved), slots.of(choice.forced), matrix, routine,
                                          labels.site(choice.origin, kNone, choice.solved)});
  }
}

}  // namespace

System assemble(const Sorted& sorted, const Options& options, const Sources& sources) {
  const Variables& variables = sorted.equations.variables();
  System system{variables.model()};
  runtime::Description& description = system.description;
  const ir::Experiment& experiment = system.model.experiment;
  description = {system.model.name,   system.model.description, experiment.start_time,      experiment.stop_time,
                 experiment.interval, experiment.tolerance,     sorted.equations.flat_count};
  description.states = static_cast<std::uint32_t>(sorted.states.variables.size());
  description.has_homotopy = std::ranges::any_of(sorted.initial.tasks, [&](TaskId id) {
    return std::ranges::count(sorted.schedule.tasks[id].reads, variables.homotopy->variable) > 0;
  });

  Slots slots(sorted, system);
  Labels labels(slots, sources, description);
  Writer writer(sorted, slots, labels, system);
  const std::vector<TaskId> derivatives = write_running(writer, options, description);
  description.routines.initial = writer.routine(sorted.initial.tasks, Use::Once);
  describe_events(writer, description);
  describe_states(writer, description);
  describe_variables(sorted.equations, slots, labels, description);
  write_actions(writer,
                description);  // Last of the routines, since it computes the attributes that the others ask for.
  if (options.flows) description.flows = write_flows(writer, derivatives);
  divide_events(variables, system);
  labels.describe_declarations(system.model);
  set_first_values(sorted.equations, slots, labels, system);
  return system;
}

}  // namespace sheave::tables
