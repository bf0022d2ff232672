#include "compiler/instance/sharing.h"

#include <algorithm>
#include <unordered_set>

namespace sheave::instance {
namespace {

using namespace syntax;

/// Collects the first identifiers of the names in a class's text that the class does not declare itself. Iterators and
/// inherited names are among them.
class FreeNames {
 public:
  explicit FreeNames(const syntax::Class& definition) {
    const ClassBody& body = definition.body();
    add(body.base);
    add(body.dimensions);
    add(body.modification);
    add(body.annotation);
    for (const Element* element : body.elements) add(*element);
    for (const Section& section : body.sections) add(section.clauses);
    if (body.external != nullptr) {
      add(body.external->arguments);
      add(body.external->annotation);
    }
    for (const Element* element : body.elements) names.erase(element->name);
  }

  std::unordered_set<Symbol> names;

 private:
  template <class T>
  void add(List<T> items) {
    for (const T& item : items) add(item);
  }
  template <class... Parts>
  void add_all(const Parts&... parts) {
    (add(parts), ...);
  }

  void add(const Name& name) {
    if (!name.empty() && !name.global) names.insert(name.parts.front().name);
  }
  void add(const Reference::Part& part) { add(part.subscripts); }
  void add(const ForIndex& index) { add(index.range); }
  void add(const NamedArgument& argument) { add(argument.value); }
  void add(const Chain::Link& link) { add(link.operand); }
  void add(const IfExpr::Branch& branch) { add_all(branch.condition, branch.value); }
  void add(const Branch& branch) { add_all(branch.condition, branch.body); }

  void add(const Modification* modification) {
    if (modification == nullptr) return;
    add(modification->value);
    for (const Argument& argument : modification->arguments) {
      add(argument.modification);
      if (argument.element != nullptr) add(*argument.element);
    }
  }

  void add(const Element& element) {
    if (element.constraint != nullptr) add_all(element.constraint->type, element.constraint->modification);
    if (const auto* base = element.get_if<Extends>()) {
      add_all(base->base, base->modification);
    } else if (const auto* component = element.get_if<Component>()) {
      add_all(component->type, component->dimensions, component->modification, component->condition,
              component->annotation);
    } else if (const auto* nested = element.get_if<syntax::Class>()) {
      names.merge(FreeNames(*nested).names);
    }
  }

  void add(const Clause* clause) {
    if (const auto* equality = clause->get_if<Equality>()) add_all(equality->left, equality->right);
    if (const auto* connect = clause->get_if<Connect>()) add_all(connect->left, connect->right);
    if (const auto* assignment = clause->get_if<Assignment>()) add_all(assignment->target, assignment->value);
    if (const auto* call = clause->get_if<CallClause>()) add(call->call);
    if (const auto* choice = clause->get_if<IfClause>()) add(choice->branches);
    if (const auto* when = clause->get_if<WhenClause>()) add(when->branches);
    if (const auto* loop = clause->get_if<ForClause>()) add_all(loop->indices, loop->body);
    if (const auto* loop = clause->get_if<WhileClause>()) add_all(loop->condition, loop->body);
  }

  void add(const Expr* expr) {
    if (expr == nullptr) return;
    if (const auto* reference = expr->get_if<Reference>()) {
      if (!reference->global) names.insert(reference->parts.front().name);
      add(reference->parts);
    }
    if (const auto* call = expr->get_if<Call>()) add_all(call->function, call->arguments, call->named, call->iterators);
    if (const auto* call = expr->get_if<PartialCall>()) add_all(call->function, call->named);
    if (const auto* unary = expr->get_if<Unary>()) add(unary->operand);
    if (const auto* chain = expr->get_if<Chain>()) add_all(chain->first, chain->links);
    if (const auto* binary = expr->get_if<Binary>()) add_all(binary->left, binary->right);
    if (const auto* range = expr->get_if<Range>()) add_all(range->start, range->step, range->stop);
    if (const auto* choice = expr->get_if<IfExpr>()) add_all(choice->branches, choice->otherwise);
    if (const auto* array = expr->get_if<Array>()) add_all(array->elements, array->iterators);
    if (const auto* matrix = expr->get_if<Matrix>()) add(matrix->rows);
    if (const auto* tuple = expr->get_if<Tuple>()) add(tuple->elements);
    if (const auto* index = expr->get_if<Index>()) add_all(index->base, index->subscripts);
    if (const auto* field = expr->get_if<Field>()) add(field->base);
  }
};

/// The member, and those of its table that it names, directly or not. Empty if one of them belongs to an instance.
std::vector<const Member*> needed_by(const Table& table, const Member& member) {
  std::vector<const Member*> needed{&member};
  for (std::size_t i = 0; i < needed.size(); ++i) {
    const Declaration& declaration = needed[i]->declaration;
    if (declaration.element == nullptr || needed[i]->is_component() || declaration.outer) return {};
    const auto& definition = declaration.element->as<syntax::Class>();
    // Any other kind of class may have `outer` elements.
    constexpr ClassKind kClosed[] = {ClassKind::Function, ClassKind::Record, ClassKind::Type};
    if (std::ranges::count(kClosed, definition.class_kind) == 0) return {};
    for (const Symbol name : FreeNames(definition).names) {
      const Member* other = table.member(name);
      if (other != nullptr && std::ranges::find(needed, other) == needed.end()) needed.push_back(other);
    }
  }
  return needed;
}

}  // namespace

bool is_independent_of(Instance& owner, std::uint32_t position) {
  Layout& layout = owner.type().layout();
  const Member& member = *layout.table->members[position];
  const ClassKind kind = member.declaration.element->as<syntax::Class>().class_kind;
  if (owner.parent() == nullptr || layout.extends_local || kind != ClassKind::Function) return false;
  const auto is_modified = [&](const Member* each) { return !layers_of(owner, *each).empty(); };
  if (is_modified(&member)) return false;
  const auto [known, is_new] = layout.needed.try_emplace(position);
  if (is_new) known->second = needed_by(*layout.table, member);
  return !known->second.empty() && std::ranges::none_of(known->second, is_modified);
}

}  // namespace sheave::instance
