#include "runtime/solver/integrator.h"

#include <ida/ida.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <new>

#include "runtime/failure.h"
#include "runtime/messages/text.h"
#include "runtime/solver/corrector.h"
#include "runtime/solver/state_sizes.h"
#include "runtime/solver/vector.h"

namespace sheave::runtime {
namespace {

constexpr double kTooShort = 32;  // Roundings of the time: IDA refuses such a first step.
constexpr std::uint64_t kCheckedSteps = 50'000;

}  // namespace

/// IDA chooses steps and orders, and predicts. The Corrector is its nonlinear solver, so it needs no linear one and
/// never calls the residual function.
class Integrator::Ida {
  template <class Handle>
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

  Owner<SUNContext> context_{make_context(), [](SUNContext context) { SUNContext_Free(&context); }};

 public:
  Ida(Instance& instance, SolverCounts& counts)
      : corrector(instance, counts),
        sizes(instance),
        states(make_vector(instance.description().states, context_.get())),
        slopes(make_vector(instance.description().states, context_.get())),
        work(make_vector(instance.description().states, context_.get())),
        tolerance_(instance.experiment().tolerance) {
    constexpr int kMostFailures = 30;  // Each shortens the step fourfold.
    // Of the step. IDA only ever doubles it, to save Jacobians; ours serve any step.
    constexpr double kLeastGrowth = 1.5, kGreatestGrowth = 4;
    if (!solver_ || !memory_) throw std::bad_alloc();
    solver_->content = this;
    solver_->ops->gettype = [](SUNNonlinearSolver) { return SUNNONLINEARSOLVER_ROOTFIND; };
    solver_->ops->setsysfn = [](SUNNonlinearSolver, SUNNonlinSolSysFn) { return 0; };
    solver_->ops->solve = correct;
    N_VConst(0, states.get());
    N_VConst(0, slopes.get());
    IDASetErrHandlerFn(memory(), [](int, const char*, const char*, char*, void*) {}, nullptr);
    const IDAResFn unused = [](double, N_Vector, N_Vector, N_Vector, void*) { return -1; };
    if (IDAInit(memory(), unused, 0, states.get(), slopes.get()) != IDA_SUCCESS) throw std::bad_alloc();
    IDASetUserData(memory(), this);
    IDAWFtolerances(memory(), [](N_Vector values, N_Vector weights, void* self) {
      static_cast<Ida*>(self)->weigh(values_of(values), values_of(weights));
      return 0;
    });
    IDASetNonlinearSolver(memory(), solver_.get());
    IDASetEtaMax(memory(), kGreatestGrowth);
    IDASetEtaFixedStepBounds(memory(), 1, kLeastGrowth);
    IDASetMaxConvFails(memory(), kMostFailures);
    IDASetMaxErrTestFails(memory(), kMostFailures);
  }

  void* memory() { return memory_.get(); }

  double last_step() {
    double step = 0;
    IDAGetLastStep(memory(), &step);
    return step;
  }

  double next_step() {
    double step = 0;
    IDAGetCurrentStep(memory(), &step);
    return step;
  }

  long error_test_failures() {
    long count = 0;
    IDAGetNumErrTestFails(memory(), &count);
    return count;
  }

  void weigh(std::span<const double> values, std::span<double> weights) const {
    const double* size = sizes.values().data();
    const double scale = 1 / tolerance_;
#pragma omp simd
    for (std::size_t i = 0; i < values.size(); ++i) weights[i] = scale / (std::abs(values[i]) + size[i]);
  }

  /// After a step.
  void adapt_sizes() {
    if (!sizes.any_small()) return;
    IDAGetEstLocalErrors(memory(), work.get());
    sizes.discount_noise(last_step(), values_of(slopes.get()), values_of(work.get()));
    if (const Jacobian* jacobian = corrector.take_new_jacobian()) sizes.couple(*jacobian, values_of(states.get()));
    sizes.observe(values_of(states.get()));
  }

  Corrector corrector;
  StateSizes sizes;
  Vector states, slopes, work;
  std::exception_ptr exception;  ///< On its way round IDA's C code.

 private:
  static SUNContext make_context() {
    SUNContext context = nullptr;
    if (SUNContext_Create(nullptr, &context) != 0) throw std::bad_alloc();
    return context;
  }

  static int correct(SUNNonlinearSolver solver, N_Vector /*guess*/, N_Vector correction, N_Vector weights,
                     double tolerance, int /*set_up*/, void* memory) {
    Ida& self = *static_cast<Ida*>(solver->content);
    double time = 0, cj = 0;
    N_Vector predicted = nullptr, predicted_slopes = nullptr, unused = nullptr;
    void* data = nullptr;
    IDAGetNonlinearSystemData(memory, &time, &predicted, &predicted_slopes, &unused, &unused, &unused, &cj, &data);
    try {
      const Corrector::Problem problem{
          time, cj, tolerance, values_of(predicted), values_of(predicted_slopes), values_of(weights)};
      return self.corrector.solve(problem, values_of(correction)) ? SUN_NLS_SUCCESS : SUN_NLS_CONV_RECVR;
    } catch (...) {
      self.exception = std::current_exception();
      return SUN_NLS_EXT_FAIL;
    }
  }

  Owner<SUNNonlinearSolver> solver_{SUNNonlinSolNewEmpty(context_.get()), SUNNonlinSolFreeEmpty};
  Owner<void*> memory_{IDACreate(context_.get()), [](void* memory) { IDAFree(&memory); }};
  double tolerance_;
};

Integrator::Integrator(Instance& instance, SolverCounts& counts)
    : instance_(instance), counts_(counts), work_(instance.description().states), checked_time_(instance.time()) {
  if (!work_.empty()) ida_ = std::make_unique<Ida>(instance, counts);
}

Integrator::~Integrator() = default;

void Integrator::reset() {
  if (ida_) ida_->sizes.reset();
  restart();
}

void Integrator::restart() {
  time_ = start_ = instance_.time();
  started_ = on_probation_ = false;
  if (ida_) ida_->corrector.at_solution = false;
  instance_.compute(Instance::Stage::Derivatives);
  states_.assign(instance_.states().begin(), instance_.states().end());
  slopes_.assign(instance_.derivatives().begin(), instance_.derivatives().end());
}

void Integrator::go_on() {
  if (!started_) return restart();
  time_ = start_ = instance_.time();
  states_.assign(instance_.states().begin(), instance_.states().end());
  on_probation_ = true;
  ida_->corrector.forget();
}

void Integrator::leap(double limit) {
  constexpr double kShare = 1e-6, kRoundings = 1e3;
  restart();
  time_ =
      std::min(limit, time_ + std::max(kShare * instance_.experiment().interval, kRoundings * time_rounding(time_)));
}

double Integrator::longest_step() const {
  return std::min(instance_.experiment().longest_step(), instance_.longest_step());
}

/// What a state is about to reach counts towards its size, which spares one that leaves zero many short steps.
void Integrator::foresee_sizes(double step) {
  if (!ida_->sizes.is_coupled()) {
    instance_.set_time(time_);
    instance_.set_states(states_);
    ++counts_.jacobian_evaluations;
    if (const Jacobian* jacobian = instance_.state_jacobian()) ida_->sizes.couple(*jacobian, states_);
  }
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = std::abs(states_[i]) + step * std::abs(slopes_[i]);
  ida_->sizes.observe(work_);
}

/// The step at which Euler's method errs by a small share of the tolerance, from a difference for the second
/// derivatives. IDA's own choice knows only the first, and is some ten doublings shorter.
double Integrator::first_step(double limit) {
  constexpr double kError = 0.1, kShare = 0.1;
  const double longest = std::min(kShare * std::min(instance_.experiment().interval, longest_step()), limit - time_);
  if (ida_->sizes.any_small()) foresee_sizes(kShare * longest);
  const std::span<double> weights = values_of(ida_->work.get());
  ida_->weigh(states_, weights);
  const double trial = std::min(kShare * longest, 1 / weighted_norm(slopes_, weights));
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = states_[i] + trial * slopes_[i];
  instance_.set_time(time_ + trial);
  instance_.set_states(work_);
  ++counts_.residual_evaluations;
  if (!instance_.try_compute(Instance::Stage::Derivatives)) return trial;
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = instance_.derivatives()[i] - slopes_[i];
  const double step = std::sqrt(2 * kError * trial / weighted_norm(work_, weights));
  return step > 0 ? std::min(step, longest) : trial;
}

void Integrator::step(double limit) {
  if (!ida_) {
    ++counts_.steps;
    time_ = std::min(limit, time_ + std::max(longest_step(), kTooShort * time_rounding(time_)));
  } else if (!started_) {
    start(limit);
  } else if (!std::exchange(on_probation_, false)) {
    take_step(limit);
  } else {
    // The error estimate takes the solution to be smooth, and misses a kink once the step has been cut.
    constexpr double kLeastShare = 0.4;
    const double least = kLeastShare * ida_->last_step();
    if (limit - time_ >= least) {
      const long failures = ida_->error_test_failures();
      take_step(limit);
      if (ida_->error_test_failures() == failures) return;
    }
    instance_.set_time(start_);
    instance_.set_states(states_);
    restart();
    start(limit);
  }
}

void Integrator::start(double limit) {
  if (limit - time_ <= kTooShort * time_rounding(limit)) {
    time_ = limit;
    return;
  }
  std::copy(states_.begin(), states_.end(), values_of(ida_->states.get()).begin());
  std::copy(slopes_.begin(), slopes_.end(), values_of(ida_->slopes.get()).begin());
  IDAReInit(ida_->memory(), time_, ida_->states.get(), ida_->slopes.get());
  IDASetInitStep(ida_->memory(), first_step(limit));
  ida_->corrector.forget();
  started_ = true;
  take_step(limit);
}

void Integrator::take_step(double limit) {
  // A transient may be faster than the time can resolve, but not for long.
  constexpr int kMostStalls = 300;
  ida_->corrector.fault.reset();
  // A new bound on the length does not reach the step that IDA has already chosen, but a stop time does. That is kept
  // for when it is needed, since it also shortens the step after.
  constexpr double kSlack = 1.1;
  const double longest = longest_step();
  if (ida_->next_step() > kSlack * longest) limit = std::min(limit, time_ + longest);
  IDASetMaxStep(ida_->memory(), longest);
  IDASetStopTime(ida_->memory(), limit);
  const double from = time_;
  for (int stalls = 0; time_ <= from; ++stalls) {
    if (stalls == kMostStalls) return retry(limit, "its steps have shrunk to nothing");
    const int flag = IDASolve(ida_->memory(), limit, &time_, ida_->states.get(), ida_->slopes.get(), IDA_ONE_STEP);
    if (ida_->exception) std::rethrow_exception(std::exchange(ida_->exception, nullptr));
    if (flag == IDA_TOO_MUCH_ACC) give_up("the tolerance is finer than the precision of the numbers");
    if (flag == IDA_ERR_FAIL) return retry(limit, "no step is short enough to meet the tolerance");
    if (flag < 0) return retry(limit, "it converges at no step size");
    ida_->adapt_sizes();
    instance_.follow_waves();
    if (++counts_.steps % kCheckedSteps == 0) check_headway();
  }
}

/// No step could be taken. The sizes that were inferred for small states may have asked too much.
void Integrator::retry(double limit, const std::string& cause) {
  if (!ida_->sizes.relax()) give_up(cause);
  ida_->corrector.at_solution = false;
  place(time_);
  restart();
  start(limit);
}

/// Where a derivative jumps to and fro without events, as with sign(), the steps are tiny and most need a new Jacobian.
void Integrator::check_headway() {
  constexpr double kMostSteps = 1e11, kMostLabouredSteps = 2e7;  // For the whole run, at this pace.
  const SolverCounts before = std::exchange(checked_counts_, counts_);
  const double progress = time_ - std::exchange(checked_time_, time_);
  const std::uint64_t jacobians = counts_.jacobian_evaluations - before.jacobian_evaluations;
  const bool laboured = jacobians > kCheckedSteps / 2 + (counts_.events - before.events);
  if (kCheckedSteps * instance_.experiment().duration() <= progress * (laboured ? kMostLabouredSteps : kMostSteps))
    return;
  if (ida_->sizes.relax()) return;
  give_up("its last " + std::to_string(kCheckedSteps) + " steps covered only " + number_text(progress, 2) + " s");
}

void Integrator::place(double time) {
  if (ida_ && std::exchange(ida_->corrector.at_solution, false) && time == instance_.time()) return;
  instance_.set_time(time);
  if (!ida_) return;
  if (!started_) {
    for (std::size_t i = 0; i < work_.size(); ++i) work_[i] = states_[i] + (time - start_) * slopes_[i];
    instance_.set_states(work_);
  } else if (time >= time_ || IDAGetDky(ida_->memory(), time, 0, ida_->work.get()) != IDA_SUCCESS) {
    instance_.set_states(values_of(ida_->states.get()));
  } else {
    instance_.set_states(values_of(ida_->work.get()));
  }
}

bool Integrator::has_overlooked() {
  constexpr double kMostError = 30;  // In tolerances. The interpolant of a good step errs by a few.
  const double time = instance_.time();
  if (!started_ || time >= time_ || ida_->last_step() <= instance_.experiment().interval) return false;
  if (!instance_.try_compute(Instance::Stage::Derivatives)) return false;
  if (IDAGetDky(ida_->memory(), time, 1, ida_->work.get()) != IDA_SUCCESS) return false;
  const std::span<double> defect = values_of(ida_->work.get());
  std::ranges::transform(instance_.derivatives(), defect, defect.begin(), std::minus<>());
  ida_->weigh(instance_.states(), work_);
  // The first estimate is cheap, but overrates stiff states.
  return ida_->last_step() * weighted_norm(defect, work_) > kMostError &&
         ida_->corrector.error_from(defect, work_) > kMostError;
}

/// Blames the model's fault if there was one, and otherwise the state whose error is greatest.
void Integrator::give_up(const std::string& cause) {
  if (ida_->corrector.fault) throw Failure(*ida_->corrector.fault);
  ida_->corrector.at_solution = false;
  place(time_);
  instance_.compute(Instance::Stage::Derivatives);
  ida_->weigh(instance_.states(), work_);
  IDAGetEstLocalErrors(ida_->memory(), ida_->work.get());
  for (std::size_t i = 0; i < work_.size(); ++i) work_[i] *= std::abs(values_of(ida_->work.get())[i]);
  const Slot state = kFirstStateSlot + static_cast<Slot>(std::max_element(work_.begin(), work_.end()) - work_.begin());
  const Slot derivative = state + instance_.description().states;
  Explainer& explainer = instance_.machine().explainer();
  const SiteId site = explainer.site_computing(derivative, instance_.description().routines.derivatives);
  Message message = explainer.message(Code::Solver, site, "the solver gave up: " + cause);
  if (const Variable* variable = explainer.variable_of(state)) {
    const double slope = instance_.machine()[derivative];
    message.notes.push_back({{},
                             "the state that holds it back is " + explainer.binding_of(state) + ", changing by " +
                                 number_text(variable->negated ? -slope : slope) + " a second"});
  }
  explainer.add_operands(message, site);
  message.notes.push_back(
      {{}, "look for a solution that grows without bound, or a jump without an event, as of sign() or noEvent()"});
  throw Failure(std::move(message));
}

}  // namespace sheave::runtime
