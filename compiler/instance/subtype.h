// Whether one class or component can stand for another (specification 6.4 to 6.6).
#pragma once

#include <string>

#include "compiler/instance/instance.h"

namespace sheave::instance {

/// What keeps `type` from being a subtype of `bound`, dimensions aside, as a clause for a message. Empty if nothing
/// does.
std::string why_not_subtype(Class& type, Class& bound);

}  // namespace sheave::instance
