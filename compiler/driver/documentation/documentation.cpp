#include "compiler/driver/documentation/documentation.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

#include "compiler/driver/documentation/markup.h"
#include "compiler/driver/documentation/page.h"
#include "runtime/results/output_file.h"

namespace sheave::driver {
namespace {

/// Columns are aligned, except that a very long cell pushes only its own row aside.
std::string table_text(const Page::Table& table) {
  constexpr std::size_t kWidest = 36;
  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i].text.size() <= kWidest) widths[i] = std::max(widths[i], row[i].text.size());
    }
  }
  std::string text = table.title + '\n';
  for (const auto& row : table.rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) line += fmt::format("  {:<{}}", row[i].text, widths[i]);
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string page_text(const Page& page) {
  std::string text = fmt::format("{} ({})\n", page.name, page.kind);
  if (!page.description.empty()) text += page.description + '\n';
  for (const Page::Cell& base : page.bases) text += "extends " + base.text + '\n';
  for (const Page::Table& table : page.tables) text += '\n' + table_text(table);
  const std::string info = convert_info(page.info, Markup::Plain);
  return info.empty() ? text : text + '\n' + info;
}

/// A quoted name may hold any character, so those that mean something in a path or a link are spelt out.
std::string page_file(const std::string& name) {
  std::string file;
  for (const unsigned char c : name) {
    const bool plain = std::isalnum(c) != 0 || c == '_' || c == '.';
    file += plain ? std::string(1, static_cast<char>(c)) : fmt::format("-{:02X}", c);
  }
  return file + ".md";
}

class MarkdownWriter {
 public:
  /// Only these pages are linked to.
  explicit MarkdownWriter(const std::vector<Page>& pages) {
    for (const Page& page : pages) names_.insert(page.name);
  }

  std::string page(const Page& page) const {
    std::string text = fmt::format("# {}\n\n", markdown_text(page.name));
    if (!page.description.empty()) text += markdown_text(page.description) + "\n\n";
    text += fmt::format("*{}*", markdown_text(page.kind));
    if (const std::string parent = page.name.substr(0, page.name.rfind('.'));
        parent != page.name && names_.contains(parent)) {
      text += " of " + cell({parent, true, parent});
    }
    for (const Page::Cell& base : page.bases) text += (&base == page.bases.data() ? ", extends " : ", ") + cell(base);
    text += '\n';
    if (const std::string info = convert_info(page.info, Markup::Markdown); !info.empty()) text += '\n' + info;
    for (const Page::Table& one : page.tables) text += '\n' + table(one);
    return text;
  }

 private:
  std::string cell(const Page::Cell& cell) const {
    const std::string text = cell.is_code ? markdown_code(cell.text) : markdown_text(cell.text);
    return names_.contains(cell.target) ? fmt::format("[{}]({})", text, page_file(cell.target)) : text;
  }

  std::string table(const Page::Table& table) const {
    std::string text = fmt::format("## {}\n\n|", table.title);
    for (const std::string& column : table.columns) text += ' ' + column + " |";
    text += "\n|";
    for (std::size_t i = 0; i < table.columns.size(); ++i) text += " --- |";
    for (const auto& row : table.rows) {
      text += "\n|";
      for (const Page::Cell& one : row) {
        text += ' ';
        for (const char c : cell(one)) text += c == '|' ? "\\|" : std::string(1, c);
        text += " |";
      }
    }
    return text + '\n';
  }

  std::set<std::string> names_;
};

std::vector<Page> all_pages(Compilation& compilation) {
  Catalog catalog(compilation);
  std::vector<instance::Class*> classes = catalog.requested();
  std::vector<Page> pages;
  for (std::size_t next = 0; next < classes.size(); ++next) {
    compilation.diagnostics().attempt([&] {
      pages.push_back(describe(*classes[next], catalog));
      for (instance::Class* member : catalog.members(*classes[next])) {
        if (!is_plain_type(*member)) classes.push_back(member);
      }
    });
  }
  return pages;
}

}  // namespace

std::string documentation_text(Compilation& compilation) {
  Catalog catalog(compilation);
  std::string text;
  for (instance::Class* type : catalog.requested()) {
    text += (text.empty() ? "" : "\n") + page_text(describe(*type, catalog));
  }
  return text;
}

std::size_t write_documentation(Compilation& compilation, const std::string& folder) {
  const std::vector<Page> pages = all_pages(compilation);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(Code::File, {}, "cannot make the folder '{}': {}", folder, error.message());
  const MarkdownWriter writer(pages);
  for (const Page& page : pages) runtime::write_file(folder + '/' + page_file(page.name), writer.page(page));
  return pages.size();
}

}  // namespace sheave::driver
