// What a name in the text means (specification 5.3 and 5.4). Iterators, `time`, `Connections` and the built-in
// functions are the caller's: they are not found here.
#pragma once

#include <string>
#include <vector>

#include "compiler/instance/instance.h"
#include "compiler/support/diagnostics.h"

namespace sheave::instance {

/// A component, a class, or an enumeration's literal.
struct Found {
  Instance* component = nullptr;  ///< Never one that is only `outer`: its `inner` is found instead.
  Class* type = nullptr;          ///< The class; or the literal's enumeration().
  int literal = 0;                ///< The literal's ordinal, from 1.
  Instance* outer = nullptr;      ///< The `outer` declaration that led to `component`, if any.

  explicit operator bool() const { return component != nullptr || type != nullptr; }
};

/// The first identifier of a name; of a global name with Tree::top_level(). Empty if there is none. Throws if it is
/// ambiguous, or a component of an enclosing class that is not constant. `Integer` and `String` are found, as classes.
Found lookup(Scope scope, Symbol name, Place place);

/// The identifier after a dot. `from` is a class or a scalar component: for `a[i].b`, pass `Found{&element}`. `scope`
/// is where the name is written. Throws if there is no such element or it may not be reached. The caller refuses a
/// component that is_conditional(), and a class reached through a component unless the name is that of a called
/// function.
Found select(const Found& from, Symbol name, Place place, Scope scope);

/// A whole name that must be a class. Throws if it is not.
Class& lookup_class(Scope scope, const syntax::Name& name);

/// The error for a name that lookup() did not find. It suggests the nearest of the visible names and `others`.
Error unknown_name(Scope scope, Symbol name, Place place, std::vector<std::string> others = {});

}  // namespace sheave::instance
