#pragma once

#include <string>

#include "compiler/ir/model.h"

namespace sheave::ir {

/// For messages and tests, with the user's names.
std::string to_string(const Expr* expr, const Model& model);
std::string to_string(const Equation& equation, const Model& model);

/// The whole model, with the types and functions that it uses, as Modelica that compiles to the same result.
std::string print(const Model& model);

}  // namespace sheave::ir
