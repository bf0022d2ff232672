#include <random>

#include "tests/syntax/fixture.h"

namespace sheave::syntax {
namespace {

std::string reprinted(std::string text) {
  Parsing parsing;
  return to_string(parsing.library.parse_expression("test", std::move(text)));
}

// The printer keeps only the parentheses that are needed, so these show how the parser grouped (specification 3.2).
TEST(Expressions, Precedence) {
  EXPECT_EQ(reprinted("(-((a^2)*b)) + c"), "-a^2*b + c");
  EXPECT_EQ(reprinted("(-a)^2"), "(-a)^2");
  EXPECT_EQ(reprinted("(a - b) - (c - d)"), "a - b - (c - d)");
  EXPECT_EQ(reprinted("((not (a < b)) and c) or d"), "not a < b and c or d");
  EXPECT_EQ(reprinted("(a + 1):(2):(if b then c else d)"), "a + 1:2:(if b then c else d)");
}

TEST(Expressions, ASignAppliesToTheWholeProduct) {
  Parsing parsing;
  const auto& sum = parsing.library.parse_expression("test", "-a*b + c").as<Chain>();
  ASSERT_EQ(sum.first->kind, ExprKind::Unary);
  EXPECT_EQ(to_string(*sum.first->as<Unary>().operand), "a*b");
}

TEST(Expressions, EveryForm) {
  for (const char* text : {".a[1, :, end - 1].b", "f(1, x = function g.h(k = 2))", "sum(i*j for i in 1:3, j)",
                           "{i for i in r}", "[1, 2; 3, 4]", "(a, , b)", "(f(x))[2]", "der(x) .* initial()",
                           "if a then 1 elseif b then 2 else 3", R"("q\"\\\n")", "'a b'.'c\\''"}) {
    EXPECT_EQ(reprinted(text), text);
  }
}

TEST(Expressions, Numbers) {
  EXPECT_EQ(reprinted("{13, 13., 13E0, 1.3e1, .13E2, 1e-999}"), "{13, 13.0, 13.0, 13.0, 13.0, 0.0}");
  EXPECT_EQ(reprinted("100000000000000000000"), "1e+20");
}

std::string random_expression(std::mt19937& random, int depth) {
  constexpr const char* kOperators[] = {"+", "-", "*", "/", "^", ".*", "<", "==", "and", "or", ":"};
  if (depth == 0) return {static_cast<char>('a' + random() % 3)};
  const std::string left = random_expression(random, depth - 1);
  const auto choice = random() % (std::size(kOperators) + 2);
  if (choice >= std::size(kOperators)) return fmt::format("({} {})", choice % 2 == 0 ? "-" : "not", left);
  return fmt::format("({} {} {})", left, kOperators[choice], random_expression(random, depth - 1));
}

TEST(Expressions, PrintingAndParsingAgainChangesNothing) {
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    const std::string once = reprinted(random_expression(random, 4));
    ASSERT_EQ(reprinted(once), once);
  }
}

TEST(Classes, ComponentsGetTheirOwnDimensionsFirst) {
  Parsing parsing;
  const Elements elements =
      parsing.parse("model M protected parameter Real[3] x[2] \"a\" + \"b\", y; end M;").body().elements;
  ASSERT_EQ(elements.size(), 2U);
  const auto& x = elements[0]->as<Component>();
  EXPECT_EQ(to_string(*x.dimensions[0]) + to_string(*x.dimensions[1]), "23");
  EXPECT_EQ(x.description, "ab");
  EXPECT_TRUE(elements[1]->is_protected);
  EXPECT_EQ(elements[1]->as<Component>().variability, Variability::Parameter);
}

TEST(Classes, Imports) {
  Parsing parsing;
  std::string found;
  for (const Element* element :
       parsing.parse("model M import A.B; import C = A.D; import A.*; import A.{e, f}; end M;").body().elements) {
    found += fmt::format("{}={} ", element->as<Import>().alias.str(), to_string(element->as<Import>().path));
  }
  EXPECT_EQ(found, "B=A.B C=A.D =A e=A.e f=A.f ");
}

TEST(Classes, LongListsNeedNoDeepStack) {
  std::string text = "model M Real x[:] = {0";
  for (int i = 0; i < 100'000; ++i) text += ", 1";
  text += "}; Real y = 0";
  for (int i = 0; i < 100'000; ++i) text += " + 1";
  Parsing parsing;
  const Elements elements = parsing.parse(text + "; end M;").body().elements;
  EXPECT_EQ(elements[0]->as<Component>().modification->value->as<Array>().elements.size(), 100'001U);
  EXPECT_EQ(elements[1]->as<Component>().modification->value->as<Chain>().links.size(), 100'000U);
}

}  // namespace
}  // namespace sheave::syntax
