#include "compiler/instance/tree.h"

#include "base/files.h"
#include "base/text.h"
#include "compiler/instance/builder.h"
#include "compiler/instance/inner_outer.h"
#include "compiler/instance/names.h"
#include "compiler/instance/overrides.h"
#include "compiler/instance/predefined.h"
#include "compiler/instance/redeclaration.h"
#include "compiler/instance/restrictions.h"
#include "compiler/instance/root.h"
#include "compiler/syntax/library.h"

namespace sheave::instance {
namespace {

/// Makes and checks all that is inside the model.
class Completion {
 public:
  explicit Completion(Context& context) : context_(context) {}

  void complete_model(Instance& model) {
    complete_scalar(model);
    // Automatic inner components, which may call for more.
    const Contents& held = Builder::contents(model);
    for (std::size_t i = 0; held.additions != nullptr && i < held.additions->components.size(); ++i) {
      if (!context_.diagnostics.attempt([&] { complete_component(*held.additions->components[i]); })) throw Reported();
    }
    check_constraints(context_);
  }

 private:
  /// Reports the errors of the components, and leaves out those that have one. Only a model that is not one of many
  /// is of any use without them.
  void complete_scalar(Instance& instance) {
    check_classes(instance);
    bool sound = true;
    for (const std::uint32_t position : instance.type().layout().table->components) {
      if (context_.diagnostics.attempt([&] { complete_member(instance, position); })) continue;
      Builder::leave_out(instance, position);
      sound = false;
    }
    if (instance.type().layout().faulty) throw Reported();
    if (!sound && (!instance.type().is_model() || instance.is_element())) throw Reported();
    if (instance.type().is_connector()) context_.connectors.push_back(&instance);
  }

  void complete_member(Instance& instance, std::uint32_t position) {
    try {
      complete_component(Builder::component_at(instance, position));
    } catch (const Error& error) {
      // The bad modifier was probably meant to give that value.
      if (error.code == Code::MissingValue && instance.type().layout().faulty) throw Reported();
      throw;
    }
  }

  /// A class that is modified, redeclared or constrained is checked even if nothing uses it.
  void check_classes(Instance& instance) {
    const std::vector<Member*>& members = instance.type().layout().table->members;
    if (members.size() == instance.type().layout().table->components.size()) return;
    for (std::uint32_t position = 0; position < members.size(); ++position) {
      const Member& member = *members[position];
      if (member.is_component() || member.declaration.element == nullptr) continue;
      if (member.declaration.element->constraint != nullptr || !layers_of(instance, member).empty()) {
        Builder::class_at(instance, position).layout();
      }
    }
    check_constraints(context_);
  }

  void complete_component(Instance& component) {
    if (!component.is_present()) return;
    if (component.is_outer()) check_inner(component);
    if (component.is_outer() && !component.is_inner()) return;
    check_instantiable(component);
    if (component.is_leaf()) {
      if ((scalars_ += component.size()) > kMostElements)
        throw Error(Code::Limit, component.place(), "a model may have at most {} scalar variables", kMostElements);
      if (component.type().is_connector()) context_.connectors.push_back(&component);
    } else if (component.rank() == 0) {
      complete_scalar(component);
    } else {
      for (Instance& element : component.elements()) complete_scalar(element);
    }
  }

  static void check_instantiable(Instance& component) {
    Class& type = component.type();
    if (type.is_partial() && component.size() > 0) {
      const bool replaceable = component.declaration()->replaceable || type.definition().replaceable;
      throw Error(Code::Partial, component.place(), "'{}' is of the partial class '{}', which can only be extended{}",
                  component.path(), type.original().full_name(), replaceable ? "; redeclare it" : "");
    }
    if (type.enumeration() != nullptr && type.enumeration()->definition().body().open_enumeration) {
      throw Error(Code::Partial, component.place(), "the literals of '{}' are not given; redeclare its type",
                  component.path());
    }
    if (type.primitive() == Primitive::Clock &&
        (component.variability() >= syntax::Variability::Discrete || component.flow() != syntax::Flow::None)) {
      throw Error(Code::Prefix, component.place(),
                  "'{}' is a Clock, so it cannot be 'parameter', 'constant', 'discrete', 'flow' or 'stream'",
                  component.path());
    }
  }

  Context& context_;
  std::int64_t scalars_ = 0;
};

Error no_such_class(std::span<const Symbol> name, std::size_t missing, const std::vector<std::string>& candidates) {
  std::string holder;
  for (const Symbol part : name.first(missing)) holder += (holder.empty() ? "" : ".") + part.str();
  return {Code::Usage,
          {},
          "there is no class '{}' in {}{}",
          name[missing].str(),
          holder.empty() ? "the sources or on the library path" : "'" + holder + "'",
          suggestion(name[missing].str(), candidates)};
}

}  // namespace

Instance& make_model(Class& model, std::span<const Override> overrides) {
  Context& context = model.tree().context();
  Instance& root = Builder::make_root(model, {}, true);
  context.model = &root;
  Builder::set_layers(root, override_layers(context, root, overrides));
  for (const Override& override : overrides) check_override(root, override);
  return root;
}

Tree::Tree(syntax::Library& library, Diagnostics& diagnostics, Evaluator& evaluator)
    : context_(new Context{*this, library, diagnostics, evaluator}) {
  add_predefined(*context_);
}

Scope Tree::top_level() const { return context_->top; }

Tree::~Tree() = default;

Class& Tree::find_class(std::span<const Symbol> full_name) {
  Class* type = instance::top_level(*context_, full_name.front());
  if (type == nullptr) {
    std::vector<std::string> names;
    for (const Symbol name : context_->library.top_level_names()) names.push_back(name.str());
    Error error = no_such_class(full_name, 0, names);
    if (const std::string file = full_name.front().str() + ".mo"; is_file(file)) {
      error.notes.push_back({{}, fmt::format("to read the file '{}', name it with its suffix", file)});
    } else if (const std::string command = context_->library.install_command(full_name.front()); !command.empty()) {
      error.notes.push_back({{}, fmt::format("run '{}', or give its folder with -L or in MODELICAPATH", command)});
    } else if (full_name.size() > 1) {
      error.notes.push_back({{}, "give a library's folder with -L or in MODELICAPATH"});
    }
    for (const std::string& full : context_->library.installed_names(full_name.front()))
      error.notes.push_back({{}, fmt::format("the library has '{}'", full)});
    for (const syntax::Library::SourceClass& source : context_->library.source_classes()) {
      if (source.path.size() > 1 || context_->library.member(*source.definition, full_name.front()) == nullptr)
        continue;
      error.notes.push_back(
          {{}, fmt::format("the sources have '{}.{}'", source.path[0].str(), full_name.front().str())});
    }
    throw error;
  }
  for (std::size_t i = 1; i < full_name.size(); ++i) {
    Class* nested = type->nested(full_name[i]);
    if (nested == nullptr) throw no_such_class(full_name, i, element_names(*type));
    type = nested;
  }
  return *type;
}

Class& Tree::predefined(std::string_view name) { return *context_->predefined.at(Symbol(name)); }

Instance& Tree::instantiate(Class& model, std::span<const Override> overrides) {
  const Place place = model.definition().place;
  if (!model.is_model()) {
    throw Error(Code::ClassKind, place, "'{}' is a {}; only a model or a block can be simulated", model.full_name(),
                syntax::spelling(model.kind()));
  }
  if (model.is_partial())
    throw Error(Code::Partial, place, "'{}' is partial, so it can only be extended", model.full_name());
  if (!model.layout().dimensions.empty())
    throw Error(Code::ClassKind, place, "'{}' is an array, so it cannot be simulated", model.full_name());

  Instance& root = make_model(model, overrides);
  Completion(*context_).complete_model(root);
  if (context_->diagnostics.status() != Status::Illegal) context_->diagnostics.stop_if_failed();
  return root;
}

void Tree::check_connectors() {
  for (Instance* connector : context_->connectors) context_->diagnostics.attempt([&] { check_connector(*connector); });
}

Instance& Tree::augment(Instance& connector, Symbol name, Instance& like, std::span<const Extent> extents) {
  return Builder::augment(connector, name, like, extents);
}

}  // namespace sheave::instance
