#include "runtime/solver/settling.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/engine/engine.h"

namespace sheave::runtime {
namespace {

/// A defect is searched away only if it is this many times one that is of no account.
constexpr double kWorthASearch = 10;

/// The search for the place where one state has no defect. Places are offsets from where Newton's correction left it.
class Search {
 public:
  Search(const Settling::Stiff& stiff, double first_move)
      : stiff_(stiff), yield_(first_move / stiff.defect), last_{-first_move, stiff.defect} {}

  std::size_t state() const { return stiff_.state; }
  double place() const { return place_; }
  double misfit(double derivative) const { return std::abs(derivative - stiff_.slope) / stiff_.slight; }

  /// Takes the derivative at the present place, and goes to the next. False if it stays.
  bool advance(double derivative) {
    if (is_hopeless_ || misfit(derivative) <= (place_ == 0 ? kWorthASearch : 1)) return false;
    const Point point{place_, derivative - stiff_.slope};
    (point.defect > 0 ? low_ : high_) = place_;
    place_ += step_from(point);
    if (!(place_ > low_ && place_ < high_)) place_ = std::midpoint(low_, high_);
    is_hopeless_ = !(std::abs(place_) <= Settling::kMostMove * stiff_.tolerance);
    if (is_hopeless_) place_ = 0;
    return true;
  }

 private:
  struct Point {
    double place = NAN, defect = NAN;
  };

  /// Along the secant through the last two points that are not on the flat side of a corner.
  double step_from(const Point& point) {
    constexpr double kStalest = 10, kGrowth = 4, kLeastLeap = 0.05;
    const auto is_level_with = [&](double defect) { return std::abs(point.defect - defect) < 0.01 * std::abs(defect); };
    if (is_level_with(last_.defect)) flat_ = std::exchange(last_, std::exchange(earlier_, {})).defect;
    if (is_level_with(flat_)) {
      const double leap = std::max(kGrowth * std::abs(point.place), kLeastLeap * stiff_.tolerance);
      return std::copysign(std::min(leap, (high_ - low_) / 2), point.defect);
    }
    const double secant = (point.place - last_.place) / (last_.defect - point.defect);
    earlier_ = std::exchange(last_, point);
    // Newton's correction may have crossed a corner, and so may a secant that is far from the Jacobian's slope.
    const bool is_trusted = point.place != 0 && secant > yield_ / kStalest && secant < kStalest * yield_;
    return point.defect * (is_trusted ? secant : yield_);
  }

  Settling::Stiff stiff_;
  double yield_;  ///< The move that takes away a unit of the defect, by the Jacobian.
  Point last_, earlier_;
  double flat_ = NAN;  ///< The defect on the flat side, if that has been found.
  double place_ = 0, low_ = -kNever, high_ = kNever;
  bool is_hopeless_ = false;
};

}  // namespace

void settle_roughly(Engine& engine, const Settling& settling) {
  std::vector<double> states(settling.moves.size());
  std::ranges::transform(engine.states(), settling.moves, states.begin(), std::plus());
  engine.set_states(states);
}

void settle_closely(Engine& engine, const Settling& settling) {
  constexpr int kMostRounds = 12;
  settle_roughly(engine, settling);
  std::vector<Search> searches;
  for (const Settling::Stiff& stiff : settling.stiff) {
    const double move = settling.moves[stiff.state];
    if (move * stiff.defect > 0 && stiff.slight > 0 && std::abs(stiff.defect) > kWorthASearch * stiff.slight)
      searches.emplace_back(stiff, move);
  }
  if (searches.empty()) return;
  const std::vector<double> rough(engine.states().begin(), engine.states().end());
  // States that drive each other can mislead each other's searches, so the best round counts, and not the last.
  std::vector<double> states = rough, best = rough;
  double least = kNever;
  for (int round = 0; round < kMostRounds && engine.try_compute(Stage::Derivatives); ++round) {
    double misfit = 0;
    for (const Search& search : searches) misfit += search.misfit(engine.derivatives()[search.state()]);
    if (misfit < least) least = misfit, best = states;
    bool has_moved = false;
    for (Search& search : searches) {
      has_moved |= search.advance(engine.derivatives()[search.state()]);
      states[search.state()] = rough[search.state()] + search.place();
    }
    if (!has_moved) break;
    engine.set_states(states);
  }
  if (states != best) engine.set_states(best);
}

}  // namespace sheave::runtime
