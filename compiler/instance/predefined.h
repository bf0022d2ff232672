// The predefined types (specification 4.8).
#pragma once

#include "compiler/instance/context.h"

namespace sheave::instance {

/// Makes the top-level scope, with the predefined classes.
void add_predefined(Context& context);

/// None for a class that is not one of them. StateSelect and AssertionLevel are ordinary enumerations.
Primitive primitive_of(const syntax::Class& definition);

/// Real, Integer, Boolean and String may not be declared.
bool is_reserved(Symbol name);

std::span<const Attribute> attributes_of(Primitive primitive);
Symbol symbol_of(Attribute attribute);

}  // namespace sheave::instance
