// The lookups that only this stage needs; lookup.h has the others.
#pragma once

#include "compiler/instance/lookup.h"

namespace sheave::instance {

struct Context;

/// A predefined class or a library's top-level class, or null.
Class* top_level(Context& context, Symbol name);

/// The base that an extends clause of `derived`, which is being expanded, names. It may not be replaceable.
Class& lookup_base(Class& derived, const syntax::Name& name);

/// Whether the name may mean another class in another instance of the same class.
bool depends_on_instance(Scope scope, const syntax::Name& name);

/// The names of the elements that a class has, for suggestions.
std::vector<std::string> element_names(Class& type);

}  // namespace sheave::instance
