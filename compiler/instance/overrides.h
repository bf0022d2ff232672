// Values for parameters from outside the model, as its outermost modifiers.
#pragma once

#include "compiler/instance/context.h"
#include "compiler/instance/modifier.h"

namespace sheave::instance {

/// The layers for a model that has none yet. A later override is outside an earlier one.
std::vector<Layer> override_layers(Context& context, Instance& model, std::span<const Override> overrides);

/// The element of an array that an Override's subscripts name, counted from 0 by rows. Throws Code::Usage for none.
std::int64_t position_of(Instance& array, syntax::Exprs subscripts, Place place);

/// Throws Code::Usage unless the override names a parameter of the model.
void check_override(Instance& model, const Override& override);

}  // namespace sheave::instance
