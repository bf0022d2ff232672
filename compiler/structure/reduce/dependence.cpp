#include "compiler/structure/reduce/dependence.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compiler/ir/expand.h"
#include "compiler/structure/reduce/elimination.h"

namespace sheave::structure {
namespace {

using Entries = std::vector<Elimination::Entry>;

/// Between 1 and 2, and unrelated for different seeds.
double arbitrary(std::uint64_t seed) {
  constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
  seed = (seed + 1) * kOdd;
  return 1 + static_cast<double>(((seed ^ (seed >> 32)) * kOdd) >> 32) * 0x1p-32;
}

/// The partial derivatives of equations, with der(x) as a frequency times x.
class Linearizer {
 public:
  Linearizer(Workspace& work, ParameterValues& values) : work_(work), values_(values) {}

  std::map<VariableId, double> row(const lower::Equation& equation) {
    add(equation.left, 1);
    add(equation.right, -1);
    std::erase_if(row_, [](const auto& entry) { return entry.second == 0; });
    return std::exchange(row_, {});
  }

 private:
  double value(const Expr* expr) const {
    if (expr->op == Op::Negate) return -value(expr->operand(0));
    return known_value(expr, work_, values_).value_or(arbitrary(expr->hash));
  }

  void add(const Expr* expr, double factor) {
    constexpr double kFrequency = 1.3247179572;
    if (factor == 0 || expr->variability <= ir::Variability::Parameter) return;
    const ir::Exprs operands = expr->operands();
    switch (expr->op) {
      case Op::Variable:
        if (work_.of(expr).source == Source::Equation)
          row_[expr->variable] = Elimination::sum(row_[expr->variable], factor);
        return;
      case Op::Negate:
        return add(operands[0], -factor);
      case Op::Der:
        return add(operands[0], factor * kFrequency);
      case Op::Add:
        for (const Expr* term : operands) add(term, factor);
        return;
      case Op::Multiply:
        add(operands[0], factor * value(operands[1]));
        return add(operands[1], factor * value(operands[0]));
      case Op::Divide:
        if (const double divisor = value(operands[1]); divisor != 0) add(operands[0], factor / divisor);
        return add(operands[1], factor * arbitrary(expr->hash));
      case Op::If:
        if (const std::optional<double> holds = known_value(operands[0], work_, values_))
          return add(operands[*holds != 0 ? 1 : 2], factor);
        add(operands[1], factor * value(operands[0]));
        return add(operands[2], factor * (1 - value(operands[0])));
      default:
        if (expr->op == Op::Pre || expr->is_relation()) return;
        ir::walk(expr, [&](const Expr* node) {
          if (node->op == Op::Variable) add(node, factor * arbitrary(std::uint64_t{expr->hash} << 32 | node->hash));
          return node->op != Op::Pre && !node->is_relation();
        });
    }
  }

  Workspace& work_;
  ParameterValues& values_;
  std::map<VariableId, double> row_;
};

struct NullSpace {
  std::vector<double> vector;  ///< An arbitrary one of its vectors.
  std::size_t dimension = 0;
};

/// Of a square matrix. It gives up, with no dimension, once it has done about a second's work.
NullSpace null_space(std::vector<Entries> rows, ir::Builder& builder) {
  constexpr std::size_t kMostWork = 1'000'000'000;
  const auto size = static_cast<Index>(rows.size());
  Elimination matrix(builder, size);
  for (Entries& row : rows) matrix.add_row(std::move(row));
  NullSpace space{std::vector<double>(size)};
  std::vector<Index> pivots(size, kNone);
  std::size_t work = 0;
  for (Index column = 0; column < size; ++column) {
    const Row having = matrix.rows_with(column);
    const std::vector<Index> users(having.begin(), having.end());
    if (!matrix.eliminate(column, true)) {
      space.vector[column] = arbitrary(space.dimension++);
      continue;
    }
    pivots[column] = *std::ranges::find_if(users, [&](Index row) { return !matrix.is_left(row); });
    for (const Index row : users) work += matrix.row(row).size() * matrix.row(pivots[column]).size();
    if (work > kMostWork) return {};
  }
  for (Index column = size; column-- > 0;) {
    if (pivots[column] == kNone) continue;
    double pivot = 1, rest = 0;
    for (const Elimination::Entry& entry : matrix.row(pivots[column])) {
      if (entry.column == column) pivot = entry.value;
      rest = Elimination::sum(rest, entry.value * space.vector[entry.column]);
    }
    space.vector[column] = -rest / pivot;
  }
  return space;
}

}  // namespace

std::optional<double> known_value(const Expr* expr, Workspace& work, ParameterValues& values) {
  if (expr->op != Op::Variable && !is_parameter_expression(expr)) return std::nullopt;
  return values(work.resolve(expr));
}

Dependence find_dependence(Workspace& work, const lower::Dae& dae, ParameterValues& values) {
  std::vector<VariableId> unknowns;
  std::vector<Index> column_of(work.size(), kNone), equations;
  for (VariableId id = 0; id < work.time->variable; ++id) {
    if (work.facts[id].source != Source::Equation) continue;
    column_of[id] = static_cast<Index>(unknowns.size());
    unknowns.push_back(id);
  }
  for (Index i = 0; i < dae.equations.size(); ++i) {
    const lower::Equation& equation = dae.equations[i];
    const bool at_events = equation.assignment && work.of(equation.left).source == Source::Event;
    if (equation.left->type->kind == ir::TypeKind::Real && !at_events) equations.push_back(i);
  }
  if (equations.size() != unknowns.size()) return {};

  Linearizer linearizer(work, values);
  std::vector<Entries> rows(equations.size()), columns(unknowns.size());
  for (Index row = 0; row < rows.size(); ++row) {
    for (const auto& [id, coefficient] : linearizer.row(dae.equations[equations[row]])) {
      rows[row].push_back({column_of[id], coefficient});
      columns[column_of[id]].push_back({row, coefficient});
    }
  }
  const NullSpace right = null_space(std::move(rows), work.build), left = null_space(std::move(columns), work.build);
  if (right.dimension == 0 || left.dimension != right.dimension) return {};

  constexpr double kRounding = 1e-9;
  Dependence found{.defect = right.dimension, .floats = right.dimension == 1};
  for (Index i = 0; i < unknowns.size(); ++i) {
    if (left.vector[i] != 0) found.equations.push_back(equations[i]);
    if (right.vector[i] == 0) continue;
    found.undetermined.push_back(unknowns[i]);
    found.floats &= std::abs(right.vector[i] - arbitrary(0)) < kRounding;
  }
  return found;
}

}  // namespace sheave::structure
