#include "compiler/lsp/cursor.h"

#include <algorithm>

namespace sheave::lsp {
namespace {

using syntax::TokenKind;
using enum TokenKind;
using Spot = Cursor::Spot;
using Index = std::ptrdiff_t;

bool is_one_of(TokenKind kind, std::initializer_list<TokenKind> kinds) {
  return std::ranges::find(kinds, kind) != kinds.end();
}

bool is_class_keyword(TokenKind kind) {
  return is_one_of(kind, {Class, Model, Record, Block, Connector, Type, Package, Function});
}

bool precedes_class_name(TokenKind kind) {
  return is_one_of(kind, {Extends, Constrainedby, Parameter, Constant, Discrete, Input, Output, Flow, Stream, Inner,
                          Outer, Redeclare, Replaceable});
}

bool precedes_item(TokenKind kind) {
  return is_one_of(kind, {EndOfText, Semicolon, Equation, Algorithm, Public, Protected, Loop});
}

/// Reads backwards. An index below zero is before the text.
class Reader {
 public:
  Reader(const SourceFile& file, std::vector<syntax::Token> tokens) : file_(file), tokens_(std::move(tokens)) {
    // Between a matrix's rows, a ';' ends no item.
    int open = 0;
    for (syntax::Token& token : tokens_) {
      if (token.kind == LeftBracket) ++open;
      if (token.kind == RightBracket && open > 0) --open;
      if (token.kind == Semicolon && open > 0) token.kind = Comma;
      if (precedes_item(token.kind) || precedes_class_name(token.kind) || token.kind == End) open = 0;
    }
  }

  std::optional<Cursor> read(std::uint32_t word_offset) const {
    Cursor cursor{.word_offset = word_offset};
    Index at = static_cast<Index>(tokens_.size()) - 1;
    if (kind(at) == Dot) {
      --at;
      cursor.qualifier = path(at);
      cursor.qualifier.global |= cursor.qualifier.parts.empty();
    }
    const Index open = enclosing(at);
    for (Index outer = open; outer >= 0; outer = enclosing(outer - 1)) {
      if (kind(outer - 1) == Annotation) return std::nullopt;
    }
    if (kind(open) == LeftParen && starts_argument(at)) {
      cursor.spot = kind(open - 1) == Connect ? Spot::Connector : argument_of(open, cursor.owner);
      for (Index i = at; i > open; --i) {
        if (kind(i) == Ident && kind(i + 1) == Equals && starts_argument(i - 1) && enclosing(i) == open)
          cursor.given.push_back(symbol(i));
      }
    } else if (kind(open) == LeftParen && is_class_keyword(kind(at)) &&
               argument_of(open, cursor.owner) == Spot::Modifier) {
      cursor.spot = Spot::Redeclared;
    } else {
      cursor.spot = spot_after(at, word_offset);
      if (kind(at) == Equals) cursor.valued = valued_by(at, open);
    }
    return cursor;
  }

 private:
  TokenKind kind(Index i) const { return i >= 0 && i < std::ssize(tokens_) ? tokens_[i].kind : EndOfText; }
  Symbol symbol(Index i) const { return Symbol(tokens_[i].text(file_)); }

  /// The bracket that is open after the token `at`, within its item; or -1.
  Index enclosing(Index at) const {
    for (int depth = 0; at >= 0 && !precedes_item(kind(at)); --at) {
      depth += syntax::bracket_change(kind(at));
      if (depth > 0) return at;
    }
    return -1;
  }

  void skip_subscripts(Index& at) const {
    if (kind(at) == RightBracket) at = enclosing(at - 1) - 1;
  }

  /// The name that ends at `at`, which is moved to the token before it.
  Path path(Index& at) const {
    Path result;
    for (skip_subscripts(at); kind(at) == Ident; skip_subscripts(at)) {
      result.parts.insert(result.parts.begin(), symbol(at--));
      result.global = kind(at) == Dot;
      if (!result.global) break;
      --at;
    }
    return result;
  }

  bool starts_argument(Index at) const {
    while (kind(at) == Each || kind(at) == Final) --at;
    return kind(at) == LeftParen || kind(at) == Comma;
  }

  bool ends_class_head(Index equals) const {
    return kind(equals) == Equals && kind(equals - 1) == Ident && is_class_keyword(kind(equals - 2));
  }

  /// Whether the parenthesis opens a modification or a call, and of what.
  Spot argument_of(Index open, Path& owner) const {
    Index at = open - 1;
    owner = path(at);
    if (owner.parts.empty()) return Spot::Expression;
    if (kind(at) == Extends || kind(at) == Constrainedby || ends_class_head(at)) return Spot::Modifier;
    if (kind(at) == Ident || kind(at) == RightBracket) {
      owner = path(at);
      return Spot::Modifier;
    }
    const Index outer = enclosing(at);
    if (outer < 0 && kind(at) == Comma) return next_declaration(at, owner);
    Path around;
    if (kind(outer) != LeftParen || !starts_argument(at) || argument_of(outer, around) != Spot::Modifier)
      return Spot::Argument;
    around.parts.insert(around.parts.end(), owner.parts.begin(), owner.parts.end());
    owner = std::move(around);
    return Spot::Modifier;
  }

  /// `open` is the bracket round the `=`.
  Path valued_by(Index equals, Index open) const {
    Index at = equals - 1;
    const Path name = path(at);
    if (open < 0) return path(at);
    Path owner;
    if (kind(open) != LeftParen || !starts_argument(at)) return {};
    argument_of(open, owner);
    owner.parts.insert(owner.parts.end(), name.parts.begin(), name.parts.end());
    return owner;
  }

  /// `Real a, b(`: the class stands before the first of the names.
  Spot next_declaration(Index at, Path& owner) const {
    for (; !precedes_item(kind(at)); --at) {
      if (kind(at) != Ident || (kind(at - 1) != Ident && kind(at - 1) != RightBracket) || enclosing(at) >= 0) continue;
      owner = path(--at);
      return Spot::Modifier;
    }
    return Spot::Argument;
  }

  Spot spot_after(Index at, std::uint32_t word_offset) const {
    const TokenKind last = kind(at);
    if (last == Import || last == Within || (last == Equals && kind(at - 2) == Import)) return Spot::Import;
    if (precedes_class_name(last) || ends_class_head(at)) return Spot::ClassName;
    if (precedes_item(last) || last == Final) return Spot::ItemStart;
    if (is_class_keyword(last) || last == End) return Spot::Keyword;
    if (syntax::bracket_change(last) >= 0 && !is_one_of(last, {Ident, Number, String, True, False}))
      return Spot::Expression;
    // A class's head has no ';', and the item before may lack its own.
    const bool starts_line = file_.text.find('\n', tokens_[at].offset + tokens_[at].length) < word_offset;
    return starts_line ? Spot::ItemStart : Spot::Keyword;
  }

  const SourceFile& file_;
  std::vector<syntax::Token> tokens_;  ///< Those before the word.
};

}  // namespace

std::optional<Cursor> read_cursor(const SourceFile& file, std::uint32_t offset) {
  // A letter at the cursor makes a word that ends there, unless a string or a comment swallows it.
  const SourceFile probe{.text = file.text.substr(0, offset) + "x"};
  std::vector<syntax::Token> tokens = tokenize_tolerantly(probe, syntax::KeptAnnotations::All);
  tokens.pop_back();
  if (tokens.empty() || tokens.back().kind != Ident || tokens.back().offset + tokens.back().length != offset + 1)
    return std::nullopt;
  const std::uint32_t word_offset = tokens.back().offset;
  tokens.pop_back();
  if (!tokens.empty() && tokens.back().kind == Number && tokens.back().offset + tokens.back().length == word_offset)
    return std::nullopt;
  // A string or a comment of several lines is cut off here, so its later lines look like code.
  const std::vector<syntax::Token> whole = tokenize_tolerantly(file, syntax::KeptAnnotations::All);
  const auto holds_cursor = [&](const auto& text) {
    return text.offset < offset && offset < text.offset + text.length;
  };
  if (std::ranges::any_of(whole,
                          [&](const syntax::Token& token) { return token.kind == String && holds_cursor(token); }) ||
      std::ranges::any_of(comments(file, whole), holds_cursor)) {
    return std::nullopt;
  }
  return Reader(file, std::move(tokens)).read(word_offset);
}

}  // namespace sheave::lsp
