// Equation and algorithm sections (specification 8 and 11.1).
#pragma once

#include "compiler/typing/context.h"

namespace sheave::flatten {

/// Appends one section of the model instance of the context. Returns the number of scalar equations that it gives.
std::int64_t flatten_section(const typing::Context& cx, const syntax::Section& section);

}  // namespace sheave::flatten
