#include "compiler/instance/overrides.h"

#include <algorithm>

namespace sheave::instance {
namespace {

using Part = syntax::Reference::Part;

Instance& element_of(Instance& array, const Part& part) {
  if (array.is_leaf() && array.rank() > 0) {
    throw Error(Code::Usage, part.place, "one element of '{}' cannot be set; set the whole array", array.path());
  }
  if (part.subscripts.size() != array.rank()) {
    throw Error(Code::Usage, part.place, "'{}' takes {} subscripts, not {}", array.path(), array.rank(),
                part.subscripts.size());
  }
  std::int64_t position = 0;
  for (std::size_t i = 0; i < array.rank(); ++i) {
    const std::int64_t index = part.subscripts[i]->as<syntax::IntegerLiteral>().value;
    const std::int64_t size = array.extent(i).size;
    if (index < 1 || index > size) {
      throw Error(Code::Usage, part.subscripts[i]->place, "'{}' has no element {}: its size is {}", array.path(), index,
                  size);
    }
    position = position * size + index - 1;
  }
  return array.elements()[position];
}

bool is_parameter(Instance& component) {
  if (component.variability() != syntax::Variability::None)
    return component.variability() == syntax::Variability::Parameter;
  if (!component.type().is_record()) return false;
  Instance& record = component.rank() > 0 ? component.prototype() : component;
  return std::ranges::all_of(record.components(), [](Instance* field) { return is_parameter(*field); });
}

}  // namespace

std::vector<Layer> override_layers(Context& context, Class& model, std::span<const Override> overrides) {
  std::vector<Layer> layers;
  for (auto override = overrides.rbegin(); override != overrides.rend(); ++override) {
    Modifier modifier{.overrides = true, .value = override->value};
    for (auto part = override->name->parts.rbegin(); part != override->name->parts.rend(); ++part) {
      for (const syntax::Expr* subscript : part->subscripts) {
        if (subscript->kind != syntax::ExprKind::Integer) {
          throw Error(Code::Usage, subscript->place,
                      "a subscript in the name of a parameter to set must be a whole number");
        }
      }
      modifier.name = part->name;
      modifier.place = part->place;
      modifier.subscripts = part->subscripts;
      modifier = {.overrides = true, .first_child = context.arena.make<Modifier>(modifier), .child_count = 1};
    }
    layers.push_back({context.arena.make<Modifier>(modifier), {nullptr, &model}});
    check_names(layers.back(), model);
  }
  return layers;
}

void check_override(Instance& model, const Override& override) {
  Instance* node = &model;
  bool whole_array = false;
  for (const Part& part : override.name->parts) {
    // An attribute, whose name was checked with its variable's modifiers.
    if (node->is_leaf()) return;
    whole_array |= node->rank() > 0;
    node = (node->rank() > 0 ? node->prototype() : *node).component(part.name);
    if (node == nullptr) throw Error(Code::Usage, part.place, "'{}' is a class, not a parameter", part.name.str());
    if (!whole_array && !node->is_present()) {
      throw Error(Code::Usage, part.place, "'{}' is not part of the model, as its condition is false", node->path());
    }
    if (part.subscripts.empty()) continue;
    if (whole_array || &part == &override.name->parts.back()) {
      throw Error(Code::Usage, part.place, "one element of '{}' cannot be set; set the whole array", node->path());
    }
    node = &element_of(*node, part);
  }
  if (!is_parameter(*node)) {
    const bool constant = node->variability() == syntax::Variability::Constant;
    throw Error(Code::Usage, override.name->place, "'{}' is {}not a parameter, so it cannot be set", node->path(),
                constant ? "a constant and " : "")
        .note(node->place(), "it is declared here");
  }
}

}  // namespace sheave::instance
