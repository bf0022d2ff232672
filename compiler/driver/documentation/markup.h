// Prose as plain text or as Markdown.
#pragma once

#include <string>
#include <string_view>

namespace sheave::driver {

enum class Markup { Plain, Markdown };

/// On one line, with Markdown's own characters escaped.
std::string markdown_text(std::string_view text);
/// On one line, between backquotes.
std::string markdown_code(std::string_view text);

/// The `info` of a Documentation annotation, as paragraphs with an empty line between them. It is HTML if it starts
/// with <html> (specification 18.2). Paragraphs, lists, emphasis and code are kept; of other tags, only their text.
std::string convert_info(std::string_view info, Markup markup);

}  // namespace sheave::driver
