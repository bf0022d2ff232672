#include "compiler/symbolic/differentiate.h"

#include "compiler/symbolic/tangents.h"

namespace sheave::symbolic {

using namespace ir;

struct Differentiator::State {
  Derivations derivations;
};

Differentiator::Differentiator(Builder& builder) : state_(std::make_unique<State>(State{Derivations(builder)})) {}

Differentiator::~Differentiator() = default;

const Expr* Differentiator::total(const Expr* expr, Seed seed) {
  const auto of_leaf = [&](const Expr* leaf) { return leaf->op == Op::Pre ? nullptr : seed(leaf); };
  const Expr* tangent = Tangents(state_->derivations, Mode::AlongSolution, of_leaf).of(expr);
  return tangent ? tangent : state_->derivations.builder().real(0);
}

const Expr* Differentiator::partial(const Expr* expr, const Expr* leaf) {
  Builder& builder = state_->derivations.builder();
  const auto seed = [&](const Expr* other) { return same(other, leaf) ? builder.real(1) : nullptr; };
  const Expr* tangent = Tangents(state_->derivations, Mode::Jacobian, seed, leaf).of(expr);
  return tangent ? tangent : builder.real(0);
}

const Function* Differentiator::define_partial(const Function& declared) {
  return state_->derivations.defined(declared);
}

}  // namespace sheave::symbolic
