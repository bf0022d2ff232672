// What each kind of class, and each prefix, allows (specification 4.4.2, 4.6, 7.1.3, 9.3).
#pragma once

#include "compiler/instance/instance.h"

namespace sheave::instance {

struct Declaration;

struct Base {
  Class* type;
  Place place;  ///< Of its name in the derived class.
};

/// Checks a class that has just been expanded.
void check_class(Class& type, std::span<const Base> bases);

/// Checks that a `break` in an extends clause matches something in `base` that may be removed.
void check_deselection(const syntax::Argument& argument, Class& base);
/// Whether a `break` removes a connect-equation.
bool deselects(const syntax::Argument& argument, const syntax::Connect& connect);

/// Checks the prefixes and the class of a component that has just been made.
void check_component(Instance& component, const Declaration& declaration);

/// Checks a scalar connector of the model whose components are all made.
void check_connector(Instance& connector);

}  // namespace sheave::instance
