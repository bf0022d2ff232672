#include "compiler/syntax/parser.h"

#include <memory>

#include "compiler/support/stopwatch.h"
#include "compiler/syntax/builder.h"
#include "compiler/syntax/mismatch.h"
#include "compiler/syntax/repair.h"

namespace sheave::syntax {
namespace {

#define TOKEN(kind, spelling) static_assert(static_cast<int>(TokenKind::kind) == Grammar::kind);
#include "compiler/syntax/tokens.def"
#undef TOKEN

using Tokens = std::span<const Token>;
using Context = antlr4::ParserRuleContext;

/// Whether `token` is the name in the header of a class. `function f(...)` without 'extends' is an argument.
bool names_class(const Token* token, const Token* first) {
  using enum TokenKind;
  if (token->kind != Ident || token == first) return false;
  const bool extends = token[-1].kind == Extends && token - 1 != first;
  const TokenKind keyword = token[extends ? -2 : -1].kind;
  if (keyword == Function) return extends || (token[1].kind != LeftParen && token[1].kind != Dot);
  return keyword == Model || keyword == Package || keyword == Type || keyword == Record || keyword == Block ||
         keyword == Connector || keyword == Class || keyword == Operator;
}

/// The token after the body of the class named by `name`, judging only by class headers and ends; null if unclear.
const Token* skip_body(const Token* name, const Token* end) {
  int depth = 0;
  if (name[1].kind == TokenKind::Equals) {
    for (const Token* token = name; token != end; ++token) {
      depth += bracket_change(token->kind);
      if (depth == 0 && (token->kind == TokenKind::Semicolon || token->kind == TokenKind::Constrainedby)) return token;
    }
    return nullptr;
  }
  depth = 1;
  for (const Token* token = name + 1; token != end; ++token) {
    if (token->kind != TokenKind::Ident) continue;
    if (token[-1].kind == TokenKind::End) {
      if (--depth == 0) return token + 1;
    } else if (token[1].kind != TokenKind::Equals && names_class(token, name)) {
      ++depth;
    }
  }
  return nullptr;
}

/// The tokens that the parser reads. `tokens` is followed in memory by at least one more, which stands for their end.
class ParserInput final : public antlr4::TokenStream {
 public:
  ParserInput(Tokens tokens, Bodies bodies) {
    constexpr std::size_t kUsual = 256;
    tokens_.reserve((bodies == Bodies::Now ? tokens.size() : std::min(tokens.size(), kUsual)) + 1);
    const Token* end = tokens.data() + tokens.size();
    const Token* first = tokens.data();
    int brackets = 0;
    for (const Token* token = first; token != end;) {
      tokens_.emplace_back(token->kind, token);
      brackets += bracket_change(token->kind);
      const Token* next = token + 1;
      const bool defer = bodies == Bodies::OnFirstUse && brackets == 0 && names_class(token, first);
      if (const Token* after = defer ? skip_body(token, end) : nullptr) {
        tokens_.emplace_back(TokenKind::DeferredBody, next, static_cast<std::uint32_t>(after - next));
        next = after;
      }
      token = next;
    }
    tokens_.emplace_back(TokenKind::EndOfText, end);
  }

  /// Starts again, as if `dropped` were not in the text.
  void restart_without(Tokens dropped) {
    std::erase_if(tokens_, [&](const ParserToken& token) {
      return &token.token() >= &dropped.front() && &token.token() <= &dropped.back();
    });
    at_ = 0;
  }

  ParserToken* LT(ssize_t k) override {
    if (k < 0) return at_ >= static_cast<size_t>(-k) ? &tokens_[at_ + k] : nullptr;
    return &tokens_[std::min(at_ + k - 1, tokens_.size() - 1)];
  }
  size_t LA(ssize_t k) override { return LT(k)->getType(); }
  void consume() override { ++at_; }
  size_t index() override { return at_; }
  void seek(size_t index) override { at_ = index; }
  size_t size() override { return tokens_.size(); }
  ssize_t mark() override { return 0; }
  void release(ssize_t /*marker*/) override {}
  // The rest serves ANTLR's own messages, which are not used.
  antlr4::Token* get(size_t /*index*/) const override { return nullptr; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  std::vector<ParserToken> tokens_;
  size_t at_ = 0;
};

/// Thrown after an error that is confined to these tokens.
struct BrokenItem {
  Tokens tokens;
};

/// One run of the generated parser. It is its own error strategy: it reads on past a missing semicolon and past what
/// the builder refuses, and stops at any other error. A tolerant run reports nothing, and stops by throwing Stuck.
class Parse final : public Grammar, antlr4::ANTLRErrorStrategy {
 public:
  /// `owner` is the name of the class whose body is parsed, if it is not among the tokens.
  Parse(ParseContext& context, const SourceFile& file, ParserInput& stream, const Token* owner = nullptr)
      : Grammar(&stream), context_(context), file_(file), stream_(stream), owner_(owner), builder_(context, file) {
    setBuildParseTree(false);
    setErrorHandler({std::shared_ptr<void>(), static_cast<ANTLRErrorStrategy*>(this)});
  }

  void follow_error() { failed_ = true; }
  /// `errors` are what has been left out of the tokens so far. `in_class` tells that they are a class's body.
  void tolerate(std::vector<TextRange> errors, bool in_class) {
    builder_.tolerate(std::move(errors));
    in_class_ = in_class;
  }

  /// For what a start rule returned. Throws Reported if there were errors.
  Builder& builder() {
    if (failed_) throw Reported{};
    return builder_;
  }

 private:
  void enterRule(Context* context, size_t state, size_t rule) override {
    const bool nests = rule == RuleExpression || rule == RuleClassModification || rule == RuleComposition ||
                       rule == RuleEquationList || rule == RuleStatementList || rule == RuleImportTail ||
                       (rule == RuleArgumentValue && stream_.LA(1) == Function);
    if (nests && nesting_.back() == kMostNesting) {
      throw Error(Code::Limit, stream_.LT(1)->token().place(file_), "this is nested deeper than the limit of {} levels",
                  kMostNesting);
    }
    nesting_.push_back(nesting_.back() + (nests ? 1 : 0));
    if (region_of(rule) != Mismatch::Region::File) last_region_ = region_of(rule);
    if (rule == RuleClassDefinition || rule == RuleWholeClassBody) last_region_ = Mismatch::Region::Elements;
    if (rule == RuleElement || rule == RuleEquation || rule == RuleStatement) item_ = token_of(stream_.LT(1));
    setState(state);
    _ctx = context;
    context->start = stream_.LT(1);
  }

  void fold_element(Context* item, ElementNodes& nodes) override {
    fold(item, [&] { builder_.element(static_cast<ElementContext*>(item), nodes); });
    last_region_ = Mismatch::Region::Elements;
  }
  void fold_equation(Context* item, ClauseNodes& nodes) override {
    fold(item, [&] { nodes.push_back(builder_.equation(static_cast<EquationContext*>(item))); });
  }
  void fold_statement(Context* item, ClauseNodes& nodes) override {
    fold(item, [&] { nodes.push_back(builder_.statement(static_cast<StatementContext*>(item))); });
  }
  void fold_expression(Context* item, ExprNodes& nodes) override {
    fold_part(item, nodes, [&] { return builder_.expression(static_cast<ExpressionContext*>(item)); });
  }
  void fold_row(Context* item, RowNodes& nodes) override {
    fold_part(item, nodes, [&] { return builder_.expressions(static_cast<ExpressionListContext*>(item)); });
  }
  template <class Item>
  void fold_part(Context* item, Folded<Item>& nodes, const auto& build) {
    try {
      if (!nodes.refusal) nodes.items.push_back(build());
    } catch (const Error&) {
      nodes.refusal = std::current_exception();
    }
    _tracker.release(item);
  }
  void fold(Context* item, FunctionRef<void()> build) {
    if (builder_.is_tolerant()) {
      try {
        build();
      } catch (const Error&) {
        builder_.leave_out({token_of(item->start)->place(file_), token_of(item->stop)->end(file_)});
      }
    } else if (!context_.diagnostics.attempt(build)) {
      failed_ = true;
    }
    _tracker.release(item);
  }

  [[noreturn]] void give_up(const Mismatch& found) {
    // After an error, a block that does not add up is more likely its echo than a mistake of its own.
    if (failed_ && found.item == nullptr) throw Reported{};
    const Tokens item = broken_item(found);
    if (item.empty()) throw describe(found);
    context_.diagnostics.attempt([&] { throw describe(found); });
    throw BrokenItem{item};
  }

  antlr4::Token* recoverInline(antlr4::Parser* /*parser*/) override {
    if (builder_.is_tolerant()) {
      if (!getExpectedTokens().contains(static_cast<size_t>(Semicolon))) throw stuck();
      const Place after = token_of(last_)->end(file_);
      builder_.leave_out({after, after});
      return stream_.LT(1);
    }
    const Mismatch found = mismatch();
    if (!lacks_only_semicolon(found)) give_up(found);
    context_.diagnostics.attempt([&] { throw describe(found); });
    failed_ = true;
    return stream_.LT(1);
  }
  void reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& /*error*/) override {
    if (builder_.is_tolerant()) throw stuck();
    give_up(mismatch());
  }
  void reset(antlr4::Parser* /*parser*/) override {}
  void recover(antlr4::Parser* /*parser*/, std::exception_ptr /*error*/) override {}
  void sync(antlr4::Parser* /*parser*/) override {}
  void reportMatch(antlr4::Parser* /*parser*/) override {}
  bool inErrorRecoveryMode(antlr4::Parser* /*parser*/) override { return false; }
  using Grammar::reset;

  static const Token* token_of(antlr4::Token* token) { return &ParserToken::of(token).token(); }
  static Context* parent_of(Context* context) { return static_cast<Context*>(context->parent); }

  Mismatch mismatch() {
    const Token* found = token_of(stream_.LT(1));
    Mismatch result{file_, found, stream_.index() > 0 || owner_ != nullptr ? found - 1 : nullptr};
    for (const ssize_t type : getExpectedTokens().toList()) {
      result.expected.push_back(type < 0 ? TokenKind::EndOfText : static_cast<TokenKind>(type));
    }
    locate(result);
    std::vector<const Token*> open;
    for (const Token* token = result.item; token != nullptr && token != found; ++token) {
      if (bracket_change(token->kind) > 0) open.push_back(token);
      if (bracket_change(token->kind) < 0 && !open.empty()) open.pop_back();
    }
    if (!open.empty()) result.bracket = open.back();
    return result;
  }

  /// Finds the region, the item and the block that the parser is in.
  void locate(Mismatch& mismatch) {
    // A list has ended when its next token starts no item; it still tells what the user was writing.
    const bool between_items = getExpectedTokens().contains(static_cast<size_t>(End));
    mismatch.region = between_items ? last_region_ : region_of_innermost_list();
    if (!between_items && mismatch.region != Mismatch::Region::File) mismatch.item = item_;
    mismatch.block = innermost_block();
    if (mismatch.block == nullptr) mismatch.block = owner_;
  }

  const Token* innermost_block() {
    for (Context* context = _ctx; context != nullptr; context = parent_of(context)) {
      const size_t rule = context->getRuleIndex();
      const Token* start = token_of(context->start);
      const bool control = start->kind == TokenKind::If || start->kind == TokenKind::For ||
                           start->kind == TokenKind::When || start->kind == TokenKind::While;
      if ((rule == RuleEquation || rule == RuleStatement) && control) return start;
      if (rule == RuleClassDefinition) {
        antlr4::Token* name = static_cast<ClassDefinitionContext*>(context)->name;
        if (name != nullptr) return token_of(name);
      }
    }
    return nullptr;
  }

  Stuck stuck() {
    const antlr4::misc::IntervalSet expected = getExpectedTokens();
    Stuck result{.found = token_of(stream_.LT(1)), .between_items = expected.contains(static_cast<size_t>(End))};
    if (const Token* block = innermost_block()) {
      result.block = block->kind;
    } else if (in_class_) {
      result.block = TokenKind::Ident;
    }
    for (Context* context = _ctx; context != nullptr && result.item == nullptr; context = parent_of(context)) {
      const size_t rule = context->getRuleIndex();
      const bool in_within = rule == RuleStoredDefinition && !expected.contains(static_cast<ssize_t>(-1));
      if (rule == RuleElement || rule == RuleEquation || rule == RuleStatement || rule == RuleStoredClass ||
          rule == RuleExternalClause || rule == RuleAnnotationClause || in_within) {
        result.item = token_of(context->start);
      }
    }
    return result;
  }

  Mismatch::Region region_of_innermost_list() {
    for (Context* context = _ctx; context != nullptr; context = parent_of(context)) {
      const Mismatch::Region region = region_of(context->getRuleIndex());
      if (region != Mismatch::Region::File) return region;
    }
    return Mismatch::Region::File;
  }

  static Mismatch::Region region_of(size_t rule) {
    if (rule == RuleElementList) return Mismatch::Region::Elements;
    if (rule == RuleEquationList) return Mismatch::Region::Equations;
    return rule == RuleStatementList ? Mismatch::Region::Statements : Mismatch::Region::File;
  }

  ParseContext& context_;
  const SourceFile& file_;
  ParserInput& stream_;
  const Token* owner_;
  Builder builder_;
  bool failed_ = false;
  bool in_class_ = false;
  const Token* item_ = nullptr;                            ///< The start of the last item that was begun.
  Mismatch::Region last_region_ = Mismatch::Region::File;  ///< Of the last list or item that was begun or ended.
};

/// What `start` makes of the tokens. After an error in one item it parses again without that item, to find more.
template <class Start>
auto parse_tokens(ParseContext& context, const SourceFile& file, ParserInput input, const Token* owner, Start start) {
  for (bool broken = false;; broken = true) {
    try {
      Parse parse(context, file, input, owner);
      if (broken) parse.follow_error();
      return start(parse);
    } catch (const BrokenItem& item) {
      input.restart_without(item.tokens);
    }
  }
}

/// What `start` makes of the tokens once they are repaired. Each repair costs a run of the parser, but not over the
/// classes inside, which are deferred. `body` is null for a whole file.
template <class Start>
auto parse_tolerantly(ParseContext& context, const SourceFile& file, Tokens tokens, const DeferredBody* body,
                      Start start) {
  constexpr std::size_t kMostRepairs = 500;
  std::vector<TextRange> errors;
  if (body != nullptr) errors.assign(body->errors.begin(), body->errors.end());
  std::vector<Token>* repaired = nullptr;
  while (errors.size() < kMostRepairs) {
    try {
      ParserInput input(tokens, Bodies::OnFirstUse);
      Parse parse(context, file, input);
      parse.tolerate(errors, body != nullptr);
      return start(parse);
    } catch (const Stuck& stuck) {
      Repair done = repair(file, tokens, stuck);
      errors.push_back(done.error);
      if (repaired == nullptr) repaired = context.arena.make<std::vector<Token>>();
      *repaired = std::move(done.tokens);
      tokens = Tokens(*repaired).first(repaired->size() - 1);
    }
  }
  throw Error(Code::Syntax, errors.front().begin, "from here on, too little of this text is Modelica");
}

}  // namespace

StoredDefinition parse_file(ParseContext& context, const SourceFile& file, Bodies bodies) {
  const auto whole = [](Parse& parse) {
    auto* node = parse.storedDefinition();
    return parse.builder().stored_definition(node);
  };
  std::vector<Token> transient;
  const bool defers = bodies == Bodies::OnFirstUse || context.tolerant;
  std::vector<Token>& tokens = defers ? *context.arena.make<std::vector<Token>>() : transient;
  tokens = context.tolerant ? tokenize_tolerantly(file, context.kept_annotations)
                            : tokenize(file, context.kept_annotations, context.diagnostics);
  const Tokens text = Tokens(tokens).first(tokens.size() - 1);
  if (context.tolerant) return parse_tolerantly(context, file, text, nullptr, whole);
  return parse_tokens(context, file, {text, bodies}, nullptr, whole);
}

const Expr& parse_expression(ParseContext& context, const SourceFile& file) {
  const std::vector<Token> tokens = tokenize(file, context.kept_annotations);
  ParserInput input(Tokens(tokens).first(tokens.size() - 1), Bodies::Now);
  Parse parse(context, file, input);
  auto* node = parse.wholeExpression();
  return *parse.builder().expression(node->value);
}

const ClassBody& Class::parse_body() const {
  if (deferred->make != nullptr) return *(parsed = &(*deferred->make)());
  const Stopwatch stopwatch(deferred->context->seconds);
  const auto body = [&](Parse& parse) {
    if (form == ClassForm::Extends) {
      auto* node = parse.wholeExtendsBody();
      return parse.builder().extends_body(node->body, *this);
    }
    auto* node = parse.wholeClassBody();
    return parse.builder().class_body(node->body, *this);
  };
  const auto [context, file, tokens, errors, make] = *deferred;
  // A short definition is one item, so nothing would be left of it.
  const bool tolerant = context->tolerant && (form == ClassForm::Long || form == ClassForm::Extends);
  parsed = tolerant ? parse_tolerantly(*context, *file, tokens, deferred, body)
                    : parse_tokens(*context, *file, {tokens, Bodies::OnFirstUse}, tokens.data() - 1, body);
  return *parsed;
}

}  // namespace sheave::syntax
