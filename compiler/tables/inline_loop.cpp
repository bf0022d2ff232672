// Small linear loops, as steps that solve them between events without the runtime.
#include <algorithm>
#include <bit>
#include <limits>
#include <unordered_map>

#include "compiler/ir/expand.h"
#include "compiler/tables/hoister.h"
#include "compiler/tables/writer.h"

namespace sheave::tables {

/// The unknowns are minus the inverse of the matrix times the residuals at zero. A matrix that varies is inverted here,
/// by its cofactors, and any other by the runtime. The runtime solves the loop while there is no good inverse, and
/// explains a result that is not finite.
class Writer::InlineLoop {
 public:
  InlineLoop(Writer& writer, TaskId id, std::vector<Step>& steps)
      : writer_(writer),
        loop_(writer.schedule.loops[writer.schedule.tasks[id].index]),
        fallback_(writer.step(id, Routine::Use::AtEvents)),
        steps_(steps) {}

  /// The inner steps come twice, and share_calls takes equal calls for one value. That is right because a call on one
  /// of the loop's own variables would have made it nonlinear.
  void write() {
    const std::vector<Step> inner = hoisted(loop_.inner), residuals = hoisted(loop_.residuals);
    Exprs before, solution;
    for (const VariableId unknown : loop_.unknowns) {
      before.push_back(hold(variables_.node(unknown)));
      steps_.push_back({.target = unknown, .value = build_.real(0)});
    }
    steps_.insert(steps_.end(), inner.begin(), inner.end());
    steps_.insert(steps_.end(), residuals.begin(), residuals.end());

    const Inverse inverse = variables_.any_varies(loop_.coefficient_reads) ? invert(inner, residuals) : borrow();
    const Expr* length = build_.real(0);
    for (std::size_t i = 0; i < size_; ++i) {
      const Expr* value = build_.real(0);
      for (std::size_t j = 0; j < size_; ++j) {
        const Expr* residual = variables_.node(residuals[j].target);
        value = build_.subtract(value, build_.multiply(inverse.entries[i * size_ + j], residual));
      }
      length = build_.add(length, absolute(solution.emplace_back(hold(value))));
    }
    const Expr* finite = build_.relation(Op::LessEqual, length, build_.real(std::numeric_limits<double>::max()));
    const Expr* solved = hold(build_.logical_and(inverse.good, finite));
    for (std::size_t i = 0; i < size_; ++i)
      steps_.push_back({.target = loop_.unknowns[i], .value = build_.if_else(solved, solution[i], before[i])});
    steps_.insert(steps_.end(), inner.begin(), inner.end());
    Step::Detail guarded = *fallback_.detail;
    guarded.guard = build_.logical_not(solved);
    steps_.push_back(writer_.with_detail(fallback_, guarded));
  }

 private:
  using Exprs = std::vector<const Expr*>;
  struct Inverse {
    Exprs entries;  ///< By rows.
    const Expr* good;
  };
  /// A number, and the sum of the sizes of the terms that it is made of.
  struct Sum {
    const Expr *value, *magnitude;
  };

  /// A variable with this value. It is typed as discrete, although it varies, so that the operations on it report no
  /// signals: they are not the model's.
  const Expr* hold(const Expr* value) {
    if (value->count == 0 && value->variability < ir::Variability::Continuous) return value;
    const Expr* held = writer_.slots.temporary(value->type, ir::Variability::Discrete);
    steps_.push_back({.target = held->variable, .value = value});
    return held;
  }
  Sum hold(Sum sum) { return {hold(sum.value), hold(sum.magnitude)}; }

  const Expr* absolute(const Expr* value) { return build_.builtin(ir::Builtin::Abs, value); }

  std::vector<Step> hoisted(const std::vector<TaskId>& tasks) {
    std::vector<Step> steps;
    for (const TaskId task : tasks) steps.push_back(hoister_(writer_.step(task, Routine::Use::AtEvents)));
    return steps;
  }

  Inverse borrow() {
    runtime::Loop& described = writer_.system_.description.loops[fallback_.detail->index];
    Inverse inverse{.good = writer_.slots.temporary(build_.type(ir::TypeKind::Boolean))};
    described.inverted = writer_.slots.of(inverse.good);
    for (std::size_t k = 0; k < size_ * size_; ++k)
      described.inverse.push_back(writer_.slots.of(inverse.entries.emplace_back(writer_.slots.temporary())));
    return inverse;
  }

  /// The inverse is good if few digits cancel on the whole way from the coefficients to the determinant.
  Inverse invert(const std::vector<Step>& inner, const std::vector<Step>& residuals) {
    constexpr double kLeastShare = 1e-3, kLeastDeterminant = 1e-200;
    for (std::size_t i = 0; i < size_; ++i) {
      std::vector<Sum>& slopes = slopes_[loop_.unknowns[i]];
      for (std::size_t j = 0; j < size_; ++j) slopes.push_back({build_.real(i == j), build_.real(i == j)});
    }
    for (const Step& step : inner) slopes_[step.target] = differentiate(step);
    for (const Step& step : residuals) matrix_.push_back(differentiate(step));

    const Sum whole = hold(determinant(0, 0));
    const Expr* least =
        build_.add(build_.multiply(build_.real(kLeastShare), whole.magnitude), build_.real(kLeastDeterminant));
    Inverse inverse{.good = build_.relation(Op::Greater, absolute(whole.value), least)};
    if (whole.value->equals(0)) return {Exprs(size_ * size_, whole.value), build_.boolean(false)};
    const Expr* reciprocal = hold(build_.divide(build_.real(1), whole.value));
    for (std::size_t i = 0; i < size_; ++i) {
      for (std::size_t j = 0; j < size_; ++j) {
        const Expr* entry = build_.multiply(determinant(1U << j, 1U << i).value, reciprocal);
        inverse.entries.push_back((i + j) % 2 == 0 ? entry : build_.negate(entry));
      }
    }
    return inverse;
  }

  void add_product(Sum& sum, Sum a, Sum b) {
    if (a.magnitude->equals(0) || b.magnitude->equals(0)) return;
    sum = {build_.add(sum.value, build_.multiply(a.value, b.value)),
           build_.add(sum.magnitude, build_.multiply(a.magnitude, b.magnitude))};
  }

  /// By each unknown.
  std::vector<Sum> differentiate(const Step& step) {
    std::vector<Sum> slopes(size_, {build_.real(0), build_.real(0)});
    std::vector<const Expr*> reads;
    ir::any_node(step.value, [&](const Expr* node) {
      if (node->op == Op::Variable && hoister_.is_moved(node) &&
          std::ranges::count(reads, node->variable, &Expr::variable) == 0)
        reads.push_back(node);
      return false;
    });
    for (const Expr* read : reads) {
      const Expr* coefficient = hold(variables_.differentiator.partial(step.value, read));
      for (std::size_t j = 0; j < size_; ++j)
        add_product(slopes[j], {coefficient, absolute(coefficient)}, slopes_.at(read->variable)[j]);
    }
    for (Sum& slope : slopes) slope = hold(slope);
    return slopes;
  }

  /// Of the matrix without the rows and the columns whose bits are set.
  Sum determinant(unsigned rows, unsigned columns) {
    const auto row = static_cast<std::size_t>(std::countr_one(rows));
    if (row >= size_) return {build_.real(1), build_.real(1)};
    Sum sum{build_.real(0), build_.real(0)};
    for (std::size_t column = 0, count = 0; column < size_; ++column) {
      if ((columns >> column & 1U) != 0) continue;
      Sum entry = matrix_[row][column];
      if (count++ % 2 != 0) entry.value = build_.negate(entry.value);
      add_product(sum, entry, determinant(rows | 1U << row, columns | 1U << column));
    }
    return sum;
  }

  Writer& writer_;
  const Variables& variables_ = writer_.variables;
  ir::Builder& build_ = variables_.build;
  const structure::Loop& loop_;
  std::size_t size_ = loop_.unknowns.size();
  Step fallback_;
  std::vector<Step>& steps_;
  Hoister hoister_{build_, writer_.slots, loop_, steps_};
  std::unordered_map<VariableId, std::vector<Sum>> slopes_;
  std::vector<std::vector<Sum>> matrix_;
};

bool Writer::solve_in_line(TaskId id, Routine::Use use, std::vector<Step>& steps) {
  constexpr std::size_t kMostUnknowns = 6, kMostEquations = 64, kMostVaryingUnknowns = 3, kMostVaryingEquations = 24;
  if (schedule.tasks[id].kind != Task::Kind::Loop) return false;
  const structure::Loop& loop = schedule.loops[schedule.tasks[id].index];
  if (!loop.linear || loop.unknowns.size() > kMostUnknowns || loop.equations.size() > kMostEquations) return false;
  const bool pays = use == Routine::Use::EachStep && loop.unknowns.size() <= kMostVaryingUnknowns &&
                    loop.equations.size() <= kMostVaryingEquations;
  if (!pays && variables.any_varies(loop.coefficient_reads)) return false;
  InlineLoop(*this, id, steps).write();
  return true;
}

}  // namespace sheave::tables
