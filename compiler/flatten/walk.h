// Going through the instance tree, and through equations whose structure parameters decide.
#pragma once

#include "compiler/typing/context.h"

namespace sheave::flatten {

/// Each leaf below a component, in the order of declaration.
void for_each_leaf(instance::Instance& component, FunctionRef<void(instance::Instance&)> visit);
/// The component and each scalar below it that can have equations, innermost first.
void for_each_model(instance::Instance& component, FunctionRef<void(instance::Instance&)> visit);
/// The sections of a model, inherited ones first, each with the context in which it is read.
void for_each_section(typing::Typer& typer, instance::Instance& model,
                      FunctionRef<void(const typing::Context&, const syntax::Section&)> visit);

/// Calls `body` for each iteration of a for-equation.
void unroll(const typing::Context& cx, const syntax::ForClause& loop, FunctionRef<void(const typing::Context&)> body);

/// Of a branch of an if-equation; true for `else`.
typing::Value type_condition(const typing::Context& cx, const syntax::Branch& branch);

struct OpenBranch {
  typing::Value condition;  ///< Null for one that is taken if no earlier one is.
  syntax::Clauses body;
};
/// The branches of an if-equation that parameters do not rule out. The last has no condition, and may be empty.
std::vector<OpenBranch> open_branches(const typing::Context& cx, const syntax::IfClause& clause);

/// Whether it is a call of `Connections.root`, `Connections.potentialRoot` or `Connections.branch`.
bool is_graph_call(const syntax::Clause& clause);

}  // namespace sheave::flatten
