// Finds what must change for a step of an event to be worth running again.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/tables/slots.h"

namespace sheave::tables {

/// A when-clause's condition, `c and not pre(c)`, is true only in an iteration in which c or pre(c) has changed. Such a
/// condition is called momentary here. Whatever it guards need not be watched, however that varies.
class Triggers {
 public:
  explicit Triggers(const Variables& variables) : variables_(variables) {}

  /// The step has no new effect unless one of these has changed since it last ran. They are not parameters, and change
  /// only at events. Nothing if it must run in every iteration. Steps are to be given in the order in which they run.
  std::optional<std::vector<VariableId>> of(const Step& step);

  /// These two take the temporaries of routines too.
  bool varies(VariableId id) const { return id < variables_.size() && variables_[id].varies; }
  bool is_parameter(VariableId id) const;

 private:
  void add_assignment(const Step& step);
  void add(const Expr* expr);
  bool add_if_momentary(const Expr* condition, bool truth = true);
  bool is_edge(const Expr* condition) const;

  const Variables& variables_;
  /// The Booleans that are assigned a momentary condition, and its triggers.
  std::unordered_map<VariableId, std::vector<VariableId>> momentary_;
  // Of the present step.
  std::vector<VariableId> found_;
  bool always_ = false;
};

}  // namespace sheave::tables
