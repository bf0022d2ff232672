#include "compiler/codegen/emit/unit.h"

#include <algorithm>

#include "compiler/codegen/emit/calls.h"
#include "compiler/codegen/emit/functions.h"

namespace sheave::codegen {

runtime::SiteId Context::site(Place place) {
  const auto [entry, added] = sites_.try_emplace(place.offset, static_cast<runtime::SiteId>(description_.sites.size()));
  if (added) {
    description_.sites.push_back({static_cast<std::uint32_t>(description_.locations.size())});
    description_.locations.push_back(sources_.locate(place));
  }
  return entry->second;
}

std::string Context::import(const ir::Function& function) {
  if (std::find(imports_.begin(), imports_.end(), &function) == imports_.end()) imports_.push_back(&function);
  return externals_.symbol(function);
}

Register Unit::function(const ir::Function& function, bool checked) {
  const Variant variant{&function, checked || function.external};
  Register& code = functions_[variant];
  if (!code) {
    code = module.define("function " + function.name.str(), result_type(module.types(), function),
                         parameter_types(module.types(), function), Module::Linkage::Private, optimized);
    unwritten_.push_back(variant);
  }
  return code;
}

void Unit::finish() {
  for (; !unwritten_.empty(); unwritten_.pop_front()) {
    const Variant variant = unwritten_.front();
    write_function(*this, *variant.first, functions_[variant], variant.second);
  }
}

}  // namespace sheave::codegen
