#include <algorithm>
#include <cmath>
#include <optional>
#include <random>

#include "runtime/engine/newton.h"
#include "runtime/engine/singular.h"
#include "runtime/failure.h"
#include "runtime/messages/text.h"

namespace sheave::runtime {
namespace {

constexpr int kTrials = 24;  // Of perturbed guesses.

class NonlinearSolver final : public LoopSolver {
 public:
  NonlinearSolver(Machine& machine, const Loop& loop)
      : LoopSolver(machine, loop), newton_(system_), x_(system_.size()), guess_(x_.size()) {}

  bool solve(std::uint64_t epoch, bool between_events) override {
    Machine& machine = system_.machine();
    if (std::exchange(epoch_, epoch) != epoch || !between_events) newton_.forget_jacobian();
    const bool first = !solved_ && machine.initializing();
    system_.read_unknowns(guess_);
    if (first) guess_ = start_values();
    x_ = guess_;
    // An integrator's trial is better refused than solved on another branch, unless no shorter step could help.
    if (newton_.iterate(x_, first) || ((!machine.tentative || system_.factors().singular()) && fall_back())) {
      // A state that starts at -1e-20 would fail `x >= 0`, or grow away from an unstable rest.
      if (machine.initializing()) newton_.round_to_zero(x_);
      if (!is_within_bounds(x_) && (first || (is_within_bounds(guess_) && has_jumped()))) seek_within_bounds();
      running_ = !machine.initializing();
      return solved_ = true;
    }
    newton_.forget_jacobian();
    explain();
    system_.write_unknowns(guess_);
    return false;
  }

  Factors* factors_at_solution() override {
    newton_.forget_jacobian();
    return system_.linearize() ? &system_.factors() : nullptr;
  }

  /// Newton's method is content with any of a family of solutions, so the first solution is looked at once.
  void review() override {
    if (!solved_ || std::exchange(reviewed_, true)) return;
    Machine& machine = system_.machine();
    const std::vector<double> solution = x_;
    // The slots of a loop that only initialises may have moved on.
    const Factors* factors = running_ ? factors_at_solution() : &system_.factors();
    if (factors == nullptr || !factors->singular()) return;
    const std::vector<double> saved = machine.slots();
    std::vector<double> residuals(x_.size());
    std::optional<Message> message;
    bool always = false;
    if (has_neighbour(solution) && system_.evaluate(solution, residuals) && system_.linearize() &&
        factors->singular()) {
      always = running_ && always_singular(system_, solution);
      message = explain_singular(system_, solution, always ? "nothing determines " : "the equations do not determine ");
    }
    std::copy(saved.begin(), saved.end(), machine.slots().begin());
    newton_.forget_jacobian();
    if (!message) return;
    if (always) throw Failure(std::move(*message));
    message->notes.push_back({{}, "the run goes on with one of the solutions"});
    machine.report(Severity::Warning, std::move(*message));
  }

 private:
  /// Whether there is another solution a little way along the null vector. At a double root there is none.
  bool has_neighbour(const std::vector<double>& solution) {
    constexpr double kDistance = 1e-2;
    const std::vector<double> direction = system_.factors().null_vector();
    const auto size_of = [&](auto part) {
      double size = 0;
      for (std::size_t i = 0; i < solution.size(); ++i)
        size = std::max(size, std::abs(part(i)) / scale(i, solution[i]));
      return size;
    };
    const double stride = kDistance / size_of([&](std::size_t i) { return direction[i]; });
    std::vector<double> guess = solution;
    for (std::size_t i = 0; i < guess.size(); ++i) guess[i] += stride * direction[i];
    if (!iterate_from(std::move(guess), false)) return false;
    return size_of([&](std::size_t i) { return x_[i] - solution[i]; }) > kDistance / 2;
  }

  std::vector<double> start_values() {
    std::vector<double> values;
    for (const Loop::Unknown& unknown : system_.loop().unknowns) {
      values.push_back(system_.machine().value_or(unknown.start, 0));
    }
    return values;
  }

  bool from(const std::vector<double>& guess, bool (Newton::*method)(std::vector<double>&)) {
    x_ = guess;
    newton_.forget_jacobian();
    return (newton_.*method)(x_);
  }

  bool iterate_from(std::vector<double> guess, bool bounded) {
    x_ = std::move(guess);
    newton_.forget_jacobian();
    return newton_.iterate(x_, bounded);
  }

  /// From the methods that stay nearest to the guess to those that stray furthest.
  bool fall_back() {
    constexpr int kNearTrials = 3;
    if (iterate_from(guess_, false) || from(guess_, &Newton::descend)) return true;
    std::minstd_rand random;
    for (int trial = 0; trial < kTrials; ++trial) {
      if (trial == kNearTrials &&
          (from(guess_, &Newton::bracket) || from(guess_, &Newton::follow) || iterate_from(start_values(), false)))
        return true;
      if (iterate_from(perturbed(trial, random), true)) return true;
    }
    return false;
  }

  std::vector<double> bounded(std::vector<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Loop::Unknown& unknown = system_.loop().unknowns[i];
      values[i] = std::max(values[i], system_.machine().value_or(unknown.min, -HUGE_VAL));
      values[i] = std::min(values[i], system_.machine().value_or(unknown.max, HUGE_VAL));
    }
    return values;
  }

  bool is_within_bounds(const std::vector<double>& values) {
    constexpr double kSlack = 1e-6;
    const Machine& machine = system_.machine();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Loop::Unknown& unknown = system_.loop().unknowns[i];
      const double beyond = std::max(machine.value_or(unknown.min, -HUGE_VAL) - values[i],
                                     values[i] - machine.value_or(unknown.max, HUGE_VAL));
      if (beyond > 0 && beyond > kSlack * scale(i, values[i])) return false;
    }
    return true;
  }

  double scale(std::size_t i, double value) {
    return std::abs(value) + system_.machine().nominal(system_.loop().unknowns[i].nominal);
  }

  bool has_jumped() {
    for (std::size_t i = 0; i < x_.size(); ++i) {
      if (std::abs(x_[i] - guess_[i]) > scale(i, guess_[i]) / 2) return true;
    }
    return false;
  }

  /// Exchanges the solution for one that respects min and max, if it finds one.
  void seek_within_bounds() {
    const std::vector<double> outside = x_, guess = std::exchange(guess_, bounded(guess_));
    std::minstd_rand random;
    bool found = iterate_from(guess_, true);
    for (int trial = 0; !found && trial < kTrials; ++trial)
      found = iterate_from(bounded(perturbed(trial, random)), true);
    guess_ = guess;
    if (found) return newton_.round_to_zero(x_);
    x_ = outside;
    std::vector<double> residuals(x_.size());
    if (system_.evaluate(x_, residuals)) factors_at_solution();
  }

  /// The first trials move every unknown upwards, since a guess of zero most often stands for a positive quantity.
  std::vector<double> perturbed(int trial, std::minstd_rand& random) {
    constexpr double kSizes[] = {1e-3, 0.1, 1, 0.1, 1, 10, 100, 1e4};
    constexpr int kUpwardTrials = 3;
    std::vector<double> values = guess_;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double share = static_cast<double>(random() % 1000 + 500) / 1000;
      const double sign = trial < kUpwardTrials || random() % 64 < 32 ? 1 : -1;
      const double size = std::max(std::abs(values[i]), system_.machine().nominal(system_.loop().unknowns[i].nominal));
      values[i] += sign * share * size * kSizes[trial % std::size(kSizes)];
    }
    return values;
  }

  void explain() {
    Machine& machine = system_.machine();
    Explainer& explainer = machine.explainer();
    const Loop& loop = system_.loop();
    std::vector<double> residuals(x_.size());
    if (!system_.evaluate(guess_, residuals)) return;  // That fault says more.
    std::vector<std::string> names, guesses;
    for (const Loop::Unknown& unknown : loop.unknowns) {
      if (explainer.variable_of(unknown.slot) == nullptr) continue;
      names.push_back(explainer.name_of(unknown.slot));
      guesses.push_back(explainer.binding_of(unknown.slot));
    }
    const auto smaller = [](double a, double b) { return std::abs(a) < std::abs(b); };
    const auto worst = std::max_element(residuals.begin(), residuals.end(), smaller);
    const SiteId site = loop.equations[worst - residuals.begin()];
    const std::string what = x_.size() == 1 ? "this equation" : "this and the equations that are solved with it";
    Message message =
        explainer.message(Code::NoConvergence, site,
                          "no solution of " + what + " was found" + (names.empty() ? "" : " for " + list_text(names)));
    explainer.add_operands(message, site);
    if (!guesses.empty()) {
      message.notes.push_back(
          {{}, "from the guess " + list_text(guesses) + ", its sides differ by " + number_text(std::abs(*worst))});
    }
    std::vector<SiteId> others = loop.equations;
    std::erase(others, site);
    explainer.add_places(message, others, "solved together with this");
    if (machine.initializing()) message.notes.push_back({{}, "if there is a solution, give start values nearer to it"});
    machine.fail(std::move(message));
  }

  Newton newton_;
  std::vector<double> x_, guess_;
  std::uint64_t epoch_ = 0;
  bool solved_ = false, reviewed_ = false;
  bool running_ = false;  ///< It has been solved since initialisation.
};

}  // namespace

std::unique_ptr<LoopSolver> make_nonlinear_solver(Machine& machine, const Loop& loop) {
  return std::make_unique<NonlinearSolver>(machine, loop);
}

}  // namespace sheave::runtime
