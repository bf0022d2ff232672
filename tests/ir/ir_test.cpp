#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>

#include "compiler/ir/builtins.h"
#include "compiler/ir/evaluate.h"
#include "compiler/ir/expand.h"
#include "compiler/ir/print.h"
#include "compiler/support/diagnostics.h"

namespace sheave::ir {
namespace {

class Ir : public testing::Test, public Environment {
 protected:
  const Expr* value_of(VariableId variable, Place use) override {
    if (const Expr* binding = model.variables[variable].binding) return binding;
    throw Error(Code::MissingValue, use, "no value");
  }
  const Expr* call_external(const Function&, std::vector<const Expr*>&, Place) override { return nullptr; }

  const Expr* variable(const char* name, const Type* type, const Expr* value = nullptr) {
    Variable& made = b.new_variable(model, type, Variability::Continuous, b.arena().make<Path>(nullptr, Symbol(name)));
    made.binding = value;
    return made.node;
  }
  const Expr* iterator(const char* name) { return b.new_local(Symbol(name), whole); }
  const Expr* vector(std::vector<const Expr*> elements) { return b.array(elements[0]->type, elements); }
  const Expr* at(const Expr* array, const Expr* subscript) { return b.index(array, std::array{subscript}); }
  const Expr* generate(const Expr* local, const Expr* size, const Expr* body) {
    return b.generate(std::array{local}, std::array{size}, body);
  }

  Function& function(const char* name) { return *b.arena().make<Function>(Symbol(name)); }
  const Expr* input(Function& owner, const char* name, const Type* type) {
    const Expr* local = b.new_local(Symbol(name), type);
    owner.inputs.push_back({local->local, std::vector<const Expr*>(type->rank())});
    return local;
  }
  const Expr* output(Function& owner, const char* name, const Type* type, std::vector<const Expr*> sizes = {},
                     const Expr* binding = nullptr) {
    const Expr* local = b.new_local(Symbol(name), type);
    owner.outputs.push_back({local->local, std::move(sizes), binding});
    owner.creation_order.push_back(local->local);
    return local;
  }
  const Expr* call(const Function& called, std::vector<const Expr*> arguments) {
    return b.call(&called, arguments, called.outputs[0].local->type);
  }
  static Statement assign(const Expr* target, const Expr* value) {
    return {StatementKind::Assign, {}, {target}, {value}};
  }

  std::string text(const Expr* expr) { return to_string(expr, model); }
  std::string value(const Expr* expr) {
    try {
      return text(evaluate(b, expr, *this));
    } catch (const Error& error) {
      return (error.code == Code::Limit ? "limit: " : "error: ") + error.text;
    }
  }

  Builder b;
  Model model{.name = "M"};
  const Type* real = b.type(TypeKind::Real);
  const Type* whole = b.type(TypeKind::Integer);
  const Type* reals = b.array_type(real, std::array{kUnknownSize});
  const Expr* x = variable("x", real);
  const Expr* y = variable("y", real);
};

TEST_F(Ir, FoldsWhatIsExactAndPrintsWithTheFewestParentheses) {
  const Expr* i = iterator("i");
  const Expr* less = b.relation(Op::Less, x, y, true);
  const std::pair<const Expr*, const char*> cases[] = {
      {b.add(b.multiply(x, b.integer(1)), b.multiply(y, b.real(0))), "x"},
      {b.subtract(b.add(x, y), b.real(2)), "x + y - 2.0"},
      {b.subtract(x, b.add(y, x)), "x - (y + x)"},
      {b.add(x, b.subtract(y, x)), "x + (y - x)"},
      {b.add(b.add(i, b.integer(1)), b.integer(-1)), "i"},
      {b.negate(b.negate(x)), "x"},
      {b.multiply(b.negate(x), b.divide(y, x)), "(-x)*(y/x)"},
      {b.power(b.power(x, y), b.integer(-2)), "(x^y)^(-2)"},
      {b.divide(b.real(1), b.real(0)), "1.0/0.0"},
      {b.builtin(Builtin::Sqrt, b.integer(-1)), "sqrt(-1.0)"},
      {b.multiply(b.integer(1L << 62), b.integer(2)), "4611686018427387904*2"},
      {b.logical_and(b.logical_or(less, less), b.logical_not(less)), "(x < y or x < y) and not x < y"},
      {at(vector({x, y}), b.integer(2)), "y"},
      {at(vector({x, y}), b.integer(3)), "({x, y})[3]"},
      {at(b.if_else(less, vector({x}), vector({b.integer(2)})), b.integer(1)), "if x < y then x else 2.0"},
      {at(generate(i, b.integer(3), b.multiply(i, x)), b.integer(2)), "2.0*x"},
      {b.size(generate(i, iterator("n"), x), 0), "n"},
      {b.special(Op::Der, {b.builtin(Builtin::Floor, x, nullptr, true)}), "0.0"},
      {b.zero(b.array_type(whole, std::array<std::int64_t, 2>{0, 2})), "fill(0, 0, 2)"},
      {b.add(b.string("a\n"), b.string("\"")), R"("a\n\"")"},
  };
  for (const auto& [expr, expected] : cases) EXPECT_EQ(text(expr), expected);
  EXPECT_EQ(less->variability, Variability::Discrete);
  EXPECT_EQ(b.without_events(less)->variability, Variability::Continuous);
}

TEST_F(Ir, GivesTheSpecificationsValues) {
  const auto string = [&](const Expr* v, int length, bool left, int digits) {
    return b.text(std::array{v, b.integer(length), b.boolean(left), b.integer(digits)});
  };
  const Expr* zero = variable("zero", whole, b.integer(0));
  const std::pair<const Expr*, const char*> cases[] = {
      {b.builtin(Builtin::Div, b.integer(-7), b.integer(2)), "-3"},
      {b.builtin(Builtin::Mod, b.integer(-7), b.integer(2)), "1"},
      {b.builtin(Builtin::Rem, b.integer(-7), b.integer(2)), "-1"},
      {b.builtin(Builtin::Mod, b.real(3), b.real(-1.25)), "-0.75"},
      {b.builtin(Builtin::Integer, b.real(-0.5)), "-1"},
      {b.builtin(Builtin::Mod, b.integer(1), zero), "error: division by zero in mod(1, 0)"},
      {b.builtin(Builtin::Log, zero), "error: the argument of 'log' is 0, but must be greater than 0"},
      {b.reduce(Reduction::Product, iterator("i"), zero, x), "1.0"},
      {b.reduce(Reduction::Min, iterator("i"), zero, x), "1.7976931348623157e+308"},
      {string(b.real(12.3456), 8, false, 4), "\"   12.35\""},
      {string(b.boolean(true), 5, true, 6), "\"true \""},
      {b.text(std::array{b.integer(255), b.string("04x")}), "\"00ff\""},
      {b.text(std::array{b.real(1), b.string("s")}), "error: the format of String(1.0, format = \"s\") is not valid"},
      {at(vector({b.real(4), x}), b.add(zero, b.integer(1))), "4.0"},  // x has no value, and is not asked for.
  };
  for (const auto& [expr, expected] : cases) EXPECT_EQ(value(expr), expected);
}

// Each random expression is built from variables and from their values, and computed here as well.
TEST_F(Ir, FoldingAndEvaluationPreserveValues) {
  struct Sample {
    const Expr* open;
    const Expr* folded;
    double value;
  };
  std::mt19937 random(7);
  std::vector<Sample> leaves;
  for (double v : {0.0, 1.0, -1.0, 0.1, 3.0, 1e16, -1e16}) {
    leaves.push_back({b.real(v), b.real(v), v});
    leaves.push_back({variable("v", real, b.real(v)), b.real(v), v});
  }
  for (int round = 0; round < 500; ++round) {
    std::vector<Sample> pool = leaves;
    for (int step = 0; step < 20; ++step) {
      const Sample p = pool[pool.size() - 1 - random() % 6];
      const Sample q = pool[random() % pool.size()];
      const auto both = [&](auto make, double v) {
        if (std::fabs(v) < 1e100) pool.push_back({make(p.open, q.open), make(p.folded, q.folded), v});
      };
      switch (random() % 6) {
        case 0:
          both([&](auto u, auto v) { return b.add(v, u); }, q.value + p.value);
          break;
        case 1:
          both([&](auto u, auto v) { return b.subtract(u, v); }, p.value - q.value);
          break;
        case 2:
          both([&](auto u, auto v) { return b.multiply(u, v); }, p.value * q.value);
          break;
        case 3:
          both([&](auto u, auto v) { return b.divide(u, v); }, p.value / q.value);
          break;
        case 4:
          both([&](auto u, auto) { return b.builtin(Builtin::Abs, u); }, std::fabs(p.value));
          break;
        default:
          both([&](auto u, auto v) { return b.if_else(b.relation(Op::Less, u, v), u, v); }, std::min(p.value, q.value));
      }
    }
    ASSERT_TRUE(pool.back().folded->equals(pool.back().value)) << text(pool.back().open);
    ASSERT_EQ(evaluate(b, pool.back().open, *this)->real, pool.back().value) << text(pool.back().open);
  }
}

TEST_F(Ir, PartialDerivativesMatchDifferenceQuotients) {
  for (int number = 0; number < static_cast<int>(Builtin::SameSize); ++number) {
    const BuiltinInfo& row = info(static_cast<Builtin>(number));
    ASSERT_EQ(find_builtin(row.name), static_cast<Builtin>(number));
    const Expr* call = b.builtin(static_cast<Builtin>(number), variable("p", real, b.real(0.7)),
                                 row.arity == 2 ? variable("q", real, b.real(0.3)) : nullptr);
    for (int argument = 0; argument < row.arity; ++argument) {
      const double dx = argument == 0 ? 1e-6 : 0;
      const double dy = 1e-6 - dx;
      const double quotient = (row.value(0.7 + dx, 0.3 + dy) - row.value(0.7 - dx, 0.3 - dy)) / 2e-6;
      EXPECT_NEAR(evaluate(b, row.partial(b, call, argument), *this)->real, quotient, 1e-7) << row.name;
    }
  }
}

TEST_F(Ir, ALongSumTakesLinearSpace) {
  const Expr* sum = x;
  for (int i = 1; i < 20'000; ++i) {
    sum = b.add(sum, y);
    ASSERT_LE(sum->count, 64U);
  }
  int terms = 0;
  walk(sum, [&](const Expr* node) { return terms += node->op == Op::Variable, true; });
  EXPECT_EQ(terms, 20'000);
}

TEST_F(Ir, ExpansionWritesOutAndKeepsSharing) {
  const Expr* i = iterator("i");
  const Expr* j = iterator("j");
  const Expr* inner = b.reduce(Reduction::Sum, j, b.integer(2), b.multiply(j, x));
  const Expr* written = expand(b, generate(i, b.integer(2), b.power(inner, b.add(i, b.integer(1)))));
  EXPECT_EQ(text(written), "{(x + 2.0*x)^2, (x + 2.0*x)^3}");
  EXPECT_EQ(written->operand(0)->operand(0), written->operand(1)->operand(0));

  const Expr* shared = b.multiply(i, i);
  const Expr* nested = generate(i, b.integer(2), b.add(shared, b.reduce(Reduction::Sum, i, b.integer(3), shared)));
  EXPECT_EQ(text(expand(b, nested)), "{15, 18}");
  EXPECT_EQ(value(nested), "{15, 18}");
  EXPECT_THROW(expand(b, generate(i, b.integer(1'000'000'000), x)), Error);
}

TEST_F(Ir, ScalarsAssembleToTheirValue) {
  Type* pair = b.new_type(TypeKind::Record);
  pair->name = Symbol("Pair");
  pair->fields = {{Symbol("a"), real}, {Symbol("v"), vector({x, y})->type}};
  const Expr* whole_value = vector({b.record(pair, std::array{b.integer(1), vector({x, y})})});
  std::vector<const Expr*> scalars;
  append_scalars(b, whole_value, scalars);
  Exprs rest = scalars;
  EXPECT_EQ(scalars.size(), 3U);
  EXPECT_TRUE(same(assemble(b, whole_value->type, rest), whole_value));
  EXPECT_TRUE(rest.empty());
}

TEST_F(Ir, AssigningAnElementChangesNoCopy) {
  Function& f = function("f");
  const Expr* n = input(f, "n", whole);
  const Expr* squares = output(f, "squares", reals, {n});
  const Expr* before = output(f, "before", reals, {nullptr});
  const Expr* i = iterator("i");
  const Statements body{assign(at(squares, i), b.to_real(b.multiply(i, i)))};
  f.body = {assign(before, squares), {StatementKind::For, {}, {i}, {b.integer(1), b.integer(1), n}, {{nullptr, body}}}};
  EXPECT_EQ(value(call(f, {b.integer(3)})), "{1.0, 4.0, 9.0}");
  EXPECT_EQ(value(b.output(call(f, {b.integer(2)}), 1, reals)), "{0.0, 0.0}");
  // Copying the array for each element would pass the limit on work.
  EXPECT_EQ(value(at(call(f, {b.integer(100'000)}), b.integer(100'000))), "10000000000.0");
  f.body = {assign(squares, vector({b.real(1)}))};
  EXPECT_EQ(value(call(f, {b.integer(2)})),
            "error: 'squares' has size 2 in dimension 1, but the value assigned to it has size 1");
}

TEST_F(Ir, CallsAClosure) {
  Function& difference = function("difference");
  const Expr* first = input(difference, "a", real);
  output(difference, "d", real, {}, b.subtract(first, input(difference, "b", real)));
  const Expr* from_ten =
      b.closure(&difference, std::array{b.integer(0), b.integer(10)}, b.new_type(TypeKind::Function));
  EXPECT_EQ(value(b.invoke(from_ten, std::array{b.real(3)}, real)), "7.0");
}

TEST_F(Ir, WhatNeverEndsMeetsALimit) {
  Function& recursive = function("recursive");
  const Expr* n = input(recursive, "n", whole);
  const Expr* sum = output(recursive, "sum", whole);
  const Expr* rest = b.add(n, call(recursive, {b.subtract(n, b.integer(1))}));
  recursive.body = {assign(sum, b.if_else(b.relation(Op::Equal, n, b.integer(0)), n, rest))};
  EXPECT_EQ(value(call(recursive, {b.integer(1000)})), "500500");
  EXPECT_TRUE(value(call(recursive, {b.integer(-1)})).starts_with("limit: the calls of 'recursive'"));

  Function& growing = function("growing");
  const Expr* s = output(growing, "s", b.type(TypeKind::String), {}, b.string("a"));
  growing.body = {{StatementKind::While, {}, {}, {}, {{b.boolean(true), {assign(s, b.add(s, b.string("a")))}}}}};
  EXPECT_TRUE(value(call(growing, {})).starts_with("limit: evaluating 'growing'"));
}

TEST_F(Ir, PrintsAModelWithWhatItUses) {
  Function& f = function("P.f");
  const Expr* u = input(f, "max", real);
  output(f, "a", real, {}, u);
  output(f, "b", real, {}, b.builtin(Builtin::Max, u, b.real(0)));
  const Expr* z = variable("c.z[1]", real);
  model.equations.equations = {{x, b.output(call(f, {b.time()}), 1, real)},
                               {z, b.if_else(b.relation(Op::Less, x, y), x, y)}};
  model.experiment.stop_time = 2;
  EXPECT_EQ(print(model), R"(model M
  function 'P.f.b'
    input Real 'max';
    output Real b = max('max', 0.0);
  protected
    Real a = 'max';
  algorithm
    (, b) := 'P.f'('max');
  end 'P.f.b';

  function 'P.f'
    input Real 'max';
    output Real a = 'max';
    output Real b = max('max', 0.0);
  algorithm
  end 'P.f';

  Real x;
  Real y;
  Real 'c.z[1]';
equation
  x = 'P.f.b'(time);
  'c.z[1]' = if noEvent(x < y) then x else y;
  annotation(experiment(StopTime = 2.0));
end M;
)");
}

}  // namespace
}  // namespace sheave::ir
