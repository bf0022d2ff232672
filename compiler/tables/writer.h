#pragma once

#include <optional>

#include "compiler/tables/labels.h"

namespace sheave::tables {

/// Writes tasks as steps, and steps as routines. The first step for a task also describes its loop or relation.
class Writer {
 public:
  Writer(const Sorted& model, Slots& places, Labels& names, System& system)
      : sorted(model), slots(places), labels(names), system_(system) {}

  const Sorted& sorted;
  const Equations& equations = sorted.equations;
  const Variables& variables = equations.variables();
  const structure::Schedule& schedule = sorted.schedule;
  Slots& slots;
  Labels& labels;

  /// kNone if there are no steps.
  runtime::RoutineId routine(std::vector<Step> steps, Routine::Use use, bool checked = true);
  runtime::RoutineId routine(std::span<const TaskId> tasks, Routine::Use use);
  /// For tasks that run between events, where small linear loops need not call the runtime.
  runtime::RoutineId routine_between_events(std::span<const TaskId> tasks, Routine::Use use);
  Step assignment(VariableId target, const Expr* value, ir::Origin origin);
  Step with_detail(Step step, Step::Detail detail);

  /// The derivatives of `outputs` by `inputs`, through these tasks. If there are `values`, they stand for the tasks'
  /// own.
  runtime::Chain chain(std::span<const VariableId> inputs, std::span<const TaskId> tasks, Row outputs, Routine::Use use,
                       std::span<const Expr* const> values = {});
  /// target := value, outside the sorted equations.
  struct Assignment {
    VariableId target;
    const Expr* value;
    ir::Origin origin;
    bool adds = false;  ///< The target is an input too, and keeps its own change.
  };
  runtime::Chain chain(std::span<const VariableId> inputs, std::span<const Assignment> assignments, Row outputs);
  bool is_real(VariableId id) const { return variables.node(id)->type->kind == ir::TypeKind::Real; }

 private:
  class ChainWriter;
  class InlineLoop;

  const Step& step(TaskId id, Routine::Use use);
  Step service(const Task& task, SheaveService kind, std::size_t index);
  Step loop(const Task& task, Routine::Use use);
  void describe_variables(const structure::Loop& source, runtime::Loop& made);
  /// False, with no step added, unless the task is a small linear loop.
  bool solve_in_line(TaskId id, Routine::Use use, std::vector<Step>& steps);
  Step mixed_loop(const Task& task, Routine::Use use);
  Step relation(const Task& task, const Equation& equation);

  System& system_;
  std::vector<std::optional<Step>> steps_;  ///< Of each task.
  std::vector<Index> nodes_;                ///< Each variable's node in the chain being written; else kNone.
};

}  // namespace sheave::tables
