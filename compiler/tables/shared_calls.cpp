#include "compiler/tables/shared_calls.h"

#include <algorithm>
#include <cmath>

#include "compiler/ir/builtins.h"
#include "compiler/ir/expand.h"

namespace sheave::tables {
namespace {

bool fits_in_slots(const ir::Type* type) {
  const std::vector<ir::Field>& fields = type->element->fields;
  return type->kind != ir::TypeKind::Function && type->kind != ir::TypeKind::Nothing &&
         std::find(type->dims.begin(), type->dims.end(), ir::kUnknownSize) == type->dims.end() &&
         std::all_of(fields.begin(), fields.end(), [](const ir::Field& field) { return fits_in_slots(field.type); });
}

const Expr* call_of(const Expr* expr) {
  const Expr* call = expr->op == Op::Output ? expr->operand(0) : expr;
  return call->op == Op::Call && !call->has_locals ? call : nullptr;
}

/// Whether it is a call of the C library, such as sin or pow, on values that vary.
bool is_costly(const Expr* expr) {
  if (expr->has_locals || expr->has_impure || expr->variability != ir::Variability::Continuous) return false;
  if (expr->op == Op::Builtin) {
    const ir::BuiltinInfo& info = ir::info(expr->builtin);
    return !info.c_function.empty() && info.shape != ir::BuiltinInfo::Shape::Steps;
  }
  if (expr->op != Op::Power) return false;
  const Expr* exponent = expr->operand(1);
  return !exponent->is_literal() || exponent->number() != std::trunc(exponent->number());
}

std::size_t output_of(const Expr* expr) { return expr->op == Op::Output ? static_cast<std::size_t>(expr->integer) : 0; }

class Sharer {
 public:
  Sharer(ir::Builder& builder, Slots& slots, bool with_builtins)
      : build_(builder), slots_(slots), with_builtins_(with_builtins) {}

  void run(std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::Assign) count(step.value);
    }
    if (!any_repeated_) return;
    for (Step step : steps) {
      site_ = step.site;
      if (step.kind == Step::Kind::Assign) step.value = rewrite(step.value, build_.boolean(true));
      steps_.push_back(step);
    }
    steps = std::move(steps_);
  }

 private:
  struct Made {
    const Expr* guard;
    std::vector<const Expr*> outputs;
  };
  struct Uses {
    int count = 0;
    bool fits = true;
    std::vector<const ir::Type*> types;  ///< Of the outputs that are used.
    std::vector<Made> made;
  };

  struct Builtin {
    int count = 0;
    const Expr* held = nullptr;
  };

  void count(const Expr* expr) {
    if (expr->has_locals) return;
    if (const Expr* call = call_of(expr)) {
      Uses& uses = calls_[call];
      const std::size_t output = output_of(expr);
      uses.types.resize(std::max(uses.types.size(), output + 1));
      uses.types[output] = expr->type;
      uses.fits &= fits_in_slots(expr->type);
      if (uses.count++ > 0) return void(any_repeated_ = true);
      expr = call;
    } else if (with_builtins_ && is_costly(expr) && builtins_[expr].count++ > 0) {
      return void(any_repeated_ = true);
    }
    for (const Expr* operand : expr->operands()) count(operand);
  }

  const Expr* rewrite(const Expr* expr, const Expr* guard) {
    if (expr->has_locals || (expr->count == 0 && expr->op != Op::Call)) return expr;
    const auto inner = [this](const Expr* part, const Expr* condition) { return rewrite(part, condition); };
    if (const Expr* choice = structure::rewrite_guarded(build_, expr, guard, inner)) return choice;
    const auto with_operands = [&](const Expr* node) {
      return build_.map(node, [&](const Expr* operand) { return rewrite(operand, guard); });
    };
    const Expr* call = call_of(expr);
    if (const auto entry = is_costly(expr) ? builtins_.find(expr) : builtins_.end(); entry != builtins_.end()) {
      auto& [count, held] = entry->second;
      if (!held && count > 1 && guard->equals(1)) held = hold(with_operands(expr));
      if (held) return held;
    }
    if (!call) return with_operands(expr);
    Uses& uses = calls_[call];
    if (uses.count < 2 || !uses.fits) {
      const Expr* again = with_operands(call);
      return call == expr ? again : build_.rebuild(expr, {&again, 1});
    }
    for (const Made& made : uses.made) {
      if (implies(guard, made.guard)) return made.outputs[output_of(expr)];
    }
    uses.made.push_back(make(with_operands(call), guard, uses.types));
    return uses.made.back().outputs[output_of(expr)];
  }

  static bool implies(const Expr* guard, const Expr* outer) {
    return outer->equals(1) || ir::same(guard, outer) || (guard->op == Op::And && implies(guard->operand(0), outer));
  }

  const Expr* hold(const Expr* value) {
    const ir::Builder::At at(build_, value->place);
    const Expr* held = slots_.temporary(value->type);
    steps_.push_back({.target = held->variable, .site = site_, .value = value});
    return held;
  }

  Made make(const Expr* call, const Expr* guard, const std::vector<const ir::Type*>& types) {
    const ir::Builder::At at(build_, call->place);
    Made made{guard};
    std::vector<VariableId> writes;
    for (const ir::Type* type : types) {
      std::vector<const Expr*> parts;
      if (type) ir::append_scalars(build_, build_.zero(type), parts);
      for (const Expr*& part : parts) {
        part = slots_.temporary(part->type);
        writes.push_back(part->variable);
      }
      ir::Exprs rest = parts;
      made.outputs.push_back(type ? ir::assemble(build_, type, rest) : nullptr);
    }
    Arena& arena = build_.arena();
    const auto* detail = arena.make<Step::Detail>(
        Step::Detail{.guard = guard, .writes = arena.copy(writes), .outputs = arena.copy(types)});
    steps_.push_back({.kind = Step::Kind::Call, .site = site_, .value = call, .detail = detail});
    return made;
  }

  ir::Builder& build_;
  Slots& slots_;
  bool with_builtins_;
  std::unordered_map<const Expr*, Uses, ir::ExprHash, ir::ExprSame> calls_;
  std::unordered_map<const Expr*, Builtin, ir::ExprHash, ir::ExprSame> builtins_;
  bool any_repeated_ = false;
  runtime::SiteId site_ = kNone;
  std::vector<Step> steps_;
};

}  // namespace

void share_calls(ir::Builder& builder, Slots& slots, std::vector<Step>& steps, bool with_builtins) {
  Sharer(builder, slots, with_builtins).run(steps);
}

}  // namespace sheave::tables
