// The hand-written lexer against the one that ANTLR generates from grammar/ModelicaLexer.g4.
#include "compiler/syntax/lexer.h"

#include <random>

#include "ModelicaLexer.h"
#include "tests/syntax/fixture.h"

namespace sheave::syntax {
namespace {

using Lexemes = std::vector<std::pair<std::size_t, std::string>>;

Lexemes by_hand(const SourceFile& file, KeptAnnotations kept = KeptAnnotations::All) {
  Lexemes lexemes;
  for (const Token& token : tokenize(file, kept)) {
    TokenKind kind = token.kind;
    if (kind == TokenKind::LastIndex) kind = TokenKind::End;
    if (kind == TokenKind::InitialSection) kind = TokenKind::Initial;
    if (kind != TokenKind::EndOfText) lexemes.emplace_back(static_cast<std::size_t>(kind), token.text(file));
  }
  return lexemes;
}

Lexemes generated(const SourceFile& file) {
  antlr4::ANTLRInputStream input(file.text);
  ModelicaLexer lexer(&input);
  Lexemes lexemes;
  for (const auto& token : lexer.getAllTokens()) lexemes.emplace_back(token->getType(), token->getText());
  return lexemes;
}

TEST(Lexer, AgreesWithTheGrammarOnTheLibrary) {
  Sources sources;
  for (const std::string& path : modelica_files("stdlib")) {
    const SourceFile& file = sources.read(path);
    EXPECT_EQ(by_hand(file), generated(file)) << path;
  }
}

TEST(Lexer, AgreesWithTheGrammarOnRandomText) {
  const std::vector<std::string> pieces = {
      "1", "23",      ".",        "e",     "E",         "+",   "-",  "* ",   "/ ",  "^",      "=",
      "<", ">",       ":",        " ",     "\n",        "end", "if", "_x",   "(",   "\"a\" ", "'q'",
      "[", " /*/ */", " // \"\n", "'\\''", "\"\\\\\" ", "]",   ";",  "else", "der", "\t",     "\"\\\"\" "};
  std::mt19937 random(1);
  Sources sources;
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (int i = 0; i < 12; ++i) text += pieces[random() % pieces.size()];
    const SourceFile& file = sources.add("random", text);
    ASSERT_EQ(by_hand(file), generated(file)) << text;
  }
}

TEST(Lexer, DropsAnnotationsThatHaveNoMeaning) {
  Sources sources;
  EXPECT_EQ(by_hand(sources.add("a", "annotation(Icon(x={1,\")\"}), Evaluate=true, /* ( */ Line(), Inline=false)"),
                    KeptAnnotations::Meaningful),
            by_hand(sources.add("b", "annotation(Evaluate=true, Inline=false)")));
}

}  // namespace
}  // namespace sheave::syntax
