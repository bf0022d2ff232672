#include "compiler/instance/advice.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "compiler/instance/context.h"
#include "compiler/instance/layout.h"
#include "compiler/instance/names.h"
#include "compiler/instance/tree.h"
#include "compiler/syntax/library.h"

namespace sheave::instance {
namespace {

/// The name that `name` ends with, in any case of letters, as `Units` for `SIunits`.
std::string shortened(Symbol name, const std::vector<std::string>& names) {
  constexpr std::size_t kShortest = 4;
  const std::string& text = name.str();
  const auto alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  for (const std::string& each : names) {
    if (each.size() >= kShortest && each.size() < text.size() &&
        std::equal(each.rbegin(), each.rend(), text.rbegin(), alike)) {
      return each;
    }
  }
  return {};
}

/// The classes called `name` in the package's own packages. To look deeper would be to read a whole library.
std::vector<std::string> names_below(Symbol name, Class& package) {
  syntax::Library& library = package.tree().context().library;
  std::vector<std::string> found;
  for (const Symbol each : library.member_names(package.definition())) {
    const syntax::Class* inner = library.member(package.definition(), each);
    if (inner != nullptr && inner->class_kind == syntax::ClassKind::Package &&
        std::ranges::count(library.member_names(*inner), name) > 0) {
      found.push_back(fmt::format("{}.{}.{}", package.full_name(), each.str(), name.str()));
    }
  }
  return found;
}

std::vector<std::string> quoted_offer(Class& type, bool only_parameters) {
  std::vector<std::string> names;
  for (const Member* member : type.layout().table->members) {
    if (!member->is_component() || member->removed || member->declaration.is_protected) continue;
    if (!only_parameters || member->declaration.variability == syntax::Variability::Parameter)
      names.push_back(in_quotes(member->name.str()));
  }
  return names;
}

Symbol library_of(Class& type) { return Symbol(type.full_name().substr(0, type.full_name().find('.'))); }

Error with_names(Error error, Symbol name, Class& type, bool for_modifier) {
  std::vector<std::string> names = element_names(type);
  for (const Member* member : type.layout().table->members) {
    if (for_modifier && member->is_attribute) names.push_back(member->name.str());
  }
  if (type.kind() == syntax::ClassKind::Package && !for_modifier) {
    std::vector<std::string> elsewhere = type.tree().context().library.installed_names(name);
    const std::string library = library_of(type).str() + '.';
    std::erase_if(elsewhere, [&](const std::string& full) { return !full.starts_with(library); });
    if (elsewhere.empty() && nearest(name.str(), names).empty()) elsewhere = names_below(name, type);
    for (const std::string& full : elsewhere) error.notes.push_back({{}, fmt::format("the library has '{}'", full)});
  }
  std::string meant = nearest(name.str(), names);
  if (meant.empty() && error.notes.empty()) meant = shortened(name, names);
  if (!meant.empty()) error.text += fmt::format("; did you mean '{}'?", meant);
  if (!meant.empty() || !error.notes.empty() || type.primitive() != Primitive::None) return error;
  if (const std::vector<std::string> parameters = quoted_offer(type, true); for_modifier && !parameters.empty()) {
    error.notes.push_back({{}, "its parameters: " + list_text(parameters)});
  } else if (const std::vector<std::string> components = quoted_offer(type, false); !components.empty()) {
    error.notes.push_back({{}, "it has " + list_text(components)});
  }
  return error;
}

}  // namespace

std::string foreign_word_advice(Symbol name) {
  constexpr std::pair<std::string_view, std::string_view> kWords[] = {
      {"double", "Real"},         {"float", "Real"},  {"int", "Integer"}, {"bool", "Boolean"},
      {"True", "true"},           {"False", "false"}, {"ln", "log"},      {"pow", "a^b"},
      {"arctan", "atan"},         {"arcsin", "asin"}, {"arccos", "acos"}, {"fabs", "abs"},
      {"round", "floor(x + 0.5)"}};
  for (const auto& [foreign, own] : kWords) {
    if (name.str() == foreign) return fmt::format("; Modelica writes '{}'", own);
  }
  return {};
}

std::string qualified_literal(Symbol name, const syntax::Class& holder) {
  for (const syntax::Element* element : holder.body().elements) {
    const auto* type = element->get_if<syntax::Class>();
    if (type != nullptr && type->class_kind == syntax::ClassKind::Type &&
        std::ranges::count(type->body().literals, name, &syntax::EnumerationLiteral::name) > 0) {
      return type->name.str() + '.' + name.str();
    }
  }
  return {};
}

Error with_advice(Error error, Symbol name, Class& type, bool for_modifier) {
  const Symbol top = library_of(type);
  error = with_names(std::move(error), name, type, for_modifier);
  if (const std::string older = type.tree().context().library.older_version_with(top, type.full_name(), name);
      !older.empty()) {
    error.notes.push_back({{},
                           fmt::format("version {1} had it; to convert from that, give your top-level class "
                                       "annotation(uses({0}(version = \"{1}\")))",
                                       top.str(), older)});
  }
  return error;
}

Error at_own_component(Error error, const Instance* part, std::string remark) {
  if (part == nullptr || !part->in_model() || part->owner() == nullptr) return error;
  while (part->owner()->owner() != nullptr) part = part->owner();
  error.notes.insert(error.notes.begin(), {std::exchange(error.place, part->place()), std::move(remark)});
  return error;
}

}  // namespace sheave::instance
