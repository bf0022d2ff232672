#include "compiler/instance/modifier.h"

#include <algorithm>

#include "compiler/instance/advice.h"
#include "compiler/instance/context.h"
#include "compiler/instance/layout.h"

namespace sheave::instance {
namespace {

/// A modifier whose children are still being collected.
struct Draft {
  Draft& child(Symbol name, Place place) {
    for (Draft& known : children) {
      if (known.modifier.name == name) return known;
    }
    return children.emplace_back(Draft{{.name = name, .place = place}, {}});
  }

  Modifier modifier;
  std::vector<Draft> children;
};

Error twice(const Modifier& first, Place again) {
  return Error(Code::Modifier, again, "'{}' is modified twice in one modification; remove one of the two",
               first.name.str())
      .note(first.place, "it is also modified here");
}

void add_modification(Draft& draft, const syntax::Modification& modification);

void add_argument(Draft& parent, const syntax::Argument& argument) {
  Draft* draft = &parent;
  if (argument.kind == syntax::Argument::Kind::Redeclare) {
    draft = &parent.child(argument.element->name, argument.element->place);
    if (draft->modifier.redeclared != nullptr) throw twice(draft->modifier, argument.place);
    draft->modifier.redeclared = argument.element;
  } else if (argument.kind == syntax::Argument::Kind::Modify) {
    if (argument.name.parts.size() > syntax::kMostNesting) {
      throw Error(Code::Limit, argument.place, "a modifier's name may have at most {} parts", syntax::kMostNesting);
    }
    for (const syntax::Identifier& part : argument.name.parts) draft = &draft->child(part.name, part.place);
  } else {
    return;
  }
  draft->modifier.each |= argument.each;
  draft->modifier.final |= argument.final;
  if (!argument.description.empty()) draft->modifier.description = argument.description;
  if (argument.modification != nullptr) add_modification(*draft, *argument.modification);
}

void add_modification(Draft& draft, const syntax::Modification& modification) {
  if (modification.value != nullptr || modification.breaks) {
    if (draft.modifier.gives_value()) throw twice(draft.modifier, modification.place);
    draft.modifier.value = modification.value;
    draft.modifier.breaks = modification.breaks;
  }
  for (const syntax::Argument& argument : modification.arguments) add_argument(draft, argument);
}

Modifier finish(Arena& arena, const Draft& draft) {
  std::vector<Modifier> children;
  children.reserve(draft.children.size());
  for (const Draft& child : draft.children) children.push_back(finish(arena, child));
  Modifier modifier = draft.modifier;
  modifier.first_child = arena.copy(children).data();
  modifier.child_count = children.size();
  return modifier;
}

Error unknown_element(const Modifier& modifier, Class& type) {
  const bool attribute = type.primitive() != Primitive::None;
  const char* what = attribute ? "attribute" : modifier.overrides ? "parameter" : "element";
  const Error error(modifier.overrides ? Code::Usage : Code::Modifier, modifier.place, "'{}' has no {} '{}' to {}",
                    type.full_name(), what, modifier.name.str(), modifier.overrides ? "set" : "modify");
  return with_advice(error, modifier.name, type, true);
}

/// For the first of these, with a note for each other one that names nothing.
Error unknown_elements(std::span<const Modifier> modifiers, Class& type) {
  constexpr std::size_t kMostNotes = 10;
  Error error = unknown_element(modifiers.front(), type);
  for (const Modifier& other : modifiers.subspan(1)) {
    if (error.notes.size() < kMostNotes && type.layout().table->member(other.name) == nullptr)
      error.notes.push_back({other.place, unknown_element(other, type).text});
  }
  return error;
}

}  // namespace

const Modifier* Modifier::find(Symbol child) const {
  const auto found = std::ranges::find(children(), child, &Modifier::name);
  return found == children().end() ? nullptr : &*found;
}

const Modifier* read_modifier(Context& context, const syntax::Modification* modification) {
  if (modification == nullptr) return nullptr;
  const Modifier*& modifier = context.modifiers[modification];
  if (modifier == nullptr) {
    Draft draft{{.place = modification->place}, {}};
    add_modification(draft, *modification);
    modifier = context.arena.make<Modifier>(finish(context.arena, draft));
  }
  return modifier;
}

void check_final(std::span<const Layer> layers, const syntax::Element* declaration) {
  bool final = declaration != nullptr && declaration->final;
  Place where = final ? declaration->place : Place{};
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    const Modifier& modifier = *layer->modifier;
    if (final && (modifier.gives_value() || modifier.redeclared != nullptr || modifier.child_count > 0)) {
      const char* verb = modifier.overrides ? "set" : modifier.redeclared != nullptr ? "redeclared" : "modified";
      throw Error(modifier.overrides ? Code::Usage : Code::Final, modifier.place, "'{}' is final, so it cannot be {}",
                  modifier.name.str(), verb)
          .note(where, "it is made final here");
    }
    if (modifier.final && !final) {
      final = true;
      where = modifier.place;
    }
  }
}

void check_names(const Layer& layer, Class& type) {
  const Table& table = *type.layout().table;
  const std::span<const Modifier> children = layer.modifier->children();
  for (const Modifier& child : children) {
    const Member* member = table.member(child.name);
    if (member == nullptr || member->removed) throw unknown_elements({&child, &children.back() + 1}, type);
    if (member->declaration.is_protected && !layer.of_base) {
      throw Error(child.overrides ? Code::Usage : Code::Protected, child.place,
                  "'{}' is protected in '{}', so it cannot be modified from outside", child.name.str(),
                  type.full_name());
    }
    if (member->is_attribute && (child.child_count > 0 || child.redeclared != nullptr)) {
      throw Error(Code::Modifier, child.place, "the attribute '{}' can only be given a value", child.name.str());
    }
  }
}

}  // namespace sheave::instance
