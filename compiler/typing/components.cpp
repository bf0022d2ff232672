#include "compiler/typing/components.h"

#include "compiler/instance/binding.h"
#include "compiler/ir/blame.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/declarations.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/literal_tables.h"
#include "compiler/typing/parts.h"
#include "compiler/typing/quantities.h"
#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

using instance::Attribute;
using instance::Instance;
using ir::TypeKind;

/// Marks work as under way until the end of a scope.
class UnderWay {
 public:
  UnderWay(bool& flag, Instance& component) : flag_(flag) {
    if (flag) throw Error(Code::Cycle, component.place(), "the value of '{}' depends on itself", component.path());
    flag_ = true;
  }
  UnderWay(const UnderWay&) = delete;
  UnderWay& operator=(const UnderWay&) = delete;
  ~UnderWay() { flag_ = false; }

 private:
  bool& flag_;
};

ir::Variability variability_of(Instance& leaf, const ir::Type* type) {
  if (type->kind == TypeKind::Object) return ir::Variability::Parameter;
  switch (leaf.variability()) {
    case syntax::Variability::Constant:
      return ir::Variability::Constant;
    case syntax::Variability::Parameter:
      return ir::Variability::Parameter;
    case syntax::Variability::Discrete:
      return ir::Variability::Discrete;
    default:
      return ir::Variability::Continuous;
  }
}

const ir::Type* attribute_type(Typer& typer, Instance& leaf, Attribute which) {
  switch (which) {
    case Attribute::Quantity:
    case Attribute::Unit:
    case Attribute::DisplayUnit:
      return typer.build.type(TypeKind::String);
    case Attribute::Fixed:
    case Attribute::Unbounded:
      return typer.build.type(TypeKind::Boolean);
    case Attribute::StateSelect:
      return typer.types.of_leaf(typer.tree.predefined("StateSelect"), {});
    default:
      return typer.types.of_leaf(leaf.type(), leaf.place());
  }
}

/// An override may name an enumeration's literal by a name that the model cannot see, or by the literal alone.
Value overriding_literal(Typer& typer, Instance& leaf, const syntax::Expr& expr) {
  if (leaf.type().primitive() != instance::Primitive::Enumeration) return nullptr;
  if (const auto* array = expr.get_if<syntax::Array>(); array && array->iterators.empty()) {
    Values elements;
    for (const syntax::Expr* element : array->elements) {
      if (!elements.emplace_back(overriding_literal(typer, leaf, *element))) return nullptr;
    }
    return elements.empty() ? nullptr : make_array(typer.context({}), elements);
  }
  const auto* name = expr.get_if<syntax::Reference>();
  if (!name) return nullptr;
  const ir::Type* type = typer.types.of_leaf(leaf.type(), leaf.place());
  for (std::size_t i = 0; i < type->literals.size(); ++i) {
    if (type->literals[i] == name->parts.back().name) return typer.build.literal(type, static_cast<double>(i + 1));
  }
  return nullptr;
}

/// Nests the scalars, given by rows, in Arrays.
Value nest(const Context& cx, ir::Exprs scalars, ir::Dims dims) {
  if (dims.empty()) return scalars[0];
  if (dims.size() == 1) return make_array(cx, scalars);
  Values rows(static_cast<std::size_t>(dims[0]));
  const std::size_t stride = scalars.size() / rows.size();
  for (std::size_t i = 0; i < rows.size(); ++i)
    rows[i] = nest(cx, scalars.subspan(i * stride, stride), dims.subspan(1));
  return make_array(cx, rows);
}

/// Makes a mistake in an override one of usage, and says how such a value is written.
void blame_override(Error& error, const ir::Type* element) {
  const bool misread = error.code == Code::UnknownName || error.code == Code::Type;
  error.code = Code::Usage;
  if (misread && element->kind == TypeKind::String) {
    error.notes.push_back({{}, "a String is written in double quotes, which a shell must not remove"});
  } else if (misread && element->kind == TypeKind::Enumeration) {
    std::string literals;
    for (const Symbol literal : element->literals) literals += (literals.empty() ? "" : ", ") + literal.str();
    error.notes.push_back({{}, fmt::format("the literals of '{}' are {}", element->name.str(), literals)});
  }
}

/// The value that `read` types for a leaf, or for its scalar at `position`, checked and written out.
template <class Read>
Value checked_binding(Typer& typer, Instance& leaf, const instance::Binding& written, const ir::Type* type,
                      std::optional<std::int64_t> position, const Read& read) {
  const ir::Builder::At at(typer.build, written.expr->place);
  const Context cx = typer.context(written.scope);
  const auto name = [&] { return leaf.path() + (position ? subscript_text(leaf, *position) : ""); };
  const auto subject = [&] { return fmt::format("the value of '{}'", name()); };
  try {
    const Value value = written_out(cx, convert_checked(cx, read(), type, subject), type->dims);
    const ir::Variability declared = variability_of(leaf, type);
    if (declared <= ir::Variability::Parameter && value->variability > declared) {
      throw Error(Code::Variability, cx.place(), "'{}' is a {}, so its value cannot depend on {}", name(),
                  declared == ir::Variability::Constant ? "constant" : "parameter", most_variable_part(cx, value));
    }
    return value;
  } catch (Error& error) {
    if (written.overrides && status_of(error.code) == Status::Illegal) blame_override(error, type->element);
    throw;
  }
}

std::vector<std::int64_t> extents_of(Instance& component, std::size_t skipped = 0) {
  std::vector<std::int64_t> dims;
  for (std::size_t i = skipped; i < component.rank(); ++i) dims.push_back(component.extent(i).size);
  return dims;
}

}  // namespace

struct Components::Node {
  Value value = nullptr;
  Value binding = nullptr;  ///< As selected from its modifier; converted and written out once `converted`.
  const ir::Path* path = nullptr;
  ir::VariableId first = ir::kNoVariable;
  bool converted = false;
  bool typing = false;
  bool evaluating = false;
};

std::size_t Components::WrittenHash::operator()(const Written& written) const {
  return (reinterpret_cast<std::size_t>(written.expr) * 31 + reinterpret_cast<std::size_t>(written.scope.instance)) >>
         3U;
}

Components::Node& Components::node(Instance& component) {
  if (!component.tag) component.tag = typer_.build.arena().make<Node>();
  return *static_cast<Node*>(component.tag);
}

const ir::Path* Components::path(Instance& component) {
  if (!component.parent()) return nullptr;
  Node& known = node(component);
  if (!known.path) {
    const Symbol subscripts =
        component.is_element() ? Symbol(subscript_text(*component.parent(), component.position())) : Symbol();
    known.path = typer_.build.arena().make<ir::Path>(path(*component.owner()), component.name(), subscripts);
  }
  return known.path;
}

const ir::Type* Components::leaf_type(Instance& leaf, const ir::Type* element, std::size_t skipped) {
  return leaf.rank() == skipped ? element : typer_.build.array_type(element, extents_of(leaf, skipped));
}

ir::VariableId Components::first_variable(Instance& leaf) {
  Node& known = node(leaf);
  if (known.first != ir::kNoVariable) return known.first;
  const ir::Type* type = typer_.types.of_leaf(leaf.type(), leaf.place());
  if (type->kind == TypeKind::Function) {
    throw Error(Code::Function, leaf.place(), "'{}' is of a function's type, which only a function's input can be",
                leaf.path());
  }
  const std::int64_t count = leaf.size();
  if (known.first != ir::kNoVariable) return known.first;
  if (std::ssize(typer_.model.variables) + count > kMostElements) {
    throw Error(Code::Limit, leaf.place(), "with '{}' the model has more scalar variables than the limit of {}",
                leaf.path(), kMostElements);
  }
  const ir::Builder::At at(typer_.build, leaf.place());
  const ir::Path* owner = path(*leaf.owner());
  known.first = static_cast<ir::VariableId>(typer_.model.variables.size());
  for (std::int64_t i = 0; i < count; ++i) {
    const Symbol subscripts = leaf.rank() > 0 ? Symbol(subscript_text(leaf, i)) : Symbol();
    const ir::Path* name = typer_.build.arena().make<ir::Path>(owner, leaf.name(), subscripts);
    typer_.build.new_variable(typer_.model, type, variability_of(leaf, type), name);
  }
  leaves_.resize(known.first);
  leaves_.resize(typer_.model.variables.size(), &leaf);
  return known.first;
}

Value Components::variable(Instance& leaf, std::int64_t index) {
  const ir::VariableId first = first_variable(leaf);
  return typer_.model.variables[first + static_cast<std::size_t>(index)].node;
}

Components::Element Components::element_of(ir::VariableId variable) {
  Instance* leaf = leaves_[variable];
  return {leaf, variable - node(*leaf).first};
}

Value Components::value(Instance& component) {
  Node& known = node(component);
  if (known.value) return known.value;
  if (!component.is_leaf())
    return known.value = component.rank() > 0 ? array_value(component) : record_value(component);
  if (!component.in_model()) return known.value = package_constant(component);
  if (const Value table = literal_table(typer_, component)) return known.value = table;
  known.value = leaf_value(component);
  if (known.value->variability != ir::Variability::Constant) return known.value;
  // The constant's own binding sees its Variables, so that one element may be given by another.
  const ir::Builder::At at(typer_.build, component.place());
  return known.value = typer_.evaluation.require(known.value, "a constant");
}

Value Components::leaf_value(Instance& leaf) {
  if (leaf.rank() == 0) return variable(leaf, 0);
  const ir::Type* type = leaf_type(leaf, typer_.types.of_leaf(leaf.type(), leaf.place()));
  Values scalars(static_cast<std::size_t>(leaf.size()));
  if (scalars.empty()) return typer_.build.zero(type);
  for (std::size_t i = 0; i < scalars.size(); ++i) scalars[i] = variable(leaf, static_cast<std::int64_t>(i));
  return nest(typer_.context({}), scalars, type->dims);
}

Value Components::package_constant(Instance& leaf) {
  const ir::Builder::At at(typer_.build, leaf.place());
  const UnderWay evaluating(node(leaf).evaluating, leaf);
  return typer_.evaluation.require(parameter_value(leaf), "a constant");
}

Value Components::array_value(Instance& array) {
  const Context cx = typer_.context({});
  Values elements;
  for (Instance& element : array.elements()) elements.push_back(value(element));
  if (!elements.empty()) return nest(cx, elements, extents_of(array));
  return typer_.build.zero(leaf_type(array, declared_type(cx, array.prototype())));
}

Value Components::record_value(Instance& record) {
  Values values;
  std::vector<ir::Field> fields;
  for (Instance* field : record.components()) {
    values.push_back(value(*field));
    fields.push_back({field->name(), values.back()->type});
  }
  return typer_.build.record(typer_.types.record(record.type(), std::move(fields)), values);
}

Value Components::typed(Instance& component, const instance::Binding& binding) {
  Context cx = typer_.context(binding.scope);
  cx.initial = component.variability() >= syntax::Variability::Parameter ||
               component.type().primitive() == instance::Primitive::ExternalObject;
  if (binding.selectors.empty()) {
    if (!binding.overrides) return type_expression(cx, *binding.expr);
    if (const Value converted = overriding_quantity(cx, component, *binding.expr)) return converted;
    const Value literal = overriding_literal(typer_, component, *binding.expr);
    return literal ? literal : type_expression(cx, *binding.expr);
  }
  const Written key{binding.expr, binding.scope};
  auto whole = shared_.find(key);
  if (whole == shared_.end()) {
    try {
      whole = shared_.emplace(key, type_expression(cx, *binding.expr)).first;
    } catch (const Error& error) {
      // Another part of the value may be waiting for this one. That is no cycle unless this part waits too.
      const Value part = error.code == Code::Cycle ? type_part_alone(cx, binding, component) : nullptr;
      if (!part) throw;
      return part;
    }
  }
  return select_part(cx, whole->second, binding, component, {});
}

Value Components::bound_value(Instance& component) {
  Node& known = node(component);
  if (known.binding) return known.binding;
  const instance::Binding binding = component.binding();
  if (!binding) return nullptr;
  const UnderWay typing(known.typing, component);
  return known.binding = typed(component, binding);
}

Value Components::binding(Instance& leaf) {
  Node& known = node(leaf);
  if (known.converted) return known.binding;
  const instance::Binding written = leaf.binding();
  if (!written) return nullptr;
  const ir::Builder::At at(typer_.build, written.expr->place);
  const ir::Type* type = leaf_type(leaf, typer_.types.of_leaf(leaf.type(), leaf.place()));
  Value value = checked_binding(typer_, leaf, written, type, {}, [&] { return bound_value(leaf); });
  if (const std::vector<instance::ElementBinding> parts = instance::element_bindings(leaf); !parts.empty()) {
    const UnderWay typing(known.typing, leaf);
    Values scalars;
    for (std::int64_t i = 0; i < leaf.size(); ++i) scalars.push_back(scalar_at(value, i));
    for (const instance::ElementBinding& part : parts) {
      scalars[static_cast<std::size_t>(part.position)] = checked_binding(
          typer_, leaf, part.binding, type->element, part.position, [&] { return typed(leaf, part.binding); });
    }
    value = nest(typer_.context(written.scope), scalars, type->dims);
  }
  known.converted = true;
  return known.binding = value;
}

Value Components::attribute(Instance& leaf, Attribute which) {
  const instance::Binding written = leaf.attribute(which);
  if (!written) return nullptr;
  const ir::Builder::At at(typer_.build, written.expr->place);
  const Context cx = typer_.context(written.scope);
  const auto subject = [&] { return fmt::format("the '{}' of '{}'", instance::spelling(which), leaf.path()); };
  const Value given = typed(leaf, written);
  // Where the type is an array, `each` may be meant for the declaration's dimensions alone.
  const std::size_t declared = leaf.declaration()->dimensions.size();
  const bool spans_type = written.repeated > declared && declared > 0 && given->type->rank() + declared == leaf.rank();
  const ir::Type* type = leaf_type(leaf, attribute_type(typer_, leaf, which), spans_type ? declared : written.repeated);
  if (given->type->rank() < type->rank()) {
    throw Error(Code::Dimension, cx.place(), "{} must be {}, but it is {}; write 'each' to give all elements one value",
                subject(), ir::to_string(*type), type_name(given));
  }
  const Value value = written_out(cx, convert_checked(cx, given, type, subject), type->dims);
  if (value->variability > ir::Variability::Parameter) require_parameter(cx, value, subject());
  return value;
}

Value Components::parameter_value(Instance& leaf) {
  if (const Value value = binding(leaf)) return value;
  const bool constant = leaf.variability() == syntax::Variability::Constant;
  if (const Value start = constant ? nullptr : attribute(leaf, Attribute::Start)) return start;
  if (leaf.size() == 0) return typer_.build.zero(leaf_type(leaf, typer_.types.of_leaf(leaf.type(), leaf.place())));
  Error error(Code::MissingValue, leaf.place(), "the {} '{}' has no value; give it one with '= value'",
              constant ? "constant" : "parameter", leaf.path());
  // The value belongs where the component is declared, and not in its class.
  if (const Instance* owner = leaf.owner(); !constant && owner != nullptr && owner->owner() != nullptr) {
    error = ir::moved_to(std::move(error), owner->place(), "the parameter is declared here");
  }
  if (!constant)
    error.notes.push_back({{}, "if an initial equation is to determine it, declare it with fixed = false"});
  throw error;
}

bool Components::is_fixed(Element parameter) {
  const Value fixed = attribute(*parameter.leaf, Attribute::Fixed);
  return !fixed || typer_.evaluation.require(scalar_at(fixed, parameter.index), "'fixed'")->integer != 0;
}

std::int64_t Components::size_from_binding(Instance& component, std::size_t index) {
  Value value = bound_value(component);
  std::size_t skipped = 0;
  if (const instance::Binding start =
          !value && component.is_leaf() ? component.attribute(Attribute::Start) : instance::Binding{};
      start && index >= start.repeated) {
    value = typed(component, start);
    skipped = start.repeated;
  }
  if (!value) {
    throw Error(Code::Dimension, component.place(),
                "dimension {} of '{}' is ':', but it has no value to take the size from", index + 1, component.path());
  }
  if (value->type->rank() + skipped != component.rank()) {
    throw Error(Code::Dimension, component.place(), "'{}' has {} dimension{}, but its value is {}", component.path(),
                component.rank(), component.rank() == 1 ? "" : "s", type_name(value));
  }
  const Value size = typer_.build.size(value, index - skipped);
  return size->is_literal()
             ? size->integer
             : typer_.evaluation.require(size, fmt::format("the size of '{}'", component.path()))->integer;
}

instance::Extent Components::extent(Instance& component, std::size_t index) {
  const instance::ScopedExpr written = component.dimension(index);
  const ir::Builder::At at(typer_.build, written.expr->place);
  if (written.expr->kind == syntax::ExprKind::Colon) return {size_from_binding(component, index)};
  const Context cx = typer_.context(written.scope);
  if (instance::Class* type = index_class(cx, *written.expr)) {
    return {value_count(typer_.types.of_leaf(*type, cx.place())), type};
  }
  const Value size = type_scalar(cx, *written.expr, TypeKind::Integer, "a dimension");
  return {typer_.evaluation.require(size, "a dimension")->integer};
}

bool Components::condition(const instance::ScopedExpr& condition) {
  const ir::Builder::At at(typer_.build, condition.expr->place);
  const std::string_view subject = "the condition of a component";
  const Value value = type_scalar(typer_.context(condition.scope), *condition.expr, TypeKind::Boolean, subject);
  return typer_.evaluation.require(value, subject)->integer != 0;
}

std::string subscript_text(Instance& array, std::int64_t element) {
  std::string text = "]";
  for (std::size_t i = array.rank(); i-- > 0;) {
    const instance::Extent extent = array.extent(i);
    const std::int64_t index = element % extent.size;
    element /= extent.size;
    if (!extent.index_type) {
      text.insert(0, std::to_string(index + 1));
    } else if (instance::Class* type = extent.index_type->enumeration()) {
      text.insert(
          0, type->full_name() + '.' + type->definition().body().literals[static_cast<std::size_t>(index)].name.str());
    } else {
      text.insert(0, index == 0 ? "false" : "true");
    }
    text.insert(text.begin(), i == 0 ? '[' : ',');
  }
  return text;
}

}  // namespace sheave::typing
