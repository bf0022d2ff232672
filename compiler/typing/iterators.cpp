#include "compiler/typing/iterators.h"

#include <algorithm>

#include "compiler/typing/arrays.h"
#include "compiler/typing/declarations.h"
#include "compiler/typing/expressions.h"
#include "compiler/typing/references.h"
#include "compiler/typing/typer.h"

namespace sheave::typing {
namespace {

bool is_plain_name(const syntax::Expr& expr, Symbol name) {
  const auto* reference = expr.get_if<syntax::Reference>();
  return reference && !reference->global && reference->parts.size() == 1 && reference->parts[0].name == name &&
         reference->parts[0].subscripts.empty();
}

/// Finds the dimensions that an iterator subscripts (specification 11.2.2.1).
class RangeDeduction {
 public:
  RangeDeduction(const Context& cx, const syntax::ForIndex& index) : cx_(cx), index_(index) {}

  Value range() const {
    if (!found_.size) {
      throw Error(Code::Subscript, index_.place,
                  "'{}' has no range and is not a subscript in the loop; write '{} in ...'", index_.name.str(),
                  index_.name.str());
    }
    for (const Symbol array : subscripted_) {
      if (std::find(assigned_.begin(), assigned_.end(), array) == assigned_.end()) continue;
      throw Error(Code::Subscript, index_.place,
                  "the range of '{}' cannot come from '{}', which is assigned as a whole in the loop",
                  index_.name.str(), array.str());
    }
    if (found_.index->kind != ir::TypeKind::Integer) return all_values(cx_, found_.index);
    return make_range(cx_, cx_.build.integer(1), nullptr, found_.size);
  }

  void visit(syntax::Clauses clauses) {
    for (const syntax::Clause* clause : clauses) visit(*clause);
  }

  void visit(const syntax::Expr* expr) {
    if (!expr) return;
    if (const auto* reference = expr->get_if<syntax::Reference>()) {
      visit_reference(*reference);
    } else if (const auto* call = expr->get_if<syntax::Call>()) {
      if (!hides(call->iterators)) visit(call->arguments);
      for (const auto& argument : call->named) visit(argument.value);
    } else if (const auto* unary = expr->get_if<syntax::Unary>()) {
      visit(unary->operand);
    } else if (const auto* chain = expr->get_if<syntax::Chain>()) {
      visit(chain->first);
      for (const auto& link : chain->links) visit(link.operand);
    } else if (const auto* binary = expr->get_if<syntax::Binary>()) {
      for (const auto* side : {binary->left, binary->right}) visit(side);
    } else if (const auto* range = expr->get_if<syntax::Range>()) {
      for (const auto* bound : {range->start, range->step, range->stop}) visit(bound);
    } else if (const auto* choice = expr->get_if<syntax::IfExpr>()) {
      for (const auto& branch : choice->branches) {
        for (const auto* part : {branch.condition, branch.value}) visit(part);
      }
      visit(choice->otherwise);
    } else if (const auto* array = expr->get_if<syntax::Array>()) {
      if (!hides(array->iterators)) visit(array->elements);
    } else if (const auto* matrix = expr->get_if<syntax::Matrix>()) {
      for (const syntax::Exprs row : matrix->rows) visit(row);
    } else if (const auto* tuple = expr->get_if<syntax::Tuple>()) {
      visit(tuple->elements);
    }
  }

 private:
  void visit(syntax::Exprs exprs) {
    for (const syntax::Expr* expr : exprs) visit(expr);
  }

  void visit(syntax::List<syntax::Branch> branches) {
    for (const syntax::Branch& branch : branches) {
      visit(branch.condition);
      visit(branch.body);
    }
  }

  void visit(const syntax::Clause& clause) {
    if (const auto* equality = clause.get_if<syntax::Equality>()) {
      for (const auto* side : {equality->left, equality->right}) visit(side);
    } else if (const auto* connect = clause.get_if<syntax::Connect>()) {
      for (const auto* side : {connect->left, connect->right}) visit(side);
    } else if (const auto* assignment = clause.get_if<syntax::Assignment>()) {
      const auto* target = assignment->target->get_if<syntax::Reference>();
      if (target && cx_.function && is_plain_name(*target, target->parts[0].name))
        assigned_.push_back(target->parts[0].name);
      for (const auto* side : {assignment->target, assignment->value}) visit(side);
    } else if (const auto* call = clause.get_if<syntax::CallClause>()) {
      visit(call->call);
    } else if (const auto* choice = clause.get_if<syntax::IfClause>()) {
      visit(choice->branches);
    } else if (const auto* when = clause.get_if<syntax::WhenClause>()) {
      visit(when->branches);
    } else if (const auto* loop = clause.get_if<syntax::ForClause>()) {
      if (!hides(loop->indices)) visit(loop->body);
    } else if (const auto* repeat = clause.get_if<syntax::WhileClause>()) {
      visit(repeat->condition);
      visit(repeat->body);
    }
  }

  /// Visits the ranges of inner iterators, and says whether one of them has this one's name.
  bool hides(syntax::List<syntax::ForIndex> indices) {
    for (const syntax::ForIndex& inner : indices) {
      visit(inner.range);
      if (inner.name == index_.name) return true;
    }
    return false;
  }

  void visit_reference(const syntax::Reference& reference) {
    for (std::size_t part = 0; part < reference.parts.size(); ++part) {
      const syntax::Exprs subscripts = reference.parts[part].subscripts;
      for (std::size_t i = 0; i < subscripts.size(); ++i) {
        if (is_plain_name(*subscripts[i], index_.name))
          add(dimension_of(cx_, reference, part, i), reference.parts[part]);
        visit(subscripts[i]);
      }
    }
  }

  void add(const Dimension& dimension, const syntax::Reference::Part& use) {
    if (!dimension.size) return;
    subscripted_.push_back(use.name);
    const auto mismatch = [&] {
      return Error(Code::Dimension, use.place,
                   "'{}' has no range of its own, and the dimensions of '{}' and '{}' that it subscripts differ",
                   index_.name.str(), subscripted_[0].str(), use.name.str());
    };
    if (found_.size && found_.index != dimension.index) throw mismatch();
    found_ = {found_.size ? same_size(cx_, found_.size, dimension.size, mismatch) : dimension.size, dimension.index};
  }

  const Context& cx_;
  const syntax::ForIndex& index_;
  Dimension found_;
  std::vector<Symbol> subscripted_;
  std::vector<Symbol> assigned_;
};

template <class Body>
Value range_for(const Context& cx, const syntax::ForIndex& index, Body body) {
  const ir::Builder::At at(cx.build, index.range ? index.range->place : index.place);
  if (!index.range) {
    RangeDeduction deduction(cx, index);
    deduction.visit(body);
    return deduction.range();
  }
  if (instance::Class* type = index_class(cx, *index.range))
    return all_values(cx, cx.typer.types.of_leaf(*type, cx.place()));
  const Value range = type_expression(cx, *index.range);
  // Only a loop may run through the rows of a matrix (specification 8.3.2.1).
  if (!range->type->is_array() || (range->type->rank() > 1 && !std::is_same_v<Body, syntax::Clauses>)) {
    throw Error(Code::Type, cx.place(), "the range of '{}' must be a vector, but it is {}", index.name.str(),
                type_name(range));
  }
  return range;
}

}  // namespace

Value type_iteration_range(const Context& cx, const syntax::ForIndex& index, syntax::Clauses body) {
  return range_for(cx, index, body);
}

Iterator iterator_at(const Context& cx, const syntax::ForIndex& index, Value range, Value position) {
  double turns = cx.iterators ? cx.iterators->turns : 1;
  if (position->is_literal() && range->type->dims[0] > 0) turns *= static_cast<double>(range->type->dims[0]);
  if (turns > kMostElements) {
    throw Error(Code::Limit, index.place, "the loops down to '{}' have {:.0f} turns, which is past the limit of {}",
                index.name.str(), turns, kMostElements);
  }
  return {index.name, at(cx, range, {position}), cx.iterators, turns};
}

Value type_comprehension(const Context& cx, const syntax::Expr& element, syntax::List<syntax::ForIndex> indices) {
  if (indices.empty()) return type_expression(cx, element);
  // The last iterator is that of the first dimension (specification 10.4.1.2).
  return bind(cx, range_for(cx, indices.back(), &element), [&](Value range) {
    return generate(cx, sizes_of(cx, range), [&](ir::Exprs position) {
      const Iterator iterator = iterator_at(cx, indices.back(), range, position[0]);
      return type_comprehension(cx.with(iterator), element, indices.first(indices.size() - 1));
    });
  });
}

Value type_reduction(const Context& cx, ir::Reduction reduction, const syntax::Expr& term,
                     syntax::List<syntax::ForIndex> indices, FunctionRef<void(Value)> check) {
  if (indices.empty()) {
    const Value value = type_expression(cx, term);
    check(value);
    return value;
  }
  return bind(cx, range_for(cx, indices[0], &term), [&](Value range) {
    return reduce(cx, reduction, size_of(cx, range, 0), [&](Value position) {
      const Iterator iterator = iterator_at(cx, indices[0], range, position);
      return type_reduction(cx.with(iterator), reduction, term, indices.subspan(1), check);
    });
  });
}

}  // namespace sheave::typing
