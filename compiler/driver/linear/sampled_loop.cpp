#include "compiler/driver/linear/sampled_loop.h"

#include <numbers>

#include "base/text.h"
#include "compiler/driver/linear/modes.h"
#include "runtime/failure.h"

namespace sheave::driver {

using Complex = std::complex<double>;

std::optional<std::vector<std::size_t>> ticks_of(const HybridSystem& opened, const Opening& opening) {
  const Eigen::Index column = opened.order() + opening.input;
  const Matrix signal = opened.outputs.row(opening.output);
  std::vector<std::size_t> changing, reading;
  for (std::size_t k = 0; k < opened.ticks.size(); ++k) {
    if (Matrix(signal * opened.jump(opened.ticks[k])) != signal) changing.push_back(k);
    if (!opened.ticks[k].col(column).isZero(0)) reading.push_back(k);
  }
  const bool is_held = Matrix(Matrix(signal.leftCols(opened.order())) * opened.rates).isZero(0);
  const bool is_sampled = opened.rates.col(column).isZero(0);
  if (is_held && (!is_sampled || changing.size() <= reading.size())) return changing;
  return is_sampled ? std::optional(reading) : std::nullopt;
}

void follow_ticks(LinearSystem& system, const std::vector<std::size_t>& ticks) {
  if (ticks.empty() || system.phases.size() % ticks.size() != 0) return;
  const std::size_t stride = system.phases.size() / ticks.size();
  for (std::size_t k = 0; k < ticks.size(); ++k) {
    if (ticks[k] != ticks[0] + k * stride) return;
  }
  system.regroup(ticks[0], stride);
}

GainFromPoles::GainFromPoles(const HybridSystem& closed, const Opening& opening)
    : period_(closed.step * static_cast<double>(closed.ticks.size())) {
  constexpr double kShare = 0.5, kAlike = 1e-5, kRounding = 1e-9;
  const auto with_gain = [&](double factor) {
    HybridSystem system = closed;
    system.open(opening.input, opening.output, opening.name, factor);
    return system;
  };
  const auto poles_of = [](const HybridSystem& system) {
    const Matrix a = LinearSystem(system).whole_period().a.transpose();
    if (!a.allFinite()) throw runtime::Failure(Code::Domain, "the linear model grows beyond all bounds");
    return eigenvalues_of({a.data(), static_cast<std::size_t>(a.size())}, system.states.size(), 1);
  };
  const HybridSystem opened = with_gain(0);
  bool is_one_loop = !opened.flows(opening.input, opening.output);
  if (is_one_loop) {
    open_ = poles_of(opened);
    closed_ = poles_of(closed);
    const Poles weaker = poles_of(with_gain(kShare));
    for (const double turns : {0.0031, 0.047, 0.37}) {
      const Complex whole = gain(closed_, turns / period_), part = gain(weaker, turns / period_);
      is_one_loop &= std::abs(part - kShare * whole) <= kAlike * std::abs(whole) + kRounding;
    }
  }
  if (is_one_loop) return;
  throw runtime::Failure({
      .code = Code::Unsupported,
      .text = "a loop gain at " + in_quotes(opening.name) +
              " is not supported: the signal is neither held nor only sampled, and its loops run at different rates",
      .notes = {{{}, "open a signal that is held or only sampled; or, for an inner loop, open the sampled loops too"}},
  });
}

Complex GainFromPoles::gain(const Poles& poles, double frequency) const {
  const double half = std::numbers::pi * frequency * period_;
  const Complex z_less_1 = Complex(0, 2 * std::sin(half)) * std::polar(1.0, half);
  Complex logarithm = 0;
  for (std::size_t k = 0; k < poles.size(); ++k) logarithm += std::log((z_less_1 - poles[k]) / (z_less_1 - open_[k]));
  return std::exp(logarithm) - 1.0;
}

}  // namespace sheave::driver
