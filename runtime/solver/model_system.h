// An engine as a System. It also gives each nonlinear loop a guess that is on the branch that the run has followed,
// whatever was tried in between.
#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/engine.h"
#include "runtime/solver/scaling.h"
#include "runtime/solver/trail.h"

namespace sheave::runtime {

class ModelSystem final : public System {
 public:
  /// A point at which the model could not be evaluated.
  struct Fault {
    Message message;
    double time;
    std::vector<double> states;
  };

  /// `engine` has begun, and must outlive this.
  explicit ModelSystem(Engine& engine);

  std::size_t size() const override { return engine_.description().states; }
  const double* evaluate(double time, std::span<const double> states) override;
  std::optional<MatrixView> jacobian() override;
  void estimate_rounding(std::span<double> errors) override { engine_.estimate_rounding(errors); }
  void retreat() override;
  void hold_guesses() override;
  void forget_fault() override { fault_.reset(); }

  std::vector<Scaling::State> describe_states() const;

  /// Gives the engine this time and these states, and guesses from the polynomials through the last few anchors.
  void place(double time, std::span<const double> states);
  /// The engine's loops are solved on the right branch. `afresh` forgets the anchors before this one.
  void anchor(bool afresh);
  /// Takes back the last anchor.
  void drop_anchor() { anchors_.drop(); }

  /// Keeps the machine's failure, and the present point.
  void note_fault();
  bool has_fault() const { return fault_.has_value(); }
  /// The last one since this was last called.
  std::optional<Fault> take_fault() { return std::exchange(fault_, std::nullopt); }

 private:
  /// Moves the engine's guesses as the anchors' polynomials move up to `time`. False if it has left them as they are.
  bool advance_guesses(double time);

  Engine& engine_;
  std::vector<double> guesses_;  ///< The engine's, before they were advanced.
  Trail anchors_;
  /// What the anchors suggest for the time that the engine's guesses belong to. That is NaN if they suggest nothing.
  std::vector<double> expected_;
  double expected_time_ = NAN;
  /// Those three as they were at the end of a step that lies beyond the anchors.
  struct Outpost {
    std::vector<double> guesses, expected;
    double expected_time = NAN;
    bool is_held = false;
  } outpost_;
  std::vector<double> work_;
  std::optional<Fault> fault_;
};

}  // namespace sheave::runtime
