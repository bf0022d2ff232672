#include "compiler/instance/redeclaration.h"

#include "compiler/instance/builder.h"
#include "compiler/instance/lookup.h"
#include "compiler/instance/subtype.h"

namespace sheave::instance {
namespace {

const syntax::Class* short_class(const syntax::Element& element) {
  const auto* definition = element.get_if<syntax::Class>();
  return definition != nullptr && definition->form == syntax::ClassForm::Short ? definition : nullptr;
}

/// What a chain of short class definitions leads to.
const syntax::Class& long_definition(Class& type) {
  std::span<Class* const> ancestry = type.ancestry();
  while (short_class(ancestry.back()->definition()) != nullptr) ancestry = ancestry.first(ancestry.size() - 1);
  return ancestry.back()->definition();
}

Error not_replaceable(const syntax::Element& element, const syntax::Element& replaced) {
  return Error(Code::Redeclare, element.place, "'{}' cannot be redeclared with another class: it is not 'replaceable'",
               element.name.str())
      .note(replaced.place, "it is declared here");
}

template <class Prefix>
void keep(Prefix& prefix, Prefix replaced) {
  if (prefix == Prefix::None) prefix = replaced;
}

Class& type_of(const Constraint& constraint) {
  return constraint.type != nullptr ? *constraint.type : lookup_class(constraint.scope, *constraint.name);
}

void check_subtype(Class& type, const Constraint& constraint, const syntax::Element& element, Place place) {
  Class& bound = type_of(constraint);
  const std::string mismatch = why_not_subtype(type, bound);
  if (mismatch.empty()) return;
  throw Error(Code::Redeclare, place, "'{}' does not fit '{}', the constraining type of '{}': {}",
              type.original().name().str(), bound.original().name().str(), element.name.str(), mismatch)
      .note(constraint.place, "the constraining type is given here");
}

/// `named` is the class that the declaration names, without the declaration's dimensions.
void check_chain(Class& type, Class& named, const syntax::Element& element, std::span<const Constraint> constraints) {
  for (std::size_t i = 1; i < constraints.size(); ++i) {
    check_subtype(type_of(constraints[i]), constraints[i - 1], element, constraints[i].place);
  }
  const Constraint& last = constraints.back();
  check_subtype(type, last, element, element.place);
  const std::size_t rank = named.layout().dimensions.size();
  const std::size_t wanted = type_of(last).layout().dimensions.size();
  if (last.written && rank != wanted) {
    throw Error(Code::Redeclare, element.place, "the type of '{}' has {} dimensions, but its constraining type has {}",
                element.name.str(), rank, wanted);
  }
}

}  // namespace

Redeclaration::Redeclaration(Instance& owner, Member& member)
    : owner_(owner),
      context_(owner.type().tree().context()),
      original_(member.declaration),
      declaration_(&member.declaration) {
  const std::vector<Layer> given = layers_of(owner, member);
  check_final(given, original_.element);
  add_modifiers({.scope = scope()}, true);
  if (original_.element->constraint != nullptr) add_constraint(true);
  for (auto layer = given.rbegin(); layer != given.rend(); ++layer) {
    const Modifier& modifier = *layer->modifier;
    if (modifier.redeclared != nullptr) redeclare(*layer);
    if (modifier.redeclared == nullptr || modifier.gives_value() || modifier.child_count > 0)
      entries_.push_back({*layer, true});
    if (modifier.gives_value() && !member.is_component()) {
      throw Error(modifier.overrides ? Code::Usage : Code::Modifier, modifier.place,
                  "'{}' is a class, so it cannot be given a value; redeclare it instead", member.name.str());
    }
  }
}

/// The modifiers of the declaration now in force: first its constraining clause's, then its own (specification 7.3.2).
void Redeclaration::add_modifiers(const Layer& written, bool original) {
  const syntax::Element& element = *declaration_->element;
  Layer layer = written;
  layer.of_base = element.kind == syntax::ElementKind::Class;
  if (element.constraint != nullptr && element.constraint->modification != nullptr) {
    layer.modifier = read_modifier(context_, element.constraint->modification);
    entries_.push_back({layer, true});
  }
  const syntax::Class* definition = short_class(element);
  layer.modifier =
      definition != nullptr ? read_modifier(context_, definition->body().modification) : declaration_->modifier;
  if (layer.modifier != nullptr) entries_.push_back({layer, original && element.constraint == nullptr});
}

void Redeclaration::add_constraint(bool original) {
  const syntax::Element& element = *declaration_->element;
  Constraint constraint{.scope = scope(), .place = element.place};
  if (element.constraint != nullptr) {
    constraint.name = &element.constraint->type;
    constraint.place = constraint.name->place();
    constraint.written = true;
  } else if (!original) {
    return;
  } else if (const auto* component = element.get_if<syntax::Component>()) {
    constraint.name = &component->type;
  } else if (const syntax::Class* definition = short_class(element)) {
    constraint.name = &definition->body().base;
  } else {
    constraint.type = &current_class();
  }
  constraints_.push_back(constraint);
}

void Redeclaration::redeclare(const Layer& layer) {
  const syntax::Element& element = *layer.modifier->redeclared;
  const Declaration& old = *declaration_;
  const auto refuse = [&](std::string_view reason) {
    return Error(Code::Redeclare, element.place, "'{}' cannot be redeclared: {}", element.name.str(), reason)
        .note(old.element->place, "it is declared here");
  };
  const bool is_class = element.kind == syntax::ElementKind::Class;
  if (element.kind != old.element->kind)
    throw refuse(is_class ? "it is a component, not a class" : "it is a class, not a component");
  if (old.variability == syntax::Variability::Constant) throw refuse("it is a constant");
  if (!old.element->replaceable) {
    if (is_class && short_class(element) == nullptr) throw refuse("it is not 'replaceable'");
    if (is_class) fixed_class_ = &current_class();
    fixed_ = &old;
  }
  if (!is_class && element.as<syntax::Component>().condition != nullptr)
    throw refuse("a redeclaration cannot have a condition");
  if (constraints_.empty()) add_constraint(true);

  const bool extends = is_class && element.as<syntax::Class>().form == syntax::ClassForm::Extends;
  replaced_ = extends ? &current_class() : nullptr;
  std::erase_if(entries_, [](const Entry& entry) { return !entry.lasting; });
  for (Entry& entry : entries_) entry.inherited = extends;

  Declaration& next = *context_.arena.make<Declaration>(declare(context_, element, layer.scope));
  keep(next.flow, original_.flow);
  keep(next.variability, original_.variability);
  keep(next.causality, original_.causality);
  if (!next.inner && !next.outer) {
    next.inner = original_.inner;
    next.outer = original_.outer;
  }
  if (next.dimensions.empty()) {
    next.dimensions = old.dimensions;
    next.dimensions_scope = old.dimensions_scope;
  }
  next.condition = original_.condition;
  next.is_protected = original_.is_protected;
  declaration_ = &next;
  add_modifiers(layer, false);
  add_constraint(false);
}

std::vector<Layer> Redeclaration::layers() const {
  std::vector<Layer> layers;
  layers.reserve(entries_.size());
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    if (!entry->inherited) layers.push_back(entry->layer);
  }
  return layers;
}

void Redeclaration::check_type(Instance& component) const {
  if (constraints_.empty()) return;
  const syntax::Element& element = *declaration_->element;
  Class& type = component.type();
  if (fixed_ != nullptr &&
      &lookup_class(within(&owner_, fixed_->scope), fixed_->component().type).original() != &type.original()) {
    throw not_replaceable(element, *fixed_->element);
  }
  check_chain(type, type, element, constraints_);
  if (declaration_ == &original_) return;
  const std::size_t rank = original_.dimensions.size() + type_of(constraints_.front()).layout().dimensions.size();
  if (component.rank() != rank) {
    throw Error(Code::Redeclare, element.place, "'{}' has {} dimensions, and cannot be redeclared with {}",
                element.name.str(), rank, component.rank());
  }
}

Class& Redeclaration::current_class() const {
  const std::vector<Layer> modifiers = layers();
  const auto make = [&] {
    return context_.arena.make<Class>(context_.tree, declaration_->element->as<syntax::Class>(), scope(),
                                      std::span<const Layer>(context_.arena.copy(modifiers)), replaced_);
  };
  if (scope().instance == &owner_) return *make();
  // One redeclaration from outside gives all the instances that it reaches one class.
  std::vector<const void*> key{declaration_->element, scope().instance, scope().lexical, replaced_};
  for (const Layer& layer : modifiers)
    key.insert(key.end(), {layer.modifier, layer.scope.instance, layer.scope.lexical});
  Class*& known = context_.redeclared[key];
  return *(known != nullptr ? known : known = make());
}

Class& Redeclaration::make_class() const {
  Class& type = current_class();
  if (!constraints_.empty()) context_.unchecked.push_back({&type, constraints_, fixed_class_});
  return type;
}

Class& make_top_level_class(Context& context, const syntax::Class& definition) {
  std::vector<Layer> layers;
  if (short_class(definition) != nullptr && definition.body().modification != nullptr) {
    layers.push_back(
        {.modifier = read_modifier(context, definition.body().modification), .scope = context.top, .of_base = true});
  }
  return *context.arena.make<Class>(context.tree, definition, context.top,
                                    std::span<const Layer>(context.arena.copy(layers)));
}

void check_constraints(Context& context) {
  while (!context.unchecked.empty()) {
    const ConstrainedClass next = std::move(context.unchecked.back());
    context.unchecked.pop_back();
    Class& type = *next.type;
    if (next.fixed != nullptr && &long_definition(*next.fixed) != &long_definition(type))
      throw not_replaceable(type.definition(), next.fixed->definition());
    const syntax::Class* definition = short_class(type.definition());
    Class& named = definition != nullptr ? lookup_class(type.enclosing(), definition->body().base) : type;
    check_chain(type, named, type.definition(), next.constraints);
  }
}

}  // namespace sheave::instance
