// Modifiers (specification 7.2). They are never merged: an instance keeps a list of layers, outermost first.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "compiler/instance/class.h"

namespace sheave::instance {

struct Context;

/// All that one modification says of one element: `a.b = 1, a(c = 2)` is one Modifier with two children.
struct Modifier {
  const Modifier* find(Symbol child) const;
  std::span<const Modifier> children() const { return {first_child, child_count}; }
  bool gives_value() const { return value != nullptr || breaks; }

  Symbol name;
  Place place;
  bool each = false;
  bool final = false;
  bool breaks = false;
  bool overrides = false;  ///< Part of an Override.
  const syntax::Expr* value = nullptr;
  const syntax::Element* redeclared = nullptr;
  std::string_view description;
  syntax::Exprs subscripts;  ///< An Override can be for one element of an array.
  const Modifier* first_child = nullptr;
  std::size_t child_count = 0;
};

/// A modifier with the scope it was written in.
struct Layer {
  static constexpr std::uint16_t kFromClass = std::numeric_limits<std::uint16_t>::max();

  /// The layer that this one, which is number `position` of its list, gives to one of its modifier's children.
  Layer descend(const Modifier& child, std::uint16_t position) const {
    return {&child, scope, position, child.each ? std::uint8_t{0} : split};
  }

  const Modifier* modifier = nullptr;
  /// In a Layout, which instances share, a scope without an instance stands for each of them.
  Scope scope;
  /// Which of the owner's layers it comes from.
  std::uint16_t origin = kFromClass;
  /// How many of the innermost subscripts of the arrays around the instance apply to its values (specification 7.2.5).
  std::uint8_t split = 0;
  /// It modifies a base class, and so may reach protected elements (specification 4.1).
  bool of_base = false;
};

/// A Layout's scope as part of one instance.
inline Scope within(Instance* instance, Scope scope) {
  return {scope.instance == nullptr && scope.lexical != nullptr ? instance : scope.instance, scope.lexical};
}

/// The modifier of a declaration or an extends clause; null for none. Throws if it modifies something twice.
const Modifier* read_modifier(Context& context, const syntax::Modification* modification);

/// Throws if one of `layers`, outermost first, changes what an inner one made final, or changes anything although the
/// element's `declaration`, which may be null, is final (specification 7.2.6).
void check_final(std::span<const Layer> layers, const syntax::Element* declaration);

/// Throws unless each child of the layer's modifier names an element of `type` that it may change.
void check_names(const Layer& layer, Class& type);

}  // namespace sheave::instance
