#include "runtime/solver/integrator.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <utility>

#include "runtime/algebra/lanes.h"
#include "runtime/solver/methods/stiffness_check.h"
#include "runtime/solver/noise.h"

namespace sheave::runtime {
namespace {

/// The explicit method needs no Jacobian, but scaling and the choice of method do.
constexpr std::uint64_t kStepsBetweenCouplings = 4;
/// An explicit step spans at most this many of the shortest time constant, or radians of the fastest vibration. It is
/// stable up to 6, but this way every mode is followed, however small it is.
constexpr double kLongestExplicitStep = 2.5;

}  // namespace

/// The system in a stepper's time, which starts at the last restart. It counts the work, and keeps the last Jacobian.
class Integrator::LocalSystem final : public System {
 public:
  LocalSystem(System& system, SolverCounts& counts) : system_(system), counts_(counts) {}

  double origin = 0;
  double limit = kNever;  ///< Rounding must not take an evaluation past it.
  std::optional<MatrixView> new_jacobian;
  std::uint64_t faults = 0;  ///< Evaluations that have failed.

  double local(double time) const { return time - origin; }
  double global(double time) const { return time >= local(limit) ? limit : std::min(origin + time, limit); }

  std::size_t size() const override { return system_.size(); }
  void estimate_rounding(std::span<double> errors) override { system_.estimate_rounding(errors); }
  void retreat() override { system_.retreat(); }
  void hold_guesses() override { system_.hold_guesses(); }
  void forget_fault() override { system_.forget_fault(); }
  const double* evaluate(double time, std::span<const double> states) override {
    return evaluate_at(global(time), states);
  }
  const double* evaluate_at(double time, std::span<const double> states) {
    ++counts_.residual_evaluations;
    const double* derivatives = system_.evaluate(time, states);
    faults += derivatives == nullptr ? 1 : 0;
    return derivatives;
  }
  std::optional<MatrixView> jacobian() override {
    ++counts_.jacobian_evaluations;
    return new_jacobian = system_.jacobian();
  }

 private:
  System& system_;
  SolverCounts& counts_;
};

Integrator::Integrator(System& system, std::span<const Scaling::State> states, const Experiment& experiment,
                       SolverCounts& counts)
    : experiment_(experiment),
      counts_(counts),
      system_(std::make_unique<LocalSystem>(system, counts)),
      scaling_(states, experiment),
      forecast_(*system_),
      headway_(experiment),
      method_(experiment.method.value_or(Method::Dop853)),
      next_method_(method_),
      usual_step_(experiment.horizon()) {
  for (auto* vector : {&slopes_, &defect_, &weights_, &work_}) vector->resize(states.size());
}

Integrator::~Integrator() = default;

Stepper& Integrator::stepper() {
  std::unique_ptr<Stepper>& stepper = steppers_[static_cast<std::size_t>(method_)];
  if (!stepper) {
    const auto make = method_ == Method::Dop853 ? make_dop853 : method_ == Method::Radau ? make_radau : make_ida;
    stepper = make(*system_, scaling_);
  }
  return *stepper;
}

void Integrator::restart(double time, std::span<const double> states, std::span<const double> slopes) {
  if (started_) usual_step_ = stepper().next_step();
  time_ = time;
  started_ = has_changed_ = has_failed_ = false;
  restarted_ = true;
  verdict_.reset();
  passed_event_ = pinned_time_ = -kNever;
  std::ranges::copy(slopes, slopes_.begin());
  scaling_.restart(time, states, slopes);
  headway_.restart();
}

bool Integrator::retake(double passed, double limit) {
  const double from = std::max(step_at(std::nextafter(passed, kNever)).first, passed_event_);
  const std::span<const double> found = states_at(from);
  const std::vector<double> states(found.begin(), found.end());
  system_->retreat();
  const double* slopes = system_->evaluate_at(from, states);
  if (slopes == nullptr) return false;
  restart(from, states, {slopes, states.size()});
  while (time_ <= passed) {
    if (step(limit, kNever)) return false;
  }
  return true;
}

/// A kink at the event shows in the derivatives at the step's end.
bool Integrator::passes_event(double time, std::span<const double> before, std::span<const double> after) {
  constexpr double kUnfelt = 1e-3, kHarmless = 0.3;  // Of the error that a step may have.
  if (!started_ || has_failed_ || verdict_) return false;
  scaling_.weigh(scaling_.states(), length_, stepper().traits().strictness, weights_);
  std::ranges::transform(before, after, work_.begin(), std::minus());
  if (!((ends_.back() - ends_.front()) * weighted_norm(work_, weights_) <= kUnfelt)) return false;
  if (time < time_) {
    const double* slopes = system_->evaluate_at(time_, scaling_.states());
    system_->forget_fault();
    if (slopes == nullptr) return false;
    for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = slopes[i] - std::exchange(slopes_[i], slopes[i]);
    if (!((time_ - time) * weighted_norm(work_, weights_) <= kHarmless)) return false;
  }
  passed_event_ = time;
  carry_on();
  return true;
}

std::optional<MatrixView> Integrator::renew_couplings() {
  uncoupled_steps_ = 0;
  system_->retreat();
  if (system_->evaluate_at(time_, scaling_.states()) == nullptr || !system_->jacobian()) return std::nullopt;
  scaling_.couple(*system_->new_jacobian, length_ > 0 ? length_ : kNever);
  return std::exchange(system_->new_jacobian, std::nullopt);
}

void Integrator::forecast(double limit) {
  constexpr double kShare = 0.1;  // Of the horizon.
  const double length = std::min(kShare * experiment_.horizon(), limit - time_);
  const std::optional<MatrixView> jacobian = renew_couplings();
  if (!jacobian) return forecast_backoff_.note(false);
  const std::span<const double> sizes = forecast_.sizes(system_->local(time_), length, scaling_.states(), *jacobian);
  system_->new_jacobian.reset();
  system_->forget_fault();
  forecast_backoff_.note(scaling_.expect(sizes, time_ + length));
}

void Integrator::start(double limit) {
  system_->origin = time_;
  if (scaling_.lacks_sizes() && forecast_backoff_.is_due()) {
    forecast(limit);
  } else if (stepper().traits().is_explicit || counts_.steps == 0) {
    renew_couplings();
  }
  if (!experiment_.method && !choice_) {
    const double time_constants = scaling_.couplings().fastest_decay() * (experiment_.stop - time_);
    method_ = next_method_ = choice_.emplace(slopes_.size(), stepper().traits().work, is_costly_).first(time_constants);
  }
  const double step = first_step(limit);
  stepper().restart(scaling_.states(), slopes_, step);
  started_ = true;
}

/// A difference for the second derivatives gives the time over which the solution changes by its own size. The step is
/// the share of that time at which the method's first formula meets the tolerance.
double Integrator::first_step(double limit) {
  constexpr double kTrialShare = 1e-3, kSafety = 0.4;
  const double longest = std::min(usual_step_, limit - time_);
  // The second derivatives say little about the explicit method's step, and a wrong guess costs it only one attempt.
  if (stepper().traits().is_explicit) return usual_step_;
  const std::span<const double> states = scaling_.states();
  const double rate = scaling_.couplings().fastest_rate();
  const double trial = std::max(std::min(kTrialShare * longest, 1 / rate), experiment_.resolution(time_));
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = states[i] + trial * slopes_[i];
  system_->retreat();
  const double* later = system_->evaluate(trial, work_);
  if (later == nullptr) return trial;
  const Stepper::Traits traits = stepper().traits();
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = states[i] + trial * later[i];
  scaling_.weigh(work_, trial, traits.strictness, weights_);
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = (later[i] - slopes_[i]) / trial;
  const double tolerance = traits.strictness * experiment_.tolerance;
  const double time_scale = 1 / std::sqrt(tolerance * weighted_norm(work_, weights_));
  const double step = kSafety * time_scale * std::pow(tolerance, 1.0 / traits.first_order);
  return step > 0 ? std::min(step, longest) : trial;
}

std::optional<Integrator::Defeat> Integrator::step(double limit, double longest, double enough) {
  if (slopes_.empty()) {
    ++counts_.steps;
    time_ = std::min(limit, time_ + longest);
    return std::nullopt;
  }
  system_->limit = limit;
  const bool has_changed = std::exchange(has_changed_, false);
  if (std::exchange(has_failed_, false) || next_method_ != method_ || (has_changed && !stepper().carry_on())) {
    if (started_) usual_step_ = stepper().next_step();
    method_ = next_method_;
    started_ = false;
    restarted_ |= has_changed;
  }
  for (bool on_trial = has_changed && started_; !verdict_; on_trial = false) {
    if (!started_) start(limit);
    const std::uint64_t faults = system_->faults;
    if (advance(limit, longest)) {
      if (verdict_) break;
      if (system_->faults == faults) run_on(limit, longest, enough);
      return std::nullopt;
    }
    started_ = false;
    restarted_ |= on_trial;
    if (!on_trial && !recover()) return Defeat{"no step is short enough to meet the tolerance", worst_state(1), false};
  }
  return Defeat{*verdict_, headway_.culprit().value_or(worst_state(1)), true};
}

/// Takes steps until the time has moved. In a very fast transient, many may be shorter than the time's rounding.
/// Those before a fault are as short, and succeed only because they change nothing.
bool Integrator::advance(double limit, double longest) {
  constexpr int kMostStalls = 1000, kMostFaultyStalls = 8;
  for (int stalls = 0, faulty = 0; stalls < kMostStalls && faulty < kMostFaultyStalls; ++stalls) {
    const double before = time_;
    const std::uint64_t faults = system_->faults;
    ends_.assign(1, stepper().time());
    if (!take_step(limit, longest)) return false;
    if (time_ > before || verdict_) return true;
    faulty += system_->faults > faults ? 1 : 0;
  }
  return false;
}

bool Integrator::take_step(double limit, double longest) {
  Stepper& method = stepper();
  double allowed = longest;
  if (method.traits().is_explicit) {
    if (uncoupled_steps_++ == kStepsBetweenCouplings) renew_couplings();
    allowed = std::min(allowed, kLongestExplicitStep / scaling_.couplings().fastest_rate());
  }
  const double from = method.time();
  const std::uint64_t rejections = method.rejections();
  if (!method.step(system_->local(limit), allowed)) return false;
  if (method.traits().kept_steps > 1) system_->hold_guesses();
  ends_.push_back(method.time());
  time_ = system_->global(method.time());
  std::ranges::copy(method.slopes(), slopes_.begin());
  review(method.time() - from, longest, 1 + method.rejections() - rejections);
  return true;
}

/// A few steps of a multistep method span what one step of the others does. An event may turn out to lie before them,
/// so trouble ends them, and is left for the next call.
void Integrator::run_on(double limit, double longest, double enough) {
  // Together they may span this much of a vibration, of which one at order 5 spans the sixth root of the tolerance.
  constexpr double kRadians = 0.4;
  const double most = std::min<double>(stepper().traits().kept_steps,
                                       std::round(kRadians / std::sqrt(std::cbrt(experiment_.tolerance))));
  const double end = std::min(system_->local(enough), ends_.front() + std::min(longest, (most + 0.5) * length_));
  const std::uint64_t faults = system_->faults;
  for (int count = 1; count < most && time_ < limit && ends_.back() + stepper().next_step() <= end; ++count) {
    if (next_method_ != method_ || system_->faults != faults || verdict_ || has_failed_) return;
    has_failed_ = !take_step(limit, longest);
  }
}

/// The start and the end of the step that holds a time.
std::pair<double, double> Integrator::step_at(double time) const {
  const auto is_before = [&](double end) { return system_->global(end) < time; };
  const auto end = std::find_if_not(ends_.begin() + 1, ends_.end() - 1, is_before);
  return {system_->global(end[-1]), system_->global(*end)};
}

/// Updates the scaling, the estimates of noise, the check of headway and the choice of method after a good step.
void Integrator::review(double length, double longest, std::uint64_t attempts) {
  constexpr std::uint64_t kStepsBetweenLooks = 4, kStepsBetweenMeasures = 200;
  constexpr double kShortShare = 3e-3;  // Of the horizon.
  constexpr double kOutgrown = 10;
  length_ = length;
  ++counts_.steps;
  ++counts_.steps_by_method[static_cast<std::size_t>(method_)];
  Stepper& method = stepper();
  const bool is_short = length < kShortShare * experiment_.horizon();
  const bool stumbled = is_short && attempts > 1 && !restarted_;
  const bool looks = stumbled || counts_.steps % kStepsBetweenLooks == 0;
  if (looks) look_at_worst_state();
  scaling_.observe(time_, method.states(), slopes_);
  const bool renewed = system_->new_jacobian.has_value();
  if (renewed) scaling_.couple(*std::exchange(system_->new_jacobian, std::nullopt), length);
  if (looks && is_short && worst_.grows && time_ < system_->limit && forecast_backoff_.is_due())
    forecast(system_->limit);
  if (looks && worst_.jitters && jitter_backoff_.is_due()) {
    jitter_backoff_.note(measure_noise(true));
  } else if (stumbled && noise_backoff_.is_due()) {
    noise_backoff_.note(measure_noise(false));
  } else if (scaling_.is_noisy() &&
             (++unmeasured_steps_ > kStepsBetweenMeasures || length > kOutgrown * scaling_.noisy_step())) {
    measure_noise(false);
  }
  const bool restarted = std::exchange(restarted_, false);
  verdict_ = headway_.check(time_, length, slopes_, scaling_.sizes(),
                            worst_.jitters || (!restarted && (attempts > 1 || renewed)));
  if (!choice_) return;
  // The estimate of the fastest rate is generous, and a vibration that is being followed holds no method back.
  const Couplings& couplings = scaling_.couplings();
  const double any_rate = std::max(couplings.fastest_rate(), method.observed_rate()) / 2;
  const bool follows = method.traits().is_explicit && worst_.vibrates;
  const double rate = std::max(couplings.fastest_decay(), follows ? 0 : any_rate);
  const double work = method.traits().work * static_cast<double>(attempts);
  next_method_ = choice_->after({length, longest, rate, work, restarted, worst_.rings}, experiment_.stop - time_);
}

/// The state whose error in the last attempt was the greatest share of what it may have.
std::size_t Integrator::worst_state(double length) {
  scaling_.weigh(started_ ? stepper().states() : scaling_.states(), length, stepper().traits().strictness, weights_);
  const std::span<const double> errors = stepper().errors();
  for (std::size_t i = 0; i < errors.size(); ++i) weights_[i] *= std::abs(errors[i]);
  return static_cast<std::size_t>(std::ranges::max_element(weights_) - weights_.begin());
}

void Integrator::look_at_worst_state() {
  constexpr double kJitterShare = 0.01, kRingingRadians = 0.02;
  const std::size_t state = worst_state(length_);
  const double error = std::abs(stepper().errors()[state]);
  worst_ = {.state = state,
            .error = error,
            .jitters = error > kJitterShare * std::abs(stepper().states()[state] - scaling_.states()[state]),
            .rings = length_ * scaling_.couplings().ringing(state) > kRingingRadians,
            .grows = scaling_.is_growing(state)};
  // However small a vibration is, an implicit method would damp it away. Only one that is lost in rounding may go.
  constexpr double kRounding = 100 * std::numeric_limits<double>::epsilon(), kFastShare = 0.1;
  const Couplings& couplings = scaling_.couplings();
  worst_.vibrates = couplings.ringing(state) > kFastShare * couplings.fastest_rate() &&
                    error > std::max(kRounding * std::abs(stepper().states()[state]), scaling_.noise(state));
}

/// Returns whether the noise found has loosened a tolerance. `blames_worst` also probes the worst state for stairs.
bool Integrator::measure_noise(bool blames_worst) {
  constexpr double kHopelessShare = 1e-4;  // Of the horizon.
  unmeasured_steps_ = 0;
  const double time = system_->local(time_), length = std::max(length_, scaling_.instant());
  std::vector<double> noise = probe_noise(*system_, time, experiment_.resolution(time_), scaling_.states());
  add_rounding_nearby(noise);
  if (blames_worst && length < kHopelessShare * experiment_.horizon()) stairs_[worst_.state] = worst_.error / length_;
  if (const std::optional<MatrixView> jacobian = renew_couplings()) {
    std::erase_if(stairs_, [&](const auto& entry) {
      const auto [state, jump] = entry;
      const double found = probe_stairs(*system_, time, scaling_.states(), *jacobian, state, jump);
      noise[state] = std::max(noise[state], found);
      return found == 0;
    });
  }
  return scaling_.allow_for_noise(noise, length, stepper().traits().strictness,
                                  blames_worst ? std::optional(worst_.state) : std::nullopt);
}

/// On both sides of the present states. A derivative such as max(q, 0) has no noise where q is just zero, and steps
/// would succeed only there.
void Integrator::add_rounding_nearby(std::vector<double>& noise) {
  constexpr double kShare = 0.01;  // Of the errors that are allowed.
  for (const double side : {kShare, -kShare}) {
    const std::span<const double> errors = allowed_errors();
    for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = scaling_.states()[i] + side * scatter(i) * errors[i];
    system_->retreat();
    const bool found = system_->evaluate_at(time_, work_) != nullptr && system_->jacobian();
    system_->new_jacobian.reset();
    if (!found) {
      system_->forget_fault();
      continue;
    }
    system_->estimate_rounding(work_);
    std::ranges::transform(noise, work_, noise.begin(), [](double a, double b) { return std::max(a, b); });
  }
}

/// The stepper has failed. A restart gives it a finer time, and the tolerances may have asked for less than the noise.
/// After that, each other method has a turn.
bool Integrator::recover() {
  constexpr double kSamePlace = 1e3;  // Resolutions of the time.
  if (time_ - std::exchange(setback_time_, time_) > kSamePlace * experiment_.resolution(time_)) setbacks_ = 0;
  if (++setbacks_ > (choice_ ? 3 : 1)) return false;
  measure_noise(false);
  if (setbacks_ > 1) method_ = next_method_ = choice_->instead();
  usual_step_ = scaling_.instant();
  return true;
}

std::span<const double> Integrator::states_at(double time) {
  if (time == pinned_time_) return pinned_;
  if (!started_ || time >= time_) return scaling_.states();
  stepper().interpolate(system_->local(time), work_);
  return work_;
}

std::span<const double> Integrator::allowed_errors() {
  if (weights_.empty()) return {};
  scaling_.weigh(scaling_.states(), std::max(length_, scaling_.instant()), stepper().traits().strictness, weights_);
  for (double& weight : weights_) weight = 1 / weight;
  return weights_;
}

std::span<const double> Integrator::likely_errors() {
  constexpr double kMargin = 100;  // Over the stepper's estimate.
  allowed_errors();
  const std::span<const double> found = started_ ? stepper().errors() : std::span<const double>();
  for (std::size_t i = 0; i < weights_.size(); ++i)
    weights_[i] = found.empty() ? 0 : std::min(weights_[i], kMargin * std::abs(found[i]));
  return weights_;
}

/// The defect is the true derivatives minus the polynomial's slope. Its integral is the error that the step did not
/// see. The part of it that a stiff state would damp away within the step does not count.
bool Integrator::has_overlooked(double since, double time, bool is_corner, std::span<const double> slopes) {
  constexpr double kMostError = 30;  // The polynomial of a good step errs by a few tolerances.
  // No estimate of the error holds across a corner. If the derivatives feel it, their defect is greatest there.
  constexpr double kCornerShare = 0.5, kMostCornerError = 3;
  if (!started_ || time >= time_) return false;
  std::ranges::copy(slopes, weights_.begin());  // Copied, since an evaluation may overwrite them.
  stepper().differentiate(system_->local(time), work_);
  const auto [start, end] = step_at(time);
  const double reach = kCornerShare * std::min(end - time, time - start);
  if (since <= start) std::ranges::fill(defect_, 0.0);
  in_lanes(work_.size(), [this, reach, length = time - std::max(since, start)](std::size_t i) {
    const double defect = weights_[i] - work_[i];
    defect_[i] += length * defect;
    work_[i] = reach * defect;
  });
  if (is_corner && exceeds(kMostCornerError, end - start)) return true;
  work_ = defect_;
  return exceeds(kMostError, end - start);
}

/// Whether an error in `work_` is more than this many tolerances, even after the system's stiffness has damped it.
bool Integrator::exceeds(double tolerances, double length) {
  scaling_.weigh(scaling_.states(), length, std::sqrt(stepper().traits().strictness), weights_);
  if (weighted_norm(work_, weights_) <= tolerances) return false;
  const double shift = stepper().solve_shifted(work_);
  return shift == 0 || shift * weighted_norm(work_, weights_) > tolerances;
}

bool Integrator::is_stiff() const {
  constexpr double kTimeConstants = 10;
  return started_ && method_ != Method::Dop853 && length_ * scaling_.couplings().fastest_decay() > kTimeConstants;
}

void Integrator::pin(double time, std::vector<double> states) {
  pinned_time_ = time;
  pinned_ = std::move(states);
}

/// The move is one of Newton's corrections, less the part of it that stiffness would not take away again.
std::optional<Settling> Integrator::settle(double time, std::span<const double> slopes, double least_share) {
  if (!is_stiff() || time == pinned_time_ || time <= passed_event_) return std::nullopt;
  std::vector<double> defects(slopes.begin(), slopes.end());
  stepper().differentiate(system_->local(time), work_);
  in_lanes(defects.size(), [&](std::size_t i) { defects[i] -= work_[i]; });
  const auto is_slight = [=](double defect, double steepest) { return std::abs(defect) <= least_share * steepest; };
  if (std::ranges::equal(defects, scaling_.steepest(), is_slight)) return std::nullopt;
  std::vector<double> moves = defects;
  const double shift = stepper().solve_shifted(moves);
  scaling_.weigh(scaling_.states(), length_, stepper().traits().strictness, weights_);
  const StiffnessCheck::Iterate iterate{time, shift, defects, moves, weights_};
  if (shift == 0 || !StiffnessCheck::is_needed(iterate)) return std::nullopt;
  std::vector<Settling::Stiff> stiff;
  for (std::size_t i = 0; least_share > 0 && i < moves.size(); ++i) {
    if (iterate.is_suspect(i))
      stiff.push_back({i, work_[i], defects[i], least_share * scaling_.steepest()[i], 1 / weights_[i]});
  }
  defects = moves;
  stepper().solve_shifted(defects);
  for (std::size_t i = 0; i < moves.size(); ++i) moves[i] -= shift * defects[i];
  if (!(weighted_norm(moves, weights_) <= Settling::kMostMove)) return std::nullopt;
  return Settling{std::move(moves), std::move(stiff)};
}

}  // namespace sheave::runtime
