#include "compiler/flatten/variables.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "compiler/flatten/walk.h"
#include "compiler/ir/expand.h"
#include "compiler/typing/arrays.h"
#include "compiler/typing/conversion.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/function_annotations.h"
#include "compiler/typing/literal_tables.h"
#include "compiler/typing/quantities.h"

namespace sheave::flatten {
namespace {

using instance::Attribute;
using instance::Instance;
using typing::scalar_at;
using typing::Value;

struct AttributesHash {
  std::size_t operator()(const ir::Attributes* attributes) const {
    std::size_t hash = attributes->description.hash() * 31 + attributes->unit.hash();
    for (const Value value : {attributes->min, attributes->max, attributes->nominal})
      hash = hash * 31 + (value ? value->hash : 0);
    return hash;
  }
};

struct AttributesSame {
  bool operator()(const ir::Attributes* a, const ir::Attributes* b) const {
    const auto same = [](Value x, Value y) { return x == y || (x && y && ir::same(x, y)); };
    return a->description == b->description && a->unit == b->unit && a->display_unit == b->display_unit &&
           a->quantity == b->quantity && a->relative == b->relative && a->state_select == b->state_select &&
           same(a->min, b->min) && same(a->max, b->max) && same(a->nominal, b->nominal);
  }
};

std::uint16_t depth_of(const Instance* instance) {
  std::uint16_t depth = 0;
  for (; instance && instance->parent(); instance = instance->owner()) ++depth;
  return depth;
}

/// Only the model's own inputs and outputs count, also inside its records and connectors (specification 4.4.2.2).
ir::Causality causality_of(Instance& leaf) {
  if (leaf.causality() == syntax::Causality::None || leaf.is_hidden()) return ir::Causality::Internal;
  for (Instance* around = leaf.owner(); around->parent(); around = around->owner()) {
    if (around->type().is_model() || around->type().kind() == syntax::ClassKind::ExpandableConnector)
      return ir::Causality::Internal;
  }
  return leaf.causality() == syntax::Causality::Input ? ir::Causality::Input : ir::Causality::Output;
}

/// A binding without the branches that structural parameters rule out, since a cycle through those does not count
/// (specification 4.4.4). It does not look into calls, which many bindings can share.
Value without_dead_branches(typing::Typer& typer, Value value) {
  if (value->closed || !ir::is_elementary(value->op)) return value;
  const auto is_open = [&](Value node) {
    return node->op == ir::Op::Variable && !typer.model.variables[node->variable].structural;
  };
  if (value->op == ir::Op::If && !ir::any_node(value->operand(0), is_open)) {
    if (const Value known = typer.evaluation.attempt(value->operand(0)))
      return without_dead_branches(typer, value->operand(known->integer ? 1 : 2));
  }
  return typer.build.map(value, [&](Value operand) { return without_dead_branches(typer, operand); });
}

class Declarer {
 public:
  explicit Declarer(typing::Typer& typer) : typer_(typer), components_(typer.components) {}

  void declare(Instance& leaf) {
    const ir::Builder::At at(typer_.build, leaf.place());
    if (typing::literal_table(typer_, leaf)) return;
    const ir::VariableId first = components_.first_variable(leaf);
    const std::int64_t count = leaf.size();
    const bool hidden = annotation(leaf, "HideResult").value_or(leaf.is_hidden());
    const ir::Causality causality = causality_of(leaf);
    describe(leaf, first, count);
    for (std::int64_t i = 0; i < count; ++i) {
      ir::Variable& variable = typer_.model.variables[first + static_cast<std::size_t>(i)];
      variable.hidden = hidden;
      variable.causality = variable.is_parameter() ? ir::Causality::Internal : causality;
      variable.final = leaf.is_final() || leaf.is_hidden() || variable.variability == ir::Variability::Constant;
    }
    if (count == 0) {
      components_.binding(leaf);
    } else if (typer_.model.variables[first].is_parameter()) {
      bind_parameter(leaf, first, count);
    } else {
      bind_variable(leaf, count);
    }
  }

 private:
  /// A scalar whose attributes are its type's takes them from the last such instance of its declaration.
  void describe(Instance& leaf, ir::VariableId first, std::int64_t count) {
    if (leaf.rank() > 0 || leaf.has_own_attributes()) return read_attributes(leaf, first, count);
    ir::Variable& variable = typer_.model.variables[first];
    Sample& sample = samples_[leaf.declaration()];
    if (sample.type != &leaf.type() || sample.variable->variability != variable.variability) {
      read_attributes(leaf, first, count);
      sample = {&leaf.type(), &variable};
    }
    variable.attributes = sample.variable->attributes;
    variable.start = sample.variable->start;
    variable.start_depth = sample.variable->start_depth;
    variable.fixed = sample.variable->fixed;
  }

  void read_attributes(Instance& leaf, ir::VariableId first, std::int64_t count) {
    for (int i = 0; i < instance::kAttributeCount; ++i)
      given_[i] = components_.attribute(leaf, static_cast<Attribute>(i));
    const ir::Attributes attributes{.description = symbol(leaf.description()),
                                    .relative = given(Attribute::Unit) && typing::is_relative(typer_, leaf)};
    const std::uint16_t start_depth = given(Attribute::Start) ? depth_of_start(leaf) : 0;
    const bool uniform = std::none_of(std::begin(given_), std::end(given_),
                                      [](Value value) { return value && value->type->is_array(); });
    const ir::Attributes* shared = nullptr;
    for (std::int64_t i = 0; i < count; ++i) {
      ir::Variable& variable = typer_.model.variables[first + static_cast<std::size_t>(i)];
      if (i == 0 || !uniform) shared = shared_attributes(attributes, i);
      variable.attributes = shared;
      variable.start = element(Attribute::Start, i);
      variable.start_depth = start_depth;
      const Value fixed = evaluated(Attribute::Fixed, i);
      variable.fixed = fixed ? fixed->integer != 0 : variable.is_parameter();
    }
  }

  Value given(Attribute which) const { return given_[static_cast<int>(which)]; }
  Value element(Attribute which, std::int64_t index) const {
    return given(which) ? scalar_at(given(which), index) : nullptr;
  }
  Value evaluated(Attribute which, std::int64_t index) const {
    return given(which) ? typer_.evaluation.require(element(which, index), "an attribute") : nullptr;
  }

  /// For a text that stays where it is, and that the instances of a class share.
  Symbol symbol(std::string_view text) {
    if (text.empty()) return {};
    Symbol& known = symbols_[text.data()];
    return known.empty() ? known = Symbol(text) : known;
  }

  static std::uint16_t depth_of_start(Instance& leaf) {
    const instance::Binding start = leaf.attribute(Attribute::Start);
    constexpr std::uint16_t kOfType = 1000;
    return start.from_type ? kOfType : depth_of(start.scope.instance);
  }

  /// An entry in the annotation of the leaf, or else of a record or connector around it.
  std::optional<bool> annotation(Instance& leaf, std::string_view name) const {
    for (Instance* component = &leaf; component->parent(); component = component->owner()) {
      const syntax::Component* declaration = component->declaration();
      if (declaration && declaration->annotation) {
        if (const auto flag =
                typing::annotation_flag(typer_.context(component->declaration_scope()), declaration->annotation, name))
          return flag;
      }
      if (component->owner()->type().is_model()) break;
    }
    return std::nullopt;
  }

  const ir::Attributes* shared_attributes(ir::Attributes attributes, std::int64_t index) {
    if (const Value unit = evaluated(Attribute::Unit, index)) attributes.unit = symbol(*unit->text);
    if (const Value unit = evaluated(Attribute::DisplayUnit, index)) attributes.display_unit = symbol(*unit->text);
    // It only describes, so it makes no parameter structural.
    if (const Value name = element(Attribute::Quantity, index);
        name && name->variability == ir::Variability::Constant) {
      if (const Value known = typer_.evaluation.attempt(name)) attributes.quantity = symbol(*known->text);
    }
    if (const Value select = evaluated(Attribute::StateSelect, index))
      attributes.state_select = static_cast<ir::StateSelect>(select->integer - 1);
    attributes.min = element(Attribute::Min, index);
    attributes.max = element(Attribute::Max, index);
    attributes.nominal = element(Attribute::Nominal, index);
    const auto known = attributes_.find(&attributes);
    return known != attributes_.end()
               ? *known
               : *attributes_.insert(typer_.build.arena().make<ir::Attributes>(attributes)).first;
  }

  void bind_parameter(Instance& leaf, ir::VariableId first, std::int64_t count) {
    if (leaf.variability() == syntax::Variability::Constant) {
      components_.value(leaf);
      return;
    }
    const Value binding = components_.binding(leaf);
    Value start = nullptr;
    const bool evaluate = annotation(leaf, "Evaluate") == true;
    for (std::int64_t i = 0; i < count; ++i) {
      ir::Variable& variable = typer_.model.variables[first + static_cast<std::size_t>(i)];
      if (!binding && !variable.fixed) continue;
      if (!variable.fixed) warn_if_overridden(leaf);
      if (!binding && !start) start = start_as_value(leaf);
      if (!variable.structural) variable.binding = scalar_at(binding ? binding : start, i);
      if (evaluate) typer_.evaluation.attempt(variable.node);
    }
  }

  void warn_if_overridden(Instance& leaf) {
    const instance::Binding written = leaf.binding();
    if (!written.overrides) return;
    typer_.diagnostics.warning(Error(Code::Modifier, written.expr->place,
                                     "'{}' has 'fixed = false', so this value is one more initial condition",
                                     leaf.path())
                                   .note(leaf.place(), "it is declared here"));
  }

  /// Specification 8.6.
  Value start_as_value(Instance& leaf) {
    const Value start = components_.parameter_value(leaf);
    typer_.diagnostics.warning(Error(Code::MissingValue, leaf.place(),
                                     "the parameter '{}' has no value, so its start value is used", leaf.path()));
    return start;
  }

  void bind_variable(Instance& leaf, std::int64_t count) {
    const Value binding = components_.binding(leaf);
    if (!binding) return;
    const instance::Binding written = leaf.binding();
    const ir::Origin origin{written.expr->place, components_.path(*leaf.owner())};
    const ir::Builder::At at(typer_.build, origin.place);
    for (std::int64_t i = 0; i < count; ++i) {
      const Value variable = components_.variable(leaf, i);
      Value value = scalar_at(binding, i);
      if (written.whole != &leaf) value = typing::with_events(typer_.context({}), value);
      if (variable->variability == ir::Variability::Discrete) {
        typing::require_discrete(typer_.context({}), value,
                                 [&] { return fmt::format("the value of '{}'", leaf.path()); });
      }
      typer_.model.equations.equations.push_back({variable, value, origin});
    }
  }

  struct Sample {
    const instance::Class* type = nullptr;
    const ir::Variable* variable = nullptr;
  };

  typing::Typer& typer_;
  typing::Components& components_;
  Value given_[instance::kAttributeCount] = {};  ///< The attributes of the leaf being declared.
  std::unordered_map<const syntax::Component*, Sample> samples_;
  std::unordered_map<const char*, Symbol> symbols_;
  std::unordered_set<const ir::Attributes*, AttributesHash, AttributesSame> attributes_;
};

}  // namespace

void declare_variables(typing::Typer& typer, Instance& model) {
  Declarer declarer(typer);
  for_each_leaf(model, [&](Instance& leaf) { typer.diagnostics.attempt([&] { declarer.declare(leaf); }); });
  for (ir::Variable& variable : typer.model.variables) {
    if (variable.binding) variable.binding = without_dead_branches(typer, variable.binding);
  }
}

}  // namespace sheave::flatten
