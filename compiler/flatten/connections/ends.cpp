#include "compiler/flatten/connections/ends.h"

#include <algorithm>

#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::flatten {
namespace {

using instance::Found;
using instance::Instance;
using typing::Context;
using Part = syntax::Reference::Part;

/// The elements of a component that a part's subscripts select.
struct Selection {
  std::vector<std::int64_t> positions{0};
  std::vector<std::int64_t> dims;
};

Selection select_elements(const Context& cx, Instance& component, const Part& part) {
  if (part.subscripts.size() > component.rank()) {
    throw Error(Code::Subscript, part.place, "'{}' has {} dimensions, so it cannot take {} subscripts", part.name.str(),
                component.rank(), part.subscripts.size());
  }
  static const syntax::Expr whole{{syntax::ExprKind::Colon, {}}};
  Selection selection;
  for (std::size_t i = 0; i < component.rank(); ++i) {
    bool is_scalar = false;
    const std::vector<std::int64_t> indices =
        typing::selected_indices(cx, i < part.subscripts.size() ? *part.subscripts[i] : whole, component, i, is_scalar);
    if (!is_scalar) selection.dims.push_back(std::ssize(indices));
    const std::int64_t size = component.extent(i).size;
    std::vector<std::int64_t> positions;
    for (const std::int64_t index : indices) {
      if (index >= 1 && index <= size) continue;
      throw Error(Code::Subscript, part.place, "'{}' has no element {}: its size is {}", component.path(), index, size);
    }
    for (const std::int64_t position : selection.positions) {
      for (const std::int64_t index : indices) positions.push_back(position * size + index - 1);
    }
    selection.positions = std::move(positions);
  }
  return selection;
}

Found find_part(const Context& cx, const syntax::Reference& name, std::size_t number, Instance* owner) {
  const Part& part = name.parts[number];
  const Found found = owner ? instance::select({owner}, part.name, part.place, cx.scope)
                            : instance::lookup(cx.scope, part.name, part.place);
  if (!found) throw instance::unknown_name(cx.scope, part.name, part.place);
  if (!found.component || !found.component->in_model() || name.global) {
    throw Error(Code::Connection, part.place, "'{}' is not a component of this model, so it cannot be connected",
                part.name.str());
  }
  Instance& component = *found.component;
  if (component.type().is_connector() || in_expandable(component)) return found;
  if (number + 1 == name.parts.size()) {
    Error error(Code::Connection, part.place, "'{}' is not a connector, so it cannot be connected",
                syntax::to_string(name));
    std::string connectors;
    if (component.rank() == 0 && component.is_present()) {
      for (const Instance* inner : component.components()) {
        if (inner->type().is_connector() && !inner->is_protected())
          connectors += fmt::format("{}'{}'", connectors.empty() ? "" : ", ", inner->name().str());
      }
    }
    if (!connectors.empty()) error.text += "; name one of its connectors: " + connectors;
    throw error;
  }
  if (number > 0) {
    throw Error(Code::Connection, part.place,
                "'{}' is not a connector; a model can connect only its own connectors and those of its own components",
                part.name.str());
  }
  return found;
}

End entered(End end, const Found& found, std::size_t part) {
  end.connector = found.component;
  end.outside |= found.component->type().is_connector() && (part == 0 || found.outer);
  end.is_protected |= found.component->is_protected();
  end.is_outer |= found.outer != nullptr;
  return end;
}

/// Replaces each scalar with those that the next part of the name selects in it.
void follow_part(const Context& cx, const syntax::Reference& name, Ends& ends) {
  const std::size_t number = ends.parts++;
  const Part& part = name.parts[number];
  std::vector<End> next;
  std::optional<Selection> shape;
  std::size_t removed_first = 0;
  for (const End& around : ends.scalars) {
    const Found found = number == 0 || around.connector ? find_part(cx, name, number, around.connector) : Found{};
    if (!found || !found.component->is_present()) {
      if (shape) next.resize(next.size() + shape->positions.size());
      if (!shape) ++removed_first;
      continue;
    }
    Instance& component = *found.component;
    if (ends.scalars.size() == 1 && component.rank() == 0 && part.subscripts.empty()) {
      ends.scalars.front() = entered(around, found, number);
      return;
    }
    Selection selection = select_elements(cx, component, part);
    if (!shape) next.resize(removed_first * selection.positions.size());
    if (shape && shape->dims != selection.dims) {
      throw Error(Code::Dimension, part.place, "the size of '{}' differs between the elements of '{}'", part.name.str(),
                  name.parts[number - 1].name.str());
    }
    End end = entered(around, found, number);
    for (const std::int64_t position : selection.positions) {
      const bool whole = component.is_leaf() || component.rank() == 0;
      end.connector = whole ? &component : &component.elements()[static_cast<std::size_t>(position)];
      end.element = whole ? position : 0;
      next.push_back(end);
    }
    shape = std::move(selection);
  }
  ends.removed = !shape && !ends.scalars.empty();
  ends.scalars = std::move(next);
  if (shape) ends.dims.insert(ends.dims.end(), shape->dims.begin(), shape->dims.end());
}

std::string size_text(const Ends& ends) {
  if (ends.dims.empty()) return "one connector";
  std::string text = "an array of size ";
  for (const std::int64_t& size : ends.dims) text += fmt::format("{}{}", &size == ends.dims.data() ? "" : " x ", size);
  return text;
}

}  // namespace

std::string End::path() const {
  const bool in_array = connector->is_leaf() && connector->rank() > 0;
  return connector->path() + (in_array ? typing::subscript_text(*connector, element) : "");
}

Ends find_ends(const Context& cx, const syntax::Reference& name, bool stop_at_expandable) {
  Ends ends{.scalars = {End{}}};
  const auto expandable = [](const End& end) { return end.connector && is_expandable(*end.connector); };
  while (ends.parts < name.parts.size() && !ends.removed) {
    if (stop_at_expandable && std::ranges::any_of(ends.scalars, expandable)) return ends;
    follow_part(cx, name, ends);
  }
  ends.parts = name.parts.size();
  return ends;
}

void pair_ends(const Context& cx, const syntax::Connect& connect, const Ends& left, const Ends& right,
               std::vector<Link>& links) {
  if (left.removed || right.removed || (left.scalars.empty() && right.scalars.empty())) return;
  if (left.dims != right.dims) {
    throw Error(Code::Dimension, connect.place, "'{}' is {} and '{}' is {}, so they cannot be connected",
                syntax::to_string(*connect.left), size_text(left), syntax::to_string(*connect.right), size_text(right));
  }
  for (std::size_t i = 0; i < left.scalars.size(); ++i) {
    const End& a = left.scalars[i];
    const End& b = right.scalars[i];
    if (!a.connector || !b.connector) continue;
    if (a.is_outer && b.is_outer) {
      throw Error(Code::Connection, connect.place,
                  "'{}' and '{}' both belong to 'outer' elements; connect them where the 'inner' ones are declared",
                  syntax::to_string(*connect.left), syntax::to_string(*connect.right));
    }
    links.push_back({a, b, connect.place, cx.scope.instance});
  }
}

bool in_expandable(const Instance& component) {
  for (const Instance* around = component.owner(); around && !around->type().is_model(); around = around->owner()) {
    if (is_expandable(*around)) return true;
  }
  return false;
}

}  // namespace sheave::flatten
