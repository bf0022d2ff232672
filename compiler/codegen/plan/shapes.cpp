#include "compiler/codegen/plan/shapes.h"

#include <algorithm>
#include <cmath>

#include "base/power.h"
#include "compiler/codegen/plan/watches.h"
#include "compiler/ir/builtins.h"

namespace sheave::codegen {
namespace {

using ir::Expr;
using ir::Op;
using tables::Step;

constexpr std::uint64_t kRepeat = std::uint64_t{1} << 63U, kWatched = std::uint64_t{1} << 62U;

/// Whether code for this node may need the step's site.
bool can_fail(const Expr* expr) {
  if (!expr->type->is_simple()) return true;
  if (may_overflow(expr)) return true;
  switch (expr->op) {
    case Op::Power:
      return small_exponent(expr).value_or(-1) < 0;
    case Op::Convert:
      return expr->type->kind == ir::TypeKind::Enumeration;
    case Op::Builtin:
      return expr->builtin == ir::Builtin::Integer || ir::info(expr->builtin).domain != ir::BuiltinInfo::Domain::Any;
    default:
      return !ir::is_elementary(expr->op) && expr->op != Op::Unset;
  }
}

/// Numbers the nodes of one step at a time, without allocating for each.
class SeenNodes {
 public:
  void clear() {
    ++step_;
    count_ = 0;
  }

  /// The number of a node that has been seen since `clear`.
  std::optional<std::uint32_t> find_or_add(const void* node) {
    if (2 * std::size_t{count_} >= entries_.size()) grow();
    Entry& entry = entry_for(node);
    if (entry.step == step_) return entry.number;
    entry = {node, step_, count_++};
    return std::nullopt;
  }

 private:
  struct Entry {
    const void* node = nullptr;
    std::uint32_t step = 0;
    std::uint32_t number = 0;
  };

  Entry& entry_for(const void* node) {
    for (std::size_t at = reinterpret_cast<std::uintptr_t>(node) * 0x9e3779b97f4a7c15U >> 32U;; ++at) {
      Entry& entry = entries_[at & (entries_.size() - 1)];
      if (entry.step != step_ || entry.node == node) return entry;
    }
  }

  void grow() {
    const std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(2 * entries_.size()));
    for (const Entry& entry : old) {
      if (entry.step == step_) entry_for(entry.node) = entry;
    }
  }

  std::vector<Entry> entries_{64};
  std::uint32_t step_ = 0;
  std::uint32_t count_ = 0;
};

}  // namespace

std::optional<int> small_exponent(const Expr* power) {
  const Expr* exponent = power->operand(1);
  if (!exponent->is_literal()) return std::nullopt;
  const double value = exponent->number();
  if (value != std::trunc(value) || std::abs(value) > kLargestProductPower) return std::nullopt;
  return static_cast<int>(value);
}

bool may_overflow(const Expr* expr) {
  if (expr->type->kind != ir::TypeKind::Integer) return false;
  return expr->op == Op::Add || expr->op == Op::Multiply || expr->op == Op::Negate ||
         (expr->op == Op::Builtin && expr->builtin == ir::Builtin::Abs);
}

bool has_simple_results(const Step::Detail& call) {
  return std::all_of(call.outputs.begin(), call.outputs.end(),
                     [](const ir::Type* output) { return !output || output->is_simple(); });
}

/// Takes steps apart. Two steps get equal keys only if the code for one, given the other's operands, does the other.
class Shapes::Reader {
 public:
  Reader(Shapes& owner, bool checked, ShapedSteps& steps) : owner_(owner), checked_(checked), steps_(steps) {}

  void read(const Step& step) {
    start(step);
    watches_ = checked_;
    expression(step.value);
    if (step.detail) {
      // The guard of a service is the compiler's own, and no part of the model.
      watches_ = checked_ && step.kind != Step::Kind::Service;
      expression(step.detail->guard);
      expression(step.detail->warning);
    }
    results(step);
    if (fails_) operand(Operand::Kind::Site, step.site);
    shape_.checked = fails_ && checked_;
    shape_.plain &= !shape_.ordered;
    key_.push_back(shape_.checked);
    const auto [number, added] = owner_.numbering_.number(key_);
    if (added) owner_.shapes_.push_back(shape_);
    steps_.shapes.push_back(number);
    steps_.operand_starts.push_back(static_cast<std::uint32_t>(steps_.operand_values.size()));
  }

 private:
  void start(const Step& step) {
    std::vector<Operand> operands = std::move(shape_.operands);
    operands.clear();
    shape_ = {&step, std::move(operands), 1};
    fails_ = step.kind != Step::Kind::Assign && step.kind != Step::Kind::Service;
    seen_.clear();
    key_.assign(1, static_cast<std::uint64_t>(step.kind));
  }

  void results(const Step& step) {
    switch (step.kind) {
      case Step::Kind::Assign:
        write(step.target);
        break;
      case Step::Kind::Call:
        call_results(*step.detail);
        break;
      case Step::Kind::Service:
        shape_.plain = false;
        key_.push_back(step.detail->service);
        operand(Operand::Kind::Service, step.detail->index);
        break;
      case Step::Kind::Assert:
      case Step::Kind::Terminate:
      case Step::Kind::Destroy:
        shape_.ordered = true;
    }
  }

  void call_results(const Step::Detail& call) {
    shape_.ordered |= call.writes.empty();
    for (const ir::Type* output : call.outputs) address(output);
    if (has_simple_results(call)) {
      for (const ir::VariableId variable : call.writes) write(variable);
    } else if (!call.writes.empty()) {
      shape_.plain = false;
      operand(Operand::Kind::WriteList, owner_.constants_.slot_list(call.writes));
    }
    key_.push_back(call.writes.size());
  }

  void write(ir::VariableId variable) {
    if (variable == ir::kNoVariable) return address(nullptr);
    const ir::Type* type = owner_.system_.model.variables[variable].type();
    fails_ |= type->is(ir::TypeKind::Integer);  // A slot does not hold every Integer.
    address(type);
    operand(Operand::Kind::Write, owner_.system_.slots[variable]);
  }

  void expression(const Expr* expr) {
    if (!expr) return address(nullptr);
    const void* identity = expr->op == Op::Local ? static_cast<const void*>(expr->local) : expr;
    if (const auto number = seen_.find_or_add(identity)) return key_.push_back(kRepeat | *number);
    ++shape_.nodes;
    fails_ = fails_ || can_fail(expr);
    key_.push_back((std::uint64_t{expr->count} << 8U | static_cast<std::uint64_t>(expr->op)) + 1);
    address(expr->type);
    if (const std::optional<Watch> watch = watches_ ? watch_of(expr, false) : std::nullopt) {
      fails_ = true;  // It needs the site.
      key_.push_back(kWatched | static_cast<std::uint64_t>(watch->kind));
    }
    if (checked_ && (expr->op == Op::Call || expr->op == Op::Invoke)) {
      for (const Expr* argument : expr->operands()) key_.push_back(may_vary(argument));
    }
    if (!own_part(expr)) return;
    for (const Expr* operand : expr->operands()) expression(operand);
  }

  /// Reads what a node holds besides its operands. Returns whether those are still to be read.
  bool own_part(const Expr* expr) {
    switch (expr->op) {
      case Op::Literal:
        literal(expr);
        return false;
      case Op::Variable:
        operand(Operand::Kind::Read, owner_.system_.slots[expr->variable], expr);
        return false;
      case Op::Power:
        return power(expr);
      case Op::Add:
      case Op::Array:
        return list(expr);
      case Op::Builtin:
        key_.push_back(static_cast<std::uint64_t>(expr->builtin));
        return true;
      case Op::Reduce:
        key_.push_back(static_cast<std::uint64_t>(expr->reduction));
        return true;
      case Op::Size:
      case Op::Field:
      case Op::Output:
        key_.push_back(static_cast<std::uint64_t>(expr->integer));
        return true;
      case Op::Closure:
        for (std::size_t i = 0; i < expr->count; i += 2) {
          key_.push_back(static_cast<std::uint64_t>(expr->operand(i)->integer));
        }
        [[fallthrough]];
      case Op::Call:
        function(*expr->function);
        return true;
      default:
        return true;
    }
  }

  void literal(const Expr* expr) {
    if (expr->type->kind == ir::TypeKind::String) {
      key_.push_back(expr->text->size());
      key_.insert(key_.end(), expr->text->begin(), expr->text->end());
    } else if (expr->type->kind == ir::TypeKind::Boolean) {
      key_.push_back(static_cast<std::uint64_t>(expr->integer));
    } else {
      operand(Operand::Kind::Literal, owner_.constants_.literal(expr), expr);
    }
  }

  bool power(const Expr* expr) {
    const std::optional<int> exponent = small_exponent(expr);
    key_.push_back(static_cast<std::uint64_t>(exponent.value_or(kLargestProductPower + 1)));
    if (exponent) expression(expr->operand(0));
    return !exponent;
  }

  bool list(const Expr* expr) {
    const Table table = owner_.constants_.table(expr);
    key_.push_back(static_cast<std::uint64_t>(table.kind));
    if (table.kind == Table::Kind::None) return true;
    shape_.plain &= table.kind == Table::Kind::Literals;
    operand(Operand::Kind::Table, table.first, expr);
    return false;
  }

  void function(const ir::Function& called) {
    address(&called);
    shape_.callees.push_back(&called);
    shape_.called_nodes += owner_.calls_.summary(called).nodes;
    shape_.ordered |= called.impure;
  }

  void operand(Operand::Kind kind, std::uint32_t value, const Expr* node = nullptr) {
    shape_.operands.push_back({kind, node});
    steps_.operand_values.push_back(value);
  }

  void address(const void* identity) { key_.push_back(reinterpret_cast<std::uintptr_t>(identity)); }

  Shapes& owner_;
  bool checked_, watches_ = false;
  ShapedSteps& steps_;
  Shape shape_;
  bool fails_ = false;
  Numbering::Key key_;
  SeenNodes seen_;
};

ShapedSteps Shapes::add(const tables::Routine& routine) {
  ShapedSteps steps;
  steps.shapes.reserve(routine.steps.size());
  steps.operand_starts.reserve(routine.steps.size() + 1);
  Reader reader(*this, routine.checked, steps);
  for (const Step& step : routine.steps) reader.read(step);
  return steps;
}

}  // namespace sheave::codegen
