// Turns matched equations into tasks, in an order in which they can be done.
#pragma once

#include "compiler/structure/graph/matching.h"
#include "compiler/structure/reduce/parameters.h"

namespace sheave::structure {

using TaskId = Index;

struct Task {
  enum class Kind : std::uint8_t { Assign, Loop, MixedLoop };

  Kind kind = Kind::Assign;
  bool varies = false;          ///< Its results change between events.
  EquationId equation = kNone;  ///< For a loop, that of its last part.
  Index index = kNone;          ///< In Scheduler::loops or mixed_loops.
  const Expr* value = nullptr;
  Row reads, writes;

  VariableId target() const { return writes[0]; }
};

struct Loop {
  std::vector<EquationId> equations;
  std::vector<VariableId> variables;  ///< Sorted.
  std::vector<VariableId> unknowns;
  std::vector<TaskId> inner, residuals;
  bool linear = false;
  std::vector<VariableId> coefficient_reads;
};

/// The body ends with the tasks of the cut, without which it has no cycle.
struct MixedLoop {
  std::vector<TaskId> body;
  std::vector<VariableId> cut;
};

struct Sorted {
  std::vector<TaskId> continuous;  ///< With discrete values held.
  std::vector<TaskId> all;
};

class Scheduler {
 public:
  Scheduler(Workspace& work, ParameterValues& values) : work_(work), values_(values) {}

  std::deque<Task> tasks;
  std::deque<Loop> loops;
  std::deque<MixedLoop> mixed_loops;

  /// The matching has a row for each equation; unmatched ones are left out. What an earlier call solved is reused.
  Sorted sort(const Matching& matching, std::span<const EquationId> equations);
  /// Sets `varies` of these tasks and of their results.
  void find_variation(std::span<const TaskId> continuous);
  /// In the last system sorted that had it.
  const Task& task_of(EquationId id) const { return tasks[task_of_[id]]; }

 private:
  TaskId add_assignment(EquationId id, const Expr* target, const Expr* value);
  TaskId add_compound(Task::Kind kind, Index index, std::span<const TaskId> parts,
                      std::span<const VariableId> unknowns);
  TaskId single(EquationId id, VariableId variable);
  TaskId loop(std::vector<EquationId> equations, std::vector<VariableId> variables);
  TaskId mixed_loop(std::vector<TaskId> members);
  /// The tasks' strong components, as positions in `members`, and for each whether it is a cycle.
  std::pair<Lists, std::vector<bool>> order(std::span<const TaskId> members);

  Workspace& work_;
  ParameterValues& values_;
  std::vector<TaskId> task_of_;
  std::vector<Index> writer_;  ///< Of each variable; all kNone between calls.
};

/// A row for each of Workspace::running. Throws Singular.
Matching match_running(const Workspace& work);

}  // namespace sheave::structure
