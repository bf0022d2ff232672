// All that the runtime knows of a model besides its code: plain tables, which a built simulator carries serialised.
// docs/methods.md says what is computed with them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/message.h"

namespace sheave::runtime {

using Slot = std::uint32_t;
using TextId = std::uint32_t;     ///< In Description::texts; 0 is the empty text.
using NameId = std::uint32_t;     ///< In Description::names.
using SiteId = std::uint32_t;     ///< In Description::sites.
using RoutineId = std::uint32_t;  ///< In SheaveModel::routines, and Description::routine_sites.
inline constexpr std::uint32_t kNone = ~std::uint32_t{0};

// The slots that the runtime sets. After them come the states, and then the states' derivatives in the same order.
inline constexpr Slot kTimeSlot = 0;
inline constexpr Slot kInitialSlot = 1;   ///< initial()
inline constexpr Slot kTerminalSlot = 2;  ///< terminal()
inline constexpr Slot kHomotopySlot = 3;  ///< From 0, the simplified system, to 1, the actual one.
inline constexpr Slot kFirstStateSlot = 4;

/// One part of a dotted name.
struct Name {
  NameId parent = kNone;
  TextId text = 0;
  TextId subscripts = 0;
};

enum class ValueType : std::uint8_t { Real, Integer, Boolean, Enumeration, String };
enum class Role : std::uint8_t { Constant, Parameter, Discrete, Continuous };
enum class Causality : std::uint8_t { Internal, Input, Output };

/// Why a parameter can or cannot be set without compiling again.
enum class Setting : std::uint8_t {
  Literal,     ///< It can: write its slot before `parameters` runs.
  Computed,    ///< It can, in the same way; until then the slot holds SHEAVE_UNSET.
  Structural,  ///< The compiler relied on its value.
  Final,       ///< Final, protected, constant, found by initialisation, or not compiled to be set.
};

/// A variable of the user's model. Several may share a slot.
struct Variable {
  NameId name = kNone;
  Slot slot = kNone;
  TextId description = 0, unit = 0, display_unit = 0, quantity = 0;
  std::uint32_t enumeration = kNone;  ///< In Description::enumerations.
  ValueType type = ValueType::Real;
  Role role = Role::Continuous;
  Causality causality = Causality::Internal;
  Setting setting = Setting::Final;
  std::uint8_t order = 0;  ///< It is this derivative of `name`: der(x). Such a variable is hidden.
  bool negated = false;    ///< Its value is minus the slot's.
  bool hidden = false;     ///< In the result only when asked for by its exact name, as parameters are.
  bool relative = false;   ///< A difference, which takes no offset when its unit is converted.
};

struct Enumeration {
  std::string name;
  std::vector<std::string> literals;
};

/// An equation or statement, for messages.
struct Site {
  std::uint32_t location = kNone;  ///< In Description::locations.
  NameId instance = kNone;
  Slot target = kNone;                      ///< What it computes.
  std::uint32_t first_read = 0, reads = 0;  ///< Its operands, in Description::site_reads.
  Code code = Code::Assertion;              ///< What a violation here is.
};

/// Where the user's model declares a component.
struct Declaration {
  NameId component = kNone;
  std::uint32_t location = kNone;  ///< In Description::locations.
};

/// The chain rule as a table: generated code computes each equation's own partial derivatives into slots, and the
/// runtime combines them into a sparse Jacobian. Nodes 0 to `inputs` - 1 are the independent variables; each later node
/// is the sum over its edges of factor*slots[slot] times an earlier node.
struct Chain {
  struct Edge {
    std::uint32_t from;
    Slot slot;  ///< kNone stands for 1.
    double factor;
  };
  /// The unknowns of a loop, which are the nodes from `first` on, and have no edges. They are -inverse(J) times the
  /// nodes in `residuals`, which hold the unknowns fixed; J is the loop's own Jacobian.
  struct Implicit {
    std::uint32_t loop;
    std::uint32_t first;
    std::vector<std::uint32_t> residuals;  ///< kNone is zero.
  };

  RoutineId partials = kNone;  ///< Run it when the values are current. A partial derivative may come out not finite.
  std::uint32_t inputs = 0;
  std::vector<std::uint32_t> edge_starts{
      0};  ///< Node inputs + i has the edges from edge_starts[i] to edge_starts[i + 1].
  std::vector<Edge> edges;
  std::vector<Slot> slots;             ///< The variable that each node stands for.
  std::vector<Implicit> implicits;     ///< In the order of their nodes.
  std::vector<std::uint32_t> outputs;  ///< The node of each row; kNone is zero.
};

/// How small changes pass through a routine. The chain's inputs are all the Real values that the routine is given.
struct Flow {
  Chain chain;
  std::vector<Slot> targets;  ///< One for each of the chain's outputs: all the Real values that it computes.
};

/// The derivatives of the whole model, by anything.
struct Flows {
  Flow parameters;  ///< A parameter's own change is added to that of its binding.
  Flow initial, derivatives;
  Flow event;    ///< It holds between events too, with the values of `outputs`. The results of delays are inputs.
  Flow reinits;  ///< Needs the values from before `event_actions`.
  std::vector<Slot> opaque;  ///< What constructors and impure calls read, the time too. No flow goes through them.
};

/// Equations that must be solved together. Tearing has left these unknowns; `residuals` computes the loop's other
/// variables from them, and then the residuals, so it must be the last thing run. Loops do not nest.
struct Loop {
  struct Unknown {
    Slot slot;
    Slot start, nominal, min, max;  ///< Each may be kNone.
  };
  enum class Kind : std::uint8_t {
    Nonlinear,
    Linear,
    LinearBetweenEvents,  ///< Linear, and the matrix changes only at events.
  };

  Kind kind = Kind::Nonlinear;
  RoutineId invariants =
      kNone;  ///< Computes the parts of its equations that do not depend on its variables. Run first.
  RoutineId residuals = kNone;
  std::vector<Unknown> unknowns;
  std::vector<SiteId> equations;  ///< Each residual is the target of its site.
  Chain jacobian;                 ///< Of the residuals by the unknowns.
  /// Between events, generated code solves a small linear loop by itself while the Boolean `inverted` holds, with the
  /// Jacobian's inverse, by rows. SheaveSolve sets both if the matrix is regular, and each event clears `inverted`.
  Slot inverted = kNone;
  std::vector<Slot> inverse;

  // The rest is for a nonlinear loop.
  std::vector<Unknown> bounded;  ///< The variables that `residuals` computes, and that have a min or a max.
  /// Computes the attributes that depend on parameters which initialisation finds. They may come out not finite.
  RoutineId attributes = kNone;
};

/// A loop through discrete variables. `body` reads the values of `cut` and ends by computing them anew; the loop is
/// solved when they stay the same.
struct MixedLoop {
  RoutineId body = kNone;
  std::vector<Slot> cut;
  std::uint32_t booleans = 0;  ///< How many of `cut`, from the first, are Boolean, and so can be searched.
  std::uint32_t reals = 0;     ///< How many, at the end, are Reals that can take any value.
  SiteId site = kNone;
};

/// A discrete value that follows continuous ones at events only: SheaveCompare updates `result`.
struct Relation {
  enum class Kind : std::uint8_t {
    Greater,       ///< left > right
    GreaterEqual,  ///< left >= right
    Floor,         ///< floor(left)
    Truncate,      ///< left, rounded towards zero
    // Scheduled, not searched for; `right` changes only at events. At that instant From switches first, and After in a
    // second round of the same event.
    After,  ///< time > right
    From,   ///< time >= right
  };

  Kind kind = Kind::Greater;
  Slot result = kNone, left = kNone, right = kNone;
  Slot nominal = kNone;  ///< The size of the operands, where the model gives one.
  SiteId site = kNone;
  bool inverted = false;  ///< The relation as written is `not result`.
  bool iterated = false;  ///< An operand depends on a nonlinear loop, and so has more than rounding errors.

  bool is_timed() const { return kind == Kind::After || kind == Kind::From; }
};

/// Many relations that compare one operand with thresholds that change only at events. Either all are timed or none is.
struct Ladder {
  Slot operand = kNone;
  std::vector<std::uint32_t> relations;  ///< In Description::relations.
};

/// sample(start, interval). The runtime sets `active` for the first iteration of the event at each tick.
struct Sample {
  Slot active = kNone, start = kNone, interval = kNone;
  SiteId site = kNone;
};

/// SheaveDelay sets `result` to what `input` was `delay` ago. `input` need not be current then, so the result is of
/// no use while the delay is zero. It is current after `roots`, `outputs` and `event`.
struct Delay {
  Slot result = kNone, input = kNone, delay = kNone, longest = kNone;
  bool varies = false;
  SiteId site = kNone;
};

/// One end of a spatialDistribution(). SheaveTransport sets `result` to the value there. `position` grows as the
/// contents move away from this end, and is current then; the other operands are after `roots`, `outputs` and `event`.
struct Transport {
  Slot result = kNone, input = kNone, far_input = kNone, position = kNone;
  Slot inward = kNone;  ///< 1 while `input` flows in, and 0 while `far_input` does.
  SiteId site = kNone;
  std::vector<Slot> profile;  ///< At the start: pairs of a distance from this end and a value.
};

/// States chosen while running: states[i] is the candidate j for which selection[i*candidates + j] is 1, the rest being
/// 0. The columns of `matrix` (constraints by candidates, by rows) for the candidates not chosen must stay far from
/// singular.
struct StateSet {
  std::vector<Slot> states, candidates, selection, matrix;
  RoutineId compute_matrix = kNone;  ///< Needs the values of `outputs`.
  SiteId site = kNone;
};

/// Constraints that would leave a choice of states, but `reinit` or StateSelect.always has made it. The columns of
/// `matrix` are those for `solved`, which should stay far from singular, and then those for `forced`.
struct ForcedChoice {
  std::vector<Slot> solved, forced, matrix;
  RoutineId compute_matrix = kNone;  ///< Needs the values of `outputs`.
  SiteId site = kNone;
};

/// The `min` or `max` of a variable that is not a parameter.
struct Bound {
  Slot value = kNone, limit = kNone, nominal = kNone;
  NameId name = kNone;
  std::uint32_t location = kNone;  ///< Of its declaration, in Description::locations.
  bool upper = false;
  bool negated = false;  ///< The variable is minus the slot `value`.
};

/// pre(x)
struct Previous {
  Slot value = kNone, previous = kNone;
  bool discrete = true;  ///< Event iteration goes on until the two are equal.
};

/// How much has been computed from the time, the states and the inputs. Each stage includes those before it.
enum class Stage : std::uint8_t { Nothing, Derivatives, Roots, Checks, Outputs };

/// A routine that has nothing to do is kNone.
struct Routines {
  /// Bindings, the constructors of external objects, start and nominal values, and assertions on parameters. Run once.
  RoutineId parameters = kNone;
  /// Solves the initial system, for every variable and every pre(). It can be run again, from where it got to.
  RoutineId initial = kNone;
  /// Once `initial` has succeeded: the assertions and calls of initial sections, and checks of redundant conditions.
  RoutineId initial_actions = kNone;
  /// From time, states and discrete values: the states' derivatives.
  RoutineId derivatives = kNone;
  /// After `derivatives`: the operands of relations, delays and their inputs, and the other nonlinear loops.
  RoutineId roots = kNone;
  /// After `roots`: the other continuous variables that `checks` reads.
  RoutineId checked = kNone;
  /// After `checked`: all other continuous variables.
  RoutineId outputs = kNone;
  /// One event iteration: every variable, from time, states and pre().
  RoutineId event = kNone;
  /// After `initial` and after each `event`, before pre() is updated: what when-clauses do. reinit() changes the
  /// states.
  RoutineId event_actions = kNone;
  /// After `checked`, or once an event has settled: assertions, terminate() and calls outside when-clauses.
  RoutineId checks = kNone;
  /// The destructors of external objects; each is skipped if its slot is null.
  RoutineId finish = kNone;
};

/// Some of the steps of `event`, `event_actions` or `checks`. Once initialisation is over, running the parts of one of
/// those in their order does the same as running it.
struct Part {
  RoutineId whole = kNone, routine = kNone;
  /// Otherwise it may be left out, unless one of `reads` has changed since it last ran, or it compares a relation of a
  /// ladder whose operand has reached that. Parameters are not among `reads`.
  bool always = false;
  std::vector<Slot> reads;
  std::vector<Slot> writes;            ///< But for those that vary between events.
  std::vector<std::uint32_t> ladders;  ///< Those whose operands it computes, in Description::ladders.
};

struct Description {
  std::string name;
  std::string description;
  std::optional<double> start_time, stop_time, interval, tolerance;
  std::uint64_t equations = 0;  ///< Of the flat model.

  std::vector<double> slots;                     ///< The first value of each.
  std::vector<std::pair<Slot, TextId>> strings;  ///< Slots that start as a String instead.
  std::uint32_t states = 0;
  std::vector<Slot> nominals;              ///< Of each state, or kNone.
  std::vector<std::uint32_t> state_kinds;  ///< Equal for states that are known to have one unit; numbered from zero.
  /// The model's own Real inputs and outputs, in `variables`. An input's slot is the runtime's to set, after
  /// `parameters`. An input is followed by those of its derivatives that the equations need.
  std::vector<std::uint32_t> inputs, outputs;

  Routines routines;
  bool has_homotopy = false;
  /// Some assertion or terminate() has a condition that can change between events, so `checks` is needed at each step.
  bool has_continuous_checks = false;
  /// What each row computes, whatever is selected: the last stage that can have a fault or has a variable with a bound.
  Stage row_stage = Stage::Nothing;
  /// Of the derivatives by the states; needs the values of `derivatives`.
  Chain jacobian;
  /// If asked for: of the derivatives and `outputs` by the states and `inputs`; needs the values of `outputs`.
  std::optional<Chain> linearization;
  std::optional<Flows> flows;  ///< If asked for.
  std::vector<Loop> loops;
  std::vector<std::uint32_t> followed_loops;  ///< The nonlinear ones that are solved between events.
  std::vector<MixedLoop> mixed_loops;
  std::vector<Relation> relations;
  std::vector<Sample> samples;
  std::vector<Delay> delays;
  std::vector<Transport> transports;
  std::vector<StateSet> state_sets;
  std::vector<ForcedChoice> forced_choices;
  std::vector<Previous> previous;
  std::vector<Bound> bounds;
  /// Only for a model with much discrete work; sorted by `whole`. The first part has no routine: its `writes` are the
  /// time, the inputs and all else that the runtime sets, but for samples; and it stands for the states too.
  std::vector<Part> parts;
  std::vector<Ladder> ladders;  ///< Only if there are parts.

  std::vector<Variable> variables;
  std::vector<Enumeration> enumerations;
  std::vector<std::string> texts{""};
  std::vector<Name> names;
  std::vector<Location> locations;
  std::vector<Declaration> declarations;  ///< Sorted by component.
  std::vector<Site> sites;
  std::vector<Slot> site_reads;
  /// The sites of each routine, in order. Division in an equation is not checked: when a value comes out infinite or
  /// NaN, the culprit is the first site with such a target and finite operands. A part's list is empty.
  std::vector<std::vector<SiteId>> routine_sites;
};

}  // namespace sheave::runtime
