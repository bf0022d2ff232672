// The declaration and the modifiers that are in force for one element of one instance (specification 7.3).
#pragma once

#include "compiler/instance/context.h"
#include "compiler/instance/layout.h"

namespace sheave::instance {

class Redeclaration {
 public:
  /// Applies the member's layers from the innermost out. Throws if one changes what is final or not replaceable.
  Redeclaration(Instance& owner, Member& member);

  Declaration& declaration() const { return *declaration_; }
  /// Outermost first; the declaration's own modifier is among them.
  std::vector<Layer> layers() const;

  /// For a component: throws unless its type fits the declarations that it replaces.
  void check_type(Instance& component) const;
  /// For a class. Its constraints are left for check_constraints().
  Class& make_class() const;

 private:
  struct Entry {
    Layer layer;
    bool lasting;            ///< It is part of the constraining type, and so applies to later redeclarations.
    bool inherited = false;  ///< A `class extends` has it already, through its base.
  };

  void add_modifiers(const Layer& written, bool original);
  void add_constraint(bool original);
  void redeclare(const Layer& layer);
  Class& current_class() const;
  Scope scope() const { return within(&owner_, declaration_->scope); }

  Instance& owner_;
  Context& context_;
  const Declaration& original_;
  Declaration* declaration_;
  std::vector<Entry> entries_;  ///< Innermost first.
  std::vector<Constraint> constraints_;
  Class* replaced_ = nullptr;
  /// A declaration that was not replaceable and yet redeclared, which must keep its type (specification 7.3.3).
  const Declaration* fixed_ = nullptr;
  Class* fixed_class_ = nullptr;  ///< What it declares, if that is a class.
};

/// A class that is not an element of another.
Class& make_top_level_class(Context& context, const syntax::Class& definition);

/// Checks the classes made so far against their constraining types.
void check_constraints(Context& context);

}  // namespace sheave::instance
