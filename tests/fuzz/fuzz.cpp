// A libFuzzer target for all that `sheave check` does. run.py seeds and starts it.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "compiler/driver/compilation.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/library.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);
// NOLINTEND(readability-identifier-naming)

namespace sheave {
namespace {

using syntax::Token;
using syntax::TokenKind;

class StrictSink final : public MessageSink {
  void report(const Message& message) override {
    render(message, MessageStyle::Json);
    const std::string text = render(message, MessageStyle::Colour);
    if (message.code != Code::Internal) return;
    std::fputs(text.c_str(), stderr);
    std::abort();
  }
};

void check(std::string text) {
  // Constant expressions call external functions, which could then be any in the C library.
  if (text.find("external") != std::string::npos) return;
  StrictSink sink;
  driver::Compilation compilation({.model = "Fuzzed"}, sink);
  compilation.attempt([&] {
    compilation.library().add_text("fuzzed.mo", std::move(text));
    compilation.analyze({.linearization = true, .explain = true});
  });
}

/// Edits whole tokens. Unlike an edit of bytes, that mostly leaves text that the later stages get to see.
class Mutator {
 public:
  Mutator(std::string text, unsigned seed)
      : file_{.text = std::move(text)}, tokens_(tokenize(file_, syntax::KeptAnnotations::All)), random_(seed) {}

  std::string mutated() {
    constexpr std::string_view kOperands[] = {"0",        "-1",          "1",          "2",
                                              "0.5",      "1e308",       "2147483647", "9223372036854775807",
                                              "true",     "\"s\"",       "time",       "{1, 2}",
                                              "[1, 2]",   "(1:0)",       "fill(0, 0)", "end",
                                              "der(@)",   "pre(@)",      "{@, @}",     "@[1]",
                                              "@[:]",     "size(@, 1)",  "sum(@)",     "(if time > 1 then @ else @)",
                                              "(@, @)",   "@()",         "@(@)",       "integer(@)",
                                              "(@ > 0)",  "delay(@, 1)", "{@ for i}",  "@.@",
                                              "(not @)",  "@[@]",        "(@^@)",      "noEvent(@)",
                                              "String(@)"};
    constexpr std::string_view kPrefixes[] = {
        "parameter", "constant",     "discrete",  "input",       "output",    "flow",
        "stream",    "inner",        "outer",     "replaceable", "redeclare", "final",
        "partial",   "encapsulated", "protected", "equation",    "algorithm", "initial equation"};
    const Token* token = any();
    switch (random_() % 7) {
      case 0:
      case 1:
        return with(token, token + 1, text(any_like(token->kind)));
      case 2: {
        token = any_like(random_() % 2 == 0 ? TokenKind::Ident : TokenKind::Number);
        std::string operand;
        for (const char c : kOperands[random_() % std::size(kOperands)]) {
          operand += c == '@' ? text(token) : std::string(1, c);
        }
        return with(token, token + 1, operand);
      }
      case 3:
        return with(item_start(token), item_end(token), "");
      case 4: {
        const Token* other = any();
        return with(item_start(token), item_start(token), text(item_start(other), item_end(other)));
      }
      case 5:
        return with(item_start(token), item_start(token), std::string(kPrefixes[random_() % std::size(kPrefixes)]));
      default:
        return with(token, token + 1, text(any()));
    }
  }

 private:
  /// Never the last token, which stands for the end of the text.
  const Token* any() { return &tokens_[random_() % (tokens_.size() - 1)]; }

  const Token* any_like(TokenKind kind) {
    const auto group = [](TokenKind of) {
      if (of >= TokenKind::Plus && of <= TokenKind::NotEqual) return TokenKind::Plus;
      return is_keyword(of) ? TokenKind::Model : of;
    };
    const Token* token = any();
    for (int tries = 0; tries < 100 && group(token->kind) != group(kind); ++tries) token = any();
    return token;
  }

  const Token* item_start(const Token* token) const {
    while (token != tokens_.data() && token[-1].kind != TokenKind::Semicolon) --token;
    return token;
  }
  const Token* item_end(const Token* token) const {
    while (token != &tokens_.back() && (token++)->kind != TokenKind::Semicolon) continue;
    return token;
  }

  std::string text(const Token* token) const { return std::string(token->text(file_)); }
  std::string text(const Token* first, const Token* end) const {
    return file_.text.substr(first->offset, end->offset - first->offset);
  }
  std::string with(const Token* first, const Token* end, const std::string& replacement) const {
    return file_.text.substr(0, first->offset) + replacement + ' ' + file_.text.substr(end->offset);
  }

  SourceFile file_;
  std::vector<Token> tokens_;
  std::minstd_rand random_;
};

}  // namespace
}  // namespace sheave

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sheave::check({data, data + size});
  return 0;
}

extern "C" [[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                                                              std::size_t room, unsigned seed) {
  constexpr unsigned kOneInHowManyEditsBytes = 8;
  if (seed % kOneInHowManyEditsBytes == 0) return LLVMFuzzerMutate(data, size, room);
  try {
    // The added token keeps the text from being empty.
    std::string text = sheave::Mutator(std::string(data, data + size) + "\n;", seed).mutated();
    if (text.ends_with("\n;")) text.resize(text.size() - 2);
    text.resize(std::min(text.size(), room));
    std::copy(text.begin(), text.end(), data);
    return text.size();
  } catch (const sheave::Error&) {
    return LLVMFuzzerMutate(data, size, room);
  }
}
// NOLINTEND(readability-identifier-naming)
