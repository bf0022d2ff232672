// The nodes of the instance tree (specification 5.6).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compiler/instance/class.h"

namespace sheave::instance {

struct Member;

enum class Attribute : std::uint8_t {
  Quantity,
  Unit,
  DisplayUnit,
  Min,
  Max,
  Start,
  Fixed,
  Nominal,
  Unbounded,
  StateSelect,
};
inline constexpr int kAttributeCount = 10;
std::string_view spelling(Attribute attribute);

/// The size of one dimension.
struct Extent {
  std::int64_t size = 0;
  Class* index_type = nullptr;  ///< Boolean or an enumeration; null for Integer.
};

/// One step from a modifier's value to the part of it that is meant for a component.
struct Selector {
  Symbol field;            ///< Take this field of a record. If empty, subscript the first dimension:
  std::int64_t index = 0;  ///< from 1, or 0 for any element (inside a prototype());
  std::int64_t size = 0;   ///< the size that the value's dimension must have, or 0 inside a prototype().
};

/// The value that the outermost modifier gives to a component or to an attribute. Many components can share one
/// `expr` and `scope`, with different selectors, so a value that has selectors is worth typing only once.
struct Binding {
  const syntax::Expr* expr = nullptr;  ///< Null if there is no value.
  Scope scope;
  /// To be applied in order: `M m[2](r = e)` gives `m[2].r.a` the value `e` with the selectors [2] and .a.
  std::vector<Selector> selectors;
  /// The component that the value was written for: the one asked, or the record or connector around it (`m[2].r`).
  Instance* whole = nullptr;
  /// For an attribute of an array: what is selected holds for each index of this many leading dimensions.
  std::uint8_t repeated = 0;
  bool from_type = false;  ///< An attribute that comes from the component's type.
  bool overrides = false;  ///< Given from outside the model, as an Override.

  explicit operator bool() const { return expr != nullptr; }
};

/// A component, an element of an array of components, or a class on its own (the model, a package, a function). Nodes
/// are made on first use, so all that is not const may throw an Error.
///
/// A component of a predefined type is one node whatever its dimensions. An array of any other class is one node, whose
/// elements() are scalar nodes; only scalar nodes have components().
class Instance {
 public:
  // What and where it is.

  /// An array and its elements have the same.
  Class& type() const { return *type_; }
  /// For an element, its array. Null for a class on its own.
  Instance* parent() const { return parent_; }
  /// The scalar instance that this component, or this element's array, is declared in. Null for a class on its own.
  Instance* owner() const { return is_element_ ? parent_->parent_ : parent_; }
  /// The declaration in force, after redeclaration. Null for a class on its own.
  const syntax::Component* declaration() const;
  /// Where that declaration, and so its annotation, is read.
  Scope declaration_scope() const;
  Symbol name() const;
  Place place() const;
  std::string_view description() const;
  /// `gear[2].flange.phi`. Outside the model it starts with the class's full name. Empty for the model.
  std::string path() const;
  /// Whether it is the model or a component inside it, and not part of a package or a function.
  bool in_model() const { return in_model_; }

  /// Of a predefined type, an enumeration, an external object or a function: it has no components.
  bool is_leaf() const { return is_leaf_; }
  bool is_element() const { return is_element_; }
  /// An element's position in its array's elements(); -1 for a prototype().
  std::int32_t position() const { return position_; }

  // Prefixes, with those of its type and of the components around it.

  syntax::Variability variability() const { return variability_; }
  syntax::Causality causality() const { return causality_; }
  syntax::Flow flow() const { return flow_; }
  bool is_protected() const { return is_protected_; }  ///< Its own declaration.
  bool is_hidden() const { return is_hidden_; }        ///< It, or a component around it, is protected.
  bool is_final() const { return is_final_; }
  bool is_inner() const { return is_inner_; }
  bool is_outer() const { return is_outer_; }

  /// Whether it has a condition, and so may only be modified and connected (specification 4.4.5).
  bool is_conditional() const;
  /// False if its condition is, or if it is declared in an expandable connector and nothing is connected to it.
  bool is_present();

  // Dimensions: those of the declaration, then those of the type. An element has none.

  std::size_t rank() const { return rank_; }
  /// As written. It may be a Colon.
  ScopedExpr dimension(std::size_t index) const;
  /// Asks the Evaluator once. Not for a function's variables, whose sizes may be known only at run time.
  Extent extent(std::size_t index);
  /// The product of the extents.
  std::int64_t size();

  // What it holds.

  /// The elements of an array that is not a leaf, in row-major order.
  std::span<Instance> elements();
  /// An element that stands for all, for an array that is empty or sized at run time. It is not in_model().
  Instance& prototype();
  /// The components of a scalar, inherited ones too, in the order of declaration, without those that are only `outer`
  /// or not present.
  std::span<Instance* const> components();
  /// The component `name` of a scalar, whatever its protection and condition, or null. See lookup.h for names in text.
  Instance* component(Symbol name);

  /// A leaf's binding is the one that counts: it may select from the binding of a record around it, or override a part.
  Binding binding();
  /// Of a leaf. Empty if no modifier gives one, or if its type has no such attribute.
  Binding attribute(Attribute which);
  /// Whether a leaf's attributes or description may differ from those of others of its declaration and its type.
  bool has_own_attributes();

  /// Free for the stage that types the tree.
  void* tag = nullptr;

 private:
  friend class Builder;

  Instance* parent_ = nullptr;
  Class* type_ = nullptr;
  const struct Declaration* declaration_ = nullptr;
  const Layer* layers_ = nullptr;
  struct Contents* contents_ = nullptr;
  std::int32_t position_ = 0;
  std::uint16_t layer_count_ = 0;
  std::uint16_t depth_ = 0;
  std::uint8_t rank_ = 0;
  syntax::Variability variability_{};
  syntax::Causality causality_{};
  syntax::Flow flow_{};
  enum class Presence : std::uint8_t { Unknown, Deciding, Present, Absent } presence_ = Presence::Present;
  bool in_model_ : 1 = false;
  bool is_leaf_ : 1 = false;
  bool is_element_ : 1 = false;
  bool is_protected_ : 1 = false;
  bool is_hidden_ : 1 = false;
  bool is_final_ : 1 = false;
  bool is_inner_ : 1 = false;
  bool is_outer_ : 1 = false;
};

}  // namespace sheave::instance
