// What the generated parser is built on: its tokens, the life of its contexts, and the actions of the grammar.
#pragma once

#include <antlr4-runtime.h>

#include <array>
#include <exception>

#include "compiler/support/arena.h"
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

/// Owns the contexts. Unlike ANTLR's tracker, it can free the newest while the parser runs, and it reuses their memory.
class ContextStack {
 public:
  ContextStack() = default;
  ContextStack(const ContextStack&) = delete;
  ContextStack& operator=(const ContextStack&) = delete;
  ~ContextStack() {
    while (!contexts_.empty()) pop();
  }

  template <class Context, class... Arguments>
  Context* createInstance(Arguments&&... arguments) {
    static_assert(sizeof(Context) <= kLargest);
    std::vector<void*>& spare = spare_[sizeof(Context) / sizeof(void*)];
    if (spare.empty()) spare.push_back(arena_.allocate(sizeof(Context)));
    auto* context = new (spare.back()) Context(arguments...);
    spare.pop_back();
    contexts_.emplace_back(context, &spare);
    return context;
  }

  /// Frees `oldest` and every context made after it.
  void release(const antlr4::ParserRuleContext* oldest) {
    while (contexts_.back().first != oldest) pop();
    pop();
  }

 private:
  static constexpr std::size_t kLargest = 512;

  void pop() {
    const auto [context, spare] = contexts_.back();
    contexts_.pop_back();
    context->~ParserRuleContext();
    spare->push_back(context);
  }

  Arena arena_;
  std::array<std::vector<void*>, kLargest / sizeof(void*) + 1> spare_;  ///< By size.
  std::vector<std::pair<antlr4::ParserRuleContext*, std::vector<void*>*>> contexts_;
};

/// The nodes of a list inside an expression.
template <class Item>
struct Folded {
  std::vector<Item> items;
  /// The first Error of the builder. It waits until the whole element, equation or statement is built.
  std::exception_ptr refusal;
};

class ParserBase : public antlr4::Parser {
 public:
  using ElementNodes = std::vector<Element*>;
  using ClauseNodes = std::vector<const Clause*>;
  using ExprNodes = Folded<const Expr*>;
  using RowNodes = Folded<Exprs>;

  using antlr4::Parser::Parser;

 protected:
  virtual void fold_element(antlr4::ParserRuleContext* item, ElementNodes& nodes) = 0;
  virtual void fold_equation(antlr4::ParserRuleContext* item, ClauseNodes& nodes) = 0;
  virtual void fold_statement(antlr4::ParserRuleContext* item, ClauseNodes& nodes) = 0;
  virtual void fold_expression(antlr4::ParserRuleContext* item, ExprNodes& nodes) = 0;
  virtual void fold_row(antlr4::ParserRuleContext* item, RowNodes& nodes) = 0;

  // These hide ANTLR's from the generated code. They leave out the parse tree and listeners, and so take half the time.
  void exitRule() {
    nesting_.pop_back();
    _ctx->stop = last_;
    setState(_ctx->invokingState);
    _ctx = static_cast<antlr4::ParserRuleContext*>(_ctx->parent);
  }
  void enterOuterAlt(antlr4::ParserRuleContext* /*context*/, size_t /*alternative*/) final {}
  antlr4::Token* consume() final {
    last_ = _input->LT(1);
    _input->consume();
    return last_;
  }
  antlr4::Token* match(size_t type) final {
    return _input->LA(1) == type ? consume() : _errHandler->recoverInline(this);
  }
  template <class Action>
  struct Finally {
    ~Finally() { action(); }
    Action action;
  };
  template <class Action>
  static Finally<Action> finally(Action action) {
    return {action};
  }
  ContextStack _tracker;

  antlr4::Token* last_ = nullptr;  ///< The last token that was consumed.
  std::vector<int> nesting_{0};    ///< How deep the text is nested, in each rule that is being parsed.
};

}  // namespace sheave::syntax
