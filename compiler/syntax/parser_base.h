// What the generated parser is built on: its tokens, the life of its contexts, and the actions of the grammar.
#pragma once

#include <antlr4-runtime.h>

#include "compiler/syntax/lexer.h"
#include "compiler/syntax/tree.h"

namespace sheave::syntax {

/// One of the lexer's tokens as ANTLR sees it, or for DeferredBody a run of them.
class ParserToken final : public antlr4::Token {
 public:
  ParserToken(TokenKind kind, const syntax::Token* first, std::uint32_t count = 1)
      : first_(first), count_(count), kind_(kind) {}

  static const ParserToken& of(const antlr4::Token* token) { return *static_cast<const ParserToken*>(token); }

  TokenKind kind() const { return kind_; }
  const syntax::Token& token() const { return *first_; }
  std::span<const syntax::Token> tokens() const { return {first_, count_}; }

  size_t getType() const override { return kind_ == TokenKind::EndOfText ? EOF : static_cast<size_t>(kind_); }
  // The rest serves ANTLR's own messages, which are not used.
  std::string getText() const override { return {}; }
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }
  size_t getTokenIndex() const override { return 0; }
  size_t getStartIndex() const override { return 0; }
  size_t getStopIndex() const override { return 0; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }
  std::string toString() const override { return {}; }

 private:
  const syntax::Token* first_;
  std::uint32_t count_;
  TokenKind kind_;
};

/// Owns the contexts. Unlike ANTLR's tracker, it can free the newest while the parser runs.
class ContextStack {
 public:
  template <class Context, class... Arguments>
  Context* createInstance(Arguments&&... arguments) {
    auto* context = new Context(arguments...);
    contexts_.emplace_back(context);
    return context;
  }

  /// Frees `oldest` and every context made after it.
  void release(const antlr4::ParserRuleContext* oldest) {
    while (contexts_.back().get() != oldest) contexts_.pop_back();
    contexts_.pop_back();
  }

 private:
  std::vector<std::unique_ptr<antlr4::ParserRuleContext>> contexts_;
};

class ParserBase : public antlr4::Parser {
 public:
  using ElementNodes = std::vector<Element*>;
  using ClauseNodes = std::vector<const Clause*>;

  using antlr4::Parser::Parser;

 protected:
  virtual void fold_element(antlr4::ParserRuleContext* item, ElementNodes& nodes) = 0;
  virtual void fold_equation(antlr4::ParserRuleContext* item, ClauseNodes& nodes) = 0;
  virtual void fold_statement(antlr4::ParserRuleContext* item, ClauseNodes& nodes) = 0;

  // These two hide ANTLR's from the generated code.
  void exitRule() {
    nesting_.pop_back();
    antlr4::Parser::exitRule();
  }
  ContextStack _tracker;

  std::vector<int> nesting_{0};  ///< How deep the text is nested, in each rule that is being parsed.
};

}  // namespace sheave::syntax
