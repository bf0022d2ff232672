// What the user is writing at a cursor. The item there seldom parses yet, so this goes by the tokens before it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/support/symbol.h"
#include "compiler/syntax/lexer.h"

namespace sheave::lsp {

/// `a.b`, without subscripts.
struct Path {
  std::vector<Symbol> parts;
  bool global = false;
};

struct Cursor {
  enum class Spot : std::uint8_t {
    ItemStart,   ///< A declaration's class, or the start of a clause.
    ClassName,   ///< After `extends`, a prefix such as `parameter`, or the `=` of a short class.
    Import,      ///< After `import` or `within`.
    Modifier,    ///< What is modified in `owner`.
    Redeclared,  ///< The class of `owner` that is replaced, as after `redeclare package`.
    Argument,    ///< An argument of the function `owner`, or its name.
    Connector,   ///< In a `connect`.
    Expression,  ///< Any other operand.
    Keyword,     ///< After an operand.
  };

  Spot spot = Spot::Expression;
  Path qualifier;  ///< Before the last dot.
  Path owner;      ///< A class, and then the members whose parentheses are open.
  Path valued;     ///< Straight after the `=` of a modifier or a declaration: what gets the value, or its class.
  std::vector<Symbol> given;      ///< The modifiers or arguments that those parentheses have before the cursor.
  std::uint32_t word_offset = 0;  ///< Where the word under the cursor begins.
};

/// Nothing in a string, a comment, a number or an annotation.
std::optional<Cursor> read_cursor(const SourceFile& file, std::uint32_t offset);

}  // namespace sheave::lsp
