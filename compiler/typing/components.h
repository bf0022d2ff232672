// The values of the model's components and of packages' constants, made on first use.
#pragma once

#include <unordered_map>

#include "compiler/instance/tree.h"
#include "compiler/typing/context.h"

namespace sheave::typing {

class Components final : public instance::Evaluator {
 public:
  /// One scalar of a leaf, counted from 0 by rows.
  struct Element {
    instance::Instance* leaf;
    std::int64_t index;
  };

  explicit Components(Typer& typer) : typer_(typer) {}

  /// A component written out: in Variables, or in literals if it is constant. It may be a record or a connector.
  Value value(instance::Instance& component);
  /// The variables of a leaf of the model follow each other, by rows. They have a path, a place and a variability.
  ir::VariableId first_variable(instance::Instance& leaf);
  /// The Variable for one scalar of a leaf of the model.
  Value variable(instance::Instance& leaf, std::int64_t index);
  Element element_of(ir::VariableId variable);
  /// Null for the model itself.
  const ir::Path* path(instance::Instance& component);

  /// A leaf's binding, written out with the leaf's type, or null.
  Value binding(instance::Instance& leaf);
  /// The same for an attribute, except that it lacks the leading dimensions along which it is repeated.
  Value attribute(instance::Instance& leaf, instance::Attribute which);
  /// The binding of a parameter or a constant, or else a parameter's start value. Throws if there is neither.
  Value parameter_value(instance::Instance& leaf);
  /// Whether a scalar of a parameter is known before initialisation.
  bool is_fixed(Element parameter);

  instance::Extent extent(instance::Instance& component, std::size_t index) override;
  bool condition(const instance::ScopedExpr& condition) override;

 private:
  struct Node;
  struct Written {
    const syntax::Expr* expr;
    instance::Scope scope;
    bool operator==(const Written&) const = default;
  };
  struct WrittenHash {
    std::size_t operator()(const Written& written) const;
  };

  Node& node(instance::Instance& component);
  const ir::Type* leaf_type(instance::Instance& leaf, const ir::Type* element, std::size_t skipped = 0);
  Value leaf_value(instance::Instance& leaf);
  Value package_constant(instance::Instance& leaf);
  Value array_value(instance::Instance& array);
  Value record_value(instance::Instance& record);
  Value bound_value(instance::Instance& component);
  Value typed(instance::Instance& component, const instance::Binding& binding);
  std::int64_t size_from_binding(instance::Instance& component, std::size_t index);

  Typer& typer_;
  std::vector<instance::Instance*> leaves_;  ///< By variable.
  /// The values of modifiers that several components select from.
  std::unordered_map<Written, Value, WrittenHash> shared_;
};

/// `[2,3]`, or `[false,Colour.red]`, for the element of an array that is counted from 0 by rows.
std::string subscript_text(instance::Instance& array, std::int64_t element);

}  // namespace sheave::typing
