#include "compiler/instance/restrictions.h"

#include <algorithm>
#include <unordered_set>

#include "compiler/instance/context.h"
#include "compiler/instance/identical.h"
#include "compiler/instance/layout.h"
#include "compiler/instance/predefined.h"

namespace sheave::instance {
namespace {

using syntax::ClassKind;

/// The table of specification 7.1.3. A plain `class` is taken to be of whatever kind its bases are.
bool may_extend(ClassKind derived, ClassKind base) {
  if (derived == base || base == ClassKind::Class || derived == ClassKind::Class) return true;
  switch (derived) {
    case ClassKind::Function:
    case ClassKind::OperatorFunction:
      return is_function(base);
    case ClassKind::Connector:
      return base == ClassKind::Type || base == ClassKind::Record || base == ClassKind::OperatorRecord;
    case ClassKind::Block:
      return base == ClassKind::Record;
    case ClassKind::Model:
      return base == ClassKind::Record || base == ClassKind::Block;
    default:
      return false;
  }
}

/// `the record 'R'`
std::string titled(Class& type) {
  const std::string& name = type.name().str();
  return fmt::format("the {0} {2}{1}{2}", syntax::spelling(type.kind()), name, name.starts_with('\'') ? "" : "'");
}

/// A class that may not be combined with anything else (specification 4.5.2).
bool stands_alone(Class& type) {
  const Layout& layout = type.layout();
  return layout.primitive != Primitive::None || !layout.dimensions.empty() ||
         layout.causality != syntax::Causality::None;
}

void check_long_base(Class& type, const Base& base, std::span<const Base> bases) {
  const Layout& layout = type.layout();
  const Layout& inherited = base.type->layout();
  // Libraries give such classes an icon by a second, empty base.
  const auto brings_components = [&](const Base& other) {
    return &other != &base && !other.type->layout().table->components.empty();
  };
  const bool adds = std::ranges::any_of(bases, brings_components) ||
                    layout.table->components.size() > inherited.table->components.size() ||
                    (layout.has_sections && !inherited.has_sections);
  if (stands_alone(*base.type) && adds) {
    throw Error(Code::Extends, base.place,
                "'{}' extends '{}', which is a simple type, an array or has a prefix, so it cannot have further "
                "components or equations",
                type.name().str(), base.type->name().str());
  }
  if (inherited.operator_record != nullptr) {
    throw Error(Code::Extends, base.place, "the operator record '{}' can only be extended by a short class definition",
                base.type->name().str());
  }
  if (inherited.kind != ClassKind::Package) return;
  for (const Member* member : inherited.table->members) {
    const syntax::Element* element = member->declaration.element;
    const auto* nested = element == nullptr ? nullptr : element->get_if<syntax::Class>();
    if (nested != nullptr && nested->class_kind == ClassKind::OperatorRecord &&
        nested->form == syntax::ClassForm::Long) {
      throw Error(Code::Extends, base.place, "'{}' encloses the operator record '{}', so it cannot be extended",
                  base.type->name().str(), member->name.str());
    }
  }
}

/// A partial class with nothing in it. Libraries extend these from any kind of class.
bool is_icon(Class& type) {
  const Layout& layout = type.layout();
  return layout.partial && layout.table->members.empty() && !layout.has_sections && !stands_alone(type);
}

void check_bases(Class& type, std::span<const Base> bases) {
  for (const Base& base : bases) {
    if (!may_extend(type.kind(), base.type->kind())) {
      const Error error(Code::Extends, base.place, "{} cannot extend {}", titled(type), titled(*base.type));
      if (!is_icon(*base.type) || type.definition().form == syntax::ClassForm::Short) throw error;
      type.tree().context().diagnostics.warning(error);
    }
    if (type.definition().form != syntax::ClassForm::Short) check_long_base(type, base, bases);
  }
}

void check_name(const syntax::Element& element) {
  if (is_reserved(element.name) && element.place) {
    throw Error(Code::DuplicateName, element.place, "'{}' is a predefined type; choose another name",
                element.name.str());
  }
}

void check_literals(Class& type) {
  std::unordered_set<Symbol> seen;
  for (const syntax::EnumerationLiteral& literal : type.definition().body().literals) {
    if (type.layout().table->find(literal.name)) {
      throw Error(Code::DuplicateName, literal.place,
                  "'{}' is an attribute of every enumeration, so it cannot be a literal", literal.name.str());
    }
    if (!seen.insert(literal.name).second) {
      throw Error(Code::DuplicateName, literal.place, "'{}' is a literal of '{}' twice", literal.name.str(),
                  type.name().str());
    }
  }
}

void check_imports(const Layout& layout) {
  std::unordered_set<Symbol> seen;
  for (const syntax::Import* import : layout.imports) {
    if (!import->alias.empty() && !seen.insert(import->alias).second) {
      throw Error(Code::Import, import->path.place(), "two imports bring in the name '{}'; rename or remove one",
                  import->alias.str());
    }
  }
}

void check_no_sections(Class& type) {
  for (const Class* ancestor : type.ancestry()) {
    for (const syntax::Section& section : ancestor->definition().body().sections) {
      throw Error(Code::ClassKind, section.place, "{} cannot have {}", titled(type),
                  section.algorithm ? "an algorithm" : "equations");
    }
  }
}

/// The prefix of a component that a class of this kind does not allow, or null.
const char* forbidden_prefix(ClassKind kind, const Declaration& declaration) {
  const bool record = kind == ClassKind::Record || kind == ClassKind::OperatorRecord;
  if (!record && kind != ClassKind::Connector && kind != ClassKind::ExpandableConnector) return nullptr;
  if (declaration.is_protected) return "protected";
  if (declaration.inner) return "inner";
  if (declaration.outer) return "outer";
  if (declaration.flow == syntax::Flow::Flow && kind != ClassKind::Connector) return "flow";
  if (!record) return nullptr;
  if (declaration.flow == syntax::Flow::Stream) return "stream";
  if (declaration.causality == syntax::Causality::None) return nullptr;
  return declaration.causality == syntax::Causality::Input ? "input" : "output";
}

void check_element(Class& type, const Member& member) {
  const syntax::Element& element = *member.declaration.element;
  const ClassKind kind = type.kind();
  check_name(element);
  const auto* nested = element.get_if<syntax::Class>();
  if (kind == ClassKind::Operator && (nested == nullptr || !is_function(nested->class_kind))) {
    throw Error(Code::ClassKind, element.place, "{} can only contain functions, and '{}' is not one", titled(type),
                element.name.str());
  }
  if (nested != nullptr) {
    const bool is_operator =
        nested->class_kind == ClassKind::Operator || nested->class_kind == ClassKind::OperatorFunction;
    if (is_operator && type.operator_record() == nullptr) {
      throw Error(Code::ClassKind, element.place, "the operator {} must be declared in an operator record",
                  element.name.str());
    }
    return;
  }
  if (kind == ClassKind::Package && member.declaration.variability != syntax::Variability::Constant) {
    throw Error(Code::ClassKind, element.place, "{} can only contain classes and constants; declare '{}' constant",
                titled(type), element.name.str());
  }
  if (kind == ClassKind::Type) {
    throw Error(Code::ClassKind, element.place, "{} cannot have the component '{}'; make it a record", titled(type),
                element.name.str());
  }
  if (const char* prefix = forbidden_prefix(kind, member.declaration)) {
    throw Error(Code::ClassKind, element.place, "'{}' cannot be '{}' in {}", element.name.str(), prefix, titled(type));
  }
}

bool has_connect(syntax::Clauses clauses, const syntax::Argument& argument) {
  const auto in_branch = [&](const syntax::Branch& branch) { return has_connect(branch.body, argument); };
  return std::ranges::any_of(clauses, [&](const syntax::Clause* clause) {
    if (const auto* loop = clause->get_if<syntax::ForClause>()) return has_connect(loop->body, argument);
    if (const auto* choice = clause->get_if<syntax::IfClause>())
      return std::ranges::any_of(choice->branches, in_branch);
    return clause->kind == syntax::ClauseKind::Connect && deselects(argument, clause->as<syntax::Connect>());
  });
}

void check_prefixes(Instance& component, const Declaration& declaration) {
  Class& type = component.type();
  const Instance& owner = *component.owner();
  const auto refuse = [&](std::string_view reason) {
    return Error(Code::Prefix, component.place(), "'{}' {}", component.name().str(), reason);
  };
  const bool has_flow = declaration.flow != syntax::Flow::None;
  const syntax::Causality of_type = type.layout().causality;
  const bool has_causality = declaration.causality != syntax::Causality::None || of_type != syntax::Causality::None;
  if ((has_flow || has_causality || declaration.variability != syntax::Variability::None) &&
      (type.kind() == ClassKind::Model || type.kind() == ClassKind::Block)) {
    throw refuse(fmt::format("is of {}, so it cannot be flow, stream, discrete, parameter, constant, input or output",
                             titled(type)));
  }
  if (declaration.variability >= syntax::Variability::Parameter && type.is_connector()) {
    throw refuse("is a connector, so it cannot be a parameter or a constant");
  }
  if (has_flow && owner.flow() != syntax::Flow::None) {
    throw refuse(fmt::format("is flow or stream, so '{}' around it cannot be declared so too", owner.name().str()));
  }
  if (has_causality && owner.causality() != syntax::Causality::None && !owner.type().is_function()) {
    throw refuse(
        fmt::format("is an input or an output, so '{}' around it cannot be declared so too", owner.name().str()));
  }
  if (declaration.causality != syntax::Causality::None && of_type != syntax::Causality::None &&
      of_type != declaration.causality) {
    throw refuse("cannot be both an input and an output");
  }
  if (declaration.flow == syntax::Flow::Stream && !owner.type().is_connector())
    throw refuse("can only be 'stream' in a connector");
  if (component.is_leaf() && component.flow() != syntax::Flow::None && type.primitive() != Primitive::Real &&
      owner.type().operator_record() == nullptr) {
    throw refuse("is flow or stream, so it must be a Real");
  }
}

}  // namespace

void check_class(Class& type, std::span<const Base> bases) {
  const Layout& layout = type.layout();
  const syntax::Class& definition = type.definition();
  check_name(definition);
  check_bases(type, bases);
  check_literals(type);
  check_imports(layout);
  const ClassKind kind = layout.kind;
  if (!type.is_function() && definition.body().external != nullptr) {
    throw Error(Code::ClassKind, definition.body().external->place, "{} cannot be external; only a function can",
                titled(type));
  }
  if (definition.form == syntax::ClassForm::Short && bases.front().type->kind() == kind) return;
  if (layout.has_sections && kind != ClassKind::Class && kind != ClassKind::Model && kind != ClassKind::Block &&
      !is_function(kind)) {
    check_no_sections(type);
  }
  for (const Member* member : layout.table->members) {
    if (member->declaration.element != nullptr && !member->removed) check_element(type, *member);
  }
}

bool deselects(const syntax::Argument& argument, const syntax::Connect& connect) {
  if (argument.connect == nullptr) {
    const Symbol name = argument.name.parts.front().name;
    return connect.left->parts.front().name == name || connect.right->parts.front().name == name;
  }
  const syntax::Connect& broken = *argument.connect;
  return (identical(broken.left, connect.left) && identical(broken.right, connect.right)) ||
         (identical(broken.left, connect.right) && identical(broken.right, connect.left));
}

void check_deselection(const syntax::Argument& argument, Class& base) {
  if (argument.connect != nullptr) {
    for (const Class* ancestor : base.ancestry()) {
      for (const syntax::Section& section : ancestor->definition().body().sections) {
        if (has_connect(section.clauses, argument)) return;
      }
    }
    throw Error(Code::Extends, argument.place, "'{}' has no such connect-equation to remove", base.full_name());
  }
  const Symbol name = argument.name.parts.front().name;
  Instance* component = base.instance().component(name);
  if (component == nullptr) {
    throw Error(Code::Extends, argument.place, "'{}' has no component '{}' to remove", base.full_name(), name.str());
  }
  if (!component->type().is_model() && !component->type().is_connector()) {
    throw Error(Code::Extends, argument.place,
                "'break' can only remove a model, a block or a connector, and '{}' is none", name.str());
  }
}

void check_component(Instance& component, const Declaration& declaration) {
  Class& type = component.type();
  Class& around = component.owner()->type();
  const ClassKind kind = type.kind();
  const bool is_model = kind == ClassKind::Model || kind == ClassKind::Block;
  if (kind == ClassKind::Package || kind == ClassKind::Operator || (is_function(kind) && !around.is_function())) {
    throw Error(Code::ClassKind, component.place(), "'{}' cannot be a component of {}", component.name().str(),
                titled(type));
  }
  check_prefixes(component, declaration);
  if (is_model && (around.is_record() || around.is_connector())) {
    throw Error(Code::ClassKind, component.place(), "{} cannot contain '{}', which is a {}", titled(around),
                component.name().str(), syntax::spelling(kind));
  }
}

}  // namespace sheave::instance
