#include "compiler/instance/builder.h"

#include <algorithm>

#include "compiler/instance/inner_outer.h"
#include "compiler/instance/names.h"
#include "compiler/instance/overrides.h"
#include "compiler/instance/redeclaration.h"
#include "compiler/instance/restrictions.h"
#include "compiler/instance/sharing.h"

namespace sheave::instance {
namespace {

constexpr int kMostDepth = 250;
constexpr std::size_t kMostInstances = 5'000'000;
constexpr std::size_t kMostRank = 100;
constexpr std::size_t kMostLayers = 10'000;

Context& context_of(const Instance& instance) { return instance.type().tree().context(); }

/// Stands in the slot of a component that is being made.
void* in_progress() {
  static char mark;
  return &mark;
}

/// Stands in the slot of a component that has an error.
void* left_out() {
  static char mark;
  return &mark;
}

void count_instances(Context& context, std::size_t count, Place place) {
  context.instances += count;
  if (context.instances > kMostInstances) {
    throw Error(Code::Limit, place, "a model may have at most {} components", kMostInstances);
  }
}

Class& type_of(Instance& owner, Declaration& declaration) {
  if (declaration.type != nullptr) return *declaration.type;
  const Scope scope = within(&owner, declaration.scope);
  const syntax::Name& name = declaration.component().type;
  Class& type = lookup_class(scope, name);
  if (!type.layout().complete)
    throw Error(Code::Cycle, name.place(), "'{}' is needed for its own definition", type.full_name());
  if (!depends_on_instance(scope, name)) declaration.type = &type;
  return type;
}

/// A declaration that meets itself again, with no condition or array between, will do so for ever.
void check_recursion(const Instance& component) {
  if (component.rank() > 0 || component.is_conditional() || component.is_outer()) return;
  for (const Instance* around = component.parent(); around->parent() != nullptr; around = around->parent()) {
    if (around->is_element() || around->is_conditional()) return;
    if (around->declaration() == component.declaration() &&
        &around->type().definition() == &component.type().definition()) {
      throw Error(Code::Cycle, component.place(), "'{}' contains itself, through its component '{}'",
                  component.type().name().str(), component.name().str());
    }
  }
}

/// `r(x = 1) = R(...)` gives `r.x` two values (specification 7.2.4).
void warn_of_overridden_parts(Instance& record, const Modifier& modifier) {
  for (const Modifier& part : modifier.children()) {
    if (part.value == nullptr) continue;
    context_of(record).diagnostics.warning(Error(Code::Modifier, part.place,
                                                 "this value of '{}' is ignored, since all of '{}' is given one too",
                                                 part.name.str(), record.name().str()));
  }
}

void check_modifiers(Instance& component) {
  const std::span<const Layer> layers = Builder::layers(component);
  Class& type = component.type();
  for (const Layer& layer : layers) {
    const Modifier& modifier = *layer.modifier;
    if (component.is_outer() && !component.is_inner() && (modifier.gives_value() || modifier.child_count > 0)) {
      throw Error(modifier.overrides ? Code::Usage : Code::InnerOuter, modifier.place,
                  "'{}' is 'outer', so it cannot be modified; modify its 'inner' instead", component.name().str());
    }
    if (modifier.value != nullptr && type.is_model() && type.kind() != syntax::ClassKind::Class) {
      throw Error(modifier.overrides ? Code::Usage : Code::Modifier, modifier.place,
                  "'{}' is a {}, so it cannot be given a value; modify its parameters instead", component.name().str(),
                  syntax::spelling(type.kind()));
    }
    check_names(layer, type);
    if (modifier.value != nullptr && !component.is_leaf()) warn_of_overridden_parts(component, modifier);
    if (!component.is_leaf()) continue;
    for (const Modifier& attribute : modifier.children()) {
      const Member& member = *type.layout().table->member(attribute.name);
      if (layers.size() > 1 || !member.layers.empty()) check_final(layers_of(component, member), nullptr);
    }
  }
}

/// Whether an Override's subscripts are those of an element.
bool selects(const Modifier& modifier, const Instance& element) {
  return element.position() >= 0 &&
         position_of(*element.parent(), modifier.subscripts, modifier.place) == element.position();
}

}  // namespace

std::vector<Layer> layers_of(Instance& owner, const Member& member) {
  std::vector<Layer> layers;
  std::uint16_t position = 0;
  for (const Layer& layer : Builder::layers(owner)) {
    if (const Modifier* modifier = layer.modifier->find(member.name))
      layers.push_back(layer.descend(*modifier, position));
    ++position;
  }
  for (Layer layer : member.layers) {
    layer.scope = within(&owner, layer.scope);
    layers.push_back(layer);
  }
  return layers;
}

std::vector<std::int64_t> subscripts_of(const Instance& element) {
  Instance& array = *element.parent();
  std::vector<std::int64_t> subscripts(array.rank());
  std::int64_t rest = element.position();
  for (std::size_t i = array.rank(); i-- > 0 && element.position() >= 0;) {
    const std::int64_t size = array.extent(i).size;
    subscripts[i] = rest % size + 1;
    rest /= size;
  }
  return subscripts;
}

Contents& Builder::contents(Instance& instance) {
  if (instance.contents_ == nullptr) {
    Arena& arena = context_of(instance).arena;
    instance.contents_ = arena.make<Contents>();
    if (instance.rank_ > 0)
      instance.contents_->extents = arena.copy(std::vector<Extent>(instance.rank_, {Contents::kUnknown})).data();
  }
  return *instance.contents_;
}

Slot& Builder::slot(Instance& owner, std::uint32_t position) {
  std::span<Slot>& slots = contents(owner).slots;
  // A class's table grows while the class is expanded, and lookup may reach its own elements before that has ended.
  if (position >= slots.size()) {
    const std::size_t count = owner.type().layout().table->members.size();
    auto* grown = static_cast<Slot*>(context_of(owner).arena.allocate(count * sizeof(Slot)));
    std::uninitialized_fill(std::uninitialized_copy(slots.begin(), slots.end(), grown), grown + count, Slot{});
    slots = {grown, count};
  }
  return slots[position];
}

void Builder::set_layers(Instance& instance, std::span<const Layer> layers) {
  if (layers.empty()) return;
  if (layers.size() > kMostLayers) {
    throw Error(Code::Limit, instance.place(), "a component may have at most {} modifiers", kMostLayers);
  }
  instance.layers_ = context_of(instance).arena.copy(layers).data();
  instance.layer_count_ = static_cast<std::uint16_t>(layers.size());
}

Instance& Builder::make_root(Class& type, std::span<const Layer> layers, bool in_model) {
  Instance& root = *type.tree().context().arena.make<Instance>();
  root.type_ = &type;
  root.in_model_ = in_model;
  set_layers(root, layers);
  return root;
}

Instance& Builder::make_component(Instance& owner, const Declaration& declaration, Class& type,
                                  std::span<const Layer> layers) {
  Context& context = context_of(owner);
  const Place place = declaration.element->place;
  const Layout& layout = type.layout();
  const std::size_t rank = declaration.dimensions.size() + layout.dimensions.size();
  if (owner.depth_ >= kMostDepth) throw Error(Code::Limit, place, "components may nest at most {} deep", kMostDepth);
  if (rank > kMostRank) throw Error(Code::Limit, place, "an array may have at most {} dimensions", kMostRank);
  count_instances(context, 1, place);

  Instance& component = *context.arena.make<Instance>();
  component.parent_ = &owner;
  component.type_ = &type;
  component.declaration_ = &declaration;
  component.depth_ = owner.depth_ + 1;
  component.rank_ = static_cast<std::uint8_t>(rank);
  set_layers(component, layers);

  component.variability_ = std::max(owner.variability_, declaration.variability);
  component.causality_ = std::max({owner.causality_, declaration.causality, layout.causality});
  component.flow_ = std::max(owner.flow_, declaration.flow);
  component.in_model_ = owner.in_model_;
  component.is_leaf_ = layout.primitive != Primitive::None || is_function(layout.kind);
  component.is_protected_ = declaration.is_protected;
  component.is_hidden_ = owner.is_hidden_ || declaration.is_protected;
  component.is_final_ = owner.is_final_ || declaration.element->final ||
                        std::ranges::any_of(layers, [](const Layer& layer) { return layer.modifier->final; });
  component.is_inner_ = declaration.inner;
  component.is_outer_ = declaration.outer;
  if (declaration.condition.expr != nullptr) component.presence_ = Instance::Presence::Unknown;
  return component;
}

Instance& Builder::component_at(Instance& owner, std::uint32_t position) {
  Member& member = *owner.type().layout().table->members[position];
  if (void* node = slot(owner, position).node) {
    if (node == left_out()) throw Reported();
    if (node != in_progress()) return *static_cast<Instance*>(node);
    throw Error(Code::Cycle, member.declaration.element->place, "the class of '{}' depends on '{}' itself",
                member.name.str(), member.name.str());
  }
  Rollback made(slot(owner, position).node, in_progress());
  const Redeclaration resolved(owner, member);
  Declaration& declaration = resolved.declaration();
  Instance& component = make_component(owner, declaration, type_of(owner, declaration), resolved.layers());
  if (component.is_outer_ && &owner == context_of(owner).model) {
    // Nothing is around the model, so it holds the inner too.
    if (!component.is_inner_) warn_of_missing_inner(component);
    component.is_outer_ = false;
    component.is_inner_ = true;
  }
  if (owner.type().kind() == syntax::ClassKind::ExpandableConnector &&
      component.variability_ < syntax::Variability::Parameter) {
    component.presence_ = Instance::Presence::Absent;
  }
  resolved.check_type(component);
  check_component(component, declaration);
  check_modifiers(component);
  if (!component.is_leaf_) check_recursion(component);
  made.commit(&component);
  return component;
}

void Builder::leave_out(Instance& owner, std::uint32_t position) {
  slot(owner, position).node = left_out();
  contents(owner).components = {};
}

bool Builder::is_left_out(Instance& owner, std::uint32_t position) { return slot(owner, position).node == left_out(); }

Class& Builder::class_at(Instance& owner, std::uint32_t position) {
  if (void* node = slot(owner, position).node) return *static_cast<Class*>(node);
  Member& member = *owner.type().layout().table->members[position];
  load(context_of(owner), member);
  if (is_independent_of(owner, position)) {
    Class& shared = class_at(owner.type().instance(), position);
    slot(owner, position).node = &shared;
    return shared;
  }
  const Redeclaration resolved(owner, member);
  Class* type = &resolved.make_class();
  if (resolved.declaration().outer) type = &inner_class(owner, *type);
  slot(owner, position).node = type;
  return *type;
}

Instance& Builder::add_component(Instance& owner, const Declaration& declaration, Class& type,
                                 std::span<const Layer> layers) {
  Arena& arena = context_of(owner).arena;
  Instance& component = make_component(owner, *arena.make<Declaration>(declaration), type, layers);
  Contents& held = contents(owner);
  if (held.additions == nullptr) held.additions = arena.make<Additions>();
  held.additions->components.push_back(&component);
  held.additions->by_name.emplace(component.name(), &component);
  held.components = {};
  return component;
}

Instance& Builder::augment(Instance& connector, Symbol name, Instance& like, std::span<const Extent> extents) {
  Context& context = context_of(connector);
  Instance* component = connector.component(name);
  if (component == nullptr) {
    syntax::Component element{};
    element.kind = syntax::ElementKind::Component;
    element.place = like.place();
    element.name = name;
    Declaration declaration{.element = context.arena.make<syntax::Component>(element),
                            .scope = like.declaration_scope()};
    // An expandable connector that is copied gets its components from its own connections.
    if (!like.is_leaf_ && like.type().kind() != syntax::ClassKind::ExpandableConnector) {
      declaration.like = like.rank_ > 0 ? &like.prototype() : &like;
      if (like.rank_ > 0 && like.size() > 0) declaration.like = &like.elements().front();
      context.has_copies = true;
    }
    component = &add_component(connector, declaration, like.type(),
                               declaration.like == nullptr ? std::span<const Layer>() : layers(like));
    component->causality_ = syntax::Causality::None;
    component->rank_ = static_cast<std::uint8_t>(extents.size());
  } else if (component->presence_ == Instance::Presence::Absent) {
    component->presence_ = Instance::Presence::Present;
    contents(connector).components = {};
  }
  if (extents.size() == component->rank_) std::ranges::copy(extents, contents(*component).extents);
  return *component;
}

Instance* Builder::source_of_copy(Instance& instance) {
  if (instance.parent_ == nullptr || !context_of(instance).has_copies) return nullptr;
  if (instance.declaration_->like != nullptr) return instance.rank_ == 0 ? instance.declaration_->like : nullptr;
  Instance* around = source_of_copy(*instance.parent_);
  if (around == nullptr) return nullptr;
  if (!instance.is_element_) return around->component(instance.name());
  return instance.position_ < 0 ? &around->prototype() : &around->elements()[instance.position_];
}

Instance* Builder::make_elements(Instance& array, std::int64_t count, std::int32_t first) {
  Context& context = context_of(array);
  count_instances(context, count, array.place());
  std::vector<Layer> shared(layers(array).begin(), layers(array).end());
  bool selective = false;
  for (Layer& layer : shared) {
    if (layer.modifier->subscripts.empty()) layer.split += array.rank_;
    selective |= !layer.modifier->subscripts.empty();
  }
  Instance pattern = array;
  pattern.tag = nullptr;
  pattern.parent_ = &array;
  pattern.contents_ = nullptr;
  pattern.rank_ = 0;
  pattern.is_element_ = true;
  pattern.in_model_ = array.in_model_ && first >= 0;
  pattern.presence_ = Instance::Presence::Present;
  set_layers(pattern, shared);

  auto* elements = static_cast<Instance*>(context.arena.allocate(count * sizeof(Instance)));
  for (std::int32_t i = 0; i < count; ++i) {
    Instance& element = *new (elements + i) Instance(pattern);
    element.position_ = first + i;
    if (!selective) continue;
    static const Modifier kNothing;
    std::vector<Layer> own = shared;
    for (Layer& layer : own) {
      if (!layer.modifier->subscripts.empty() && !selects(*layer.modifier, element)) layer.modifier = &kNothing;
    }
    set_layers(element, own);
  }
  return elements;
}

}  // namespace sheave::instance
