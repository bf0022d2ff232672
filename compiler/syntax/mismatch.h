// Syntax errors in words.
#pragma once

#include <optional>
#include <span>

#include "compiler/support/diagnostics.h"
#include "compiler/syntax/lexer.h"

namespace sheave::syntax {

/// A token that the parser cannot take, and where the parser stood.
struct Mismatch {
  /// The innermost list whose item, or whose next item, was being read.
  enum class Region : std::uint8_t { File, Elements, Equations, Statements };

  const SourceFile& file;
  const Token* found;
  const Token* previous;  ///< Null at the start of the text.
  std::vector<TokenKind> expected;
  Region region = Region::File;
  const Token* item = nullptr;     ///< The first token of the item being read, if one is.
  const Token* bracket = nullptr;  ///< The innermost '(', '[' or '{' that is open in that item.
  /// What an 'end' here would close: an 'if', 'for', 'when' or 'while', or a class's name.
  const Token* block = nullptr;
};

Error describe(const Mismatch& mismatch);

/// The error for `endif` and the like, if `word` is one.
std::optional<Error> joined_end(const Token& word, const SourceFile& file);

/// Whether an item merely lacks the ';' at the end of its line, so that parsing can go on.
bool lacks_only_semicolon(const Mismatch& mismatch);

/// The tokens of the item that holds the error, if the text is likely to make sense without them; else none.
std::span<const Token> broken_item(const Mismatch& mismatch);

}  // namespace sheave::syntax
