#include "compiler/driver/linear/hybrid_system.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "runtime/failure.h"

namespace sheave::driver {
namespace {

using Eigen::Index;
using runtime::Failure;

/// base + left*right, where a sum that is only its terms' rounding error is zero. An integrator then stays one.
Matrix plus_product(const Matrix& base, const Matrix& left, const Matrix& right) {
  constexpr double kRounding = 1e-13;
  const Matrix sum = base + Matrix(left * right);
  const Matrix size = base.cwiseAbs() + Matrix(Matrix(left.cwiseAbs()) * Matrix(right.cwiseAbs()));
  return (sum.array().abs() > kRounding * size.array()).select(sum, 0);
}

/// What the column stood for is `value` times what the columns now stand for.
void substitute(Matrix& matrix, Index column, Matrix value) {
  value(0, column) -= 1;
  matrix = plus_product(matrix, matrix.col(column), value);
}

}  // namespace

/// With der(x) = A*x + B0*u + B1*der(u) + B2*der(der(u)), the states become x - (B1 + A*B2)*u - B2*der(u).
HybridSystem::HybridSystem(const ModelSlopes& slopes, const Ports& ports) : states(slopes.states), step(slopes.step) {
  const Index count = std::ssize(states), inputs = std::ssize(ports.inputs);
  const auto part = [&](const Matrix& matrix, Index derivative) -> Matrix {
    return matrix.middleCols(count + derivative * inputs, inputs);
  };
  const Matrix second = part(slopes.rates, 2);
  const Matrix first = plus_product(part(slopes.rates, 1), slopes.rates.leftCols(count), second);
  const auto shifted = [&](const Matrix& matrix) {
    Matrix result = matrix.leftCols(count + inputs);
    result.rightCols(inputs) = plus_product(part(matrix, 0), matrix.leftCols(count), first);
    return result;
  };
  rates = shifted(slopes.rates);
  outputs = shifted(slopes.outputs);
  for (const Matrix& tick : slopes.ticks) ticks.emplace_back(shifted(tick)).rightCols(inputs) -= first;
  const Matrix rest = plus_product(part(slopes.outputs, 1), slopes.outputs.leftCols(count), second).cwiseAbs() +
                      part(slopes.outputs, 2).cwiseAbs();
  if (Index row = 0, column = 0; rest.size() > 0 && rest.maxCoeff(&row, &column) != 0) {
    throw Failure(Code::Unsupported, in_quotes(ports.outputs[static_cast<std::size_t>(row)].name) +
                                         " follows the derivative of " +
                                         in_quotes(ports.inputs[static_cast<std::size_t>(column)].name) +
                                         ", which no state-space form can show");
  }
  remove_locks(shifted(slopes.slips));
}

/// A slip is locked if it only dies away by itself, whatever the rest does. It is then zero, and fixes one state.
void HybridSystem::remove_locks(Matrix slips) {
  constexpr double kGive = 1e-4;
  for (Index i = 0; i < slips.rows() && order() > 0; ++i) {
    const Matrix slip = slips.row(i), change = Matrix(slip.leftCols(order())) * rates;
    Index row = 0, state = 0;
    const double size = slip.leftCols(order()).cwiseAbs().maxCoeff(&row, &state);
    if (size == 0) continue;
    const double decay = -change(0, state) / slip(0, state);
    const double miss = (change + decay * slip).cwiseAbs().maxCoeff();
    if (!(decay > 0 && miss <= kGive * decay * size)) continue;
    Matrix value = -slip / slip(0, state);
    value(0, state) = 0;
    for (Matrix* matrix : {&rates, &outputs, &slips}) substitute(*matrix, state, value);
    for (Matrix& tick : ticks) substitute(tick, state, value);
    locked.push_back(states[static_cast<std::size_t>(state)]);
    slips = Matrix(slips(Eigen::all, remove_state(state)));
  }
}

/// Returns the columns that are left.
std::vector<Index> HybridSystem::remove_state(Index state) {
  std::vector<Index> columns;
  for (Index k = 0; k < rates.cols(); ++k) {
    if (k != state) columns.push_back(k);
  }
  const std::vector<Index> rows(columns.begin(), columns.begin() + order() - 1);
  rates = Matrix(rates(rows, columns));
  outputs = Matrix(outputs(Eigen::all, columns));
  for (Matrix& tick : ticks) tick = Matrix(tick(rows, columns));
  states.erase(states.begin() + state);
  return columns;
}

Matrix HybridSystem::jump(const Matrix& tick) const {
  Matrix square = Matrix::Identity(tick.cols(), tick.cols());
  square.topRows(order()) = tick;
  return square;
}

/// The readers got v + u, and now get gain*v + w. With v = c*x + d*u, that is solved for the added input u.
void HybridSystem::open(Index input, Index output, const std::string& name, double gain) {
  const Index column = order() + input;
  const auto added = [&](const Matrix& signal) {
    const double through = 1 + (1 - gain) * signal(0, column);
    if (std::abs(through) < 1e-12) {
      throw Failure(Code::Singular, "the loop cannot be opened at " + in_quotes(name) +
                                        ": the rest of the model fixes what is read there");
    }
    Matrix value = (gain - 1) / through * signal;
    value(0, column) = 1 / through;
    return value;
  };
  const Matrix signal = outputs.row(output), between = added(signal);
  // What reads the signal in a tick gets the value that this tick gives it.
  for (Matrix& tick : ticks)
    substitute(tick, column, added(plus_product(Matrix::Zero(1, tick.cols()), signal, jump(tick))));
  substitute(rates, column, between);
  substitute(outputs, column, between);
}

bool HybridSystem::flows(Index input, Index output) const {
  std::vector<Index> reached{order() + input};
  std::vector<bool> is_reached(states.size());
  for (std::size_t k = 0; k < reached.size(); ++k) {
    if (outputs(output, reached[k]) != 0) return true;
    for (Index i = 0; i < order(); ++i) {
      if (rates(i, reached[k]) == 0 || is_reached[static_cast<std::size_t>(i)]) continue;
      is_reached[static_cast<std::size_t>(i)] = true;
      reached.push_back(i);
    }
  }
  return false;
}

void HybridSystem::drop_idle_ticks(Index input, Index output) {
  Matrix changes = Matrix::Zero(order(), rates.cols());
  for (const Matrix& tick : ticks) changes += (tick - Matrix::Identity(tick.rows(), tick.cols())).cwiseAbs();
  std::vector<Index> sampled, others{order() + input};
  for (Index i = 0; i < order(); ++i) (changes.row(i).isZero(0) ? others : sampled).push_back(i);
  const bool moves = !Matrix(rates(sampled, Eigen::all)).isZero(0);
  const bool is_reached = !Matrix(changes(sampled, others)).isZero(0);
  const bool is_felt = std::ranges::any_of(
      sampled, [&](Index state) { return !rates.col(state).isZero(0) || outputs(output, state) != 0; });
  if (moves || (is_reached && is_felt)) return;
  ticks.clear();
  step = 0;
  for (; !sampled.empty(); sampled.pop_back()) remove_state(sampled.back());
}

}  // namespace sheave::driver
