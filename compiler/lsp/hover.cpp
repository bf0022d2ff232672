#include "compiler/lsp/hover.h"

#include <algorithm>

#include "compiler/driver/documentation/markup.h"

namespace sheave::lsp {
namespace {

using driver::markdown_code;
using driver::markdown_text;
using Kind = Meaning::Kind;

std::string declaration_of(const syntax::Component& component) {
  constexpr std::string_view kFlows[] = {"", "flow ", "stream "};
  constexpr std::string_view kVariabilities[] = {"", "discrete ", "parameter ", "constant "};
  constexpr std::string_view kCausalities[] = {"", "input ", "output "};
  std::string text =
      fmt::format("{}{}{}{}{}{} {}", component.inner ? "inner " : "", component.outer ? "outer " : "",
                  kFlows[static_cast<int>(component.flow)], kVariabilities[static_cast<int>(component.variability)],
                  kCausalities[static_cast<int>(component.causality)], to_string(component.type), component.name.str());
  std::string_view separator = "[";
  for (const syntax::Expr* size : component.dimensions)
    text += std::string(std::exchange(separator, ", ")) + to_string(*size);
  return component.dimensions.empty() ? text : text + ']';
}

std::string unit_of(instance::Instance& leaf) {
  if (leaf.type().primitive() != instance::Primitive::Real) return {};
  const syntax::Expr* unit = leaf.attribute(instance::Attribute::Unit).expr;
  if (unit == nullptr) return {};
  const auto* literal = unit->get_if<syntax::StringLiteral>();
  return literal != nullptr ? std::string(literal->value) : to_string(*unit);
}

void summarise_component(const Meaning& meaning, Summary& summary) {
  const auto& written = meaning.element->as<syntax::Component>();
  summary.declaration = declaration_of(written);
  summary.description = written.description;
  if (written.modification != nullptr && written.modification->value != nullptr)
    summary.value = to_string(*written.modification->value);
  if (summary.description.empty() && meaning.type != nullptr && meaning.type->is_model())
    summary.description = meaning.type->definition().body().description;
  if (meaning.component == nullptr) return;
  summary.unit = unit_of(*meaning.component);
  if (const instance::Binding binding = meaning.component->binding(); binding && binding.selectors.empty())
    summary.value = to_string(*binding.expr);
}

void summarise_class(instance::Class& type, Summary& summary) {
  const syntax::Class& definition = type.definition();
  summary.declaration =
      fmt::format("{}{} {}", definition.partial ? "partial " : "", spelling(definition.class_kind), type.full_name());
  summary.description = definition.body().description;
  if (definition.form == syntax::ClassForm::Short) summary.declaration += " = " + to_string(definition.body().base);
  if (definition.class_kind != syntax::ClassKind::Type && definition.class_kind != syntax::ClassKind::Connector) return;
  const syntax::Expr* unit = nullptr;
  for (const instance::Class* base : type.ancestry()) {
    if (const syntax::Expr* own = find_value(base->definition().body().modification, "unit")) unit = own;
  }
  if (unit != nullptr && unit->kind == syntax::ExprKind::String) summary.unit = unit->as<syntax::StringLiteral>().value;
}

/// A table that is a parameter's value would otherwise fill the screen.
std::string shortened(std::string value) {
  constexpr std::size_t kLongest = 200;
  const std::size_t space = value.find(' ', kLongest);
  return space == std::string::npos ? std::move(value) : value.substr(0, space) + " ...";
}

/// What the user of a class or a component sets or gets, as a list.
std::string interface_of(Snapshot& snapshot, const Meaning& type) {
  constexpr int kMostItems = 30;
  const Namespace members = Namespace(snapshot, nullptr).members(type);
  std::string text;
  int count = 0;
  for (const Symbol name :
       type.type->definition().class_kind == syntax::ClassKind::Package ? std::vector<Symbol>{} : members.names()) {
    const Meaning member = members.find(name);
    if (member.kind != Kind::Component && member.kind != Kind::Literal) continue;
    if (member.kind == Kind::Component) {
      const auto& written = member.element->as<syntax::Component>();
      const bool is_set =
          written.variability == syntax::Variability::Parameter || written.causality != syntax::Causality::None;
      if (!is_set || written.is_protected || (member.component != nullptr && member.component->is_final())) continue;
    }
    if (++count > kMostItems) continue;
    const Summary item = summarise(snapshot, member);
    text += "\n- " + markdown_code(item.declaration + (item.value.empty() ? "" : " = " + item.value));
    if (!item.description.empty()) text += ' ' + markdown_text(item.description);
    if (!item.unit.empty()) text += " in " + markdown_code(item.unit);
  }
  return count > kMostItems ? fmt::format("{}\n- and {} more", text, count - kMostItems) : text;
}

}  // namespace

Summary summarise(Snapshot& snapshot, const Meaning& meaning) {
  const std::string& name = meaning.declared.name.str();
  Summary summary{name};
  snapshot.attempt([&] {
    if (meaning.kind == Kind::Component) summarise_component(meaning, summary);
    if (meaning.kind == Kind::Class) summarise_class(*meaning.type, summary);
    if (meaning.kind == Kind::Iterator) summary.description = "The index of a loop";
    if (meaning.kind == Kind::Attribute) summary.description = "An attribute of a variable";
    if (meaning.kind != Kind::Literal) return;
    const auto literals = meaning.type->definition().body().literals;
    summary.declaration = meaning.type->name().str() + '.' + name;
    summary.description =
        std::ranges::find(literals, meaning.declared.name, &syntax::EnumerationLiteral::name)->description;
  });
  summary.value = shortened(std::move(summary.value));
  return summary;
}

std::string hover_text(Snapshot& snapshot, const Meaning& meaning) {
  const Summary summary = summarise(snapshot, meaning);
  std::string text = fmt::format("```modelica\n{}\n```", summary.declaration);
  if (!summary.description.empty()) text += "\n\n" + markdown_text(summary.description);
  if (!summary.unit.empty()) text += "\n\nUnit: " + markdown_code(summary.unit);
  if (!summary.value.empty()) {
    const syntax::Modification* own = meaning.element->as<syntax::Component>().modification;
    const std::string preset = own != nullptr && own->value != nullptr ? shortened(to_string(*own->value)) : "";
    const auto variability = meaning.element->as<syntax::Component>().variability;
    const bool is_input = meaning.element->as<syntax::Component>().causality == syntax::Causality::Input;
    const bool has_default = !preset.empty() && (variability == syntax::Variability::Parameter || is_input);
    if (has_default) text += "\n\nDefault: " + markdown_code(preset);
    if (!has_default || summary.value != preset) text += "\n\nValue: " + markdown_code(summary.value);
  }
  const bool has_members = meaning.kind == Kind::Class || (meaning.kind == Kind::Component && meaning.type != nullptr);
  if (const std::string list = has_members ? interface_of(snapshot, meaning) : ""; !list.empty()) text += '\n' + list;
  return text;
}

}  // namespace sheave::lsp
