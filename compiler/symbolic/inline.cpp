#include "compiler/symbolic/inline.h"

#include <algorithm>

#include "compiler/support/diagnostics.h"
#include "compiler/symbolic/execution.h"
#include "compiler/symbolic/forms.h"
#include "compiler/symbolic/tangents.h"

namespace sheave::symbolic {

using namespace ir;

namespace {

constexpr std::size_t kSmallBody = 120;        ///< Nodes, in a function that is inlined without asking for it.
constexpr std::size_t kHeaviestUnasked = 400;  ///< Nodes in one scalar of the result.
constexpr std::size_t kHeaviestAsked = 4000;
constexpr std::size_t kFreeGrowth = 16;  ///< What may be added to an argument that is already heavier than that.
constexpr double kMostWork = 4000;       ///< Cells and turns of loops.

/// Thrown when a call turns out to be better left alone.
struct Declined {};

bool asks_for_inlining(const Function& function) {
  return function.generate_events || function.inlining == Inlining::Always ||
         function.inlining == Inlining::AfterIndexReduction;
}

bool is_small_and_simple(const Function& function) {
  bool simple = function.inlining == Inlining::Default && function.derivatives.empty() && function.inverses.empty();
  for_each_statement(function.body,
                     [&](const Statement& statement) { simple &= statement.kind != StatementKind::For; });
  std::size_t nodes = 0;
  for_each_expression(function,
                      [&](const Expr* expr) { walk(expr, [&](const Expr*) { return ++nodes <= kSmallBody; }); });
  return simple && nodes <= kSmallBody;
}

bool can_inline(const Function& function) {
  if (function.inlining == Inlining::AfterIndexReduction && !function.inverses.empty()) return false;
  bool can = !function.external && !function.impure && !function.partial_of && !function.outputs.empty();
  for_each_statement(function.body, [&](const Statement& statement) {
    can &= statement.kind != StatementKind::While;
    if (statement.kind != StatementKind::For) return;
    for_each_statement(statement.branches[0].body,
                       [&](const Statement& inner) { can &= inner.kind != StatementKind::Return; });
  });
  return can;
}

/// Whether a `derivative` annotation spares the differentiation of another call, which inlining would bring back.
bool annotation_saves_work(const Expr* call) {
  using Input = Derivative::Input;
  const std::vector<Derivative>& annotations = call->function->derivatives;
  return std::any_of(annotations.begin(), annotations.end(), [&](const Derivative& annotation) {
    const std::vector<Input>& inputs = annotation.inputs;
    return std::count(inputs.begin(), inputs.end(), Input::NoDerivative) > 0 &&
           omits_only_calls(annotation, call->operands());
  });
}

}  // namespace

bool waits_for_index_reduction(const Function& function) {
  if (function.inlining != Inlining::AfterIndexReduction || function.generate_events) return false;
  const auto is_read = [&](const Local* input) {
    bool read = false;
    for_each_expression(function, [&](const Expr* expr) {
      read |= any_node(expr, [&](const Expr* node) { return node->op == Op::Local && node->local == input; });
    });
    return read;
  };
  return std::any_of(function.derivatives.begin(), function.derivatives.end(), [&](const Derivative& annotation) {
    for (std::size_t i = 0; i < function.inputs.size(); ++i) {
      const Local* input = function.inputs[i].local;
      if (annotation.inputs[i] == Derivative::Input::Differentiated && has_tangent(input->type) && is_read(input)) {
        return false;
      }
    }
    return true;
  });
}

/// The execution of one call.
class Inliner::Body : Execution {
 public:
  Body(Inliner& inliner, const Expr* call)
      : Execution(inliner.builder_), inliner_(inliner), function_(*call->function) {
    heaviest_ = asks_for_inlining(function_) ? kHeaviestAsked : kHeaviestUnasked;
    for (std::size_t i = 0; i < call->count; ++i) {
      bound_[function_.inputs[i].local] = call->operand(i);
      heaviest_ = std::max(heaviest_, inliner.heaviest_part(call->operand(i)) + kFreeGrowth);
    }
  }

  std::vector<const Expr*> results() {
    for (const FunctionVariable& input : function_.inputs) require_declared_sizes(input, bound_[input.local]);
    for (const Local* local : function_.creation_order) create(declaration(function_, local));
    run(function_.body);
    std::vector<const Expr*> values;
    for (const FunctionVariable& output : function_.outputs) values.push_back(read(shapes_[output.local]));
    return values;
  }

 private:
  void require_declared_sizes(const FunctionVariable& variable, const Expr* value) {
    for (std::size_t i = 0; i < variable.sizes.size(); ++i) {
      if (variable.sizes[i] && !same(read(variable.sizes[i]), builder_.size(value, i))) throw Declined{};
    }
  }

  void create(const FunctionVariable& variable) {
    if (variable.binding) return give_shape(variable, read(variable.binding));
    std::vector<std::int64_t> dims;
    double elements = 1;
    for (const Expr* declared : variable.sizes) {
      const Expr* size = declared ? read(declared) : builder_.integer(0);
      if (!size->is_literal() || size->integer < 0 || (elements *= size->number()) > kMostWork) throw Declined{};
      dims.push_back(size->integer);
    }
    give_shape(variable, builder_.zero(builder_.array_type(variable.local->type->element, dims)));
  }

  void give_shape(const FunctionVariable& variable, const Expr* value) {
    require_declared_sizes(variable, value);
    std::vector<const Expr*> subscripts;
    if (variable.local->type->kind == TypeKind::Real) value = builder_.to_real(value);
    shapes_[variable.local] = new_cells(variable.local->name, value, subscripts);
  }

  /// Cells for the part of a value that these first subscripts select.
  const Expr* new_cells(Symbol name, const Expr* value, std::vector<const Expr*>& subscripts) {
    const Type* type = value->type;
    std::vector<const Expr*> parts;
    if (subscripts.size() < type->rank()) {
      if (std::count(type->dims.begin(), type->dims.end(), kUnknownSize) > 0) throw Declined{};
      for (std::int64_t i = 1; i <= type->dims[subscripts.size()]; ++i) {
        subscripts.push_back(builder_.integer(i));
        parts.push_back(new_cells(name, value, subscripts));
        subscripts.pop_back();
      }
      return builder_.array(builder_.array_type(type->element, type->dims.subspan(subscripts.size() + 1)), parts);
    }
    value = builder_.index(value, subscripts);
    if (type->kind == TypeKind::Record) {
      std::vector<const Expr*> none;
      for (std::size_t i = 0; i < value->type->fields.size(); ++i) {
        parts.push_back(new_cells(name, builder_.field(value, i), none));
      }
      return builder_.record(value->type, parts);
    }
    if (type->kind == TypeKind::Object || ++work_ > kMostWork) throw Declined{};
    const Expr* cell = builder_.new_local(name, value->type);
    add_cell(cell, value);
    return cell;
  }

  void assign(const Expr* target, const Expr* value) override {
    if (target->op == Op::Local && guard_->equals(1) && shapes_.at(target->local)->type != value->type) {
      return give_shape(declaration(function_, target->local), value);
    }
    Execution::assign(target, value);
  }

  const Expr* name(const Value& value) override {
    if (inliner_.weight(value.expr) > heaviest_) throw Declined{};
    return value.expr;
  }

  Exprs outputs(const Expr* call) override {
    const Exprs values = inliner_.outputs(call);
    // The annotation may be the only way to differentiate what is called.
    if (values.empty() && !function_.derivatives.empty()) throw Declined{};
    return values;
  }

  bool unrolls(const Statement&, double count) override { return (work_ += count) <= kMostWork; }

  void run_other(const Statement& statement) override {
    if (statement.kind != StatementKind::Assert) throw Declined{};
    require(read(statement.operands[0]), "");
  }

  void require(const Expr* condition, const char*) override {
    if (!condition->equals(1)) throw Declined{};
  }

  Inliner& inliner_;
  const Function& function_;
  std::size_t heaviest_;
  double work_ = 0;
};

const Expr* Inliner::rewrite(const Expr* expr) {
  const auto rewrite_operands = [&](const Expr* of) {
    return builder_.map(of, [&](const Expr* operand) { return rewrite(operand); });
  };
  const Expr* written = expr->op == Op::Output ? expr->operand(0) : expr;
  // Two impure calls that look alike are still two calls.
  if (written->op != Op::Call || written->function->impure) return rewrite_operands(expr);
  const Expr*& call = with_new_arguments_[written];
  if (!call) call = rewrite_operands(written);
  const auto number = written == expr ? 0 : static_cast<std::size_t>(expr->integer);
  if (const Exprs values = outputs(call); !values.empty()) return values[number];
  return call == written ? expr : builder_.output(call, number, expr->type);
}

Exprs Inliner::outputs(const Expr* call) {
  const Function& function = *call->function;
  if (const auto found = outputs_.find(call); found != outputs_.end()) return found->second;
  Verdict& state = verdict(function);
  if (state != Verdict::Inline || annotation_saves_work(call)) return {};
  const Builder::At at(builder_, call->place);
  std::vector<const Expr*> values;
  state = Verdict::InProgress;
  try {
    values = Body(*this, call).results();
  } catch (const Declined&) {
  } catch (const Error&) {
    // The call stays, and reports this if it is ever made.
  }
  // A function that did not ask is tried no further, since trying costs as much as succeeding.
  state = values.empty() && !asks_for_inlining(function) ? Verdict::Leave : Verdict::Inline;
  return outputs_[call] = std::move(values);
}

Inliner::Verdict& Inliner::verdict(const Function& function) {
  const auto [entry, is_new] = verdicts_.try_emplace(&function, Verdict::Leave);
  if (is_new && stage_ == Stage::BeforeIndexReduction && waits_for_index_reduction(function)) return entry->second;
  if (is_new && can_inline(function) && (asks_for_inlining(function) || is_small_and_simple(function))) {
    entry->second = Verdict::Inline;
  }
  return entry->second;
}

std::size_t Inliner::weight(const Expr* expr) {
  if (expr->count == 0) return 1;
  if (const auto found = weights_.find(expr); found != weights_.end()) return found->second;
  std::size_t total = 1;
  for (const Expr* operand : expr->operands()) total += weight(operand);
  return weights_[expr] = total;
}

std::size_t Inliner::heaviest_part(const Expr* expr) {
  if (expr->op != Op::Array && expr->op != Op::Record) return weight(expr);
  std::size_t heaviest = 0;
  for (const Expr* part : expr->operands()) heaviest = std::max(heaviest, heaviest_part(part));
  return heaviest;
}

}  // namespace sheave::symbolic
