// SUNDIALS IDA: backward differentiation formulas of orders 1 to 5, for systems that are stiff and large.
//
// IDA chooses steps and orders, and predicts. The Corrector is its nonlinear solver, so it needs no linear one and
// never calls the residual function.
#include <ida/ida.h>

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "runtime/solver/methods/corrector.h"
#include "runtime/solver/methods/step_ends.h"
#include "runtime/solver/methods/vector.h"
#include "runtime/solver/stepper.h"

namespace sheave::runtime {
namespace {

template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

SUNContext make_context() {
  SUNContext context = nullptr;
#if SUNDIALS_VERSION_MAJOR >= 7
  if (SUNContext_Create(SUN_COMM_NULL, &context) != 0) throw std::bad_alloc();
  SUNContext_ClearErrHandlers(context);
#else
  if (SUNContext_Create(nullptr, &context) != 0) throw std::bad_alloc();
#endif
  return context;
}

class Ida final : public Stepper {
 public:
  Ida(System& system, const Scaling& scaling)
      : scaling_(scaling),
        corrector_(system, scaling, kTraits.strictness),
        states_(make_vector(system.size(), context_.get())),
        slopes_(make_vector(system.size(), context_.get())),
        work_(make_vector(system.size(), context_.get())) {
    constexpr int kMostFailures = 30;  // Each shortens the step fourfold.
    // Of the step. IDA only ever doubles it, to save Jacobians; ours serve any step.
    constexpr double kLeastGrowth = 1.5, kGreatestGrowth = 4;
    if (!solver_ || !memory_) throw std::bad_alloc();
    solver_->content = this;
    solver_->ops->gettype = [](SUNNonlinearSolver) { return SUNNONLINEARSOLVER_ROOTFIND; };
    solver_->ops->setsysfn = [](SUNNonlinearSolver, SUNNonlinSolSysFn) { return 0; };
    solver_->ops->solve = correct;
    N_VConst(0, states_.get());
    N_VConst(0, slopes_.get());
#if SUNDIALS_VERSION_MAJOR < 7
    IDASetErrHandlerFn(memory(), [](int, const char*, const char*, char*, void*){}, nullptr);
#endif
    const IDAResFn unused = [](double, N_Vector, N_Vector, N_Vector, void*) { return -1; };
    if (IDAInit(memory(), unused, 0, states_.get(), slopes_.get()) != IDA_SUCCESS) throw std::bad_alloc();
    IDASetUserData(memory(), this);
    IDAWFtolerances(memory(), weigh);
    IDASetNonlinearSolver(memory(), solver_.get());
    IDASetEtaMax(memory(), kGreatestGrowth);
    IDASetEtaFixedStepBounds(memory(), 1, kLeastGrowth);
    IDASetMaxConvFails(memory(), kMostFailures);
    IDASetMaxErrTestFails(memory(), kMostFailures);
  }

  Traits traits() const override { return kTraits; }

  void restart(std::span<const double> states, std::span<const double> slopes, double step) override {
    std::ranges::copy(states, values_of(states_.get()).begin());
    std::ranges::copy(slopes, values_of(slopes_.get()).begin());
    IDAReInit(memory(), time_ = 0, states_.get(), slopes_.get());
    IDASetInitStep(memory(), step);
    ends_.restart(states);
    attempted_ = refused_ = 0;
    corrector_.forget();
    on_probation_ = false;
  }

  bool carry_on() override {
    corrector_.forget();
    return on_probation_ = true;
  }

  bool step(double limit, double longest) override {
    if (!std::exchange(on_probation_, false)) return take_step(limit, longest);
    // The error estimate takes the solution to be smooth, and misses a kink once the step has been cut.
    constexpr double kLeastShare = 0.4;
    const std::uint64_t before = rejections();
    return limit - time_ >= kLeastShare * ask(IDAGetLastStep) && take_step(limit, longest) && rejections() == before;
  }

  double time() const override { return time_; }
  std::span<const double> states() const override { return values_of(states_.get()); }
  std::span<const double> slopes() const override { return values_of(slopes_.get()); }
  double next_step() const override { return ask(IDAGetCurrentStep); }
  std::uint64_t rejections() const override { return attempts_ - steps_; }

  std::span<const double> errors() override {
    IDAGetEstLocalErrors(memory(), work_.get());
    return values_of(work_.get());
  }

  void interpolate(double time, std::span<double> states) override { ends_.interpolate(time, states); }
  void differentiate(double time, std::span<double> slopes) override { ends_.differentiate(time, slopes); }
  double solve_shifted(std::span<double> values) override { return corrector_.solve_shifted(values); }

 private:
  static constexpr Traits kTraits = {.strictness = 2, .first_order = 2, .work = 4, .kept_steps = 6};

  void* memory() const { return memory_.get(); }

  double ask(int (*getter)(void*, double*)) const {
    double value = 0;
    getter(memory(), &value);
    return value;
  }

  bool take_step(double limit, double longest) {
    // A new bound on the length does not reach the step that IDA has already chosen, but a stop time does. That is kept
    // for when it is needed, since it also shortens the step after.
    constexpr double kSlack = 1.1;
    if (time_ > 0 && next_step() > kSlack * longest) limit = std::min(limit, time_ + longest);
    IDASetMaxStep(memory(), longest);
    IDASetStopTime(memory(), limit);
    const double from = time_;
    const std::uint64_t before = attempts_;
    const int flag = IDASolve(memory(), limit, &time_, states_.get(), slopes_.get(), IDA_ONE_STEP);
    if (exception_) std::rethrow_exception(std::exchange(exception_, nullptr));
    if (flag >= 0 && attempts_ > before) {
      ++steps_;
      int order = 0;
      IDAGetLastOrder(memory(), &order);
      ends_.add(time_, states(), order);
    }
    return flag >= 0 && time_ > from;
  }

  /// A jump may lie before the end of an attempt that was refused, so the steps do not grow until that is passed.
  void note_attempt(double end) {
    if (end < attempted_) refused_ = attempted_;
    attempted_ = end;
    if (end + next_step() / 2 < refused_) IDASetMaxStep(memory(), next_step());
  }

  /// IDA's estimate of the error is at least the correction times the step, over the span of the predictor's points.
  double hopeless_correction(double time) const {
    constexpr double kMargin = 1.5;
    int order = 0;
    IDAGetCurrentOrder(memory(), &order);
    return kMargin * (time - ends_.time_before(order)) / next_step();
  }

  /// The corrector sets the weights in each attempt, so IDA needs them from here only before its first.
  static int weigh(N_Vector states, N_Vector weights, void* data) {
    const Ida& self = *static_cast<Ida*>(data);
    if (self.time_ == 0) self.scaling_.weigh(values_of(states), 1, kTraits.strictness, values_of(weights));
    return 0;
  }

  static int correct(SUNNonlinearSolver solver, N_Vector /*guess*/, N_Vector correction, N_Vector weights,
                     double tolerance, int /*set_up*/, void* memory) {
    Ida& self = *static_cast<Ida*>(solver->content);
    double time = 0, cj = 0;
    N_Vector predicted = nullptr, slopes = nullptr, unused = nullptr;
    void* data = nullptr;
    IDAGetNonlinearSystemData(memory, &time, &predicted, &slopes, &unused, &unused, &unused, &cj, &data);
    ++self.attempts_;
    self.note_attempt(time);
    try {
      const Corrector::Problem problem{time,
                                       self.next_step(),
                                       cj,
                                       tolerance,
                                       self.hopeless_correction(time),
                                       values_of(predicted),
                                       values_of(slopes),
                                       values_of(weights)};
      return self.corrector_.solve(problem, values_of(correction)) ? 0 : SUN_NLS_CONV_RECVR;
    } catch (...) {
      self.exception_ = std::current_exception();
      return -1;
    }
  }

  Owner<SUNContext> context_{make_context(), [](SUNContext context) { SUNContext_Free(&context); }};
  const Scaling& scaling_;
  Corrector corrector_;
  StepEnds ends_{kTraits.kept_steps};
  Vector states_, slopes_, work_;
  Owner<SUNNonlinearSolver> solver_{SUNNonlinSolNewEmpty(context_.get()), SUNNonlinSolFreeEmpty};
  Owner<void*> memory_{IDACreate(context_.get()), [](void* memory) { IDAFree(&memory); }};
  std::exception_ptr exception_;  ///< On its way round IDA's C code.
  double time_ = 0;
  double attempted_ = 0, refused_ = 0;  ///< The ends of the last attempt, and of the last that failed.
  std::uint64_t attempts_ = 0, steps_ = 0;
  bool on_probation_ = false;  ///< After `carry_on`.
};

}  // namespace

std::unique_ptr<Stepper> make_ida(System& system, const Scaling& scaling) {
  return std::make_unique<Ida>(system, scaling);
}

}  // namespace sheave::runtime
