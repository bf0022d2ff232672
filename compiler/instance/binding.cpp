// Which modifier gives a component or an attribute its value, and which part of that value
// (specification 7.2.3, 7.2.5).
#include "compiler/instance/binding.h"

#include <algorithm>

#include "compiler/instance/builder.h"
#include "compiler/instance/overrides.h"
#include "compiler/instance/predefined.h"

namespace sheave::instance {
namespace {

/// The value in force for an instance: its own, or that of a record around it.
struct Source {
  const Layer* layer = nullptr;
  Instance* whole = nullptr;
  /// How many of the instance's layers are outside that value, and so can override parts of it.
  std::size_t outside = 0;
};

bool gives_element(const Layer& layer) {
  return layer.modifier->value != nullptr && !layer.modifier->subscripts.empty();
}

Source find_source(Instance& instance) {
  if (instance.parent() == nullptr) return {};
  const std::span<const Layer> layers = Builder::layers(instance);
  if (instance.is_element()) {
    const Source array = find_source(*instance.parent());
    for (std::size_t i = 0; i < array.outside; ++i) {
      if (gives_element(layers[i])) return {&layers[i], &instance, i};
    }
    return array;
  }
  Source around =
      instance.parent()->type().kind() == syntax::ClassKind::Model ? Source{} : find_source(*instance.parent());
  std::size_t outside = 0;
  for (; outside < layers.size() && (around.layer == nullptr || layers[outside].origin < around.outside); ++outside) {
    const Modifier& modifier = *layers[outside].modifier;
    if (modifier.breaks) return {.outside = outside};
    if (modifier.value != nullptr && !gives_element(layers[outside])) return {&layers[outside], &instance, outside};
  }
  around.outside = outside;
  return around;
}

/// Appends an element's last `count` subscripts, the last one first.
void append_subscripts(const Instance& element, std::size_t count, std::vector<Selector>& reversed) {
  const std::vector<std::int64_t> subscripts = subscripts_of(element);
  for (std::size_t i = subscripts.size(); i-- > subscripts.size() - count;) {
    reversed.push_back({{}, subscripts[i], subscripts[i] == 0 ? 0 : element.parent()->extent(i).size});
  }
}

/// The way from a value that was written for `whole`, split over `split` subscripts around it, to its `part`.
std::vector<Selector> selectors(const Instance& part, const Instance& whole, std::size_t split) {
  std::vector<Selector> reversed;
  for (const Instance* node = &part; node != &whole; node = node->parent()) {
    if (node->is_element()) {
      append_subscripts(*node, node->parent()->rank(), reversed);
    } else {
      reversed.push_back({node->name()});
    }
  }
  for (const Instance* node = &whole; split > 0 && node != nullptr; node = node->parent()) {
    if (!node->is_element()) continue;
    const std::size_t count = std::min(split, node->parent()->rank());
    append_subscripts(*node, count, reversed);
    split -= count;
  }
  std::ranges::reverse(reversed);
  return reversed;
}

}  // namespace

Binding Instance::binding() {
  if (Instance* source = Builder::source_of_copy(*this)) {
    return variability_ >= syntax::Variability::Parameter ? source->binding() : Binding{};
  }
  if (declaration_ != nullptr && declaration_->like != nullptr) return {};
  const Source source = find_source(*this);
  if (source.layer == nullptr) return {};
  const Layer& layer = *source.layer;
  return {.expr = layer.modifier->value,
          .scope = layer.scope,
          .selectors = selectors(*this, *source.whole, layer.split),
          .whole = source.whole,
          .overrides = layer.modifier->overrides};
}

std::vector<ElementBinding> element_bindings(Instance& leaf) {
  std::vector<ElementBinding> bindings;
  const std::span<const Layer> layers = Builder::layers(leaf);
  if (std::ranges::none_of(layers, gives_element)) return bindings;
  for (std::size_t i = find_source(leaf).outside; i-- > 0;) {
    const Layer& layer = layers[i];
    if (!gives_element(layer)) continue;
    bindings.push_back({position_of(leaf, layer.modifier->subscripts, layer.modifier->place),
                        {.expr = layer.modifier->value, .scope = layer.scope, .whole = &leaf, .overrides = true}});
  }
  return bindings;
}

bool Instance::has_own_attributes() {
  return Builder::source_of_copy(*this) != nullptr ||
         std::ranges::any_of(Builder::layers(*this), [](const Layer& layer) {
           return layer.modifier->child_count > 0 || !layer.modifier->description.empty();
         });
}

Binding Instance::attribute(Attribute which) {
  if (Instance* source = Builder::source_of_copy(*this)) return source->attribute(which);
  const Symbol name = symbol_of(which);
  for (const Layer& layer : Builder::layers(*this)) {
    const Modifier* modifier = layer.modifier->find(name);
    if (modifier == nullptr || !modifier->gives_value()) continue;
    return {.expr = modifier->value,
            .scope = layer.scope,
            .selectors = selectors(*this, *this, modifier->each ? 0 : layer.split),
            .whole = this,
            .repeated = modifier->each ? rank_ : std::uint8_t{0},
            .overrides = modifier->overrides};
  }
  const Member* member = type_->layout().table->member(name);
  if (member == nullptr || !member->is_attribute) return {};
  for (const Layer& layer : member->layers) {
    if (!layer.modifier->gives_value()) continue;
    const Scope scope = layer.scope.instance == nullptr && layer.scope.lexical != nullptr
                            ? Scope{&layer.scope.lexical->instance(), layer.scope.lexical}
                            : layer.scope;
    return {.expr = layer.modifier->value,
            .scope = scope,
            .whole = this,
            .repeated = static_cast<std::uint8_t>(rank_ - std::min(rank_, layer.split)),
            .from_type = true};
  }
  return {};
}

}  // namespace sheave::instance
