#include "compiler/syntax/characters.h"

namespace sheave::syntax {
namespace {

/// Characters that come in by pasting from a document, and look like others or like nothing.
struct Lookalike {
  char32_t first;
  char32_t last;
  std::string_view name;
  std::string_view remedy;
};

constexpr Lookalike kLookalikes[] = {
    {0x0000, 0x0000, "a null character", "save the file as UTF-8 text"},
    {0x00A0, 0x00A0, "a non-breaking space", "replace it with an ordinary space"},
    {0x202F, 0x202F, "a narrow non-breaking space", "replace it with an ordinary space"},
    {0x2000, 0x200A, "a typographic space", "replace it with an ordinary space"},
    {0x3000, 0x3000, "an ideographic space", "replace it with an ordinary space"},
    {0x00AD, 0x00AD, "an invisible soft hyphen", "delete it"},
    {0x200B, 0x200F, "an invisible zero-width character", "delete it"},
    {0x2060, 0x2060, "an invisible zero-width character", "delete it"},
    {0xFEFF, 0xFEFF, "a byte order mark in the middle of the text", "delete it"},
    {0x2212, 0x2212, "a typographic minus sign", "write '-'"},
    {0x2010, 0x2015, "a typographic dash", "write '-' for a minus sign"},
    {0x201C, 0x201F, "a typographic quotation mark", "write a straight quote, \""},
    {0x00AB, 0x00AB, "a typographic quotation mark", "write a straight quote, \""},
    {0x00BB, 0x00BB, "a typographic quotation mark", "write a straight quote, \""},
    {0x2018, 0x201B, "a typographic single quotation mark", "write a straight quote, '"},
    {0x00D7, 0x00D7, "a multiplication sign", "write '*'"},
    {0x00B7, 0x00B7, "a multiplication dot", "write '*'"},
    {0x22C5, 0x22C5, "a multiplication dot", "write '*'"},
    {0x2217, 0x2217, "a typographic asterisk", "write '*'"},
    {0x00F7, 0x00F7, "a division sign", "write '/'"},
    {0x00B2, 0x00B3, "a superscript digit", "write a power with '^'"},
    {0x2264, 0x2264, "a typographic less-or-equal sign", "write '<='"},
    {0x2265, 0x2265, "a typographic greater-or-equal sign", "write '>='"},
    {0x2260, 0x2260, "a typographic not-equal sign", "write '<>'"},
    {0x037E, 0x037E, "a Greek question mark", "write a semicolon, ';'"},
    {0xFF01, 0xFF5E, "a full-width character", "write its ASCII form"},
};

/// Operators of other languages. Of two with the same start, the longer is first.
struct Foreign {
  std::string_view text;
  std::string_view remedy;
};

constexpr Foreign kForeign[] = {
    {"!=", "write '<>'"},
    {"~=", "write '<>'"},
    {"!", "write 'not'"},
    {"&&", "write 'and'"},
    {"&", "write 'and'"},
    {"||", "write 'or'"},
    {"|", "write 'or'"},
    {"%", "write 'mod(a, b)' for a remainder, or '//' to start a comment"},
    {"#", "a comment starts with '//'"},
    {"?", "write 'if condition then a else b'"},
};

/// The first character of valid UTF-8, as its bytes and its code point.
std::pair<std::string_view, std::uint32_t> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const std::size_t length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  text = text.substr(0, length);
  std::uint32_t code = length == 1 ? lead : lead & (0xFFU >> (length + 1));
  for (const unsigned char byte : text.substr(1)) code = code << 6U | (byte & 0x3FU);
  return {text, code};
}

}  // namespace

Error stray_character(const SourceFile& file, std::uint32_t offset) {
  const std::string_view rest = std::string_view(file.text).substr(offset);
  const Place place{file.start.offset + offset};
  for (const auto& [text, remedy] : kForeign) {
    if (rest.starts_with(text)) return {Code::Syntax, place, "'{}' is not part of Modelica; {}", text, remedy};
  }
  const auto [character, code] = first_character(rest);
  for (const auto& [first, last, name, remedy] : kLookalikes) {
    if (code >= first && code <= last) return {Code::Character, place, "this is {} (U+{:04X}); {}", name, code, remedy};
  }
  if (code < ' ' || (code >= 0x7F && code < 0xA0)) {
    return {Code::Character, place, "this is a control character (U+{:04X}); delete it", code};
  }
  return {Code::Character, place,
          "the character '{}' (U+{:04X}) can stand only in a string, a comment or a name in single quotes", character,
          code};
}

}  // namespace sheave::syntax
