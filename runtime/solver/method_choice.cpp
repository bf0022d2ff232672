#include "runtime/solver/method_choice.h"

#include <algorithm>

namespace sheave::runtime {
namespace {

/// Up to this size, Radau's accuracy costs little more than IDA's steps.
constexpr std::size_t kFewStates = 10;
/// The steps of a window, for the explicit method and for the others.
constexpr std::uint64_t kExplicitWindow = 12, kImplicitWindow = 60;
constexpr std::uint64_t kMostPatience = 64;

}  // namespace

Method MethodChoice::first(double time_constants) {
  constexpr double kStiff = 1e4;
  return method_ = time_constants > kStiff ? implicit_method() : Method::Dop853;
}

Method MethodChoice::implicit_method() const {
  return (states_ <= kFewStates && !costly_) || rings() ? Method::Radau : Method::Ida;
}

Method MethodChoice::after(const Step& step, double remaining) {
  ++window_.steps;
  window_.restarts += step.restarted ? 1 : 0;
  window_.ringing += step.rings ? 1 : 0;
  window_.time += step.length;
  window_.work += step.work;
  window_.explicit_steps += step.length * std::max(step.fastest_rate, 1 / step.longest);
  const std::uint64_t explicit_window = kExplicitWindow * (costly_ ? 1 : patience_);
  const std::uint64_t steps = method_ == Method::Dop853 ? explicit_window : patience_ * kImplicitWindow;
  if (2 * window_.steps <= steps) window_.early_time = window_.time;
  if (window_.steps < steps) return method_;
  const Method next = judge(remaining);
  if (next == Method::Dop853 && method_ != next) patience_ = std::min(2 * patience_, kMostPatience);
  if (method_ != Method::Dop853 || !costly_)
    pace_to_beat_ = method_ != Method::Dop853 && !rings() ? window_.time / window_.work : 0;
  window_ = {};
  return method_ = next;
}

/// Chooses the method for the next window. The explicit method is taken to need a step for each of the shortest time
/// constants. It is stable for longer steps, but they would not follow the fastest mode accurately.
Method MethodChoice::judge(double remaining) const {
  const auto steps = static_cast<double>(window_.steps);
  if (method_ != Method::Dop853) {
    const double explicit_work = explicit_work_ * (window_.explicit_steps + static_cast<double>(window_.restarts));
    // Steps that are still growing are those of a transient, which will soon be over.
    const bool grows = window_.restarts <= 1 && window_.time > 3 * window_.early_time;
    return !grows && 2 * explicit_work < window_.work ? Method::Dop853 : implicit_method();
  }
  constexpr double kHeldBack = 0.9, kFewSteps = 100;
  if (remaining * steps < kFewSteps * window_.time) return method_;
  const bool is_thrifty = costly_ && !rings();
  // Corners without events show as rejections, and a high order is wasted on them.
  const double most_attempts = is_thrifty ? 1.25 : 2;
  const bool rough = window_.work > most_attempts * explicit_work_ * (steps + static_cast<double>(window_.restarts));
  const bool slower = (is_thrifty ? 1 : 2) * window_.time < pace_to_beat_ * window_.work;
  return rough || slower || window_.explicit_steps > kHeldBack * steps ? implicit_method() : method_;
}

Method MethodChoice::instead() {
  window_ = {};
  return method_ = method_ == Method::Ida ? Method::Radau : Method::Ida;
}

}  // namespace sheave::runtime
