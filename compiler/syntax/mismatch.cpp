#include "compiler/syntax/mismatch.h"

#include <algorithm>
#include <array>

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
    if (auto error = second_equals()) return std::move(*error);
    if (auto error = wrong_order()) return std::move(*error);
    if (auto error = wrong_section()) return std::move(*error);
    if (auto error = reserved_word()) return std::move(*error);
    if (auto error = unclosed()) return std::move(*error);
    if (auto error = stray()) return std::move(*error);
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
    if (is_between_classes()) return "a class (such as 'model Name ... end Name;')";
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
    if (item != nullptr && item == previous && region != Region::Elements) {
      if (auto error = joined_end(*item, file)) return error;
    }
    for (const Token* word : {item, found}) {
      constexpr std::size_t kShortest = 4;
      if (word == nullptr || word->kind != Ident || word->length < kShortest) continue;
      const std::string meant = word->text(file) == "elif" ? "elseif" : nearest(word->text(file), keywords());
      const bool fits = word == found ? could_be_next(meant) : leads_item(meant);
      if (meant.empty() || !fits) continue;
      return Error(Code::Syntax, word->place(file), "{} is not a keyword; did you mean '{}'?", quoted(word), meant);
    }
    return std::nullopt;
  }

  bool is_between_classes() const {
    return expects(EndOfText) && region == Region::File && block == nullptr && item == nullptr;
  }

  bool could_be_next(const std::string& keyword) const {
    const auto is_spelt = [&](TokenKind kind) { return spelling(kind) == keyword; };
    if (is_between_classes())
      return std::ranges::any_of(std::array{Model, Package, Block, Function, Record, Connector, Within}, is_spelt);
    return std::ranges::any_of(expected, is_spelt);
  }

  /// Whether the item's first word is more likely `keyword` than a name.
  bool leads_item(const std::string& keyword) const {
    if (keyword == "equation" || keyword == "algorithm" || keyword == "protected") return true;
    if (keyword == "elseif" || keyword == "elsewhen") return region != Region::Elements && found->kind != Semicolon;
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
    if (found->kind == Equals && expects(Loop) && previous[-1].kind == For)
      return error("a loop's range is written with 'in', not '='");
    if (found->kind == Comma && item != nullptr && item->kind == Connect && expects(RightParen))
      return error("'connect' joins two connectors; write another 'connect' for each further one");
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

  /// A line that starts with a sign or a parenthesis continues the one before, so its '=' is the first thing wrong.
  std::optional<Error> second_equals() const {
    if (found->kind != Equals || region != Region::Equations || item == nullptr || bracket != nullptr ||
        !expects(Semicolon)) {
      return std::nullopt;
    }
    const Token* first = std::find_if(item, found, [](const Token& token) { return token.kind == Equals; });
    for (const Token* token = previous; token > first + 1; --token) {
      if (!on_later_line(file, token - 1, token)) continue;
      return Error(Code::Syntax, Place{file.start.offset + end_of(token - 1)},
                   "a ';' seems to be missing after {}, as the equation goes on to a second '='", quoted(token - 1));
    }
    if (first == found) return std::nullopt;
    return Error(Code::Syntax, here(), "an equation has one '='; is a ';' missing before this second one?");
  }

  /// A declaration is: prefixes, type, name, size, modifiers, value, description.
  std::optional<Error> wrong_order() const {
    if (region != Region::Elements || item == nullptr || item == found || bracket != nullptr || starts_line())
      return std::nullopt;
    const auto error = [&](std::string_view text) { return Error(Code::Syntax, here(), "{}", text); };
    const auto is_prefix = [](TokenKind kind) {
      return is_one_of(kind, {Parameter, Constant, Discrete, Input, Output, Flow});
    };
    if (expects(Ident) && previous->kind == Ident) {
      if (is_prefix(found->kind) && found[1].kind == Ident)
        return error(fmt::format("{} stands before the type", quoted(found)));
      if (previous != item && is_prefix(previous[-1].kind) && is_one_of(found->kind, {Equals, LeftParen})) {
        return Error(Code::Syntax, previous->place(file), "a declaration needs a type and a name, as in '{} Real {}'",
                     previous[-1].text(file), previous->text(file));
      }
    }
    if (!expects(Semicolon)) return std::nullopt;
    if (previous->kind == String && is_one_of(found->kind, {Equals, LeftParen}) && previous[-1].kind != Equals)
      return error("the description stands last, after the modifiers and the value");
    if (found->kind == LeftParen && found[1].kind == Ident && found[2].kind == Equals)
      return error("modifiers stand in one pair of parentheses after the name, before the value");
    if (found->kind == LeftBracket && previous->kind == RightParen)
      return error("an array's size stands directly after its name");
    return std::nullopt;
  }

  /// What can start no item. The parser would take an 'end' there, but that is seldom what is missing.
  std::optional<Error> stray() const {
    const auto error = [&](std::string_view text) { return Error(Code::Syntax, here(), "{}", text); };
    const Token* initial = previous != nullptr && previous->kind == Initial ? previous : found;
    if (initial->kind == Initial && initial[1].kind != LeftParen && (item == nullptr || item == initial)) {
      return Error(Code::Syntax, initial->place(file), "'initial' must be followed by 'equation' or 'algorithm'");
    }
    if (found->kind == Import && is_between_classes()) return error("an 'import' stands inside a class");
    if (item != nullptr || !expects(End) || region == Region::File) return std::nullopt;
    if (found->kind == Semicolon) return error("this ';' ends nothing; remove it");
    if (found->kind == String) return error("a description stands before the ';' of what it describes");
    if (region == Region::Equations && is_one_of(found->kind, {While, Break, Return}))
      return error(fmt::format("{} belongs in an 'algorithm' section", quoted(found)));
    if (is_one_of(found->kind, {Else, Elseif, Elsewhen})) {
      const TokenKind opener = found->kind == Elsewhen ? When : If;
      if (block == nullptr || block->kind == Ident)
        return error(fmt::format("this {} belongs to no '{}'", quoted(found), spelling(opener)));
      if (block->kind == opener) return error(fmt::format("{} cannot follow the 'else' branch", quoted(found)));
      return error(fmt::format("{} is no part of this {}; {}missing 'end {};'?", quoted(found), quoted(block),
                               block->kind == When ? "did you mean 'elsewhen', or is it " : "is it ",
                               block->text(file)))
          .note(block->place(file), fmt::format("the {} begins here", quoted(block)));
    }
    const char* wanted_item = region == Region::Elements    ? "a declaration"
                              : region == Region::Equations ? "an equation"
                                                            : "a statement";
    return error(fmt::format("expected {}, found {}", wanted_item, quoted(found)));
  }

  std::optional<Error> wrong_section() const {
    const bool between_items = item == nullptr && expects(End);
    if (region == Region::Elements) {
      const bool keyword = between_items && is_one_of(found->kind, {Der, Connect, If, For, When});
      const bool assigned = item != nullptr && item->kind == Ident && expects(Ident) && bracket == nullptr &&
                            is_one_of(found->kind, {Equals, Assign, LeftParen}) && previous->kind != Comma;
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
    const bool section = is_one_of(found->kind, {EndOfText, Equation, Algorithm, InitialSection, Public, Protected,
                                                 Model, Block, Package, Connector, Record, Function, Partial});
    if (!after_end && !(section && expects(End))) return std::nullopt;
    const Place place = after_end ? previous->place(file) : after_previous();
    Error error(Code::Syntax, place, "missing 'end {};'", block->text(file));
    error.notes.push_back({block->place(file), fmt::format("to close this {}", quoted(block))});
    for (const Token* token = block; block->kind == If && token < found; ++token) {
      const bool parted = token->kind == If && token[-1].kind == Else && !on_later_line(file, token - 1, token);
      if (!parted || !is_one_of(token[-2].kind, {Semicolon, Then})) continue;
      return std::move(error).note(token[-1].place(file), "'elseif' in one word needs no 'end if' of its own");
    }
    return error;
  }
};

}  // namespace

std::optional<Error> joined_end(const Token& word, const SourceFile& file) {
  const std::string_view text = word.text(file);
  if (text != "endif" && text != "endfor" && text != "endwhen" && text != "endwhile") return std::nullopt;
  return Error(Code::Syntax, word.place(file), "'{}' is written in two words, 'end {}'", text, text.substr(3));
}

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
