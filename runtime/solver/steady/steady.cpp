#include "runtime/solver/steady/steady.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "runtime/engine/cadence.h"
#include "runtime/engine/hidden_controllers.h"
#include "runtime/failure.h"
#include "runtime/solver/model_system.h"
#include "runtime/solver/steady/sampled_system.h"

namespace sheave::runtime {
namespace {

// The lengths of the implicit steps, in seconds. They only have to span every time constant that a model may have.
constexpr double kFirstStep = 1e-8, kShortestStep = 1e-16, kLongestStep = 1e10;
/// No motion counts as steady before steps are this long, so that play is taken up and stops are reached.
constexpr double kSettled = 100;

std::vector<double> moved(std::span<const double> from, std::span<const double> by, double factor) {
  std::vector<double> sum(from.begin(), from.end());
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * by[i];
  return sum;
}

}  // namespace

Steady::Steady(Engine& engine)
    : engine_(engine), system_(std::make_unique<ModelSystem>(engine)), margins_(engine.relations().size()) {
  slots_.resize(engine.description().states);
  std::iota(slots_.begin(), slots_.end(), kFirstStateSlot);
}

Steady::~Steady() = default;

Steady::Vector Steady::present() const {
  Vector values;
  for (const Slot slot : slots_) values.push_back(engine_.slots()[slot]);
  return values;
}

double Steady::size(std::size_t i) const {
  constexpr double kOfPeak = 1e-2, kOfNominal = 1e-3;
  return std::abs(states_[i]) + kOfPeak * peaks_[i] +
         kOfNominal * (i < engine_.description().states ? engine_.nominal(i) : 1);
}

/// Sets `rates_`, and factors the Jacobian.
bool Steady::linearize(const Vector& states, double span) {
  const double* rates = system_->evaluate(engine_.time(), states);
  if (rates == nullptr) return false;
  rates_.assign(rates, rates + states.size());
  const std::optional<MatrixView> jacobian = system_->jacobian();
  if (!balance_) balance_.emplace(states.size());
  return jacobian && balance_->factor(*jacobian, span_ = span);
}

/// Where `linearize` last was. `tolerance` is the share by which a drift may change over the span.
Steady::Verdict Steady::judge(double tolerance) {
  constexpr double kAlike = 0.1, kLeastDrift = 1e-8;
  Verdict verdict{.drift = balance_->after_span(balance_->after_span(rates_))};
  verdict.correction = balance_->correction(rates_, verdict.drift);
  const Vector later = balance_->after_span(verdict.drift);
  drifting_.resize(later.size());
  for (std::size_t i = 0; i < later.size(); ++i) {
    const double drift = std::abs(verdict.drift[i]), least = kLeastDrift * size(i) / span_;
    drifting_[i] = drift > least && std::abs(rates_[i] - verdict.drift[i]) <= kAlike * drift;
    const double distance = drifting_[i] ? 0 : std::abs(verdict.correction[i]) / size(i);
    if (!(distance <= verdict.distance)) verdict.distance = distance, verdict.furthest = i;
    const double acceleration = std::abs(later[i] - verdict.drift[i]) / (tolerance * (drift + size(i) / span_));
    if (!(acceleration <= verdict.acceleration)) verdict.acceleration = acceleration, verdict.accelerating = i;
  }
  return verdict;
}

/// Of Euler's method, from `states_`, by Newton's. It damps vibration, and a long one ends near a steady point.
std::optional<Steady::Vector> Steady::implicit_step(double length, int& iterations) {
  constexpr int kMostIterations = 7;
  constexpr double kOfMove = 1e-3, kOfSize = 1e-7;
  Vector end = states_, mean_rates(end.size());
  for (iterations = 1; iterations <= kMostIterations && linearize(end, length); ++iterations) {
    const Vector change = balance_->correction(rates_, mean_rates);
    bool converged = true;
    for (std::size_t i = 0; i < end.size(); ++i) {
      mean_rates[i] += change[i] / length;
      end[i] = states_[i] + length * mean_rates[i];
      converged &= std::abs(change[i]) <= kOfMove * std::abs(end[i] - states_[i]) + kOfSize * size(i);
    }
    if (converged) return end;
  }
  return std::nullopt;
}

/// Places the engine, and says whether an event is due there. A point that cannot be evaluated counts as beyond one.
bool Steady::crosses(const Vector& states) {
  if (system_->evaluate(engine_.time(), states) == nullptr || !engine_.try_compute(Stage::Roots)) return true;
  engine_.margins(margins_);
  const auto due = std::ranges::find_if(margins_, [](double margin) { return margin < 0; });
  if (due == margins_.end()) return false;
  last_switch_ = engine_.relations()[static_cast<std::size_t>(due - margins_.begin())].site;
  return true;
}

/// Handles an event at these states, and goes on from its result. Returns whether a state or a derivative has felt it.
bool Steady::switch_at(const Vector& states) {
  if (system_->evaluate(engine_.time(), states) == nullptr) throw Failure(engine_.machine().failure());
  engine_.compute(Stage::Outputs);
  const Vector before(engine_.derivatives().begin(), engine_.derivatives().end());
  const bool jumped = engine_.try_event();
  states_ = present();
  engine_.invalidate();
  engine_.compute(Stage::Derivatives);
  constexpr double kSame = 1e-9;
  const auto is_same = [](double a, double b) { return std::abs(a - b) <= kSame * std::abs(a); };
  return jumped || !std::ranges::equal(before, engine_.derivatives(), is_same);
}

/// Moves straight towards `end`, up to the first event that changes the motion. Returns the share of the way.
double Steady::take(const Vector& end) {
  constexpr int kMostUnfelt = 20, kHalvings = 60;
  const Vector from = states_, way = moved(end, from, -1);
  double done = 0;
  for (int events = 0; crosses(end); ++events) {
    // Events that do not change the motion, such as an encoder's edges, can be countless. After a few, skip to the end.
    double beyond = 1;
    for (int i = 0; i < kHalvings && events < kMostUnfelt; ++i) {
      const double middle = std::midpoint(done, beyond);
      (crosses(moved(from, way, middle)) ? beyond : done) = middle;
    }
    done = beyond;
    if (switch_at(moved(from, way, done)) || done == 1) return done;
  }
  states_ = end;
  return 1;
}

/// Newton's method, for as long as it gains. Returns whether it has reached steady motion.
bool Steady::polish(double span) {
  constexpr int kMostIterations = 30, kLeastIterations = 3;
  constexpr double kTolerance = 1e-6;
  double last = HUGE_VAL;
  for (int iteration = 1; linearize(states_, span); ++iteration) {
    const Verdict verdict = judge(kTolerance);
    const bool stalls = iteration >= kLeastIterations && !(verdict.distance < last / 2);
    if (stalls || iteration == kMostIterations) {
      drift_ = verdict.drift;
      if (verdict.distance <= kTolerance && verdict.acceleration <= 1) return true;
      if (!obstacle_) obstacle_ = blame(verdict);
      return false;
    }
    last = verdict.distance;
    states_ = moved(states_, verdict.correction, 1);
  }
  return false;
}

void Steady::take_back_drift() {
  states_ = moved(states_, balance_->idle_part(moved(states_, start_, -1), drifting_), -1);
  for (std::size_t i = 0; i < peaks_.size(); ++i) peaks_[i] = drifting_[i] ? 0 : peaks_[i];
}

/// Ends the search here if it can, with what drifts back at its start. Otherwise it leaves all as it was.
bool Steady::conclude(double span) {
  const auto holds = [&] { return polish(span) && !(crosses(states_) && switch_at(Vector(states_))); };
  Engine::Snapshot snapshot;
  engine_.save(snapshot);
  Vector states = states_;
  const bool steady = holds();
  if (steady) {
    engine_.save(snapshot);
    states = states_;
    take_back_drift();
    if (holds()) {
      take_back_drift();
      return true;
    }
  }
  engine_.restore(snapshot);
  states_ = states;
  // The motion is steady only beyond some position.
  return steady && polish(span);
}

void Steady::find() {
  constexpr int kMostSteps = 3000, kMostSwitches = 300, kQuick = 3;
  constexpr double kGrowth = 3, kSlowGrowth = 1.5, kCut = 0.25;
  const Description& description = engine_.description();
  if (!description.delays.empty() || !description.transports.empty()) {
    const SiteId site = description.delays.empty() ? description.transports[0].site : description.delays[0].site;
    throw Failure(engine_.machine().message_at(
        Code::Unsupported, site, "a steady start of a model with delay() or spatialDistribution() is not supported"));
  }
  Witness* const witness = engine_.show_to(nullptr);
  const ReadGraph graph(description, engine_.machine().explainer());
  HiddenControllers controllers(engine_, graph, {}, {});
  controllers.check_timed();
  const Vector slots = engine_.machine().slots();
  start_ = present();
  std::vector<Previous> ticking =
      running_samples(engine_).empty() ? std::vector<Previous>() : discrete_states(description);
  std::erase_if(ticking, [&](const Previous& each) { return !graph.follows_ticks({each.value}); });
  if (!ticking.empty()) {
    auto sampled = std::make_unique<SampledSystem>(engine_, std::move(ticking));
    slots_ = sampled->slots();
    system_ = std::move(sampled);
    for (const Slot slot : std::span(slots_).subspan(start_.size())) start_.push_back(slots[slot]);
  }
  states_ = present();
  peaks_.assign(states_.size(), 0);

  double length = kFirstStep, elapsed = 0;
  for (int steps = 0, switches = 0; !states_.empty(); ++steps) {
    if (switches > kMostSwitches) {
      controllers.check_moved(true);
      throw Failure(refusal("this condition keeps switching", last_switch_));
    }
    if (steps > kMostSteps || length > kLongestStep || length < kShortestStep) {
      if (!obstacle_ && !linearize(states_, kSettled)) throw Failure(engine_.machine().failure());
      throw Failure(obstacle_ ? *obstacle_ : blame(judge(1)));
    }
    int iterations = 0;
    const std::optional<Vector> end = implicit_step(length, iterations);
    if (!end || system_->evaluate(engine_.time(), *end) == nullptr) {
      length *= kCut;
    } else if (const double share = take(*end); share < 1) {
      ++switches;
      elapsed += share * length;
      length = std::max(kCut * share * length, kFirstStep);
    } else {
      for (std::size_t i = 0; i < peaks_.size(); ++i) peaks_[i] = std::max(peaks_[i], std::abs(states_[i]));
      elapsed += length;
      if (length >= kSettled && conclude(length)) break;
      length *= iterations <= kQuick ? kGrowth : kSlowGrowth;
    }
  }
  forget_search(graph, slots);
  switch_at(Vector(states_));
  // The search may have left a threshold as far ahead as it went.
  controllers.check_moved(true, 2 * elapsed);
  warn_of_sources();
  engine_.accept_event();
  engine_.show_to(witness);
}

/// What only watches the motion, as a counter of an encoder's edges does, gets back its value from the `start` slots.
void Steady::forget_search(const ReadGraph& graph, const Vector& start) {
  const Description& description = engine_.description();
  const Explainer& explainer = engine_.machine().explainer();
  std::vector<Slot> acting(description.states);
  std::iota(acting.begin(), acting.end(), kFirstStateSlot + description.states);
  for (const SiteId site : explainer.sites_of(description.routines.event_actions))
    std::ranges::copy(explainer.reads_of(site), std::back_inserter(acting));
  acting = graph.sources(std::move(acting), ReadGraph::Reach::All);
  std::ranges::sort(acting);
  for (const Previous& each : description.previous) {
    if (!each.discrete || same_value(start[each.value], engine_.slots()[each.value])) continue;
    if (std::ranges::binary_search(acting, each.value) || graph.follows_ticks({each.value})) continue;
    engine_.set(each.value, start[each.value]);
    engine_.set(each.previous, start[each.value]);
  }
}

void Steady::warn_of_sources() {
  constexpr double kMoment = 1e-6, kSame = 1e-12;
  const double time = engine_.time();
  Engine::Snapshot snapshot;
  engine_.save(snapshot);
  engine_.invalidate();
  engine_.compute(Stage::Derivatives);
  const Vector now(engine_.derivatives().begin(), engine_.derivatives().end());
  engine_.set_time(time + kMoment * (1 + std::abs(time)));
  const bool computed = engine_.try_compute(Stage::Derivatives);
  std::size_t i = 0;
  while (computed && i < now.size() &&
         std::abs(engine_.derivatives()[i] - now[i]) <= kSame * (std::abs(now[i]) + size(i)))
    ++i;
  engine_.restore(snapshot);
  engine_.compute(Stage::Outputs);
  if (!computed || i == now.size()) return;
  Explainer& explainer = engine_.machine().explainer();
  const std::string name = explainer.name_of(slots_[i]);
  engine_.machine().report(Severity::Warning,
                           explainer.message(Code::Solver, kNone,
                                             "the start is steady only for the sources' present values: what drives " +
                                                 (name.empty() ? "a state" : name) + " changes with the time"));
}

/// A parameter may change the direction of the drift, as a radius does. So the tangents' own rates grow along the
/// drift.
void Steady::differentiate(Tangents& tangents) {
  constexpr int kIterations = 20;
  const std::size_t count = slots_.size();
  if (count > engine_.description().states) {
    throw Failure(Code::Unsupported, "sensitivities of a steady start are not supported in a model with samples");
  }
  if (count == 0) return;
  const auto columns_of = [&](Slot first) {
    std::vector<Vector> columns(tangents.width(), Vector(count));
    for (Slot i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < columns.size(); ++k) columns[k][i] = tangents.of(first + i)[k];
    }
    return columns;
  };
  const auto rates_after = [&](double seconds) {
    engine_.set_states(moved(states_, drift_, seconds));
    engine_.compute(Stage::Derivatives);
    tangents.pass(tangents.flows().derivatives);
    return columns_of(kFirstStateSlot + static_cast<Slot>(count));
  };
  const auto move = [&](std::size_t k, const Vector& change, double factor) {
    for (std::size_t i = 0; i < count; ++i) tangents.set(slots_[i])[k] += factor * change[i];
  };
  engine_.compute(Stage::Outputs);
  tangents.pass(tangents.flows().event);
  const std::vector<Vector> first = columns_of(kFirstStateSlot), later = rates_after(span_), now = rates_after(0);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const std::vector<Vector> rates = rates_after(0);
    for (std::size_t k = 0; k < rates.size(); ++k) {
      const Vector growth = moved(later[k], now[k], -1);
      const Vector drift = balance_->after_span(moved(balance_->after_span(moved(rates[k], growth, 1)), growth, 1));
      move(k, balance_->correction(rates[k], drift), 1);
    }
  }
  const std::vector<Vector> found = columns_of(kFirstStateSlot);
  for (std::size_t k = 0; k < found.size(); ++k)
    move(k, balance_->idle_part(moved(found[k], first[k], -1), drifting_), -1);
}

std::optional<std::string> Steady::unsteadiness() {
  constexpr double kNear = 1e-2;
  states_ = present();
  peaks_.assign(states_.size(), 0);
  if (states_.empty() || !linearize(states_, kSettled)) return std::nullopt;
  const Verdict verdict = judge(kNear);
  if (verdict.distance <= kNear && verdict.acceleration <= 1) return std::nullopt;
  // The state that would soonest have changed by its own size.
  const auto pace = [this](std::size_t i) { return drifting_[i] ? 0 : std::abs(rates_[i]) / size(i); };
  std::size_t fastest = verdict.furthest;
  for (std::size_t i = 0; i < states_.size(); ++i) fastest = pace(i) > pace(fastest) ? i : fastest;
  return describe(fastest);
}

std::string Steady::describe(std::size_t i) const {
  Explainer& explainer = engine_.machine().explainer();
  const Variable* variable = explainer.variable_of(slots_[i]);
  const double rate = variable != nullptr && variable->negated ? -rates_[i] : rates_[i];
  return (variable != nullptr ? explainer.name_of(slots_[i]) : "a state") + " changes by " + number_text(rate, 4) +
         " a second";
}

Message Steady::refusal(const std::string& cause, SiteId site) const {
  Message message = engine_.machine().explainer().message(Code::NoConvergence, site, "");
  message.text = "no steady state or steady motion is found: " + cause;
  return message;
}

/// A drift that changes another's rate is the cause, as a speed that grows is of an angle that moves ever faster.
Message Steady::blame(const Verdict& verdict) {
  std::size_t culprit = verdict.acceleration > 1 ? verdict.accelerating : verdict.furthest;
  std::string cause = describe(culprit) + ", and does not settle";
  if (const std::optional<MatrixView> jacobian = verdict.acceleration > 1 ? system_->jacobian() : std::nullopt) {
    const Pattern& pattern = *jacobian->pattern;
    const std::size_t row = culprit;
    double greatest = 0;
    for (std::uint32_t k = pattern.starts[row]; k < pattern.starts[row + 1]; ++k) {
      const std::size_t column = pattern.columns[k];
      const double term = column < slots_.size() ? std::abs(jacobian->values[k] * verdict.drift[column]) : 0;
      if (term > greatest) greatest = term, culprit = column;
    }
    cause = describe(culprit) + ", and nothing holds it back";
  }
  const Description& description = engine_.description();
  const Slot rate = slots_[culprit] + (culprit < description.states ? description.states : 0);
  return refusal(cause, engine_.machine().explainer().site_computing(rate, description.routines.event));
}

}  // namespace sheave::runtime
