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
          {"assert(a, b);",
           "2:1 this is not a declaration, which has a type and a name; equations stand after the word 'equation'"},
          {"Real x;;", "2:8 this ';' ends nothing; remove it"},
          {"Real x; \"speed\"", "2:9 a description stands before the ';' of what it describes"},
          {"Real x \"speed\" = 1;", "2:16 the description stands last, after the modifiers and the value"},
          {"Real x = 1 (start = 1);",
           "2:12 modifiers stand in one pair of parentheses after the name, before the value"},
          {"Real x(start = 1)[3];", "2:18 an array's size stands directly after its name"},
          {"parameter k = 1;", "2:11 a declaration needs a type and a name, as in 'parameter Real k'"},
          {"Real parameter k;", "2:6 'parameter' stands before the type"},
          {"initial equations", "2:1 'initial' must be followed by 'equation' or 'algorithm'"},
          {"3;", "2:1 expected a declaration, found '3'"},
          {"annotation(Icon(x = {1, 2));", "2:26 missing '}' in this annotation"},
      });
}

TEST(Messages, InEquations) {
  expect_messages(
      "model M equation",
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
          {"x = 1\n-y = 2;", "2:6 a ';' seems to be missing after '1', as the equation goes on to a second '='"},
          {"x = y = 2;", "2:7 an equation has one '='; is a ';' missing before this second one?"},
          {"for i = 1:2 loop end for;", "2:7 a loop's range is written with 'in', not '='"},
          {"if a then elif b then end if;", "2:11 'elif' is not a keyword; did you mean 'elseif'?"},
          {"endfor;", "2:1 'endfor' is written in two words, 'end for'"},
          {"while a loop end while;", "2:1 'while' belongs in an 'algorithm' section"},
          {"else x = 1;", "2:1 this 'else' belongs to no 'if'"},
          {"if a then else else end if;", "2:16 'else' cannot follow the 'else' branch"},
          {"when a then else end when;",
           "2:13 'else' is no part of this 'when'; did you mean 'elsewhen', or is it missing 'end when;'?"},
          {"connect(a, b, c);", "2:13 'connect' joins two connectors; write another 'connect' for each further one"},
          {"initial equations", "2:1 'initial' must be followed by 'equation' or 'algorithm'"},
          {"x = 1;\nmodel N", "2:7 missing 'end M;'"},
          {"x = a*-b;",
           "2:7 '-' cannot directly follow '*'; put it in parentheses with its operand, as in 'a * (- b)'"},
      });
}

TEST(Messages, AtTheEndsOfAFile) {
  EXPECT_EQ(messages_of("model M\nReal x;\n"), "2:8 missing 'end M;'");
  EXPECT_EQ(messages_of("model M\nend N;"), "2:5 expected 'end M', found 'end N'");
  EXPECT_EQ(messages_of("model M\nend M"), "2:6 missing ';' after 'M'");
  EXPECT_EQ(messages_of("Model M\nend M;"), "1:1 'Model' is not a keyword; did you mean 'model'?");
  EXPECT_EQ(messages_of("import A;"), "1:1 an 'import' stands inside a class");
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
