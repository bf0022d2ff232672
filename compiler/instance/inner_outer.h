// Finding the `inner` element that an `outer` one stands for (specification 5.4).
#pragma once

#include "compiler/instance/instance.h"

namespace sheave::instance {

/// Adds one to the model, with a warning, if there is none.
Instance& inner_component(Instance& outer);
/// `outer` is an element of `owner`. It stands for itself if there is no inner class.
Class& inner_class(Instance& owner, Class& outer);

/// Throws unless the inner component is a subtype of `outer`.
void check_inner(Instance& outer);

void warn_of_missing_inner(Instance& outer);

}  // namespace sheave::instance
