#include "compiler/structure/reduce/pantelides.h"

#include <algorithm>

#include "compiler/structure/reduce/late_calls.h"
#include "compiler/structure/reduce/singularity.h"

namespace sheave::structure {
namespace {

constexpr int kMostDerivatives = 32;

/// With coefficients that are parameters.
bool is_linear(const Expr* expr) {
  if (expr->op == Op::Variable || is_parameter_expression(expr)) return true;
  if (expr->op == Op::Multiply && is_parameter_expression(expr->operand(0))) return is_linear(expr->operand(1));
  if (expr->op == Op::Multiply || expr->op == Op::Divide) {
    return is_parameter_expression(expr->operand(1)) && is_linear(expr->operand(0));
  }
  return (expr->op == Op::Add || expr->op == Op::Negate) && std::ranges::all_of(expr->operands(), is_linear);
}

/// The derivatives, and the variables that an equation sets equal to one.
std::vector<bool> find_rates(Workspace& work) {
  std::vector<bool> is_rate(work.size());
  for (VariableId id = 0; id < work.size(); ++id) is_rate[id] = work.facts[id].integral != kNone;
  for (const EquationId id : work.running) {
    const Equation& equation = work.equations[id];
    const Row pair = equation.reads;
    if (pair.size() != 2 || (work.facts[pair[0]].integral == kNone && work.facts[pair[1]].integral == kNone)) continue;
    const auto is_plain = [](const Expr* side) {
      return (side->op == Op::Negate ? side->operand(0) : side)->op == Op::Variable;
    };
    if (is_plain(equation.left) && is_plain(equation.right)) is_rate[pair[0]] = is_rate[pair[1]] = true;
  }
  return is_rate;
}

class Pantelides {
 public:
  explicit Pantelides(Workspace& work) : work_(work), late_calls_(work) {
    for (const EquationId id : work.running) {
      if (work.equations[id].kind == Equation::Kind::Real) add_row(id);
    }
    enable_new_variables();
    matching_.maximize();
  }

  void run() {
    if (matching_.is_perfect()) return;
    require_regular(work_);
    // A derivative is a row of its own, further on, so this meets the ones that are left unmatched too.
    for (Index first = 0; first < matching_.rows(); ++first) {
      if (matching_.column_of(first) != kNone || work_.equations[equations_[first]].derivative != kNone) continue;
      for (Index row = first; !matching_.augment(row);)
        row = differentiate(matching_.reached_rows(), matching_.reached_columns());
    }
  }

  /// Lets a variable that nothing differentiates be a state, if it only combines derivatives linearly, as a relative
  /// speed does. Its derivative then needs no more smoothness than the model has shown.
  void offer_rate(VariableId id) {
    constexpr std::size_t kMostRows = 64;
    std::vector<Index> rows, columns{id};
    for (std::size_t next = 0; next < columns.size(); ++next) {
      if (next == kMostRows || matching_.row_of(columns[next]) == kNone) return;
      rows.push_back(matching_.row_of(columns[next]));
      const Equation& equation = work_.equations[equations_[rows.back()]];
      if (!is_linear(equation.left) || !is_linear(equation.right)) return;
      for (const VariableId variable : equation.reads) {
        const Facts& facts = work_.facts[variable];
        if (facts.source == Source::Binding || facts.derivative != kNone || std::ranges::count(columns, variable) > 0)
          continue;
        if (facts.integral == kNone) return;
        columns.push_back(variable);
      }
    }
    differentiate(rows, columns);
  }

 private:
  Index add_row(EquationId id) {
    equations_.push_back(id);
    return matching_.add_row(late_calls_.set_aside(id));
  }

  /// Only the highest derivatives are unknown.
  void enable_new_variables() {
    for (; known_ < work_.size(); ++known_) {
      const Facts& facts = work_.facts[known_];
      matching_.enable(known_, facts.source == Source::Equation && !facts.value && facts.derivative == kNone);
    }
  }

  EquationId differentiate(EquationId id) {
    Equation& equation = work_.equations[id];
    int order = 0;
    for (EquationId lower = id; lower != kNone; lower = work_.equations[lower].integral) ++order;
    if (order > kMostDerivatives) {
      throw Error(Code::Limit, equation.origin.place,
                  "this equation would be differentiated more than {} times, which is the limit", kMostDerivatives);
    }
    const ir::Builder::At at(work_.build, equation.origin.place);
    try {
      const auto [left, right] = late_calls_.sides_to_differentiate(id);
      const Expr* derived_left = work_.time_derivative(left);
      equation.derivative = work_.new_equation(derived_left, work_.time_derivative(right), equation.origin);
    } catch (Error& error) {
      error.notes.push_back(
          {equation.origin.place, "this equation constrains the states, so it must be differentiated"});
      throw;
    }
    Equation& derivative = work_.index(equation.derivative);
    derivative.integral = id;
    derivative.written = equation.written;
    work_.running.push_back(equation.derivative);
    return equation.derivative;
  }

  /// Returns the derivative of the first row.
  Index differentiate(Row rows, Row columns) {
    for (const VariableId variable : columns) {
      matching_.enable(variable, false);
      work_.derivative_of(variable);
    }
    const Index first = matching_.rows();
    for (const Index row : rows) {
      const Index derived = add_row(differentiate(equations_[row]));
      if (matching_.column_of(row) == kNone) continue;
      // A derivative annotation can leave a variable out.
      const VariableId wanted = work_.facts[matching_.column_of(row)].derivative;
      const Row has = matching_.graph()[derived];
      if (std::find(has.begin(), has.end(), wanted) != has.end()) matching_.pair(derived, wanted);
    }
    enable_new_variables();
    return first;
  }

  Workspace& work_;
  LateCalls late_calls_;
  Matching matching_;
  std::vector<EquationId> equations_;  ///< Of each row.
  VariableId known_ = 0;
};

}  // namespace

void reduce_index(Workspace& work, ir::StateSelect offered) {
  const std::vector<bool> is_rate = find_rates(work);
  for (VariableId id = 0, declared = work.size(); id < declared; ++id) {
    const Facts& facts = work.facts[id];
    // A rate may jump where its integral has a corner, and as a state it would pass the jump on to others.
    const bool wanted = facts.select == ir::StateSelect::Always || (facts.select >= offered && !is_rate[id]);
    if (wanted && facts.source == Source::Equation && !facts.value) work.derivative_of(id);
  }
  Pantelides pantelides(work);
  pantelides.run();
  for (VariableId id = 0; id < work.time->variable; ++id) {
    const Facts& facts = work.facts[id];
    if (facts.select == ir::StateSelect::Prefer && facts.derivative == kNone) pantelides.offer_rate(id);
  }
}

}  // namespace sheave::structure
