// Whether two pieces of text say the same, apart from spacing, descriptions and annotations.
#pragma once

#include "compiler/instance/modifier.h"

namespace sheave::instance {

bool identical(const syntax::Expr* a, const syntax::Expr* b);
bool identical(const syntax::Element& a, const syntax::Element& b);
bool identical(const Modifier& a, const Modifier& b);

}  // namespace sheave::instance
