// What to tell a user whose name names nothing.
#pragma once

#include "compiler/instance/class.h"
#include "compiler/support/diagnostics.h"

namespace sheave::instance {

/// For a word that another language has, such as `double` or `ln`: "; Modelica writes ...". Otherwise empty.
std::string foreign_word_advice(Symbol name);

/// `Mode.idle` for `idle`, if `holder` declares such an enumeration. Otherwise empty.
std::string qualified_literal(Symbol name, const syntax::Class& holder);

/// Completes an error about an element that `type` lacks: with the nearest name, or where else its library has that
/// name, or else with what `type` does have. For a modifier, that is its parameters.
Error with_advice(Error error, Symbol name, Class& type, bool for_modifier);

/// Moves a message about the inside of `part` to where the model declares the component that holds it, which the user
/// can change. A note keeps the other place.
Error at_own_component(Error error, const Instance* part, std::string remark);

}  // namespace sheave::instance
