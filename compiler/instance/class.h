// Classes as the instance tree sees them: a definition, in a scope, with the modifiers that apply to it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/syntax/tree.h"

namespace sheave::instance {

class Class;
class Instance;
class Tree;
struct Layer;
struct Layout;

/// Where a piece of text is read: in the text of the class `lexical`, as part of `instance`, which is of that class or
/// of one derived from it. See also Tree::top_level().
struct Scope {
  Instance* instance = nullptr;
  Class* lexical = nullptr;

  bool operator==(const Scope&) const = default;
};

/// An expression and the scope that gives its names their meaning.
struct ScopedExpr {
  const syntax::Expr* expr = nullptr;
  Scope scope;
};

/// The predefined type that a class is derived from.
enum class Primitive : std::uint8_t { None, Real, Integer, Boolean, String, Enumeration, ExternalObject, Clock };

/// A class that is an element of some instance. All components of a library's class share one Class; a class that is
/// local to a model, or to a modified package, has one for each instance that encloses it. It is expanded on first use,
/// so all that is not const may throw an Error.
class Class {
 public:
  /// `replaced` is the base of a `class extends`.
  Class(Tree& tree, const syntax::Class& definition, Scope enclosing, std::span<const Layer> modifiers = {},
        Class* replaced = nullptr);

  Tree& tree() const { return tree_; }
  const syntax::Class& definition() const { return definition_; }
  Symbol name() const { return definition_.name; }
  Scope enclosing() const { return enclosing_; }
  /// `Modelica.Blocks.Math.Gain`, or `pipe.Medium.density`. Not always unique.
  std::string full_name() const;

  /// As declared, except that `class A = B` has B's.
  syntax::ClassKind kind();
  bool is_function();  ///< Also an operator function.
  bool is_record();    ///< Also an operator record, and a connector that is derived from a record.
  bool is_connector();
  bool is_model();  ///< A model, a block, or a `class` that is not derived from a predefined type.
  bool is_partial();

  Primitive primitive();
  /// The class that lists the literals of an enumeration type, in `definition().body().literals`; otherwise null.
  Class* enumeration();
  /// The operator record that holds the operators of this one, or of this connector; otherwise null.
  Class* operator_record();
  /// The class itself, unless it is only another name for a class (`package Medium = Air`): then that one's original.
  Class& original();

  /// The class and all that it inherits from, each once, bases first. Their sections, external clauses and annotations
  /// are read in `Scope{instance, that class}`.
  std::span<Class* const> ancestry();
  /// Whether a `break` removes this connect-equation of the base class `written_in` (specification 7.4).
  bool deselects(const syntax::Connect& connect, const Class& written_in);
  /// Whether an equation of a base class is dropped because a derived class says the same (specification 7.1).
  bool repeats(const syntax::Clause& equation);

  /// The class instantiated on its own: a package's constants, a function's variables, a record's fields and their
  /// defaults. It is the identity of a function or a record, and the same for all names of one original().
  Instance& instance();
  /// The class `name` among its elements, whatever its protection, or null: an operator, `equalityConstraint`,
  /// `constructor`.
  Class* nested(Symbol name);

  /// For this stage alone.
  Layout& layout();

  /// Free for the stage that types the tree.
  void* tag = nullptr;

 private:
  friend class Expansion;

  Tree& tree_;
  const syntax::Class& definition_;
  Scope enclosing_;
  const Layer* modifiers_;
  std::size_t modifier_count_;
  Class* replaced_;
  Layout* layout_ = nullptr;
  Instance* instance_ = nullptr;
};

}  // namespace sheave::instance
