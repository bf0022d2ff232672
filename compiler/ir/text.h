#pragma once

#include <optional>
#include <string>

#include "compiler/ir/expr.h"

namespace sheave::ir {

/// The value of a Text whose operands are literals, or nothing if its format or a width is not valid.
std::optional<std::string> text_of_literals(Exprs operands);

}  // namespace sheave::ir
