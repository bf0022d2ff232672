// The entry to the instance tree (specification 5.6): classes, lookup, inheritance, modifiers and redeclaration.
#pragma once

#include <memory>
#include <span>

#include "compiler/instance/instance.h"
#include "compiler/support/diagnostics.h"

namespace sheave::syntax {
class Library;
}

namespace sheave::instance {

/// What the tree needs to know of expressions, which it neither types nor evaluates. Each question is asked once, and
/// the answer may come from the tree itself; the tree detects a question that depends on its own answer.
class Evaluator {
 public:
  virtual ~Evaluator() = default;
  /// The value of `component.dimension(index)`; for a Colon, the size of its binding. The tree refuses a size that is
  /// negative or too large.
  virtual Extent extent(Instance& component, std::size_t index) = 0;
  /// The value of a component's condition, which must be a scalar Boolean parameter expression.
  virtual bool condition(const ScopedExpr& condition) = 0;
};

/// A value for a parameter from outside the model. It is the outermost modifier, and is read in the model's scope.
struct Override {
  const syntax::Reference* name;
  const syntax::Expr* value;
};

/// Owns the classes and instances of one compilation.
class Tree {
 public:
  /// Does not call the evaluator yet.
  Tree(syntax::Library& library, Diagnostics& diagnostics, Evaluator& evaluator);
  ~Tree();

  /// The class of that full name, whatever its protection. Throws Code::Usage if there is none.
  Class& find_class(std::span<const Symbol> full_name);
  /// The scope of the top-level classes, where global names start.
  Scope top_level() const;
  /// Real, Integer, Boolean, String, StateSelect, AssertionLevel, ExternalObject or Clock.
  Class& predefined(std::string_view name);

  /// Instantiates `model` with all its components, and checks them. Errors that make it illegal are reported, and the
  /// components that have them are left out: naming one throws Reported. An override that names no parameter, or a
  /// final one, is Code::Usage. Once for each Tree.
  Instance& instantiate(Class& model, std::span<const Override> overrides = {});

  /// Reports the connectors of the model whose variables break the rules of specification 4.6, 9.3.1 or 15.1.
  void check_connectors();

  /// Makes a component of an expandable connector present (specification 9.1.3), and returns it. One that is not
  /// declared gets the type and the dimensions of `like`, but no prefix and no binding. `extents`, unless empty, are
  /// its sizes.
  Instance& augment(Instance& connector, Symbol name, Instance& like, std::span<const Extent> extents);

  /// For this stage alone.
  struct Context& context() { return *context_; }

 private:
  std::unique_ptr<Context> context_;
};

}  // namespace sheave::instance
