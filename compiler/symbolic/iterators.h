#pragma once

#include "compiler/ir/builder.h"

namespace sheave::symbolic {

/// An operator of models has one record for each instance, so its operands cannot have an iterator whose values are
/// known only while running. Returns an expression of the same value in which they have none. Throws an Error if the
/// instances would be without number.
const ir::Expr* with_iterators_outside(ir::Builder& builder, const ir::Expr* call);

}  // namespace sheave::symbolic
