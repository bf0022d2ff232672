#include "compiler/instance/subtype.h"

#include <algorithm>

#include "compiler/instance/context.h"
#include "compiler/instance/layout.h"

namespace sheave::instance {
namespace {

using syntax::ClassKind;

/// Kinds that can stand for each other give the same.
ClassKind family(ClassKind kind) {
  switch (kind) {
    case ClassKind::Block:
      return ClassKind::Model;
    case ClassKind::OperatorRecord:
    case ClassKind::Type:
      return ClassKind::Record;
    case ClassKind::ExpandableConnector:
      return ClassKind::Connector;
    case ClassKind::OperatorFunction:
      return ClassKind::Function;
    default:
      return kind;
  }
}

bool inherits(Class& type, Class& base) {
  const syntax::Class& definition = base.original().definition();
  return std::ranges::any_of(type.ancestry(),
                             [&](const Class* ancestor) { return &ancestor->definition() == &definition; });
}

std::string compare_simple(Class& type, Class& bound) {
  if (type.primitive() != bound.primitive()) return "they are not derived from the same predefined type";
  if (type.primitive() == Primitive::ExternalObject) return "they are different external objects";
  if (bound.enumeration() == nullptr) return {};
  const syntax::ClassBody& wanted = bound.enumeration()->definition().body();
  const auto name = &syntax::EnumerationLiteral::name;
  const bool same =
      std::ranges::equal(type.enumeration()->definition().body().literals, wanted.literals, {}, name, name);
  return same || wanted.open_enumeration ? "" : "their literals differ";
}

std::string compare_components(Instance& given, Instance& wanted) {
  const std::string& name = wanted.name().str();
  if (given.flow() != wanted.flow() || given.causality() != wanted.causality()) {
    return fmt::format("the prefixes of '{}' differ", name);
  }
  if (wanted.variability() >= syntax::Variability::Parameter && given.variability() < wanted.variability()) {
    return fmt::format("'{}' may vary more", name);
  }
  if (given.rank() != wanted.rank())
    return fmt::format("'{}' has {} dimensions and not {}", name, given.rank(), wanted.rank());
  // What a replaceable component must fit is its own constraining type, not its default.
  if (wanted.declaration()->replaceable || wanted.type().definition().replaceable) return {};
  const std::string mismatch = why_not_subtype(given.type(), wanted.type());
  return mismatch.empty() ? mismatch : fmt::format("in '{}', {}", name, mismatch);
}

std::string compare_elements(Class& type, Class& bound) {
  for (const Member* wanted : bound.layout().table->members) {
    if (wanted->declaration.is_protected || wanted->removed) continue;
    const Member* given = type.layout().table->member(wanted->name);
    if (given == nullptr || given->removed || given->declaration.is_protected ||
        given->is_component() != wanted->is_component()) {
      return fmt::format("it has no public {} '{}'", wanted->is_component() ? "component" : "class",
                         wanted->name.str());
    }
    if (!wanted->is_component()) continue;
    std::string mismatch =
        compare_components(*type.instance().component(wanted->name), *bound.instance().component(wanted->name));
    if (!mismatch.empty()) return mismatch;
  }
  return {};
}

std::vector<Instance*> formals(Class& function, syntax::Causality causality) {
  std::vector<Instance*> list;
  for (Instance* variable : function.instance().components()) {
    if (variable->causality() == causality) list.push_back(variable);
  }
  return list;
}

std::string compare_order(Class& function, Class& bound) {
  for (const syntax::Causality causality : {syntax::Causality::Input, syntax::Causality::Output}) {
    const std::vector<Instance*> given = formals(function, causality);
    const std::vector<Instance*> wanted = formals(bound, causality);
    for (std::size_t i = 0; i < wanted.size() && i < given.size(); ++i) {
      if (given[i]->name() != wanted[i]->name())
        return fmt::format("'{}' is not in the same position", wanted[i]->name().str());
    }
  }
  return {};
}

std::string compare(Class& type, Class& bound) {
  const bool simple = type.primitive() != Primitive::None || bound.primitive() != Primitive::None;
  if (simple) return compare_simple(type, bound);
  if (family(type.kind()) != family(bound.kind()) && type.kind() != ClassKind::Class &&
      bound.kind() != ClassKind::Class) {
    return fmt::format("a {} cannot stand for a {}", syntax::spelling(type.kind()), syntax::spelling(bound.kind()));
  }
  if (type.operator_record() != bound.operator_record()) return "they do not have the same operators";
  std::string mismatch = compare_elements(type, bound);
  return mismatch.empty() && type.is_function() ? compare_order(type, bound) : mismatch;
}

}  // namespace

std::string why_not_subtype(Class& type, Class& bound) {
  if (inherits(type, bound)) return {};
  // A pair that is being compared counts as fitting, so that recursive classes end.
  auto& known = type.tree().context().subtypes;
  const auto [pair, added] = known.emplace(&type.original(), &bound.original());
  if (!added) return {};
  std::string mismatch = compare(type, bound);
  if (!mismatch.empty()) known.erase(pair);
  return mismatch;
}

}  // namespace sheave::instance
