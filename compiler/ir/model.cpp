#include "compiler/ir/model.h"

namespace sheave::ir {

std::string to_string(const Path* path) {
  if (!path) return {};
  std::string text = to_string(path->parent);
  if (!text.empty() && !path->name.empty()) text += '.';
  text += path->name.str();
  text += path->subscripts.str();
  return text;
}

const Path* outermost(const Path* path) {
  while (path && path->parent) path = path->parent;
  return path;
}

}  // namespace sheave::ir
