// Reference pages, made from the declarations, descriptions and Documentation annotations of the requested classes.
// Both functions belong inside the `attempt` of a compilation whose request keeps documentation.
#pragma once

#include <string>

#include "compiler/driver/compilation.h"

namespace sheave::driver {

std::string documentation_text(Compilation& compilation);

/// Writes FULL.NAME.md for each class and all inside it, and returns how many. The folder is made if need be.
std::size_t write_documentation(Compilation& compilation, const std::string& folder);

}  // namespace sheave::driver
