#include "compiler/syntax/conversion/rules.h"

#include <algorithm>
#include <regex>

#include "base/text.h"

namespace sheave::syntax {
namespace {

using Strings = std::vector<std::string>;

Path split(std::string_view name) {
  Path path;
  bool quoted = false;
  std::size_t start = 0;
  for (std::size_t i = 0; i <= name.size(); ++i) {
    if (i < name.size() && name[i] == '\'') quoted = !quoted;
    if (i < name.size() && (quoted || name[i] != '.')) continue;
    path.emplace_back(trim(name.substr(start, i - start)));
    start = i + 1;
  }
  return path;
}

/// A script as one array expression, with each call on the line where it was.
std::string as_array(const SourceFile& script) {
  std::string text = script.text;
  std::ranges::replace_if(text, [](char c) { return c != '\n'; }, ' ');
  const std::vector<Token> tokens = tokenize(script, KeptAnnotations::All);
  std::vector<std::size_t> ends;
  int depth = 0;
  bool in_rule = false;
  for (std::size_t i = 0; tokens[i].kind != TokenKind::EndOfText; ++i) {
    const Token& token = tokens[i];
    if (depth == 0 && token.kind != TokenKind::LeftParen)
      in_rule = token.text(script).starts_with("convert") && tokens[i + 1].kind == TokenKind::LeftParen;
    if (in_rule) text.replace(token.offset, token.length, token.text(script));
    depth += (token.kind == TokenKind::LeftParen) - (token.kind == TokenKind::RightParen && depth > 0);
    if (in_rule && depth == 0 && token.kind == TokenKind::RightParen) ends.push_back(token.offset + 1);
  }
  for (std::size_t i = ends.size(); i-- > 1;) text.insert(ends[i - 1], ",");
  return '{' + text + '}';
}

/// Reads one call.
class Reader {
 public:
  Reader(ConversionRules& rules, ParseContext& context, Sources& sources, const Call& call)
      : rules_(rules), context_(context), sources_(sources), call_(call), name_(to_string(*call.function)) {}

  void read() {
    if (name_ == "convertModifiers") return read_modifiers();
    const bool is_message = name_ == "convertMessage";
    if (name_ == "convertClass") {
      for (const Strings& row : rows(2)) {
        rules_.classes[row[0]] = split(row[1]);
        rules_.origins.emplace(row[1], row[0]);
      }
    } else if (name_ == "convertClassIf") {
      for (const Strings& row : rows(4))
        rules_.conditional_classes.insert({row[0], {Symbol(row[1]), row[2], split(row[3])}});
    } else if (name_ == "convertElement") {
      for (const Strings& row : rows(3)) rules_.elements.insert({row[0], {split(row[1]), split(row[2])}});
    } else if (is_message) {
      const bool of_element = call_.arguments.size() == 3;
      for (const Strings& row : rows(of_element ? 3 : 2))
        rules_.messages.insert({row[0], {of_element ? row[2] : "", row[1]}});
    }
  }

 private:
  Error misfit(Place place, std::string_view wanted) const {
    return {Code::LibraryLayout, place, "in this rule for converting older models, '{}' needs {}", name_, wanted};
  }

  Strings strings(std::size_t number) const {
    if (number >= call_.arguments.size()) throw misfit(call_.place, "more arguments");
    const Expr* argument = call_.arguments[number];
    if (const auto* empty = argument->get_if<Call>(); empty != nullptr && to_string(*empty->function) == "fill")
      return {};
    const auto* array = argument->get_if<Array>();
    Strings found;
    for (const Expr* element : array != nullptr ? array->elements : Exprs(&argument, 1)) {
      const auto* text = element->get_if<StringLiteral>();
      if (text == nullptr) throw misfit(element->place, "literal Strings");
      found.emplace_back(text->value);
    }
    return found;
  }

  /// The scalar calls that a vectorised one stands for. Each class of a list goes with all the other elements, unless
  /// the lists can be taken side by side.
  std::vector<Strings> rows(std::size_t count) const {
    std::vector<Strings> columns;
    std::size_t length = 1;
    for (std::size_t i = 0; i < count; ++i) {
      columns.push_back(strings(i));
      if (i > 0 && columns[i].size() != 1) length = columns[i].size();
    }
    const bool side_by_side = columns[0].size() == length;
    std::vector<Strings> found;
    for (std::size_t first = 0; first < columns[0].size(); ++first) {
      for (std::size_t row = 0; row < length; ++row) {
        if (side_by_side && row != first) continue;
        Strings& scalars = found.emplace_back(Strings{columns[0][first]});
        for (const Strings& column : std::span(columns).subspan(1)) {
          if (column.size() != 1 && column.size() != length) throw misfit(call_.place, "arrays of one size");
          scalars.push_back(column[column.size() == 1 ? 0 : row]);
        }
      }
    }
    return found;
  }

  void read_modifiers() {
    static const std::regex kCardinality(R"(\s*cardinality\s*\(\s*([^\s)]+)\s*\)\s*=\s*([01])\s*)");
    static const std::regex kOldValue(R"(%([\w.]+)%)");
    const std::string origin = "a rule of '" + rules_.library + "' for older models";
    ConversionRules::Modifiers rule;
    for (const std::string& old : strings(1)) {
      const std::size_t equals = old.find('=');
      if (std::smatch match; std::regex_match(old, match, kCardinality)) {
        rule.connected.emplace_back(match[1], match[2] == "1");
      } else {
        rule.old.push_back({std::string(trim(std::string_view(old).substr(0, equals)))});
        if (equals != std::string::npos)
          rule.old.back().fallback = &parse_expression(context_, sources_.add(origin, old.substr(equals + 1)));
      }
    }
    std::string list;
    for (const std::string& added : strings(2)) list += (list.empty() ? "" : ", ") + added;
    if (!list.empty()) {
      const SourceFile& file =
          sources_.add(origin, "class New = Old(" + std::regex_replace(list, kOldValue, "'$&'") + ");");
      rule.added = parse_file(context_, file, Bodies::Now).classes[0]->body().modification->arguments;
    }
    for (const std::string& old_class : strings(0)) rules_.modifiers.emplace(old_class, rule);
  }

  ConversionRules& rules_;
  ParseContext& context_;
  Sources& sources_;
  const Call& call_;
  std::string name_;
};

}  // namespace

std::string dotted(std::span<const Symbol> path) {
  std::string text;
  for (const Symbol part : path) text += (text.empty() ? "" : ".") + part.str();
  return text;
}

void ConversionRules::read_script(ParseContext& context, Sources& sources, const std::string& path) {
  read(context, sources, parse_expression(context, sources.add(path, as_array(sources.read(path)))));
}

void ConversionRules::read(ParseContext& context, Sources& sources, const Expr& calls) {
  const Expr* whole = &calls;
  const auto* array = calls.get_if<Array>();
  for (const Expr* element : array != nullptr ? array->elements : Exprs(&whole, 1)) {
    const auto* call = element->get_if<Call>();
    if (call == nullptr)
      throw Error(Code::LibraryLayout, element->place, "a rule for converting older models must be a call");
    Reader(*this, context, sources, *call).read();
  }
}

Path ConversionRules::new_name(const Path& old_name) const {
  for (std::size_t length = old_name.size(); length > 0; --length) {
    const auto found = classes.find(dotted(std::span(old_name).first(length)));
    if (found == classes.end()) continue;
    Path path = found->second;
    path.insert(path.end(), old_name.begin() + static_cast<std::ptrdiff_t>(length), old_name.end());
    return path;
  }
  return old_name;
}

std::vector<std::string> ConversionRules::old_names(const Path& new_name) const {
  Strings names{dotted(new_name)};
  for (std::size_t length = new_name.size(); length > 0; --length) {
    const std::string start = dotted(std::span(new_name).first(length));
    for (const std::string* origin : entries(origins, start)) names.push_back(*origin + names[0].substr(start.size()));
  }
  return names;
}

bool ConversionRules::knows(const std::string& class_name, Symbol element) const {
  const std::string full = class_name + '.' + element.str();
  const auto inner = classes.lower_bound(full + '.');
  if (classes.contains(full) || (inner != classes.end() && inner->first.starts_with(full + '.'))) return true;
  const auto renames = [&](const Renaming* rule) { return rule->old_name.front() == element; };
  const auto replaces = [&](const Modifiers* rule) {
    return std::ranges::count(rule->old, element.str(), &Modifiers::Old::name) > 0;
  };
  return std::ranges::any_of(entries(elements, class_name), renames) ||
         std::ranges::any_of(entries(modifiers, class_name), replaces);
}

}  // namespace sheave::syntax
