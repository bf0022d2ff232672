#include "compiler/lower/outline.h"

#include <algorithm>
#include <map>

#include "compiler/ir/builtins.h"
#include "compiler/symbolic/execution.h"
#include "compiler/symbolic/forms.h"
#include "compiler/symbolic/iterators.h"

namespace sheave::lower {

using namespace ir;
using namespace symbolic;

namespace {

bool is_written_out(const Expr* expr) { return expr->op == Op::Array || expr->op == Op::Record; }

/// Each variable or array that the statement assigns is an output, which starts as an input. What it only reads is an
/// input.
class Outliner {
 public:
  Outliner(Builder& builder, const Substitution& iterators)
      : builder_(builder), iterators_(iterators), function_(*builder.arena().make<Function>()) {}

  Statement run(const Statements& body) {
    function_.name = Symbol("algorithm");
    function_.place = builder_.place;
    function_.inlining = Inlining::Never;
    declare_outputs(body);
    function_.body = convert(body);
    return {StatementKind::Call, builder_.place, targets_, {call_of(builder_, function_, arguments_)}};
  }

 private:
  const Expr* prepare(const Expr* expr) { return expand(builder_, expr, iterators_); }
  const Expr* convert_whole(const Expr* expr) { return builder_.without_events(convert(prepare(expr))); }

  void declare_outputs(const Statements& body) {
    // Whole arrays come before their rows and elements, which are then parts of them.
    std::multimap<std::size_t, const Expr*, std::greater<>> roots;
    for_each_statement(body, [&](const Statement& statement) {
      for (const Expr* target : statement.targets) {
        if (!target || statement.kind == StatementKind::For) continue;
        const Expr* root = root_of(prepare(target));
        roots.emplace(2 * root->type->rank() + (root->type->kind == TypeKind::Record), root);
      }
    });
    for (const auto& [depth, root] : roots) declare_output(root);
  }

  void declare_output(const Expr* root) {
    root = root_of(root);
    if (places_.contains(root)) return;
    if (is_written_out(root) && !is_plain(root)) {
      for (const Expr* part : root->operands()) declare_output(part);
      return;
    }
    FunctionVariable output = new_function_variable(builder_, Symbol("variable"), root->type);
    output.binding = new_input(root);
    targets_.push_back(root);
    note_place(root, add_output(builder_, function_, output));
  }

  /// Records where the function keeps a value and each part of it.
  void note_place(const Expr* value, const Expr* place) {
    places_[value] = place;
    std::vector<const Expr*> subscripts;
    if (value->op == Op::Array) note_elements(value, place, subscripts);
    for (std::size_t i = 0; value->op == Op::Record && i < value->count; ++i) {
      note_place(value->operand(i), builder_.field(place, i));
    }
  }

  void note_elements(const Expr* part, const Expr* array, std::vector<const Expr*>& subscripts) {
    if (!part->type->is_array()) return note_place(part, builder_.index(array, subscripts));
    for (std::size_t i = 0; i < part->count; ++i) {
      subscripts.push_back(builder_.integer(static_cast<std::int64_t>(i) + 1));
      note_elements(part->operand(i), array, subscripts);
      subscripts.pop_back();
    }
  }

  /// Whether it can be evaluated before the call: it cannot fail, and the statement does not change it.
  bool is_plain(const Expr* expr) const {
    const bool safe = expr->op == Op::Add || expr->op == Op::Negate || expr->op == Op::Multiply ||
                      expr->is_relation() || (expr->events && info(expr->builtin).domain == BuiltinInfo::Domain::Any);
    if (is_written_out(expr) || safe) {
      return std::all_of(expr->operands().begin(), expr->operands().end(),
                         [&](const Expr* part) { return is_plain(part); });
    }
    const bool of_model =
        expr->op == Op::Variable || expr->op == Op::Time || (is_model_operator(expr->op) && expr->op != Op::Homotopy);
    return expr->is_literal() || (of_model && !expr->has_locals && !places_.contains(expr));
  }

  const Expr* new_input(const Expr* argument) {
    const Expr*& input = inputs_[argument];
    if (!input) {
      function_.inputs.push_back(new_function_variable(builder_, Symbol("value"), argument->type));
      function_.inputs.back().binding = nullptr;
      arguments_.push_back(argument);
      input = builder_.local(function_.inputs.back().local);
    }
    return input;
  }

  const Expr* convert(const Expr* expr) {
    function_.impure |= expr->has_impure;
    if (const auto found = places_.find(expr); found != places_.end()) return found->second;
    if (!expr->closed && is_plain(expr)) return new_input(expr);  // Its events stay in the model.
    if (expr->op == Op::Homotopy) return convert(expr->operand(0));
    if (is_model_operator(expr->op)) return convert(with_iterators_outside(builder_, expr));
    return builder_.map(expr, [&](const Expr* operand) { return convert(operand); });
  }

  Statements convert(const Statements& statements) {
    Statements converted;
    for (const Statement& statement : statements) {
      const Builder::At at(builder_, statement.place);
      Statement copy{statement.kind, statement.place};
      Statements stores;
      for (const Expr* target : statement.targets)
        copy.targets.push_back(target ? convert_target(target, stores) : nullptr);
      for (const Expr* operand : statement.operands) copy.operands.push_back(convert_whole(operand));
      for (const Statement::Branch& branch : statement.branches) {
        copy.branches.push_back({branch.condition ? convert_whole(branch.condition) : nullptr, convert(branch.body)});
      }
      converted.push_back(std::move(copy));
      converted.insert(converted.end(), stores.begin(), stores.end());
    }
    return converted;
  }

  /// A target that is not all in one of the function's variables is filled from a new one, by `stores`.
  const Expr* convert_target(const Expr* target, Statements& stores) {
    target = convert_whole(target);
    if (root_of(target)->op == Op::Local) return target;
    const Expr* held = add_local(builder_, function_, new_function_variable(builder_, Symbol("value"), target->type));
    scatter(target, held, stores);
    return held;
  }

  void scatter(const Expr* target, const Expr* value, Statements& stores) {
    if (root_of(target)->op == Op::Local) return stores.push_back(assignment(builder_.place, target, value));
    if (is_written_out(target)) {
      std::vector<const Expr*> targets;
      std::vector<const Expr*> values;
      append_scalars(builder_, target, targets);
      append_scalars(builder_, value, values);
      for (std::size_t i = 0; i < targets.size(); ++i) scatter(targets[i], values[i], stores);
      return;
    }
    const Expr* message = builder_.string(kSubscriptOutOfRange);
    stores.push_back(
        {StatementKind::Assert, builder_.place, {}, {is_in_range(builder_, target), message, builder_.boolean(false)}});
    Statement choice{StatementKind::If, builder_.place};
    for (const Alternative& alternative : alternatives(builder_, target)) {
      scatter(alternative.target, value, choice.branches.emplace_back(Statement::Branch{alternative.condition}).body);
    }
    stores.push_back(std::move(choice));
  }

  using ByStructure = std::unordered_map<const Expr*, const Expr*, ExprHash, ExprSame>;

  Builder& builder_;
  const Substitution& iterators_;
  Function& function_;
  ByStructure places_;
  ByStructure inputs_;
  std::vector<const Expr*> arguments_;
  std::vector<const Expr*> targets_;
};

}  // namespace

Statement outline(Builder& builder, const Statements& body, const Substitution& iterators) {
  return Outliner(builder, iterators).run(body);
}

}  // namespace sheave::lower
