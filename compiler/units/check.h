#pragma once

#include "compiler/ir/model.h"
#include "compiler/support/diagnostics.h"

namespace sheave::units {

/// Warns where a model adds, compares or equates quantities of different units: once for each place in the source,
/// and a few times in all. It takes one walk of the model.
///
/// Only what is certain is reported. A literal, a call and a variable without a known unit may have any unit, and so
/// may a product with one of them: `9.81*time` is a speed, and `1000*length` is in millimetres.
void check(const ir::Model& model, Diagnostics& diagnostics);

}  // namespace sheave::units
