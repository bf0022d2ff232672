#pragma once

#include "compiler/ir/expand.h"

namespace sheave::lower {

/// A call statement that does what these statements of a model's algorithm do, by a new function. Only the relations
/// that are the same in every turn still generate events. `iterators` are the values of those of the loops around them.
/// The statements have no When, Reinit or Terminate, which typing moves out of a loop whose turns are not known.
ir::Statement outline(ir::Builder& builder, const ir::Statements& body, const ir::Substitution& iterators);

}  // namespace sheave::lower
