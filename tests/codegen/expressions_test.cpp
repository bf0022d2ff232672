#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "compiler/ir/builtins.h"
#include "compiler/ir/evaluate.h"
#include "compiler/support/diagnostics.h"
#include "tests/codegen/bench.h"

namespace sheave::codegen::test {
namespace {

using ir::Builtin;
using ir::Expr;
using ir::Op;
using ir::TypeKind;

/// Makes random expressions over a bench's variables, and gives the evaluator their values.
class Generator final : public ir::Environment {
 public:
  Generator(Bench& bench, unsigned seed) : bench_(bench), b_(bench.b), random_(seed) {
    for (const double value : {-2.5, -0.75, 0.0, 0.3, 1.0, 1.7, 4.25}) reals_.push_back(bench.variable(value));
    for (const double value : {-7, -1, 0, 1, 2, 3, 5}) integers_.push_back(bench.variable(value, TypeKind::Integer));
    for (const double value : {0, 1}) booleans_.push_back(bench.variable(value, TypeKind::Boolean));
  }

  const Expr* value_of(ir::VariableId variable, Place /*use*/) override {
    return b_.literal(bench_.system.model.variables[variable].type(),
                      bench_.system.description.slots[bench_.system.slots[variable]]);
  }
  const Expr* call_external(const ir::Function& /*function*/, std::vector<const Expr*>& /*arguments*/,
                            Place /*use*/) override {
    return nullptr;
  }

  const Expr* number(bool is_real, int depth) {
    if (depth == 0) return below(4) == 0 ? literal(is_real) : any(is_real ? reals_ : integers_);
    const Expr* a = number(is_real, depth - 1);
    const Expr* other = below(5) == 0 ? a : number(is_real, depth - 1);
    switch (below(is_real ? 13 : 9)) {
      case 0:
        return b_.subtract(a, other);
      case 1:
        return b_.multiply(a, other);
      case 2:
        return b_.if_else(boolean(depth - 1), a, other);
      case 3:
        return b_.builtin(any(std::vector{Builtin::Min, Builtin::Max, Builtin::Div, Builtin::Mod, Builtin::Rem}), a,
                          other);
      case 4:
        return b_.builtin(Builtin::Abs, a);
      case 5:
        return b_.convert(b_.builtin(below(2) == 0 ? Builtin::Sign : Builtin::Integer, number(true, depth - 1)),
                          a->type);
      case 6:
        return b_.index(array(a, is_real), std::array{any(integers_)});
      case 7:
        return reduction(a);
      case 8:
        return b_.add(a, other);
      case 9:
        return b_.divide(a, b_.add(b_.builtin(Builtin::Abs, other), b_.real(0.5)));
      case 10:
        return b_.power(a, below(2) == 0 ? b_.integer(static_cast<int>(below(5)) - 2) : any(reals_));
      case 11:
        return b_.builtin(Builtin::Atan2, a, other);
      default:
        return b_.builtin(any(std::vector{Builtin::Sqrt, Builtin::Log, Builtin::Asin, Builtin::Sin, Builtin::Tanh,
                                          Builtin::Floor, Builtin::Ceil}),
                          a);
    }
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  template <class T>
  T any(const std::vector<T>& items) {
    return items[below(items.size())];
  }

  const Expr* literal(bool is_real) {
    const auto value = static_cast<int>(below(9)) - 3;
    return is_real ? b_.real(value * 0.5) : b_.integer(value);
  }

  const Expr* boolean(int depth) {
    if (depth == 0) return any(booleans_);
    if (below(2) == 0) {
      const bool is_real = below(2) == 0;
      const Expr* left = number(is_real, depth - 1);
      const Expr* right = number(is_real, depth - 1);
      return b_.relation(
          any(std::vector{Op::Less, Op::LessEqual, Op::Greater, Op::GreaterEqual, Op::Equal, Op::NotEqual}), left,
          right);
    }
    const Expr* left = boolean(depth - 1);
    const Expr* right = b_.logical_not(boolean(depth - 1));
    return below(2) == 0 ? b_.logical_and(left, right) : b_.logical_or(left, right);
  }

  /// Written out, short or long enough for a table, or generated.
  const Expr* array(const Expr* scale, bool is_real) {
    if (below(3) == 0) {
      const Expr* i = b_.new_local(Symbol("i"), b_.type(TypeKind::Integer));
      const Expr* size = b_.builtin(Builtin::Abs, any(integers_));
      return b_.generate(std::array{i}, std::array{size}, b_.multiply(any(is_real ? reals_ : integers_), i));
    }
    const bool constant = below(2) == 0;
    std::vector<const Expr*> elements(below(2) == 0 ? 3 : 12);
    for (const Expr*& element : elements) element = constant ? literal(is_real) : b_.negate(number(is_real, 0));
    return b_.array(scale->type, elements);
  }

  const Expr* reduction(const Expr* term) {
    const Expr* i = b_.new_local(Symbol("i"), b_.type(TypeKind::Integer));
    const Expr* size = b_.add(b_.builtin(Builtin::Abs, any(integers_)), b_.integer(1));
    return b_.reduce(any(std::vector{ir::Reduction::Sum, ir::Reduction::Min, ir::Reduction::Max}), i, size,
                     b_.subtract(term, i));
  }

  Bench& bench_;
  ir::Builder& b_;
  std::mt19937 random_;
  std::vector<const Expr*> reals_, integers_, booleans_;
};

TEST(Expressions, AgreeWithTheEvaluatorOnValuesAndFaults) {
  int faults = 0;
  constexpr int kCases = 200;
  for (unsigned seed = 0; seed < kCases; ++seed) {
    Bench bench;
    Generator generator(bench, seed);
    const Expr* expr = generator.number(seed % 3 != 0, 3);
    const Expr* result = bench.variable(0, expr->type->kind);
    bench.assign(result, expr);
    std::optional<double> expected;
    try {
      expected = ir::evaluate(bench.b, expr, generator)->number();
    } catch (const Error&) {
      ++faults;
    }
    const auto slots = bench.run(false);
    ASSERT_EQ(slots.has_value(), expected.has_value()) << "seed " << seed;
    if (expected) {
      EXPECT_NEAR((*slots)[bench.slot(result)], *expected, 1e-12 * (1 + std::abs(*expected))) << "seed " << seed;
    }
  }
  EXPECT_GT(faults, 10);
  EXPECT_LT(faults, kCases - 50);
}

TEST(Expressions, NaNPassesThroughMinAndMax) {
  Bench bench;
  const Expr* nan = bench.variable(std::nan(""));
  const Expr* one = bench.variable(1);
  const auto results = bench.variables(4);
  bench.assign(results[0], bench.b.builtin(Builtin::Min, nan, one));
  bench.assign(results[1], bench.b.builtin(Builtin::Min, one, nan));
  bench.assign(results[2], bench.b.builtin(Builtin::Max, nan, one));
  bench.assign(results[3], bench.b.builtin(Builtin::Max, one, nan));
  const std::vector<double> slots = bench.run(true).value();
  for (const Expr* result : results) EXPECT_TRUE(std::isnan(slots[bench.slot(result)]));
}

TEST(Expressions, OutsideADomainIsNaNInAnUncheckedRoutine) {
  Bench bench;
  const Expr* x = bench.variable(-1);
  bench.assign(x, bench.b.builtin(Builtin::Sqrt, x));
  EXPECT_FALSE(bench.run(true).has_value());
  bench.system.routines[0].checked = false;
  EXPECT_TRUE(std::isnan(bench.run(true).value()[bench.slot(x)]));
}

TEST(Expressions, IntegerOverflowIsAFault) {
  Bench bench;
  const Expr* n = bench.variable(0x1p32, TypeKind::Integer);
  bench.assign(n, bench.b.multiply(n, n));
  EXPECT_FALSE(bench.run(true).has_value());
}

}  // namespace
}  // namespace sheave::codegen::test
