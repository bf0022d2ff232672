#include "compiler/typing/unassigned_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <unordered_map>
#include <utility>

#include "compiler/symbolic/forms.h"

namespace sheave::typing {
namespace {

using ir::Op;
using ir::Statement;
using ir::StatementKind;

/// The values that a subscript may have, or the number of a field.
struct Range {
  std::int64_t first = std::numeric_limits<std::int64_t>::min(), last = std::numeric_limits<std::int64_t>::max();
};

/// The way from a variable to a part of it. It is empty for the whole.
using Part = std::vector<Range>;

bool overlap(const Part& a, const Part& b) {
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (a[i].last < b[i].first || b[i].last < a[i].first) return false;
  }
  return true;
}

Part with(Part part, std::int64_t step) {
  part.push_back({step, step});
  return part;
}

/// What may have been assigned of the outputs and protected variables that the user declared.
class Assigned {
 public:
  Assigned(const Callee& callee, bool follows_calls) : follows_calls_(follows_calls) {
    for (const auto& [component, value] : callee.values) {
      if (value->op != Op::Local || component->causality() == syntax::Causality::Input) continue;
      const ir::FunctionVariable* variable = callee.variable(value->local);
      // A flexible array starts empty, so it has no part without a value.
      if (variable && std::ranges::count(variable->sizes, nullptr) == 0)
        add_bindings(*const_cast<instance::Instance*>(component), value->type, {}, parts_[value->local]);
    }
    symbolic::for_each_statement(callee.body, [&](const Statement& statement) {
      const std::vector<Value>& range = statement.operands;
      if (statement.kind != StatementKind::For || !range[0]->is_literal() || !range[2]->is_literal()) return;
      const auto [first, last] = std::minmax(range[0]->integer, range[2]->integer);
      iterators_[statement.targets[0]->local] = {first, last};
    });
  }

  /// Those of a statement itself, and not of the statements inside it.
  void add_targets(const Statement& statement) {
    const Value value = statement.kind == StatementKind::Assign ? statement.operands[0] : nullptr;
    if (value && value->op == Op::Call && value->type->is(ir::TypeKind::Record)) {
      // A record gets only the fields that the function which returns it has assigned.
      const Callee& used = callee_of(value->function);
      if (follows_calls_ && used.has_algorithm && used.stage == Callee::Stage::Defined) {
        const Assigned inner = at_return(used, false);
        if (const auto found = inner.parts_.find(used.outputs[0].local); found != inner.parts_.end()) {
          for (const Part& part : found->second) add(statement.targets[0], part);
          return;
        }
      }
    }
    for (const Value target : statement.targets) add(target, {});
  }

  static Assigned at_return(const Callee& callee, bool follows_calls) {
    Assigned assigned(callee, follows_calls);
    symbolic::for_each_statement(callee.body, [&](const Statement& statement) { assigned.add_targets(statement); });
    return assigned;
  }

  /// Whether a Local, or an Index or Field of one, is sure to have no value.
  bool lacks(Value reference) const {
    const Value root = symbolic::root_of(reference);
    const auto found = root->op == Op::Local ? parts_.find(root->local) : parts_.end();
    if (found == parts_.end() || !has_content(reference->type)) return false;
    const Part part = part_of(reference);
    return std::ranges::none_of(found->second, [&](const Part& other) { return overlap(part, other); });
  }

  std::optional<std::string> lacking_part(const ir::Local* local) const {
    const auto found = parts_.find(local);
    return found == parts_.end() ? std::nullopt : lacking(local->type, 0, {}, found->second, local->name.str());
  }

 private:
  /// Whether it is sure to hold at least one simple value.
  static bool has_content(const ir::Type* type) {
    if (std::ranges::any_of(type->dims, [](std::int64_t size) { return size <= 0; })) return false;
    return type->kind != ir::TypeKind::Record ||
           std::ranges::any_of(type->element->fields, [](const ir::Field& field) { return has_content(field.type); });
  }

  static void add_bindings(instance::Instance& component, const ir::Type* type, Part part, std::vector<Part>& parts) {
    if (component.binding()) return parts.push_back(std::move(part));
    if (component.is_leaf()) return;
    part.resize(part.size() + type->rank());
    instance::Instance& record = component.rank() > 0 ? component.prototype() : component;
    const std::vector<ir::Field>& fields = type->element->fields;
    for (std::size_t i = 0; i < fields.size(); ++i)
      add_bindings(*record.component(fields[i].name), fields[i].type, with(part, static_cast<std::int64_t>(i)), parts);
  }

  void add(Value target, const Part& within) {
    if (!target) return;
    const Value root = symbolic::root_of(target);
    if (root->op != Op::Local) {
      for (const Value operand : root->operands()) add(operand, {});
    } else if (const auto found = parts_.find(root->local); found != parts_.end()) {
      Part& part = found->second.emplace_back(part_of(target));
      part.insert(part.end(), within.begin(), within.end());
    }
  }

  Part part_of(Value reference) const {
    if (reference->op == Op::Local) return {};
    Part part = part_of(reference->operand(0));
    if (reference->op == Op::Field) return with(std::move(part), reference->integer);
    for (const Value subscript : reference->operands().subspan(1)) {
      const auto loop = subscript->op == Op::Local ? iterators_.find(subscript->local) : iterators_.end();
      part.push_back(subscript->is_literal()    ? Range{subscript->integer, subscript->integer}
                     : loop != iterators_.end() ? loop->second
                                                : Range{});
    }
    return part;
  }

  /// `part` leads to a value of this type, and through `dimension` of its subscripts.
  static std::optional<std::string> lacking(const ir::Type* type, std::size_t dimension, const Part& part,
                                            std::vector<Part> assigned, const std::string& name) {
    std::erase_if(assigned, [&](const Part& other) { return !overlap(part, other); });
    const auto covers = [&](const Part& other) { return other.size() <= part.size(); };
    if (!has_content(type) || std::ranges::any_of(assigned, covers)) return std::nullopt;
    if (dimension == type->rank()) {
      if (assigned.empty()) return name;
      const std::vector<ir::Field>& fields = type->element->fields;
      for (std::size_t i = 0; i < fields.size(); ++i) {
        const std::string field = name + '.' + fields[i].name.str();
        if (auto found = lacking(fields[i].type, 0, with(part, static_cast<std::int64_t>(i)), assigned, field))
          return found;
      }
      return std::nullopt;
    }
    // A gap begins at the first element, or just after a range that is assigned.
    std::set<std::int64_t> beginnings{1};
    for (const Part& other : assigned) {
      if (const std::int64_t last = other[part.size()].last; last > 0 && last < type->dims[dimension])
        beginnings.insert(last + 1);
    }
    for (const std::int64_t index : beginnings) {
      const std::string element =
          fmt::format("{}{}{}{}", name, dimension == 0 ? '[' : ',', index, dimension + 1 == type->rank() ? "]" : "");
      if (auto found = lacking(type, dimension + 1, with(part, index), assigned, element)) return found;
    }
    return std::nullopt;
  }

  bool follows_calls_;
  std::unordered_map<const ir::Local*, std::vector<Part>> parts_;
  std::unordered_map<const ir::Local*, Range> iterators_;
};

std::string name_of(Value reference) {
  if (reference->op == Op::Local) return reference->local->name.str();
  const Value whole = reference->operand(0);
  if (reference->op == Op::Field)
    return name_of(whole) + '.' + whole->type->fields[static_cast<std::size_t>(reference->integer)].name.str();
  std::string name = name_of(whole), subscripts;
  for (const Value subscript : reference->operands().subspan(1)) {
    if (!subscript->is_literal()) return name;
    subscripts += fmt::format("{}{}", subscripts.empty() ? '[' : ',', subscript->integer);
  }
  return name + subscripts + ']';
}

class ReadGuard {
 public:
  ReadGuard(ir::Builder& build, const Callee& callee) : build_(build), callee_(callee), assigned_(callee, true) {}

  void guard(ir::Statements& body) {
    for (Statement& statement : std::exchange(body, {})) {
      if (const Value read = lacking_read(statement)) {
        const Value message =
            build_.string(fmt::format("'{}' reads '{}' without having assigned it", callee_.name.str(), name_of(read)));
        body.push_back(
            {StatementKind::Assert, statement.place, {}, {build_.boolean(false), message, build_.boolean(false)}});
      }
      // A later turn of a loop sees all that its body assigns.
      if (statement.kind == StatementKind::For || statement.kind == StatementKind::While) {
        symbolic::for_each_statement(statement.branches[0].body,
                                     [&](const Statement& inner) { assigned_.add_targets(inner); });
      }
      for (Statement::Branch& branch : statement.branches) guard(branch.body);
      assigned_.add_targets(statement);
      body.push_back(std::move(statement));
    }
  }

 private:
  Value lacking_read(const Statement& statement) const {
    if (statement.kind == StatementKind::If || statement.kind == StatementKind::While)
      return lacking_read(statement.branches[0].condition);
    // The message of an assertion is made only if it fails.
    return first_lacking(
        ir::Exprs(statement.operands).first(statement.kind == StatementKind::Assert ? 1 : statement.operands.size()));
  }

  Value first_lacking(ir::Exprs values) const {
    for (const Value value : values) {
      if (const Value found = lacking_read(value)) return found;
    }
    return nullptr;
  }

  /// Only among what is evaluated whenever `value` is.
  Value lacking_read(Value value) const {
    if (!value || !value->has_locals || value->op == Op::Size) return nullptr;
    if (symbolic::root_of(value)->op == Op::Local) {
      if (assigned_.lacks(value)) return value;
      return value->op == Op::Index ? first_lacking(value->operands().subspan(1)) : nullptr;
    }
    if (value->op == Op::If || value->op == Op::And || value->op == Op::Or) return lacking_read(value->operand(0));
    for (std::size_t i = 1; (value->op == Op::Generate || value->op == Op::Reduce) && i < value->count; i += 2) {
      if (!value->operand(i)->is_literal() || value->operand(i)->equals(0)) return nullptr;
    }
    return first_lacking(value->operands());
  }

  ir::Builder& build_;
  const Callee& callee_;
  Assigned assigned_;
};

}  // namespace

void guard_reads(ir::Builder& build, Callee& callee) { ReadGuard(build, callee).guard(callee.body); }

std::optional<std::string> never_assigned_part(const Callee& callee, const ir::Local* output) {
  if (output->type->is_simple() || !callee.has_algorithm) return std::nullopt;
  return Assigned::at_return(callee, true).lacking_part(output);
}

}  // namespace sheave::typing
