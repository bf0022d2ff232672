#include "compiler/structure/own_place.h"

namespace sheave::structure {

const ir::Path* outermost(const ir::Path* path) {
  while (path && path->parent) path = path->parent;
  return path;
}

Place own_place(Place place, const ir::Path* path, const ir::Model& model, const Sources& sources) {
  const ir::Path* own = outermost(path);
  for (const ir::Origin& component : model.components) {
    if (component.instance == own && sources.file_of(component.place) != sources.file_of(place)) return component.place;
  }
  return place;
}

Error at_own_place(Error message, const ir::Path* path, const ir::Model& model, const Sources& sources) {
  const Place place = own_place(message.place, path, model, sources);
  if (place == message.place) return message;
  message.notes.insert(message.notes.begin(),
                       {message.place, fmt::format("in '{}', here", ir::to_string(outermost(path)))});
  message.place = place;
  return message;
}

}  // namespace sheave::structure
