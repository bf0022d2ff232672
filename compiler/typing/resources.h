#pragma once

#include "compiler/typing/context.h"

namespace sheave::typing {

/// The absolute path for a `modelica://` or `file://` address (specification 13.5), or for a path. It need not exist.
std::string resolve_resource(const Context& cx, std::string_view address);

}  // namespace sheave::typing
