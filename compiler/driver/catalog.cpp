#include "compiler/driver/catalog.h"

#include "compiler/syntax/library.h"

namespace sheave::driver {

Catalog::Catalog(Compilation& compilation)
    : compilation_(compilation), tree_(compilation.library(), compilation.diagnostics(), *this) {}

std::vector<instance::Class*> Catalog::requested() {
  syntax::Library& library = compilation_.library();
  std::vector<instance::Class*> classes;
  if (const std::string& name = compilation_.request().model; !name.empty()) {
    std::vector<Symbol> path;
    for (const auto& part : library.parse_reference("command line", name).parts) path.push_back(part.name);
    classes.push_back(&tree_.find_class(path));
  } else {
    for (const auto& source : library.source_classes()) classes.push_back(&tree_.find_class(source.path));
  }
  return classes;
}

std::vector<instance::Class*> Catalog::members(instance::Class& parent) {
  std::vector<instance::Class*> classes;
  for (const Symbol name : compilation_.library().member_names(parent.definition())) {
    compilation_.diagnostics().attempt([&] {
      instance::Class* member = parent.nested(name);
      if (member != nullptr && !member->definition().is_protected) classes.push_back(member);
    });
  }
  return classes;
}

}  // namespace sheave::driver
