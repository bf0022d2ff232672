// Values for parameters from outside the model, as its outermost modifiers.
#pragma once

#include "compiler/instance/context.h"
#include "compiler/instance/modifier.h"

namespace sheave::instance {

/// The layers of the model, whose scope lacks its instance. A later override is outside an earlier one.
std::vector<Layer> override_layers(Context& context, Class& model, std::span<const Override> overrides);

/// Throws Code::Usage unless the override names a parameter of the model.
void check_override(Instance& model, const Override& override);

}  // namespace sheave::instance
