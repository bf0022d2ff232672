#include "compiler/instance/predefined.h"

#include <algorithm>
#include <array>

namespace sheave::instance {
namespace {

constexpr std::array<std::string_view, kAttributeCount> kAttributeNames = {
    "quantity", "unit", "displayUnit", "min", "max", "start", "fixed", "nominal", "unbounded", "stateSelect"};

struct Definition {
  Definition(std::string_view name, Primitive type, std::initializer_list<std::string_view> names = {})
      : primitive(type) {
    for (const std::string_view literal : names) literals.push_back({Symbol(literal), {}, {}});
    body.literals = literals;
    node.kind = syntax::ElementKind::Class;
    node.name = Symbol(name);
    node.class_kind = type == Primitive::ExternalObject ? syntax::ClassKind::Class : syntax::ClassKind::Type;
    node.form = literals.empty() ? syntax::ClassForm::Long : syntax::ClassForm::Enumeration;
    node.parsed = &body;
  }
  Definition(const Definition&) = delete;
  Definition& operator=(const Definition&) = delete;

  Primitive primitive;
  std::vector<syntax::EnumerationLiteral> literals;
  syntax::ClassBody body;
  syntax::Class node{};
};

constexpr std::size_t kReservedCount = 4;

/// The reserved ones come first.
std::span<const Definition> definitions() {
  static const Definition all[] = {
      {"Real", Primitive::Real},
      {"Integer", Primitive::Integer},
      {"Boolean", Primitive::Boolean},
      {"String", Primitive::String},
      {"Clock", Primitive::Clock},
      {"ExternalObject", Primitive::ExternalObject},
      {"StateSelect", Primitive::None, {"never", "avoid", "default", "prefer", "always"}},
      {"AssertionLevel", Primitive::None, {"warning", "error"}},
  };
  return all;
}

}  // namespace

void add_predefined(Context& context) {
  static const Definition unnamed("", Primitive::None);
  Class& top = *context.arena.make<Class>(context.tree, unnamed.node, Scope{});
  context.top = {&top.instance(), &top};
  for (const Definition& definition : definitions()) {
    context.predefined[definition.node.name] = context.arena.make<Class>(context.tree, definition.node, context.top);
  }
}

Primitive primitive_of(const syntax::Class& definition) {
  for (const Definition& predefined : definitions()) {
    if (&predefined.node == &definition) return predefined.primitive;
  }
  return Primitive::None;
}

bool is_reserved(Symbol name) {
  return std::ranges::any_of(definitions().first(kReservedCount),
                             [&](const Definition& each) { return each.node.name == name; });
}

std::span<const Attribute> attributes_of(Primitive primitive) {
  using enum Attribute;
  // Each type has a prefix of this list.
  static constexpr Attribute kAll[] = {Quantity, Start,       Fixed,   Min,       Max,
                                       Unit,     DisplayUnit, Nominal, Unbounded, StateSelect};
  switch (primitive) {
    case Primitive::Real:
      return kAll;
    case Primitive::Integer:
    case Primitive::Enumeration:
      return std::span(kAll).first(5);
    case Primitive::Boolean:
    case Primitive::String:
      return std::span(kAll).first(3);
    default:
      return {};
  }
}

std::string_view spelling(Attribute attribute) { return kAttributeNames[static_cast<std::size_t>(attribute)]; }

Symbol symbol_of(Attribute attribute) {
  static const std::vector<Symbol> symbols(kAttributeNames.begin(), kAttributeNames.end());
  return symbols[static_cast<std::size_t>(attribute)];
}

}  // namespace sheave::instance
