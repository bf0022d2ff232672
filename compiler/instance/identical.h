// Whether two pieces of text say the same, apart from spacing, descriptions and annotations.
#pragma once

#include "compiler/instance/modifier.h"

namespace sheave::instance {

bool identical(const syntax::Expr* a, const syntax::Expr* b);
bool identical(const syntax::Element& a, const syntax::Element& b);
/// Whether two components are declared alike, and with the same value, whatever else their modifiers say.
bool identical_but_for_modifiers(const syntax::Component& a, const syntax::Component& b);
bool identical(const Modifier& a, const Modifier& b);

}  // namespace sheave::instance
