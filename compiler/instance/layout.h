// An expanded class: its own and inherited elements, which all its instances share.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/instance/modifier.h"

namespace sheave::instance {

/// An element's declaration, with what it keeps from those that it redeclares (specification 7.3).
struct Declaration {
  const syntax::Component& component() const { return element->as<syntax::Component>(); }

  const syntax::Element* element = nullptr;  ///< Null for an attribute, and for a stored class until it is loaded.
  Scope scope;
  syntax::Exprs dimensions;
  Scope dimensions_scope;
  ScopedExpr condition;
  syntax::Flow flow{};
  syntax::Variability variability{};
  syntax::Causality causality{};
  bool inner = false;
  bool outer = false;
  bool is_protected = false;
  const Modifier* modifier = nullptr;  ///< A component's own.
  Class* type = nullptr;               ///< A component's, once it is known to be the same in every instance.
  Instance* like = nullptr;            ///< What a component that was added to an expandable connector is a copy of.
};

struct Member {
  bool is_component() const {
    return declaration.element != nullptr && declaration.element->kind == syntax::ElementKind::Component;
  }

  Symbol name;
  Declaration declaration;
  std::span<const Layer> layers;  ///< From extends clauses, redeclared elements and the class's modifiers.
  bool is_attribute = false;
  bool removed = false;  ///< By `break`.
};

/// Named elements. Their positions are those of an instance's slots: the class's own first, then the inherited.
struct Table {
  std::optional<std::uint32_t> find(Symbol name) const;
  Member* member(Symbol name) const;
  std::uint32_t add(Member* member);

  std::vector<Member*> members;
  std::vector<std::uint32_t> components;            ///< In the order of declaration.
  std::unordered_map<Symbol, std::uint32_t> index;  ///< Empty while a search is faster.
};

struct Layout {
  /// A `break connect(...)`, or a `break` of a component, which takes its connections along.
  struct Deselection {
    const syntax::Argument* argument;
    Class* base;
  };

  Table* table = nullptr;
  std::vector<Class*> ancestry;
  std::vector<const syntax::Import*> imports;
  std::vector<Deselection> deselections;
  std::optional<std::vector<const syntax::Clause*>> repeated;  ///< See Class::repeats(). Sorted; found on first use.
  /// For a local class, by its position: the members that give it its meaning. See sharing.h.
  std::unordered_map<std::uint32_t, std::vector<const Member*>> needed;
  std::vector<ScopedExpr> dimensions;
  Class* original = nullptr;
  Class* enumeration = nullptr;
  Class* operator_record = nullptr;
  syntax::ClassKind kind{};
  syntax::Causality causality{};
  Primitive primitive = Primitive::None;
  bool partial = false;
  bool record = false;
  bool has_sections = false;
  bool faulty = false;  ///< A model whose base has a bad modifier, which has been reported and is ignored.
  /// One of its bases is declared inside the class or inside another of its bases.
  bool extends_local = false;
  /// While this is false, the table lacks inherited elements.
  bool complete = false;
};

/// The declaration of `element` alone, in the text that `scope` reads.
Declaration declare(Context& context, const syntax::Element& element, Scope scope);

/// The element that declares a member other than an attribute. Reads its file, if it is stored in one of its own.
const syntax::Element& load(Context& context, Member& member);

inline bool is_function(syntax::ClassKind kind) {
  return kind == syntax::ClassKind::Function || kind == syntax::ClassKind::OperatorFunction;
}

/// Makes the layout of a class (specification 5.6.1.4, 7.1).
void expand(Class& type);

}  // namespace sheave::instance
