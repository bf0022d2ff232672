#include "tests/syntax/fixture.h"

namespace sheave::syntax {
namespace {

struct Case {
  const char* text;
  const char* messages;
};

/// Each text starts on line 2.
void expect_messages(std::string_view head, std::initializer_list<Case> cases) {
  for (const auto& [text, messages] : cases) {
    EXPECT_EQ(messages_of(fmt::format("{}\n{}\nend M;\n", head, text)), messages) << text;
  }
}

TEST(Messages, InDeclarations) {
  expect_messages(
      "model M",
      {
          {"Real x\nReal y;", "2:7 missing ';' after 'x'"},
          {"Real x y;", "2:7 missing ';' or an operator between 'x' and 'y'"},
          {"Real x(start = 1;", "2:17 missing ')' between '1' and ';'"},
          {"Real x(start = 1 fixed = true);", "2:17 missing ',', ')' or an operator between '1' and 'fixed'"},
          {"Real x = 1,5;", "2:11 a decimal number is written with a point, not a comma"},
          {"Real flow;", "2:6 'flow' is a keyword of Modelica and cannot be a name; choose another"},
          {"Real;", "2:5 expected a name after 'Real', found ';'"},
          {"paramter Real p;", "2:1 'paramter' is not a keyword; did you mean 'parameter'?"},
          {"Real x \"speed;", "2:8 this string is missing its closing '\"'"},
          {"/* Real x;", "2:1 this comment is missing its closing '*/'"},
          {"der(x) = 1;",
           "2:1 this is not a declaration, which has a type and a name; equations stand after the word 'equation'"},
          {"annotation(Icon(x = {1, 2));", "2:26 missing '}' in this annotation"},
      });
}

TEST(Messages, InEquations) {
  expect_messages("model M equation",
                  {
                      {"x = 1", "2:6 missing ';' after '1'"},
                      {"x = ;", "2:5 expected an expression after '=', found ';'"},
                      {"x = (1 + 2;", "2:11 missing ')' between '2' and ';'"},
                      {"x = 1 + 2);", "2:10 this ')' closes nothing"},
                      {"x = 2 y;", "2:6 missing ';' or an operator between '2' and 'y'"},
                      {"x := 1;", "2:3 an equation is written with '='; ':=' belongs in an 'algorithm' section"},
                      {"x == 1;", "2:3 an equation is written with '=', not '=='"},
                      {"x = a ** 2;", "2:8 a power is written with '^', not '**'"},
                      {"x = a != b;", "2:7 '!=' is not part of Modelica; write '<>'"},
                      {"x = if a then 1;", "2:16 missing 'else' between '1' and ';'"},
                      {"if a = 1 then end if;", "2:6 to compare values write '==', not '='"},
                      {"if a then x = 1;", "3:1 missing 'end if;'"},
                      {"when a\nx = 1; end when;", "2:7 missing 'then' after 'a'"},
                      {"Real x;", "2:1 this looks like a declaration; declarations stand before the word 'equation'"},
                      {"x = a*-b;",
                       "2:7 '-' cannot directly follow '*'; put it in parentheses with its operand, as in 'a * (- b)'"},
                  });
}

TEST(Messages, AtTheEndsOfAFile) {
  EXPECT_EQ(messages_of("model M\nReal x;\n"), "2:8 missing 'end M;'");
  EXPECT_EQ(messages_of("model M\nend N;"), "2:5 expected 'end M', found 'end N'");
  EXPECT_EQ(messages_of("model M\nend M"), "2:6 missing ';' after 'M'");
  EXPECT_EQ(messages_of("Real x;"), "1:1 expected a class (such as 'model Name ... end Name;'), found 'Real'");
}

TEST(Messages, IndependentErrorsComeInOneRun) {
  EXPECT_EQ(
      messages_of("model M\nReal x(start = );\nReal y\nequation\nx = (1;\nif a then\ny == 2;\nz = *;\nend if;\nend M;"),
      "2:16 expected an expression after '=', found ')'\n"
      "3:7 missing ';' after 'y'\n"
      "5:7 missing ')' between '1' and ';'\n"
      "7:3 an equation is written with '=', not '=='\n"
      "8:5 expected an expression after '=', found '*'");
}

TEST(Messages, OneMistakeIsOneError) {
  EXPECT_EQ(messages_of("model M equation\nx then\ny = 1;\nend when;\nend M;"),
            "2:2 missing ';' between 'x' and 'then'");
  EXPECT_EQ(messages_of("model M\nReal x \"open;\nReal y \"<a & b>\";\nend M;"),
            "2:8 this string is missing its closing '\"'");
  EXPECT_EQ(messages_of("model M\nReal x(unit = \"m) \"Length\";\nend M;"),
            R"(2:15 this string is missing its closing '"', or a '"' in it is not written '\"')");
}

TEST(Messages, PastedCharactersAreNamed) {
  EXPECT_EQ(messages_of("model M\nReal x = \u22121;\nReal\u00A0y;\nReal z \u201Cit's\u201D;\nend M;"),
            "2:10 this is a typographic minus sign (U+2212); write '-'\n"
            "3:5 this is a non-breaking space (U+00A0); replace it with an ordinary space\n"
            "4:8 this is a typographic quotation mark (U+201C); write a straight quote, \"");
}

}  // namespace
}  // namespace sheave::syntax
