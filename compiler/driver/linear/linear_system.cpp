#include "compiler/driver/linear/linear_system.h"

#include <algorithm>
#include <span>
#include <unsupported/Eigen/MatrixFunctions>

namespace sheave::driver {
namespace {

using Eigen::Index;
using Phase = LinearSystem::Phase;

Phase phase_of(const Matrix& states, const Matrix& outputs) {
  const Index count = states.rows(), inputs = states.cols() - count;
  return {states.leftCols(count), states.rightCols(inputs), outputs.leftCols(count), outputs.rightCols(inputs)};
}

Phase joined(std::span<const Phase> phases) {
  Phase whole = phases.front();
  for (const Phase& phase : phases.subspan(1)) {
    whole.a = Matrix(phase.a * whole.a);
    whole.b = Matrix(phase.a * whole.b) + phase.b;
  }
  return whole;
}

}  // namespace

LinearSystem::LinearSystem(const HybridSystem& hybrid) : step(hybrid.step) {
  if (hybrid.ticks.empty()) {
    phases.push_back(phase_of(hybrid.rates, hybrid.outputs));
    return;
  }
  // The inputs are held over each step, as further states that do not change.
  Matrix square = Matrix::Zero(hybrid.rates.cols(), hybrid.rates.cols());
  square.topRows(hybrid.order()) = step * hybrid.rates;
  const Matrix onwards = Matrix(square.exp()).topRows(hybrid.order());
  for (const Matrix& tick : hybrid.ticks) {
    square = hybrid.jump(tick);
    phases.push_back(phase_of(Matrix(onwards * square), Matrix(hybrid.outputs * square)));
  }
}

void LinearSystem::select(const std::vector<Index>& inputs, const std::vector<Index>& outputs) {
  for (Phase& phase : phases)
    phase = {phase.a, phase.b(Eigen::all, inputs), phase.c(outputs, Eigen::all), phase.d(outputs, inputs)};
}

void LinearSystem::regroup(std::size_t first, std::size_t count) {
  std::ranges::rotate(phases, phases.begin() + static_cast<std::ptrdiff_t>(first));
  std::vector<Phase> groups;
  for (std::size_t k = 0; k < phases.size(); k += count) groups.push_back(joined(std::span(phases).subspan(k, count)));
  phases = std::move(groups);
  step *= static_cast<double>(count);
}

Phase LinearSystem::whole_period() const { return joined(phases); }

}  // namespace sheave::driver
