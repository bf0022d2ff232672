#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "runtime/engine/loop_equations.h"
#include "runtime/engine/root_finder.h"
#include "runtime/engine/singular.h"
#include "runtime/failure.h"

namespace sheave::runtime {
namespace {

class NonlinearSolver final : public LoopSolver {
 public:
  NonlinearSolver(Machine& machine, const Loop& loop)
      : LoopSolver(machine, loop), equations_(system_), finder_(equations_), x_(system_.size()) {}

  bool solve(std::uint64_t epoch, bool between_events) override {
    using Guess = RootFinder::Guess;
    Machine& machine = system_.machine();
    const bool switched = std::exchange(epoch_, epoch) != epoch || !between_events;
    const bool first = !solved_ && machine.initializing();
    if (switched || !solved_) equations_.read_attributes();
    system_.read_unknowns(x_);
    if (first) std::ranges::transform(equations_.attributes(), x_.begin(), &Attributes::start);
    if (moves_) system_.hush();
    const Guess origin = first ? Guess::Start : between_events ? Guess::Nearby : Guess::Before;
    if (switched) finder_.newton().forget_jacobian();
    // A state that starts at -1e-20 would fail `x >= 0`, or grow away from an unstable rest.
    if (finder_.solve(x_, {.guess = origin,
                           .tentative = machine.tentative,
                           .rounded = machine.initializing(),
                           .brief = machine.real_time}) &&
        system_.complete_trace()) {
      moves_ = x_ != finder_.guess();
      running_ = !machine.initializing();
      return solved_ = true;
    }
    ++machine.loops_given_up;
    explain();
    system_.write_unknowns(finder_.guess());
    return false;
  }

  Factors* factors_at_solution() override {
    finder_.newton().forget_jacobian();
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
    finder_.newton().forget_jacobian();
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
    // An unknown at zero has no size, and a family of solutions is found from any distance.
    std::vector<double> sizes;
    for (std::size_t i = 0; i < solution.size(); ++i) {
      const double size = std::max({std::abs(solution[i]), finder_.newton().typical(i), finder_.newton().reach(i)});
      sizes.push_back(size > 0 ? size : 1);
    }
    const auto length_of = [&](auto part) {
      double length = 0;
      for (std::size_t i = 0; i < solution.size(); ++i) length = std::max(length, std::abs(part(i)) / sizes[i]);
      return length;
    };
    const double stride = kDistance / length_of([&](std::size_t i) { return direction[i]; });
    std::vector<double> other = solution;
    for (std::size_t i = 0; i < other.size(); ++i) other[i] += stride * direction[i];
    if (!finder_.newton().iterate(other, {})) return false;
    return length_of([&](std::size_t i) { return other[i] - solution[i]; }) > kDistance / 2;
  }

  void explain() {
    Machine& machine = system_.machine();
    Explainer& explainer = machine.explainer();
    const Loop& loop = system_.loop();
    std::vector<double> residuals(x_.size());
    if (!system_.evaluate(finder_.guess(), residuals)) return;  // That fault says more.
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
    if (machine.real_time) message.notes.push_back({{}, "with a fixed step, the search for one is cut short"});
    machine.fail(std::move(message));
  }

  LoopEquations equations_;
  RootFinder finder_;
  std::vector<double> x_;
  std::uint64_t epoch_ = 0;
  bool solved_ = false, reviewed_ = false;
  bool moves_ = false;    ///< The last guess was not the root.
  bool running_ = false;  ///< It has been solved since initialisation.
};

}  // namespace

std::unique_ptr<LoopSolver> make_nonlinear_solver(Machine& machine, const Loop& loop) {
  return std::make_unique<NonlinearSolver>(machine, loop);
}

}  // namespace sheave::runtime
