// The when-clauses in a state of a state machine, written as equations that can be suspended like any other.
#pragma once

#include "compiler/clocks/sections.h"

namespace sheave::clocks {

/// Afterwards the section has neither When nor Initial: the tick at which `reset` holds takes the place of
/// initialisation. Each condition becomes a new variable, whose trigger is an Edge with `reset` as a second operand.
/// Returns those of them that equations determine.
std::vector<VariableId> replace_whens(ir::Section& section, const Expr* reset, ir::Model& model, ir::Builder& builder);

}  // namespace sheave::clocks
