#pragma once

#include <vector>

#include "compiler/ir/model.h"
#include "compiler/support/diagnostics.h"

namespace sheave::lower {

/// Checks what when-clauses assign and reinitialise (specification 4.5, 8.3.5 and 8.3.6), and makes each variable that
/// they assign Discrete.
void apply_when_rules(ir::Model& model, Diagnostics& diagnostics);

/// Calls `visit` on each Variable, or Pre or Der of one, that a target may stand for.
void for_each_cell(const ir::Expr* target, FunctionRef<void(const ir::Expr*)> visit);
/// The same for each target of an assignment or call among these statements.
void for_each_assigned(std::span<const ir::Statement> statements, FunctionRef<void(const ir::Expr*, Place)> visit);

}  // namespace sheave::lower
