#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/support/diagnostics.h"

namespace sheave::syntax {

/// Apart from EndOfText, the numbers are the grammar's.
enum class TokenKind : std::uint8_t {
  EndOfText,
#define TOKEN(kind, spelling) kind,
#include "compiler/syntax/tokens.def"
#undef TOKEN
};

struct Token {
  TokenKind kind;
  std::uint32_t offset;  ///< In its file's text.
  std::uint32_t length;

  std::string_view text(const SourceFile& file) const { return {file.text.data() + offset, length}; }
  Place place(const SourceFile& file) const { return {file.start.offset + offset}; }
};

/// Which entries of annotations become tokens. Graphics are most of a library's text, and never matter here.
enum class KeptAnnotations : std::uint8_t { Meaningful, WithDocumentation, All };

/// The tokens of a file; the last is EndOfText. Throws an Error at text that is no token.
std::vector<Token> tokenize(const SourceFile& file, KeptAnnotations kept);
/// The same, but it reports the first stray character of every line, and then throws Reported.
std::vector<Token> tokenize(const SourceFile& file, KeptAnnotations kept, Diagnostics& diagnostics);

/// Empty for the kinds that have a text of their own.
std::string_view spelling(TokenKind kind);
bool is_keyword(TokenKind kind);
std::vector<std::string> keywords();

}  // namespace sheave::syntax
