#include "compiler/instance/identical.h"

#include <algorithm>

namespace sheave::instance {
namespace {

using std::ranges::equal;

bool same_exprs(syntax::Exprs a, syntax::Exprs b) {
  return equal(a, b, [](const syntax::Expr* x, const syntax::Expr* y) { return identical(x, y); });
}

/// One class can be reached by several names, which all end alike.
bool same_type(const syntax::Name& a, const syntax::Name& b) {
  return a.empty() || b.empty() ? a.empty() == b.empty() : a.parts.back().name == b.parts.back().name;
}

bool same_modification(const syntax::Modification* a, const syntax::Modification* b);

bool same_argument(const syntax::Argument& a, const syntax::Argument& b) {
  if (a.kind != b.kind || a.each != b.each || a.final != b.final) return false;
  if (a.element != nullptr) return identical(*a.element, *b.element);
  return equal(a.name.parts, b.name.parts, {}, &syntax::Identifier::name, &syntax::Identifier::name) &&
         same_modification(a.modification, b.modification);
}

bool same_modification(const syntax::Modification* a, const syntax::Modification* b) {
  if (a == nullptr || b == nullptr) return a == b;
  return a->breaks == b->breaks && identical(a->value, b->value) && equal(a->arguments, b->arguments, same_argument);
}

bool same_clauses(syntax::Clauses a, syntax::Clauses b);

bool same_branch(const syntax::Branch& a, const syntax::Branch& b) {
  return identical(a.condition, b.condition) && same_clauses(a.body, b.body);
}

bool same_index(const syntax::ForIndex& a, const syntax::ForIndex& b) {
  return a.name == b.name && identical(a.range, b.range);
}

bool same_clause(const syntax::Clause* a, const syntax::Clause* b) {
  using namespace syntax;
  if (a->kind != b->kind) return false;
  switch (a->kind) {
    case ClauseKind::Equality:
      return identical(a->as<Equality>().left, b->as<Equality>().left) &&
             identical(a->as<Equality>().right, b->as<Equality>().right);
    case ClauseKind::Connect:
      return identical(a->as<Connect>().left, b->as<Connect>().left) &&
             identical(a->as<Connect>().right, b->as<Connect>().right);
    case ClauseKind::Assignment:
      return identical(a->as<Assignment>().target, b->as<Assignment>().target) &&
             identical(a->as<Assignment>().value, b->as<Assignment>().value);
    case ClauseKind::Call:
      return identical(a->as<CallClause>().call, b->as<CallClause>().call);
    case ClauseKind::If:
      return equal(a->as<IfClause>().branches, b->as<IfClause>().branches, same_branch);
    case ClauseKind::When:
      return equal(a->as<WhenClause>().branches, b->as<WhenClause>().branches, same_branch);
    case ClauseKind::For:
      return equal(a->as<ForClause>().indices, b->as<ForClause>().indices, same_index) &&
             same_clauses(a->as<ForClause>().body, b->as<ForClause>().body);
    case ClauseKind::While:
      return identical(a->as<WhileClause>().condition, b->as<WhileClause>().condition) &&
             same_clauses(a->as<WhileClause>().body, b->as<WhileClause>().body);
    default:
      return true;
  }
}

bool same_clauses(syntax::Clauses a, syntax::Clauses b) { return equal(a, b, same_clause); }

bool same_section(const syntax::Section& a, const syntax::Section& b) {
  return a.algorithm == b.algorithm && a.initial == b.initial && same_clauses(a.clauses, b.clauses);
}

bool same_component(const syntax::Component& a, const syntax::Component& b) {
  return identical_but_for_modifiers(a, b) && same_modification(a.modification, b.modification);
}

bool same_class(const syntax::Class& a, const syntax::Class& b) {
  if (a.class_kind != b.class_kind || a.form != b.form || a.partial != b.partial) return false;
  const syntax::ClassBody& x = a.body();
  const syntax::ClassBody& y = b.body();
  const auto same_element = [](const syntax::Element* p, const syntax::Element* q) { return identical(*p, *q); };
  const auto name = &syntax::EnumerationLiteral::name;
  return same_modification(x.modification, y.modification) && same_type(x.base, y.base) && x.causality == y.causality &&
         same_exprs(x.dimensions, y.dimensions) && equal(x.literals, y.literals, {}, name, name) &&
         equal(x.elements, y.elements, same_element) && equal(x.sections, y.sections, same_section);
}

}  // namespace

bool identical(const syntax::Expr* a, const syntax::Expr* b) {
  return a == b || (a != nullptr && b != nullptr && syntax::to_string(*a) == syntax::to_string(*b));
}

bool identical(const syntax::Element& a, const syntax::Element& b) {
  if (&a == &b) return true;
  if (a.kind != b.kind || a.name != b.name || a.final != b.final || a.inner != b.inner || a.outer != b.outer ||
      a.replaceable != b.replaceable) {
    return false;
  }
  switch (a.kind) {
    case syntax::ElementKind::Component:
      return same_component(a.as<syntax::Component>(), b.as<syntax::Component>());
    case syntax::ElementKind::Class:
      return same_class(a.as<syntax::Class>(), b.as<syntax::Class>());
    case syntax::ElementKind::Extends:
      return same_type(a.as<syntax::Extends>().base, b.as<syntax::Extends>().base) &&
             same_modification(a.as<syntax::Extends>().modification, b.as<syntax::Extends>().modification);
    default:
      return same_type(a.as<syntax::Import>().path, b.as<syntax::Import>().path);
  }
}

bool identical_but_for_modifiers(const syntax::Component& a, const syntax::Component& b) {
  const auto value = [](const syntax::Component& component) {
    return component.modification == nullptr ? nullptr : component.modification->value;
  };
  return a.flow == b.flow && a.variability == b.variability && a.causality == b.causality &&
         same_type(a.type, b.type) && same_exprs(a.dimensions, b.dimensions) && identical(value(a), value(b)) &&
         identical(a.condition, b.condition);
}

bool identical(const Modifier& a, const Modifier& b) {
  if (&a == &b) return true;
  const bool same_redeclaration = a.redeclared == nullptr || b.redeclared == nullptr
                                      ? a.redeclared == b.redeclared
                                      : identical(*a.redeclared, *b.redeclared);
  return same_redeclaration && a.name == b.name && a.breaks == b.breaks && identical(a.value, b.value) &&
         equal(a.children(), b.children(), [](const Modifier& x, const Modifier& y) { return identical(x, y); });
}

}  // namespace sheave::instance
