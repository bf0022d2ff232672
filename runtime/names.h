// A description's variables and their values, as the model writes them.
#pragma once

#include <string>

#include "runtime/description.h"

namespace sheave::runtime {

std::string full_name(const Description& description, NameId name);
/// With der() round it, if it is a derivative.
std::string full_name(const Description& description, const Variable& variable);
/// As Modelica writes it. `slot` is the variable's slot.
std::string value_text(const Description& description, const Variable& variable, double slot);

}  // namespace sheave::runtime
