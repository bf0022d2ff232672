#include "compiler/instance/class.h"

#include <algorithm>

#include "compiler/instance/builder.h"
#include "compiler/instance/restrictions.h"

namespace sheave::instance {

using syntax::ClassKind;

namespace {

std::vector<const syntax::Clause*> repeated_equations(Class& type) {
  std::vector<const syntax::Clause*> repeated;
  const auto has_sections = [](const Class* ancestor) { return !ancestor->definition().body().sections.empty(); };
  if (std::ranges::count_if(type.ancestry(), has_sections) < 2) return repeated;
  std::unordered_map<std::string, std::pair<const Class*, const syntax::Clause*>> known;
  for (const Class* ancestor : type.ancestry()) {
    for (const syntax::Section& section : ancestor->definition().body().sections) {
      for (const syntax::Clause* clause : section.clauses) {
        const auto* equality = clause->get_if<syntax::Equality>();
        if (equality == nullptr || section.initial) continue;
        auto& [writer, earlier] = known[syntax::to_string(*equality->left) + '=' + syntax::to_string(*equality->right)];
        if (writer != nullptr && writer != ancestor) {
          repeated.push_back(earlier);
          type.tree().context().diagnostics.warning(
              Error(Code::Extends, clause->place, "'{}' inherits this equation too, and has it only once; remove one",
                    type.name().str())
                  .note(earlier->place, "the other is here"));
        }
        writer = ancestor;
        earlier = clause;
      }
    }
  }
  std::ranges::sort(repeated);
  return repeated;
}

}  // namespace

Class::Class(Tree& tree, const syntax::Class& definition, Scope enclosing, std::span<const Layer> modifiers,
             Class* replaced)
    : tree_(tree),
      definition_(definition),
      enclosing_(enclosing),
      modifiers_(modifiers.data()),
      modifier_count_(modifiers.size()),
      replaced_(replaced) {}

std::string Class::full_name() const {
  if (enclosing_.instance == nullptr || enclosing_ == tree_.top_level()) return name().str();
  const std::string around = enclosing_.instance->path();
  return (around.empty() ? enclosing_.instance->type().full_name() : around) + "." + name().str();
}

Layout& Class::layout() {
  if (layout_ == nullptr) expand(*this);
  return *layout_;
}

ClassKind Class::kind() { return layout().kind; }
bool Class::is_function() { return instance::is_function(kind()); }
bool Class::is_record() { return layout().record; }
bool Class::is_connector() { return kind() == ClassKind::Connector || kind() == ClassKind::ExpandableConnector; }
bool Class::is_model() {
  return kind() == ClassKind::Model || kind() == ClassKind::Block ||
         (kind() == ClassKind::Class && primitive() == Primitive::None);
}
bool Class::is_partial() { return layout().partial; }
Primitive Class::primitive() { return layout().primitive; }
Class* Class::enumeration() { return layout().enumeration; }
Class* Class::operator_record() { return layout().operator_record; }
Class& Class::original() { return *layout().original; }
std::span<Class* const> Class::ancestry() { return layout().ancestry; }

bool Class::deselects(const syntax::Connect& connect, const Class& written_in) {
  const auto is_writer = [&](const Class* ancestor) { return &ancestor->definition() == &written_in.definition(); };
  return std::ranges::any_of(layout().deselections, [&](const Layout::Deselection& deselection) {
    return std::ranges::any_of(deselection.base->ancestry(), is_writer) &&
           instance::deselects(*deselection.argument, connect);
  });
}

bool Class::repeats(const syntax::Clause& equation) {
  if (!layout().repeated) layout().repeated = repeated_equations(*this);
  return std::ranges::binary_search(*layout().repeated, &equation);
}

Instance& Class::instance() {
  Class& type = original();
  if (type.instance_ == nullptr) type.instance_ = &Builder::make_root(type, {}, false);
  return *type.instance_;
}

Class* Class::nested(Symbol name) {
  const Member* member = layout().table->member(name);
  if (member == nullptr || member->is_component() || member->is_attribute) return nullptr;
  return &Builder::class_at(instance(), *original().layout().table->find(name));
}

}  // namespace sheave::instance
