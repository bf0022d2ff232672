// The inside of differentiation. A value's tangent is its derivative, and has its type: the parts of a record that are
// not Real mean nothing, and the tangent of a function value is its derived function. Null stands for zero.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "compiler/ir/expand.h"
#include "compiler/symbolic/differentiate.h"

namespace sheave::symbolic {

enum class Mode : std::uint8_t {
  AlongSolution,  ///< By time: every `derivative` annotation holds.
  Partial,        ///< In any direction.
  Jacobian,       ///< In any direction, with difference quotients as a last resort.
};

/// Whether values of this type have tangents.
bool has_tangent(const ir::Type* type);

/// Makes the derived functions, and the few values that need new Locals. It makes each once, so that the same
/// derivative taken twice is the same expression.
///
/// A derived function has the form of specification 12.7.1: the inputs, then the tangents of those that vary; and the
/// tangent of each output that has one.
class Derivations {
 public:
  explicit Derivations(ir::Builder& builder) : builder_(builder) {}

  ir::Builder& builder() { return builder_; }

  /// The tangent of an operand, or null. Asking for one that is not needed could need a derivative that does not exist.
  using TangentOf = FunctionRef<const ir::Expr*(const ir::Expr*)>;

  /// The derived call for a Call or Invoke.
  const ir::Expr* call(const ir::Expr* call, TangentOf tangent_of, Mode mode);
  /// The tangent of `value`, which is a call or an Output of one, from the derived call.
  const ir::Expr* result(const ir::Expr* value, const ir::Expr* derived_call);
  const ir::Expr* closure(const ir::Expr* closure, ir::Exprs tangents, Mode mode);
  /// The tangent, with zero written out in the shape of `value`.
  const ir::Expr* or_zero(const ir::Expr* tangent, const ir::Expr* value, Mode mode);
  /// A Local of this type that belongs to this expression alone.
  const ir::Expr* local_for(const ir::Expr* owner, const ir::Type* type);
  /// The function itself, unless it is declared as `der(g, x)`.
  const ir::Function* defined(const ir::Function& function);

  /// The derived calls of partial derivatives, by call and leaf. The equations for a call's elements all need the same.
  std::map<std::pair<const ir::Expr*, const ir::Expr*>, const ir::Expr*>& partial_calls() { return partial_calls_; }

  /// The type of the tangents of a value of this type.
  const ir::Type* tangent_type(const ir::Type* type);
  ir::FunctionVariable tangent_variable(const ir::FunctionVariable& variable);

 private:
  using Varying = std::vector<bool>;
  using Key = std::tuple<const ir::Function*, Varying, Mode>;
  template <class Value>
  using ByStructure = std::unordered_map<const ir::Expr*, Value, ir::ExprHash, ir::ExprSame>;

  /// What is known of a function that stands in a call which differentiation made.
  struct Order {
    int order = 0;
    std::size_t first_highest = 0;  ///< The inputs from here on are the highest derivatives.
  };

  const ir::Expr* annotated_call(const ir::Expr* call, TangentOf tangent_of, Mode mode);
  const ir::Function* with_order(const ir::Function& function, Order order);
  const ir::Function* derive(const ir::Function& function, const Varying& varying, Mode mode);
  const ir::Function& wrapper(const ir::Function& function);
  const ir::Type* derived_type(const ir::Expr* call, const ir::Function& derived);
  const ir::Expr* as_type(const ir::Expr* value, const ir::Type* type);

  ir::Builder& builder_;
  std::map<Key, const ir::Function*> derived_;
  std::vector<Key> made_;  ///< In order, to forget those that rest on one that failed.
  std::unordered_map<const ir::Function*, const ir::Function*> wrappers_;
  std::unordered_map<const ir::Function*, const ir::Function*> definitions_;
  std::map<std::tuple<const ir::Function*, int, std::size_t>, const ir::Function*> copies_;
  std::unordered_map<const ir::Function*, Order> orders_;
  std::unordered_map<const ir::Type*, const ir::Type*> signatures_;
  std::map<std::pair<const ir::Expr*, const ir::Expr*>, const ir::Expr*> partial_calls_;
  ByStructure<const ir::Expr*> locals_;
  ByStructure<const ir::Expr*> zeros_;
  ByStructure<std::map<const ir::Type*, const ir::Expr*>> conversions_;
};

/// The tangents of expressions in one direction.
class Tangents {
 public:
  /// `seed` is asked about Variable, Time, Der, Pre, Delay, Transport, and the Locals that the expression does not
  /// bind. `leaf` is the one that alone has the tangent 1, if the direction is that of a partial derivative.
  Tangents(Derivations& derivations, Mode mode, Differentiator::Seed seed, const ir::Expr* leaf = nullptr)
      : derivations_(derivations), builder_(derivations.builder()), mode_(mode), seed_(seed), leaf_(leaf) {}

  const ir::Expr* of(const ir::Expr* expr);
  /// Never null.
  const ir::Expr* written_out(const ir::Expr* expr) { return derivations_.or_zero(of(expr), expr, mode_); }
  /// Null if no argument varies.
  const ir::Expr* derived_call(const ir::Expr* call);

 private:
  using Memo = std::unordered_map<const ir::Expr*, const ir::Expr*>;

  bool is_idle_product(const ir::Expr* expr);
  const ir::Expr* of_operation(const ir::Expr* expr);
  std::vector<const ir::Expr*> of_operands(const ir::Expr* expr);
  const ir::Expr* of_sum(const ir::Expr* expr);
  const ir::Expr* of_power(const ir::Expr* expr);
  const ir::Expr* of_builtin(const ir::Expr* expr);
  const ir::Expr* of_parts(const ir::Expr* expr, std::size_t first, std::size_t end);
  const ir::Expr* of_reduction(const ir::Expr* expr);
  const ir::Expr* of_let(const ir::Expr* expr);
  const ir::Expr* plus(const ir::Expr* a, const ir::Expr* b);
  const ir::Expr* times(const ir::Expr* factor, const ir::Expr* tangent);

  Derivations& derivations_;
  ir::Builder& builder_;
  Mode mode_;
  Differentiator::Seed seed_;
  const ir::Expr* leaf_;
  ir::Substitution lets_;
  Memo done_;
  Memo calls_;
};

/// Fills in `derived`, which has its inputs, by differentiating each statement of the function.
void derive_body(Derivations& derivations, const ir::Function& function, ir::Substitution tangents, Mode mode,
                 ir::Function& derived);

/// Fills in `derived`, which has its inputs, with a difference quotient of the function.
void derive_by_differences(Derivations& derivations, const ir::Function& function, const ir::Substitution& tangents,
                           ir::Function& derived);

}  // namespace sheave::symbolic
