#include "compiler/driver/documentation/page.h"

#include <algorithm>
#include <unordered_set>

namespace sheave::driver {
namespace {

using instance::Instance;
using Cell = Page::Cell;

Cell prose(std::string_view text) { return {std::string(text)}; }
Cell code(std::string text) { return {std::move(text), true}; }

std::string kind_of(const syntax::Class& definition) {
  return fmt::format("{}{}", definition.partial ? "partial " : "", syntax::spelling(definition.class_kind));
}

std::string_view string_value(const syntax::Expr* expr) {
  const auto* literal = expr != nullptr ? expr->get_if<syntax::StringLiteral>() : nullptr;
  return literal != nullptr ? literal->value : "";
}

/// The text of the class's `Documentation(info = ...)` (specification 18.2).
std::string_view info_of(const syntax::Class& definition) {
  const syntax::Argument* documentation = syntax::find_argument(definition.body().annotation, "Documentation");
  return documentation != nullptr ? string_value(syntax::find_value(documentation->modification, "info")) : "";
}

std::string unit_of_type(instance::Class& type) {
  for (auto base = type.ancestry().rbegin(); base != type.ancestry().rend(); ++base) {
    const std::string_view unit = string_value(syntax::find_value((*base)->definition().body().modification, "unit"));
    if (!unit.empty()) return std::string(unit);
  }
  return {};
}

std::string binding_text(const instance::Binding& binding) {
  if (!binding) return {};
  std::string text = syntax::to_string(*binding.expr);
  for (const instance::Selector& selector : binding.selectors) {
    if (!selector.field.empty()) text += "." + selector.field.str();
  }
  return text;
}

Cell name_cell(Instance& component) {
  std::string text = component.name().str();
  for (std::size_t i = 0; i < component.rank(); ++i) {
    text += (i == 0 ? "[" : ", ") + syntax::to_string(*component.dimension(i).expr);
  }
  return code(component.rank() > 0 ? text + "]" : text);
}

Cell type_cell(Instance& component) {
  const syntax::Component& declaration = *component.declaration();
  const std::string_view flow = declaration.flow == syntax::Flow::Flow     ? "flow "
                                : declaration.flow == syntax::Flow::Stream ? "stream "
                                                                           : "";
  return {fmt::format("{}{}", flow, syntax::to_string(declaration.type)), true, component.type().full_name()};
}

Cell description_cell(Instance& component) {
  std::string text(component.description());
  if (const syntax::Expr* condition = component.declaration()->condition) {
    text += fmt::format("{}(only if {})", text.empty() ? "" : " ", syntax::to_string(*condition));
  }
  return prose(text);
}

std::vector<Cell> component_row(Instance& component) {
  const bool is_real = component.type().primitive() == instance::Primitive::Real;
  return {name_cell(component), type_cell(component), code(binding_text(component.binding())),
          prose(is_real ? string_value(component.attribute(instance::Attribute::Unit).expr) : ""),
          description_cell(component)};
}

constexpr std::string_view kGroups[] = {"Ports",     "Inputs",    "Outputs",   "Parameters",
                                        "Constants", "Variables", "Components"};

/// Empty for a parameter that is final, since the user can do nothing with it.
std::string_view group_of(Instance& component) {
  if (component.type().is_connector()) return "Ports";
  if (component.variability() == syntax::Variability::Constant) return "Constants";
  if (component.variability() == syntax::Variability::Parameter) return component.is_final() ? "" : "Parameters";
  if (component.causality() == syntax::Causality::Input) return "Inputs";
  if (component.causality() == syntax::Causality::Output) return "Outputs";
  return component.type().is_model() ? "Components" : "Variables";
}

/// Instance::components would leave out those whose condition is false.
std::vector<Instance*> public_components(instance::Class& type) {
  std::vector<Instance*> components;
  if (type.primitive() != instance::Primitive::None) return components;
  std::unordered_set<Symbol> seen;
  for (const instance::Class* base : type.ancestry()) {
    for (const syntax::Element* element : base->definition().body().elements) {
      if (element->kind != syntax::ElementKind::Component || !seen.insert(element->name).second) continue;
      Instance* component = type.instance().component(element->name);
      if (component != nullptr && !component->is_protected()) components.push_back(component);
    }
  }
  return components;
}

void add_table(Page& page, Page::Table table) {
  for (std::size_t column = table.columns.size(); column-- > 0;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return !row[column].text.empty(); })) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.columns.erase(table.columns.begin() + offset);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + offset);
  }
  if (!table.rows.empty()) page.tables.push_back(std::move(table));
}

void add_components(Page& page, instance::Class& type) {
  const std::vector<Instance*> components = public_components(type);
  for (const std::string_view group : kGroups) {
    const bool has_defaults = group == "Parameters" || group == "Inputs";
    Page::Table table{std::string(group), {"name", "type", has_defaults ? "default" : "value", "unit", "description"}};
    for (Instance* component : components) {
      if (group_of(*component) == group) table.rows.push_back(component_row(*component));
    }
    add_table(page, std::move(table));
  }
}

void add_literals(Page& page, instance::Class& type) {
  if (type.enumeration() == nullptr) return;
  Page::Table table{"Literals", {"name", "description"}};
  for (const syntax::EnumerationLiteral& literal : type.enumeration()->definition().body().literals) {
    table.rows.push_back({code(literal.name.str()), prose(literal.description)});
  }
  add_table(page, std::move(table));
}

void add_classes(Page& page, instance::Class& type, Catalog& catalog) {
  Page::Table table{"Classes", {"name", "kind", "unit", "description"}};
  for (instance::Class* member : catalog.members(type)) {
    const syntax::Class& definition = member->definition();
    table.rows.push_back({{member->name().str(), true, member->full_name()},
                          prose(kind_of(definition)),
                          prose(is_plain_type(*member) ? unit_of_type(*member) : ""),
                          prose(definition.body().description)});
  }
  add_table(page, std::move(table));
}

}  // namespace

bool is_plain_type(instance::Class& type) {
  const syntax::Class& definition = type.definition();
  return definition.class_kind == syntax::ClassKind::Type && definition.form == syntax::ClassForm::Short &&
         info_of(definition).empty();
}

Page describe(instance::Class& type, Catalog& catalog) {
  const syntax::Class& definition = type.definition();
  Page page{.name = type.full_name(),
            .kind = kind_of(definition),
            .description = std::string(definition.body().description),
            .info = std::string(info_of(definition))};
  for (const instance::Class* base : type.ancestry()) {
    if (base != &type) page.bases.push_back({base->full_name(), true, base->full_name()});
  }
  if (const std::string unit = type.primitive() == instance::Primitive::Real ? unit_of_type(type) : ""; !unit.empty()) {
    page.kind += " in " + unit;
  }
  add_classes(page, type, catalog);
  add_literals(page, type);
  add_components(page, type);
  return page;
}

}  // namespace sheave::driver
