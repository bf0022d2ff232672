// A model's own functions that all its instances can have in common, so that each is typed and compiled once.
#pragma once

#include "compiler/instance/builder.h"

namespace sheave::instance {

/// Whether the function at a position of the owner's Table means the same as in the owner's class on its
/// own: nothing modifies it, and it names none of the owner's components, not even through another class.
bool is_independent_of(Instance& owner, std::uint32_t position);

}  // namespace sheave::instance
