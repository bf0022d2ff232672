#include "compiler/symbolic/differentiate.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/symbolic/random_code.h"
#include "tests/symbolic/sample.h"

namespace sheave::symbolic {
namespace {

using ir::Expr;
using tests::RandomCode;
using tests::Sample;

/// A model with the inputs x and y, which move in time with the rates `dx` and `dy`, and z = `value`.
class Surface : public Sample {
 public:
  Surface(const std::string& functions, const std::string& value)
      : Sample(functions + "input Real x, y, dx, dy; Real z = " + value + ";") {}

  const Expr* by_time(const Expr* expr) {
    return differentiator.total(expr, [&](const Expr* leaf) {
      return leaf == x ? variable("dx") : leaf == y ? variable("dy") : nullptr;
    });
  }

  double at(const Expr* expr, double x_value, double y_value) {
    set(x, x_value);
    set(y, y_value);
    set(variable("dx"), kRateX);
    set(variable("dy"), kRateY);
    return value(expr);
  }

  /// Compares the derivatives of an expression by x, by y and by time with central differences.
  void expect_slopes(const Expr* expr, double at_x, double at_y) {
    const auto expect = [&](const Expr* derivative, double dx, double dy) {
      constexpr double kStep = 1e-6;
      const double ahead = at(expr, at_x + kStep * dx, at_y + kStep * dy);
      const double quotient = (ahead - at(expr, at_x - kStep * dx, at_y - kStep * dy)) / (2 * kStep);
      EXPECT_NEAR(at(derivative, at_x, at_y), quotient, 1e-5 * (1 + std::fabs(quotient))) << dx << ", " << dy;
    };
    expect(differentiator.partial(expr, x), 1, 0);
    expect(differentiator.partial(expr, y), 0, 1);
    expect(by_time(expr), kRateX, kRateY);
  }

  /// The same for z and for its derivative.
  void expect_two_orders(double at_x, double at_y) {
    expect_slopes(z, at_x, at_y);
    expect_slopes(by_time(z), at_x, at_y);
  }

  static constexpr double kRateX = 0.75;
  static constexpr double kRateY = -0.5;
  Differentiator differentiator{builder};
  const Expr* x = variable("x");
  const Expr* y = variable("y");
  const Expr* z = definition("z");
};

TEST(Differentiate, RandomExpressionsAgreeWithFiniteDifferences) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    RandomCode random(seed);
    const std::string text = random.expression({"x", "y"}, 4);
    SCOPED_TRACE(text);
    const double x = random.number();
    Surface("", text).expect_two_orders(x, random.number());
  }
}

TEST(Differentiate, RandomFunctionBodiesAgreeWithFiniteDifferences) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomCode random(seed);
    const std::string function = tests::function_of(random.algorithm(true), "Inline = false");
    SCOPED_TRACE(function);
    const double x = random.number();
    Surface(function, seed % 2 ? "f(x, y)" : "f(x*y, 0.3) + f(x, f(y, x)/9)").expect_two_orders(x, random.number());
  }
}

TEST(Differentiate, EachKindOfFunctionAgreesWithFiniteDifferences) {
  const std::string record = "record R Integer n; Real a; Real v[2]; end R;";
  const std::string scalar = "partial function Scalar input Real u; output Real w; end Scalar;";
  const std::pair<std::string, std::string> cases[] = {
      {"function f input Real u; input Integer n; output Real w; algorithm w := if n == 0 then 1 else u*f(sin(u), n - "
       "1); end f;",
       "f(x*y, 4)"},
      {"function f input Real u[:]; output Real w; algorithm w := product(u) + max(u)*min(u) + u*u; end f;",
       "f({x, y, x*y, 2})"},
      {"function f input Real u[:]; output Real w[:]; algorithm for e in u loop w := cat(1, w, {e*sum(w) + e}); end "
       "for; end f;"
       "function g input Real u[:]; output Real w = sum(f(u)); end g;",
       "g({x, 3, y})"},
      {"function f input Real A[:, :]; output Real B[size(A, 1), size(A, 1)] = A*transpose(A); algorithm B[1, :] := "
       "B[:, 2]*A[1, 1]; end f;",
       "sum(f([x, y, 1; 2, x*y, y]))"},
      {"function g input Real u; input Real w; output Integer n = 2; output Real p = u*w; output Real q = u/w; end g;"
       "function f input Real u; input Real w; output Real p = u; protected Real q = w; Integer n;"
       "algorithm (n, q, p) := g(p, q); (, , q) := g(p + n, q); p := p*q; end f;",
       "f(x, y)"},
      {record + "function g input R r; output R s = r; algorithm s.v[r.n] := r.a*r.v[1]; s.a := sin(s.v[2]); end g;"
                "function f input R r; output Real w; protected R s = g(g(r)); algorithm w := s.a*s.v[s.n]; end f;",
       "f(R(2, x, {y, 1}))"},
      {scalar + "function g extends Scalar; input Real k; algorithm w := sin(k*u); end g;"
                "function f input Scalar h; input Real u; output Real w = h(u)*h(2); end f;",
       "f(function g(k = y), x) + f(function g(k = 2), y) + f(function g(k = x), 1)"},
      {"function f input Real u; output Real w = u*u; algorithm if u > 0 then return; end if; w := 5*u; end f;",
       "f(x) + f(y)"},
  };
  for (const auto& [functions, value] : cases) {
    SCOPED_TRACE(functions);
    Surface(functions, value).expect_two_orders(0.7, -1.3);
  }
}

// The annotations below are not the true derivatives, so that a value shows which was used.

TEST(Differentiate, TakesTheFirstAnnotationWhoseRestrictionsHold) {
  const std::string functions = R"(
    function f input Real u; input Real k; output Real w = u*k;
      annotation(derivative(zeroDerivative = k) = narrow, derivative = general); end f;
    function narrow input Real u; input Real k; input Real du; output Real dw = 100*du; end narrow;
    function general input Real u; input Real k; input Real du; input Real dk; output Real dw = 1000*dk; end general;)";
  Surface fixed(functions, "f(x, 2)");
  EXPECT_EQ(fixed.at(fixed.by_time(fixed.z), 1, 1), 100 * Surface::kRateX);
  Surface moving(functions, "f(x, y)");
  EXPECT_EQ(moving.at(moving.by_time(moving.z), 1, 1), 1000 * Surface::kRateY);
}

TEST(Differentiate, UsesAHigherOrderOnlyForItsOwnDerivatives) {
  const std::string functions = R"(
    function f input Real u; output Real w = u; annotation(derivative = f1); end f;
    function f1 input Real u; input Real du; output Real dw = u*du; annotation(derivative(order = 2) = f2); end f1;
    function f2 input Real u; input Real du; input Real ddu; output Real ddw = 42 + ddu; end f2;)";
  Surface made(functions, "f(x)");
  EXPECT_EQ(made.at(made.by_time(made.by_time(made.z)), 1, 1), 42);
  Surface written(functions, "f1(x, y)");
  EXPECT_EQ(written.at(written.by_time(written.z), 2, 3), 3 * Surface::kRateX + 2 * Surface::kRateY);
}

TEST(Differentiate, NoDerivativeHoldsByTimeButNotInAJacobian) {
  Surface surface(R"(
    function f input Real u; input Real k; output Real w = u*k; annotation(derivative(noDerivative = k) = f1); end f;
    function f1 input Real u; input Real k; input Real du; output Real dw = 100*du; end f1;)",
                  "f(x, y)");
  EXPECT_EQ(surface.at(surface.by_time(surface.z), 2, 3), 100 * Surface::kRateX);
  EXPECT_EQ(surface.at(surface.differentiator.partial(surface.z, surface.y), 2, 3), 2);
}

TEST(Differentiate, AnExternalFunctionHasAJacobianButNoDerivativeByTime) {
  Surface surface(R"(pure function f input Real u; output Real w; external "C" w = expm1(u); end f;)", "f(x*y)");
  EXPECT_NEAR(surface.at(surface.differentiator.partial(surface.z, surface.x), 0.5, 2), 2 * std::exp(1.0), 1e-6);
  EXPECT_THROW(surface.by_time(surface.z), Error);
}

TEST(Differentiate, PowersHaveSlopesAtZero) {
  Surface surface("", "x^2 + x^y");
  EXPECT_EQ(surface.at(surface.by_time(surface.z), 0, 1), Surface::kRateX);
}

}  // namespace
}  // namespace sheave::symbolic
