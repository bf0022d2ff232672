#include "compiler/syntax/mismatch.h"

#include <algorithm>
#include <optional>

namespace sheave::syntax {
namespace {

using enum TokenKind;
using Region = Mismatch::Region;

bool is_one_of(TokenKind kind, std::initializer_list<TokenKind> kinds) {
  return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

bool on_later_line(const SourceFile& file, const Token* first, const Token* second) {
  const std::uint32_t end = first->offset + first->length;
  return second->kind == EndOfText ||
         std::string_view(file.text).substr(end, second->offset - end).find('\n') != std::string_view::npos;
}

class Describer : Mismatch {
 public:
  explicit Describer(const Mismatch& mismatch) : Mismatch(mismatch) {}

  Error describe() const {
    if (auto error = misspelt_keyword()) return std::move(*error);
    if (auto error = wrong_operator()) return std::move(*error);
    if (auto error = wrong_section()) return std::move(*error);
    if (auto error = reserved_word()) return std::move(*error);
    if (auto error = unclosed()) return std::move(*error);
    if (expects(Semicolon) && region != Region::File && starts_line()) return missing(Semicolon);
    if (expected.size() == 1 && !spelling(expected[0]).empty() && previous != nullptr) return missing(expected[0]);
    return unexpected();
  }

  bool expects(TokenKind kind) const { return std::find(expected.begin(), expected.end(), kind) != expected.end(); }

  /// False if the error shows that all that follows has been misunderstood too.
  bool is_local() const { return !misspelt_keyword() && !wrong_section(); }

 private:
  bool starts_line() const { return previous != nullptr && on_later_line(file, previous, found); }
  static std::uint32_t end_of(const Token* token) { return token->offset + token->length; }
  Place here() const { return found->place(file); }
  Place after_previous() const { return previous == nullptr ? here() : Place{file.start.offset + end_of(previous)}; }

  std::string quoted(const Token* token) const {
    constexpr std::size_t kLongest = 60;
    if (token->kind == EndOfText) return "the end of the text";
    if (token->kind == String) return "a string";
    return token->length > kLongest ? "a long word" : fmt::format("'{}'", token->text(file));
  }

  Error missing(TokenKind kind) const {
    if (starts_line())
      return {Code::Syntax, after_previous(), "missing '{}' after {}", spelling(kind), quoted(previous)};
    const bool two_operands = is_one_of(previous->kind, {Ident, Number, RightParen, RightBracket}) &&
                              is_one_of(found->kind, {Ident, Number, LeftParen, Der}) && kind != LeftParen;
    return {Code::Syntax,
            after_previous(),
            "missing '{}'{} between {} and {}",
            spelling(kind),
            two_operands ? " or an operator" : "",
            quoted(previous),
            quoted(found)};
  }

  Error unexpected() const {
    const std::string after = previous != nullptr ? " after " + quoted(previous) : "";
    const bool item_is_cut_short = item != nullptr && item != found && starts_line();
    return {Code::Syntax, item_is_cut_short ? after_previous() : here(), "expected {}{}, found {}", wanted(), after,
            quoted(found)};
  }

  std::string wanted() const {
    if (expects(Number)) return "an expression";
    if (expects(EndOfText) && region == Region::File && block == nullptr && item == nullptr) {
      return "a class (such as 'model Name ... end Name;')";
    }
    if (expects(Model) && !expects(Ident)) return "the kind of a class, such as 'model'";
    if (expects(Model)) return "a declaration";
    if (expects(Ident)) return "a name";
    if (expects(Semicolon)) return "';'";
    if (expected.size() == 1 && expects(EndOfText)) return "nothing more";
    std::string words;
    for (const TokenKind kind : expected) {
      if (!spelling(kind).empty()) words += fmt::format("{}'{}'", words.empty() ? "" : " or ", spelling(kind));
    }
    return words;
  }

  /// `paramter Real p`, `equations x = 1`, `if a than`
  std::optional<Error> misspelt_keyword() const {
    for (const Token* word : {item, found}) {
      constexpr std::size_t kShortest = 4;
      if (word == nullptr || word->kind != Ident || word->length < kShortest) continue;
      const std::string meant = nearest(word->text(file), keywords());
      const bool fits = word == found ? std::any_of(expected.begin(), expected.end(),
                                                    [&](TokenKind kind) { return spelling(kind) == meant; })
                                      : leads_item(meant);
      if (meant.empty() || !fits) continue;
      return Error(Code::Syntax, word->place(file), "{} is not a keyword; did you mean '{}'?", quoted(word), meant);
    }
    return std::nullopt;
  }

  /// Whether the item's first word is more likely `keyword` than a name.
  bool leads_item(const std::string& keyword) const {
    if (keyword == "equation" || keyword == "algorithm" || keyword == "protected") return true;
    const bool prefix = keyword == "parameter" || keyword == "constant" || keyword == "extends" || keyword == "model" ||
                        keyword == "input" || keyword == "output" || keyword == "discrete" || keyword == "import";
    return prefix && region == Region::Elements && found->kind == Ident && !starts_line();
  }

  std::optional<Error> wrong_operator() const {
    const auto error = [&](std::string_view text) { return Error(Code::Syntax, here(), "{}", text); };
    if (found->kind == Assign && region == Region::Equations) {
      return error("an equation is written with '='; ':=' belongs in an 'algorithm' section");
    }
    if (found->kind == Equals && expects(Assign)) {
      return error("an assignment is written with ':='; '=' belongs in an 'equation' section");
    }
    if (found->kind == Equals && (expects(Then) || expects(Loop)))
      return error("to compare values write '==', not '='");
    if (previous == nullptr || end_of(previous) != found->offset) return std::nullopt;
    if (found->kind == Star && previous->kind == Star) return error("a power is written with '^', not '**'");
    if (found->kind == Comma && previous->kind == Number && found[1].kind == Number && bracket == nullptr) {
      return error("a decimal number is written with a point, not a comma");
    }
    if (found->kind == Number && previous->kind == Comma && expects(Ident) && previous[-1].kind == Number) {
      return Error(Code::Syntax, previous->place(file), "a decimal number is written with a point, not a comma");
    }
    return std::nullopt;
  }

  std::optional<Error> wrong_section() const {
    const bool between_items = item == nullptr && expects(End);
    if (region == Region::Elements) {
      const bool keyword = between_items && is_one_of(found->kind, {Der, Connect, If, For, When});
      const bool assigned = item != nullptr && item->kind == Ident && expects(Ident) && bracket == nullptr &&
                            is_one_of(found->kind, {Equals, Assign}) && previous->kind != Comma;
      if (keyword || assigned) {
        return Error(
            Code::Syntax, (keyword ? found : item)->place(file),
            "this is not a declaration, which has a type and a name; equations stand after the word 'equation'");
      }
    } else if (region != Region::File) {
      const bool keyword = between_items && is_one_of(found->kind, {Parameter, Constant, Discrete, Extends, Import});
      const bool typed =
          item != nullptr && found->kind == Ident && !starts_line() &&
          std::all_of(item, found, [](const Token& token) { return is_one_of(token.kind, {Ident, Dot}); });
      if (keyword || typed) {
        return Error(Code::Syntax, (keyword ? found : item)->place(file),
                     "this looks like a declaration; declarations stand before the word '{}'",
                     region == Region::Equations ? "equation" : "algorithm");
      }
    }
    return std::nullopt;
  }

  std::optional<Error> reserved_word() const {
    if (!is_keyword(found->kind) || !expects(Ident) || starts_line()) return std::nullopt;
    if (previous != nullptr && previous->kind == End) return std::nullopt;
    const bool used_as_name = is_one_of(found[1].kind, {Semicolon, Equals, Comma, String, Dot, RightParen}) ||
                              (!expects(Number) && is_one_of(found[1].kind, {LeftParen, LeftBracket}));
    if (!used_as_name) return std::nullopt;
    return Error(Code::Syntax, here(), "{} is a keyword of Modelica and cannot be a name; choose another",
                 quoted(found));
  }

  std::optional<Error> unclosed() const {
    if (bracket != nullptr) {
      const auto closer = static_cast<TokenKind>(static_cast<int>(bracket->kind) + 1);
      if (!expects(closer)) return std::nullopt;
      const bool next_item = is_one_of(found->kind, {Ident, Number, String, Each, Final, Redeclare, LeftBrace});
      if (next_item) {
        return Error(Code::Syntax, after_previous(), "missing ',', '{}' or an operator between {} and {}",
                     spelling(closer), quoted(previous), quoted(found));
      }
      return missing(closer).note(bracket->place(file), fmt::format("to close this {}", quoted(bracket)));
    }
    if (is_one_of(found->kind, {RightParen, RightBracket, RightBrace}) && !expects(Number)) {
      return Error(Code::Syntax, here(), "this {} closes nothing", quoted(found));
    }
    if (block == nullptr || previous == nullptr) return std::nullopt;
    const bool after_end = previous->kind == End;
    const bool section = is_one_of(found->kind, {EndOfText, Equation, Algorithm, InitialSection, Public, Protected});
    if (!after_end && !(section && expects(End))) return std::nullopt;
    const Place place = after_end ? previous->place(file) : after_previous();
    std::string note = fmt::format("to close this {}", quoted(block));
    if (block->kind == If && block[-1].kind == Else) note += "; 'elseif' in one word needs no 'end if' of its own";
    return Error(Code::Syntax, place, "missing 'end {};'", block->text(file)).note(block->place(file), note);
  }
};

}  // namespace

Error describe(const Mismatch& mismatch) { return Describer(mismatch).describe(); }

std::span<const Token> broken_item(const Mismatch& mismatch) {
  if (mismatch.item == nullptr || !Describer(mismatch).is_local()) return {};
  for (const Token* token = mismatch.item;; ++token) {
    // These open or close something that reaches beyond the item.
    const bool opens = token == mismatch.item && is_one_of(token->kind, {If, For, When, While});
    if (opens || is_one_of(token->kind, {EndOfText, End, Loop, Elsewhen, Equation, Algorithm, InitialSection, Public,
                                         Protected, Class, Model, Record, Block, Connector, Package, Function})) {
      return {};
    }
    if (token->kind == Semicolon && token >= mismatch.found && on_later_line(mismatch.file, token, token + 1)) {
      return {mismatch.item, token + 1};
    }
  }
}

bool lacks_only_semicolon(const Mismatch& mismatch) {
  return mismatch.expected.size() == 1 && describe(mismatch).text.starts_with("missing ';' after");
}

}  // namespace sheave::syntax
