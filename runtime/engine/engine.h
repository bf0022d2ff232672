// One running copy of a model, driven step by step. It integrates nothing: that is for a Simulation, or an FMU's host.
//
//   Engine engine(description, routines, messages);
//   engine.set(slot, value);                     parameters
//   engine.prepare(experiment);
//   engine.set(slot, value);                     inputs
//   engine.solve_initial();                      any number of times
//   engine.begin();
//   set_time, set_states, compute, margins;        trials, at any time since the last event or completed step
//   complete_step, handle_event
//   engine.end();
//
// Calls throw a Failure unless they say otherwise. Engines share nothing that changes, so each may have a thread.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "runtime/algebra/jacobian.h"
#include "runtime/engine/agenda.h"
#include "runtime/engine/delay.h"
#include "runtime/engine/experiment.h"
#include "runtime/engine/loop.h"
#include "runtime/engine/machine.h"
#include "runtime/engine/mixed_loop.h"
#include "runtime/engine/relations.h"
#include "runtime/engine/samples.h"
#include "runtime/engine/state_sets.h"
#include "runtime/engine/transport.h"
#include "runtime/engine/validity.h"

namespace sheave::runtime {

class InputSignals;

/// Is told what an engine has just computed, so that it can carry derivatives along. It may throw a Failure.
class Witness {
 public:
  enum class Moment : std::uint8_t {
    Prepared,     ///< The parameters have their values.
    Initialized,  ///< The initial system is solved, and no action has been taken yet.
    EventOpened,  ///< Every variable has its value from before the event.
    Iterated,     ///< The equations of one event iteration are computed, and its actions are still to come.
    EventEnded,
    Choosing,  ///< Every variable is current, and other states may be chosen.
    Chosen,    ///< They have been.
  };

  virtual void witness(Moment moment) = 0;

 protected:
  ~Witness() = default;
};

class Engine final : private Server {
 public:
  using Stage = runtime::Stage;

  /// All that changes while running, but for the insides of external objects. Only its own engine can take it back.
  struct Snapshot {
    std::vector<double> slots;
    std::vector<Relations::Memory> relations;
    std::vector<std::uint32_t> watched;
    std::vector<double> ticks;
    std::vector<DelayLine> delays;
    std::vector<TransportLine> transports;
    bool terminated = false;
  };

  /// All three must outlive it.
  Engine(const Description& description, const SheaveRoutine* routines, MessageSink& messages);
  /// Destroys the external objects.
  ~Engine();

  const Description& description() const { return machine_.description(); }
  const Experiment& experiment() const { return experiment_; }
  Machine& machine() { return machine_; }
  Relations& relations() { return relations_; }

  // Values. Those that are computed are current only up to the stage that was last asked for.
  std::span<const double> slots() { return machine_.slots(); }
  std::span<const double> states() { return slots().subspan(kFirstStateSlot, description().states); }
  std::span<const double> derivatives() { return slots().subspan(kFirstStateSlot + states().size(), states().size()); }
  double time() const { return machine_.time(); }
  double nominal(std::size_t state) const { return machine_.nominal(description().nominals[state]); }
  /// A parameter, before `prepare`; or an input, after it. A Variable may be `negated`; this is its slot's value.
  void set(Slot slot, double value);
  void set_string(Slot slot, const char* text);
  void set_time(double time);
  void set_states(std::span<const double> states);
  /// The states have been written in place.
  void invalidate() { stage_ = Stage::Nothing; }
  /// An input that changes in the next event, so that pre() has its old value there.
  void set_at_event(Slot slot, double value) { jumps_.emplace_back(slot, value); }
  /// For a run whose length turns out other than was thought. The start and the tolerance stay as they were.
  void set_span(const Experiment& experiment) { experiment_ = experiment; }
  /// From now on `inputs`, which must outlive this, set the model's inputs at each time.
  void drive(InputSignals& inputs) { inputs_ = &inputs; }
  bool is_driven() const { return inputs_ != nullptr; }
  /// `witness` may be null. Returns the one before.
  Witness* show_to(Witness* witness) { return std::exchange(witness_, witness); }

  // Initialisation
  /// Computes the parameters and constructs the external objects. Once.
  void prepare(const Experiment& experiment);
  /// Solves the initial system, for every variable.
  void solve_initial();
  /// Ends initialisation. Time events at the start are left to `handle_event`; `next_time_event` tells of them.
  void begin();
  /// After `begin`, for an experiment with a step: from now on each call has bounded work, and allocates only for a
  /// message or a String.
  void enter_real_time();

  // Between events
  /// Computes what is not yet current. It refuses derivatives that are infinite or NaN.
  void compute(Stage stage);
  /// The same for an integrator's guess: a fault gives false, as Machine::attempt does.
  bool try_compute(Stage stage);
  /// As `try_compute` of Stage::Roots, and replaces `signals`: the margins of Relations::watched, in their order, and
  /// then all others.
  bool trace(std::vector<Signal>& signals);
  /// Relations::depths where the model has a fault, from as much as can be computed there.
  std::vector<double> depths_at_fault();
  /// The unknowns of the nonlinear loops that are solved between events. Each loop starts from the values that they
  /// have.
  void get_guesses(std::vector<double>& values);
  void set_guesses(std::span<const double> values);
  /// The present values may be shown to the user. Computes all that could have a fault, whatever is shown, checks
  /// assertions and bounds, and refuses a variable that is infinite or NaN.
  void inspect();
  /// Names the equation that made the value in `slot` infinite or NaN.
  Message explain_not_finite(Slot slot);
  /// The event indicators, `relations().size()` of them: positive until an event is due.
  void margins(std::span<double> values);
  /// Whether a jump is due to come out of a transport, or a delay that varies. It has no event indicator.
  bool has_overdue_jump();
  /// The present values are final: records them for delay(), and checks assertions. Returns true if other states were
  /// chosen, so that an integrator must start again. Unless it `chooses`, that is left to an event, and true asks for
  /// one.
  bool complete_step(bool chooses = true);
  /// Of the derivatives by the states, with the whole diagonal and perhaps a border; null after a fault.
  const Jacobian* state_jacobian();
  /// Straight after `state_jacobian` has succeeded: how much rounding may have changed each derivative.
  void estimate_rounding(std::span<double> errors);
  /// Of the derivatives and outputs by the states and inputs. Needs Description::linearization.
  const Jacobian& linearization();
  /// Computes a chain's partial derivatives at the present values. False after a fault.
  bool compute_partials(const Chain& chain);
  /// After that: the factors of the loop of each of the chain's implicits.
  std::span<Factors* const> loop_factors() const { return factors_; }
  /// The longest step that leaves each delay() looking at the past, unless that would be very short.
  double longest_step() const;
  /// The first time after `time` at which an input's slope changes, or kNever.
  double next_corner(double time) const;

  // Events
  /// Or kNever. It changes only in `begin` and `handle_event`.
  double next_time_event() const { return next_time_event_; }
  /// Iterates until the discrete variables rest, and checks assertions. Returns true if a state has changed.
  bool handle_event();
  /// Computes every variable as the first iteration of an event would. Only `restore` can go on from there.
  void preview_event();
  /// An event at a point that may be thrown away: no time event comes, and nothing is checked but what when-clauses do.
  /// The samples whose slots are in `ticking` tick. Returns true if a state has changed.
  bool try_event(std::span<const Slot> ticking = {});
  /// The point that `try_event` has left is to be gone on from: checks it, as the end of any event does.
  void accept_event() { conclude_event(); }
  /// The sites of the relations and samples that set off the last event.
  std::span<const SiteId> causes() const { return causes_; }
  /// The model has called terminate().
  bool terminated() const { return machine_.terminated; }
  /// The event at which terminal() is true.
  void end();

  /// It reuses the memory of an earlier one.
  void save(Snapshot& snapshot);
  void restore(const Snapshot& snapshot);

 private:
  bool serve(SheaveService service, std::uint32_t index) override;
  bool solve_loop(std::uint32_t loop);
  bool settle_loop(std::uint32_t loop);
  LoopSolver& solver_of(std::uint32_t loop);
  /// Discrete values may have changed, and with them the matrices of loops.
  void begin_epoch();
  bool advance_stage(Stage stage);
  bool run_stages(Stage stage);
  bool keeps_records() const { return !delays_.empty() || !transports_.empty(); }
  void record();
  bool settle_delays(Stage stage);
  void check_values();
  void tell(Witness::Moment moment) {
    if (witness_ != nullptr) witness_->witness(moment);
  }
  void require_finite(std::span<const double> values, RoutineId routine);

  bool follow_homotopy();
  void open_event();
  bool iterate_event();
  void require_finite_reinits();
  [[noreturn]] void refuse_endless_event();
  void conclude_event();
  void schedule();

  Machine machine_;
  Experiment experiment_;
  Relations relations_;
  Samples samples_;
  StateChooser chooser_;
  Validity validity_;
  Agenda agenda_;
  std::vector<DelayLine> delays_;
  std::vector<TransportLine> transports_;
  std::vector<std::unique_ptr<LoopSolver>> loops_;  ///< Each is made when it is first solved.
  std::vector<MixedSolver> mixed_loops_;
  std::optional<Jacobian> state_jacobian_, linearization_;
  InputSignals* inputs_ = nullptr;
  Witness* witness_ = nullptr;
  std::vector<std::pair<Slot, double>> jumps_;

  Stage stage_ = Stage::Nothing;
  bool between_events_ = false;
  std::uint64_t epoch_ = 0;  ///< Counts the changes of discrete values.
  double next_time_event_ = kNever;
  std::vector<SiteId> causes_;
  std::vector<double> old_states_;
  std::vector<Factors*> factors_;
  std::vector<Slot> guesses_;
};

}  // namespace sheave::runtime
