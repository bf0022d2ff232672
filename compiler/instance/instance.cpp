#include "compiler/instance/instance.h"

#include <algorithm>

#include "compiler/instance/builder.h"

namespace sheave::instance {
namespace {

Error too_large(const Instance& array) {
  return {Code::Limit, array.place(), "'{}' is too large: an array may have at most {} elements", array.path(),
          kMostElements};
}

std::string subscript_text(const Instance& element) {
  std::string text;
  std::size_t dimension = 0;
  for (const std::int64_t index : subscripts_of(element)) {
    text += text.empty() ? '[' : ',';
    Class* index_type = index == 0 ? nullptr : element.parent()->extent(dimension++).index_type;
    if (index_type == nullptr) {
      text += index == 0 ? ":" : std::to_string(index);
    } else if (Class* enumeration = index_type->enumeration()) {
      text += enumeration->full_name() + "." + enumeration->definition().body().literals[index - 1].name.str();
    } else {
      text += index == 1 ? "false" : "true";
    }
  }
  return text + "]";
}

}  // namespace

const syntax::Component* Instance::declaration() const {
  return declaration_ == nullptr ? nullptr : &declaration_->component();
}

Scope Instance::declaration_scope() const {
  return declaration_ == nullptr ? type_->enclosing() : within(owner(), declaration_->scope);
}

Symbol Instance::name() const { return declaration_ == nullptr ? type_->name() : declaration_->element->name; }

Place Instance::place() const {
  return declaration_ == nullptr ? type_->definition().place : declaration_->element->place;
}

std::string_view Instance::description() const {
  for (const Layer& layer : Builder::layers(*this)) {
    if (!layer.modifier->description.empty()) return layer.modifier->description;
  }
  return declaration_ == nullptr ? type_->definition().body().description : declaration()->description;
}

std::string Instance::path() const {
  if (parent_ == nullptr) return in_model_ ? "" : type_->full_name();
  std::string text = parent_->path();
  if (is_element_) return text += subscript_text(*this);
  if (!text.empty()) text += '.';
  return text += name().str();
}

bool Instance::is_conditional() const { return declaration_ != nullptr && declaration_->condition.expr != nullptr; }

bool Instance::is_present() {
  if (presence_ == Presence::Deciding)
    throw Error(Code::Cycle, place(), "the condition of '{}' depends on itself", path());
  if (presence_ == Presence::Unknown) {
    Rollback decided(presence_, Presence::Deciding);
    const ScopedExpr condition{declaration_->condition.expr, within(parent_, declaration_->condition.scope)};
    decided.commit(type_->tree().context().evaluator.condition(condition) ? Presence::Present : Presence::Absent);
  }
  return presence_ == Presence::Present;
}

ScopedExpr Instance::dimension(std::size_t index) const {
  const std::size_t declared = declaration_->dimensions.size();
  if (index < declared) return {declaration_->dimensions[index], within(parent_, declaration_->dimensions_scope)};
  const std::vector<ScopedExpr>& of_type = type_->layout().dimensions;
  // An array that was added to an expandable connector has sizes, but no text for them.
  static const syntax::Expr colon{{syntax::ExprKind::Colon, {}}};
  if (declared + of_type.size() != rank_) return {&colon, declaration_scope()};
  return of_type[index - declared];
}

Extent Instance::extent(std::size_t index) {
  Extent& known = Builder::contents(*this).extents[index];
  if (known.size == Contents::kDeciding)
    throw Error(Code::Cycle, place(), "the size of '{}' depends on itself", path());
  if (known.size == Contents::kUnknown) {
    Rollback decided(known, {Contents::kDeciding});
    Instance* source = Builder::source_of_copy(*this);
    const Extent extent =
        source != nullptr ? source->extent(index) : type_->tree().context().evaluator.extent(*this, index);
    if (extent.size < 0)
      throw Error(Code::Dimension, place(), "'{}' cannot have the negative size {}", path(), extent.size);
    if (extent.size > kMostElements) throw too_large(*this);
    decided.commit(extent);
  }
  return known;
}

std::int64_t Instance::size() {
  std::int64_t product = 1;
  for (std::size_t i = 0; i < rank_; ++i) product = std::min(product * extent(i).size, kMostElements + 1);
  if (product > kMostElements) throw too_large(*this);
  return product;
}

std::span<Instance> Instance::elements() {
  const std::int64_t count = size();
  Contents& held = Builder::contents(*this);
  if (held.elements == nullptr && count > 0) held.elements = Builder::make_elements(*this, count, 0);
  return {held.elements, static_cast<std::size_t>(count)};
}

Instance& Instance::prototype() {
  Contents& held = Builder::contents(*this);
  if (held.prototype == nullptr) held.prototype = Builder::make_elements(*this, 1, -1);
  return *held.prototype;
}

std::span<Instance* const> Instance::components() {
  if (is_leaf_) return {};
  Contents& held = Builder::contents(*this);
  if (held.components.data() != nullptr) return held.components;
  const std::vector<std::uint32_t>& positions = type_->layout().table->components;
  std::vector<Instance*> list;
  list.reserve(positions.size());
  for (const std::uint32_t position : positions) {
    if (Builder::is_left_out(*this, position)) continue;
    Instance& component = Builder::component_at(*this, position);
    if ((!component.is_outer_ || component.is_inner_) && component.is_present()) list.push_back(&component);
  }
  if (held.additions != nullptr)
    list.insert(list.end(), held.additions->components.begin(), held.additions->components.end());
  return held.components = type_->tree().context().arena.copy(list);
}

Instance* Instance::component(Symbol name) {
  const Table& table = *type_->layout().table;
  if (const std::optional<std::uint32_t> position = table.find(name); position && !table.members[*position]->removed) {
    return table.members[*position]->is_component() ? &Builder::component_at(*this, *position) : nullptr;
  }
  if (contents_ == nullptr || contents_->additions == nullptr) return nullptr;
  const auto added = contents_->additions->by_name.find(name);
  return added == contents_->additions->by_name.end() ? nullptr : added->second;
}

}  // namespace sheave::instance
